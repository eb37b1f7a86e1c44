"""One feature's best split at one node. Stepping, fitting, folds and forests all come through here."""

import math

from ..base.jit import inline
from ..criteria import ABSOLUTE
from ..criteria.entropy import x_log_x
from .absolute import best_absolute_cut, error_before
from .categories import branch_for_each, tally_levels, two_subsets
from .cuts import best_cut
from .random import mix, uniform
from .records import BLANK, KNOWN, SLACK, TIE, TOTAL, Data, Found, Here, Rules, Scan, Scores, Status, Work
from .tallies import add_row, clear, cost_of, weight_of

NO_KEY = 0x7FFFFFFF


@inline
def gather_keys(data: Data, work: Work, here: Here, feature: int) -> tuple[int, int, bool]:
    """Copy the feature's ranks for the node's rows. Returns the least and the greatest, and whether any is blank."""
    rows, low, high = work.rows[here.start : here.start + here.rows], NO_KEY, -1
    for i in range(here.rows):
        key = data.ranks[feature, rows[i]]
        work.keys[i] = key
        # A blank's -1 becomes NO_KEY under the mask.
        low, high = min(low, key & NO_KEY), max(high, key)
    signs = 0
    for i in range(here.rows):
        signs |= work.keys[i]
    return low, high, signs < 0


@inline
def _tally_blanks(work: Work, here: Here, regression: bool, any_blank: bool) -> None:
    clear(work.tally, BLANK, here.width)
    if any_blank:
        count = 0
        for i in range(here.rows):
            work.order[count] = i
            count += work.keys[i] < 0
        for j in range(count):
            add_row(work, BLANK, work.order[j], regression)
    for k in range(here.width):
        rest = work.tally[TOTAL, k] - work.tally[BLANK, k]
        work.tally[KNOWN, k] = rest if regression else max(rest, 0.0)


@inline
def _draw_cut(data: Data, work: Work, here: Here, feature: int, seed: int) -> tuple[float, int]:
    """Draw a threshold between the node's extremes, and reduce the keys to its two sides. Also returns its rank."""
    least, most, low, high = math.inf, -math.inf, NO_KEY, -1
    for i in range(here.rows):
        if work.keys[i] >= 0:
            value = data.values[feature, work.rows[here.start + i]]
            least, most = min(least, value), max(most, value)
            low, high = min(low, work.keys[i]), max(high, work.keys[i])
    share = uniform(seed, 0)
    threshold, cut = least * (1 - share) + most * share, low
    for i in range(here.rows):
        if cut < work.keys[i] < high and data.values[feature, work.rows[here.start + i]] <= threshold:
            cut = work.keys[i]
    for i in range(here.rows):
        if work.keys[i] >= 0:
            work.keys[i] = int(work.keys[i] > cut)
    return threshold, cut


@inline
def least_side_of_cut(rules: Rules, known_weight: float) -> float:
    """C4.5 asks more of a cut's sides in a large node."""
    wanted = 0.1 * known_weight / max(1, rules.classes)
    return min(wanted, 25.0) if rules.by_ratio and wanted > rules.min_leaf else rules.min_leaf


@inline
def scan_feature(data: Data, rules: Rules, work: Work, here: Here, scores: Scores, feature: int, floor: float) -> None:
    """Write the feature's scores. If the search is bounded, splits whose drop is below the floor may be missed.

    A cut of -1 stands for blank against not blank.
    """
    low, high, any_blank = gather_keys(data, work, here, feature)
    places_blanks, regression = rules.places_blanks and any_blank, rules.classes == 0
    if high < 0 or (low == high and not places_blanks):
        scores.status[feature] = Status.ALL_BLANK if high < 0 else Status.ONE_VALUE
        return
    _tally_blanks(work, here, regression, any_blank)
    known = weight_of(work.tally, KNOWN, here.width, regression)
    numeric, absolute = data.levels[feature] == 0, rules.criterion == ABSOLUTE
    min_leaf = (least_side_of_cut(rules, known) if numeric else rules.min_leaf) - SLACK
    whole, min_weight = TOTAL if places_blanks else KNOWN, rules.min_leaf_weight * (1 - TIE)
    scan = Scan(rules.criterion, regression, here.width, whole, places_blanks, min_leaf, min_weight, here.tolerance)
    before = error_before(work, here.rows, scan) if absolute else cost_of(work.tally, whole, scan)

    terms, penalty = 0.0, 0.0
    scores.drawn[feature] = math.nan
    if numeric:
        cut, top = -1, high
        if rules.random_cuts:
            scores.drawn[feature], cut = _draw_cut(data, work, here, feature, mix(here.seed, -2 - feature))
            low, top = 0, int(low < high)
        if absolute:
            best = best_absolute_cut(work, here, scan, low, top, False)
        else:
            best = best_cut(work, here, scan, low, top, before - floor, rules.bounded)
        scores.cut[feature] = -1 if best.cut == top else max(cut, best.cut)
        if rules.by_ratio and best.cuts:
            terms = x_log_x(best.left_weight) + x_log_x(max(known - best.left_weight, 0.0))
            penalty = math.log2(best.cuts)
    else:
        levels = tally_levels(work, here, regression, low, high)
        if rules.binary:
            best = two_subsets(work, here, scan, rules, levels, mix(here.seed, -2 - feature))
        else:
            cost, terms = branch_for_each(work, scan, rules, levels)
            best = Found(cost, 0, -1, 0.0, 0)
        scores.cut[feature] = best.cut
        # Kept for whoever writes down the subsets.
        work.counts[0] = levels

    scores.drop[feature] = before - best.cost - penalty
    scores.blank[feature], scores.cuts[feature] = best.blank, best.cuts
    if rules.by_ratio:
        blank = weight_of(work.tally, BLANK, here.width, regression)
        scores.information[feature] = x_log_x(here.weight) - terms - x_log_x(blank)
    if best.cost == math.inf:
        scores.status[feature] = Status.TOO_SMALL
    elif rules.by_ratio and numeric and scores.drop[feature] < here.tolerance:
        scores.status[feature] = Status.PENALISED
    else:
        scores.status[feature] = Status.VALID
