"""One feature's best split at one node. Stepping, fitting, folds and forests all come through here."""

import math

from ..base.jit import inline
from ..criteria import ABSOLUTE
from ..criteria.entropy import x_log_x
from .absolute import best_absolute_cut, error_before
from .categories import branch_for_each, tally_levels, two_subsets
from .cuts import best_cut
from .random import mix, uniform
from .records import (
    BLANK,
    KNOWN,
    SLACK,
    TIE,
    TOTAL,
    Candidate,
    EncodedRows,
    FeatureScores,
    NodeStats,
    ScanParams,
    Scratch,
    SearchParams,
    Status,
)
from .tallies import add_row, clear, cost_of, weight_of

NO_KEY = 0x7FFFFFFF


@inline
def gather_keys(data: EncodedRows, scratch: Scratch, stats: NodeStats, feature: int) -> tuple[int, int, bool]:
    """Copy the feature's ranks for the node's rows. Returns the least and the greatest, and whether any is blank."""
    rows, low, high = scratch.rows[stats.start : stats.start + stats.rows], NO_KEY, -1
    for i in range(stats.rows):
        key = data.ranks[feature, rows[i]]
        scratch.keys[i] = key
        # A blank's -1 becomes NO_KEY under the mask.
        low, high = min(low, key & NO_KEY), max(high, key)
    signs = 0
    for i in range(stats.rows):
        signs |= scratch.keys[i]
    return low, high, signs < 0


@inline
def _tally_blanks(scratch: Scratch, stats: NodeStats, regression: bool, any_blank: bool) -> None:
    clear(scratch.tally, BLANK, stats.width)
    if any_blank:
        count = 0
        for i in range(stats.rows):
            scratch.order[count] = i
            count += scratch.keys[i] < 0
        for j in range(count):
            add_row(scratch, BLANK, scratch.order[j], regression)
    for k in range(stats.width):
        rest = scratch.tally[TOTAL, k] - scratch.tally[BLANK, k]
        scratch.tally[KNOWN, k] = rest if regression else max(rest, 0.0)


@inline
def _draw_cut(data: EncodedRows, scratch: Scratch, stats: NodeStats, feature: int, seed: int) -> tuple[float, int]:
    """Draw a threshold between the node's extremes, and reduce the keys to its two sides. Also returns its rank."""
    least, most, low, high = math.inf, -math.inf, NO_KEY, -1
    for i in range(stats.rows):
        if scratch.keys[i] >= 0:
            value = data.values[feature, scratch.rows[stats.start + i]]
            least, most = min(least, value), max(most, value)
            low, high = min(low, scratch.keys[i]), max(high, scratch.keys[i])
    share = uniform(seed, 0)
    threshold, cut = least * (1 - share) + most * share, low
    for i in range(stats.rows):
        if cut < scratch.keys[i] < high and data.values[feature, scratch.rows[stats.start + i]] <= threshold:
            cut = scratch.keys[i]
    for i in range(stats.rows):
        if scratch.keys[i] >= 0:
            scratch.keys[i] = int(scratch.keys[i] > cut)
    return threshold, cut


@inline
def least_side_of_cut(params: SearchParams, known_weight: float) -> float:
    """C4.5 asks more of a cut's sides in a large node."""
    wanted = 0.1 * known_weight / max(1, params.classes)
    return min(wanted, 25.0) if params.by_ratio and wanted > params.min_leaf else params.min_leaf


@inline
def scan_feature(
    data: EncodedRows,
    params: SearchParams,
    scratch: Scratch,
    stats: NodeStats,
    scores: FeatureScores,
    feature: int,
    floor: float,
) -> None:
    """Write the feature's scores. If the search is bounded, splits whose drop is below the floor may be missed.

    A cut of -1 stands for blank against not blank.
    """
    low, high, any_blank = gather_keys(data, scratch, stats, feature)
    places_blanks, regression = params.places_blanks and any_blank, params.classes == 0
    if high < 0 or (low == high and not places_blanks):
        scores.status[feature] = Status.ALL_BLANK if high < 0 else Status.ONE_VALUE
        return
    _tally_blanks(scratch, stats, regression, any_blank)
    known = weight_of(scratch.tally, KNOWN, stats.width, regression)
    numeric, absolute = data.levels[feature] == 0, params.criterion == ABSOLUTE
    min_leaf = (least_side_of_cut(params, known) if numeric else params.min_leaf) - SLACK
    whole, min_weight = TOTAL if places_blanks else KNOWN, params.min_leaf_weight * (1 - TIE)
    scan = ScanParams(
        params.criterion, regression, stats.width, whole, places_blanks, min_leaf, min_weight, stats.tolerance
    )
    before = error_before(scratch, stats.rows, scan) if absolute else cost_of(scratch.tally, whole, scan)

    terms, penalty = 0.0, 0.0
    scores.drawn[feature] = math.nan
    if numeric:
        cut, top = -1, high
        if params.random_cuts:
            scores.drawn[feature], cut = _draw_cut(data, scratch, stats, feature, mix(stats.seed, -2 - feature))
            low, top = 0, int(low < high)
        if absolute:
            best = best_absolute_cut(scratch, stats, scan, low, top, False)
        else:
            best = best_cut(scratch, stats, scan, low, top, before - floor, params.bounded)
        scores.cut[feature] = -1 if best.cut == top else max(cut, best.cut)
        if params.by_ratio and best.cuts:
            terms = x_log_x(best.left_weight) + x_log_x(max(known - best.left_weight, 0.0))
            penalty = math.log2(best.cuts)
    else:
        levels = tally_levels(scratch, stats, regression, low, high)
        if params.binary:
            best = two_subsets(scratch, stats, scan, params, levels, mix(stats.seed, -2 - feature))
        else:
            cost, terms = branch_for_each(scratch, scan, params, levels)
            best = Candidate(cost, 0, -1, 0.0, 0)
        scores.cut[feature] = best.cut
        # Kept for whoever writes down the subsets.
        scratch.counts[0] = levels

    scores.weighted_gain[feature] = before - best.cost - penalty
    scores.blank[feature], scores.cuts[feature] = best.blank, best.cuts
    if params.by_ratio:
        blank = weight_of(scratch.tally, BLANK, stats.width, regression)
        scores.information[feature] = x_log_x(stats.weight) - terms - x_log_x(blank)
    if best.cost == math.inf:
        scores.status[feature] = Status.TOO_SMALL
    elif params.by_ratio and numeric and scores.weighted_gain[feature] < stats.tolerance:
        scores.status[feature] = Status.PENALISED
    else:
        scores.status[feature] = Status.VALID
