"""One feature's best split at one node. Stepping, fitting, folds and forests all come through here.

This is the fast path: it tallies and searches in one pass. `counts` does the same arithmetic in plain sight.
"""

import math
from typing import NamedTuple

from ..base.arrays import Array, Floats
from ..base.jit import inline
from ..criteria.base import Statistics
from ..criteria.entropy import x_log_x
from ..settings.algorithms import BlankRule, Branching, Cutting, Selection
from .categories import branch_for_each, tally_levels
from .cuts import best_cut
from .median_cuts import best_median_cut, error_before
from .monotone import FREE
from .random import mix, uniform
from .records import (
    BLANK_OR_NOT,
    PUT_OFF,
    SLACK,
    TIE,
    UNPLACED,
    Candidate,
    Effort,
    EncodedRows,
    KeyRange,
    NodeStats,
    ScanParams,
    SearchParams,
    Status,
)
from .scratch_records import BLANK, KNOWN, TOTAL, RowStats, Scratch, Search
from .subsets import one_against_rest, two_subsets
from .tallies import add_row, candidate, clear, cost_of, weight_of

NO_KEY = 0x7FFFFFFF
# J48 asks each side of a cut for this share of the node's weight for each class, up to so many rows.
SIDE_SHARE = 0.1
MOST_ASKED_OF_SIDE = 25.0


class RandomCut(NamedTuple):
    threshold: float
    last_left: int  # the highest rank that is not above it


@inline
def gather_keys(data: EncodedRows, scratch: Scratch, stats: NodeStats, feature: int) -> KeyRange:
    """Copy the feature's ranks for the node's rows."""
    rows = scratch.stack.row[stats.start : stats.start + stats.rows]
    keys = scratch.rows.key
    for i in range(stats.rows):
        keys[i] = data.ranks[feature, rows[i]]
    # In a loop of its own, this is done many keys at a time.
    low = NO_KEY
    high = -1
    for i in range(stats.rows):
        # A blank's -1 becomes NO_KEY under the mask.
        low = min(low, keys[i] & NO_KEY)
        high = max(high, keys[i])
    return KeyRange(low, high)


@inline
def _any_blank(keys: Array, rows: int) -> bool:
    # Only a blank has its sign bit set. A loop with no test in it is done many keys at a time.
    all_bits = 0
    for i in range(rows):
        all_bits |= keys[i]
    return all_bits < 0


@inline
def _tally_blanks(tally: Floats, rows: RowStats, positions: Array, stats: NodeStats, regression: bool) -> None:
    # Listing the blanks first has no branch to mispredict.
    count = 0
    for i in range(stats.rows):
        positions[count] = i
        count += rows.key[i] < 0
    for j in range(count):
        add_row(tally, BLANK, rows, positions[j], regression)


@inline
def _tally_known(tally: Floats, width: int, regression: bool) -> None:
    for k in range(width):
        known = tally[TOTAL, k] - tally[BLANK, k]
        # A moment may be negative, and a class's weight may not.
        tally[KNOWN, k] = known if regression else max(known, 0.0)


@inline
def _draw_cut(data: EncodedRows, scratch: Scratch, stats: NodeStats, feature: int, keys: KeyRange) -> RandomCut:
    """Draw a threshold between the node's extremes, and reduce the rows' keys to its sides, 0 and 1."""
    row_keys = scratch.rows.key
    rows = scratch.stack.row[stats.start : stats.start + stats.rows]
    least = math.inf
    most = -math.inf
    for i in range(stats.rows):
        if row_keys[i] >= 0:
            least = min(least, data.values[feature, rows[i]])
            most = max(most, data.values[feature, rows[i]])
    share = uniform(_feature_seed(stats, feature), 0)
    threshold = least * (1 - share) + most * share
    last_left = keys.low
    for i in range(stats.rows):
        if last_left < row_keys[i] < keys.high and data.values[feature, rows[i]] <= threshold:
            last_left = row_keys[i]
    for i in range(stats.rows):
        if row_keys[i] >= 0:
            row_keys[i] = int(row_keys[i] > last_left)
    return RandomCut(threshold, last_left)


@inline
def _feature_seed(stats: NodeStats, feature: int) -> int:
    # The salts from 0 up go to the node's children, and -1 to its draw of features.
    return mix(stats.seed, -2 - feature)


@inline
def least_side_of_cut(params: SearchParams, known_weight: float) -> float:
    """The rows that each side of a numeric cut must have."""
    wanted = SIDE_SHARE * known_weight / max(1, params.classes)
    if params.cutting == Cutting.PENALISED and wanted > params.min_leaf:
        return min(wanted, MOST_ASKED_OF_SIDE)
    return params.min_leaf


@inline
def _scan_number(
    search: Search, stats: NodeStats, scan: ScanParams, feature: int, keys: KeyRange, ceiling: float, effort: Effort
) -> Candidate:
    data, params, scratch, scores = search
    drawn = RandomCut(math.nan, -1)
    if params.cutting == Cutting.RANDOM:
        drawn = _draw_cut(data, scratch, stats, feature, keys)
        keys = KeyRange(0, int(keys.low < keys.high))
    if params.statistics == Statistics.SORTED_VALUES:
        best = best_median_cut(scratch, stats.rows, scan, keys, ceiling, False)
    else:
        best = best_cut(scratch, stats, scan, keys, ceiling, effort)
    scores.drawn[feature] = drawn.threshold
    if best.cut == keys.high:
        scores.cut[feature] = BLANK_OR_NOT
    elif params.cutting == Cutting.RANDOM:
        scores.cut[feature] = drawn.last_left
    else:
        scores.cut[feature] = best.cut
    return best


@inline
def _scan_categories(
    search: Search, stats: NodeStats, scan: ScanParams, feature: int, keys: KeyRange
) -> tuple[Candidate, float]:
    """The best split; and, if it has a branch for each level, Σ w log₂ w over the branches."""
    _, params, scratch, scores = search
    levels = tally_levels(scratch, stats, scan.regression, keys)
    weight_terms = 0.0
    if params.branching == Branching.TWO_SUBSETS:
        best = two_subsets(scratch, stats.rows, scan, params, levels, _feature_seed(stats, feature))
    elif params.branching == Branching.ONE_AGAINST_REST:
        best = one_against_rest(scratch, stats.rows, scan, params, levels)
    else:
        cost, weight_terms = branch_for_each(scratch, scan, params, levels)
        best = candidate(cost, 0, UNPLACED)
    scores.cut[feature] = best.cut
    scores.levels[feature] = levels
    return best, weight_terms


@inline
def scan_feature(search: Search, stats: NodeStats, feature: int, floor: float, may_put_off: bool) -> None:
    """Write the feature's scores. A bounded search may miss splits whose weighted gain is below the floor."""
    data, params, scratch, scores = search
    tally = scratch.tally
    keys = gather_keys(data, scratch, stats, feature)
    any_blank = _any_blank(scratch.rows.key, stats.rows)
    places_blanks = any_blank and params.blanks == BlankRule.LEARNED
    if keys.high < 0:
        scores.status[feature] = Status.ALL_BLANK
        return
    if keys.low == keys.high and not places_blanks:
        scores.status[feature] = Status.ONE_VALUE
        return

    regression = params.classes == 0
    numeric = data.levels[feature] == 0
    clear(tally, BLANK, stats.width)
    if any_blank:
        _tally_blanks(tally, scratch.rows, scratch.sorting.order, stats, regression)
    _tally_known(tally, stats.width, regression)
    known_weight = weight_of(tally, KNOWN, stats.width, regression)
    scores.known_weight[feature] = known_weight
    min_leaf = least_side_of_cut(params, known_weight) if numeric else params.min_leaf
    scan = ScanParams(
        criterion=params.criterion,
        regression=regression,
        centre=stats.centre,
        reach=stats.reach,
        width=stats.width,
        whole=TOTAL if places_blanks else KNOWN,
        places_blanks=places_blanks,
        min_leaf=min_leaf - SLACK,
        min_leaf_weight=params.min_leaf_weight * (1 - TIE),
        tolerance=stats.tolerance,
        # In a pure node both sides of any split have the node's own level.
        direction=FREE if stats.pure else data.directions[feature],
        band=stats.band,
    )
    if params.statistics == Statistics.SORTED_VALUES:
        cost_before = error_before(scratch.medians, scratch.rows, stats.rows, scan)
    else:
        cost_before = cost_of(tally, scan.whole, scan)

    weight_terms = 0.0
    if numeric:
        effort = Effort.FIRST_LOOK if may_put_off else Effort.BOUNDED
        ceiling = cost_before - floor
        if not params.bounded:
            effort = Effort.EVERY_CUT
            ceiling = math.inf
        best = _scan_number(search, stats, scan, feature, keys, ceiling, effort)
        if best.cut == PUT_OFF:
            scores.status[feature] = Status.PUT_OFF
            scores.weighted_gain[feature] = cost_before - best.cost
            scores.most_gain[feature] = cost_before - best.least_cost
            return
    else:
        best, weight_terms = _scan_categories(search, stats, scan, feature, keys)
    if best.cost == math.inf:
        scores.status[feature] = Status.TOO_SMALL
        return

    penalised = numeric and params.cutting == Cutting.PENALISED
    weighted_gain = cost_before - best.cost - (math.log2(best.cuts) if penalised else 0.0)
    scores.status[feature] = Status.PENALISED if penalised and weighted_gain < stats.tolerance else Status.VALID
    scores.weighted_gain[feature] = weighted_gain
    scores.blank[feature] = best.blank
    scores.cuts[feature] = best.cuts
    if params.selection == Selection.GAIN_RATIO:
        # The entropy of the branches' weights, with the blanks as one more branch.
        if numeric:
            weight_terms = x_log_x(best.left_weight) + x_log_x(max(known_weight - best.left_weight, 0.0))
        blank_weight = weight_of(tally, BLANK, stats.width, regression)
        scores.information[feature] = x_log_x(stats.weight) - weight_terms - x_log_x(blank_weight)
