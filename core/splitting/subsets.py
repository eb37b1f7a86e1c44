"""A categorical feature's two-way splits: two subsets of its levels, or one level against the rest.

Each search starts from the levels' tallies. One for subsets leaves its answer in `levels.goes_right`.
"""

import math

from ..base.arrays import Floats
from ..base.jit import inline
from ..criteria.base import Statistics
from ..settings.algorithms import Cutting
from .median_cuts import best_median_cut
from .random import mix, uniform
from .records import BLANK_OR_NOT, UNPLACED, Candidate, KeyRange, ScanParams, SearchParams
from .scratch_records import FIRST, LEFT, MOMENT, WEIGHT, Levels, Scratch
from .sorting import sort_by
from .tallies import add_tally, candidate, clear, cost_of, improved, nothing_found, weight_of

# Where no order of the levels is sure to hold the best split, every subset is tried up to this many levels.
EXHAUSTIVE_LEVELS = 12
# As the last level on the left: each is tried in turn.
ANY_LEVEL = -1


@inline
def _best_single_level(tally: Floats, levels: Levels, count: int, scan: ScanParams) -> Candidate:
    best = nothing_found()
    for j in range(count):
        clear(tally, LEFT, scan.width)
        add_tally(tally, LEFT, FIRST + levels.present[j], scan.width, 1.0)
        best = improved(best, tally, scan, levels.present[j])
    if scan.places_blanks:
        clear(tally, LEFT, scan.width)
        for j in range(count):
            add_tally(tally, LEFT, FIRST + levels.present[j], scan.width, 1.0)
        best = improved(best, tally, scan, BLANK_OR_NOT)
    return best


@inline
def one_against_rest(scratch: Scratch, rows: int, scan: ScanParams, params: SearchParams, count: int) -> Candidate:
    """The cut is the code of the level that stands alone, or BLANK_OR_NOT."""
    levels = scratch.levels
    if params.statistics == Statistics.SORTED_VALUES:
        best = best_median_cut(scratch, rows, scan, KeyRange(0, levels.present[count - 1]), math.inf, True)
    else:
        best = _best_single_level(scratch.tally, levels, count, scan)
    if count == 1 or best.cut == BLANK_OR_NOT:
        return candidate(best.cost, BLANK_OR_NOT, 1)
    return candidate(best.cost, levels.code[best.cut], best.blank)


@inline
def _best_of_every_subset(tally: Floats, levels: Levels, count: int, scan: ScanParams) -> Candidate:
    """Walk the subsets that hold the first level in Gray-code order, so that each step moves one level."""
    best = nothing_found()
    # A bit for each level.
    on_left = 0
    clear(tally, LEFT, scan.width)
    for step in range(1 << (count - 1)):
        # The first step brings in the first level. Each later one moves the level after the step's lowest set bit.
        moved = 0
        if step:
            moved = 1
            while not step >> (moved - 1) & 1:
                moved += 1
        on_left ^= 1 << moved
        sign = 1.0 if on_left >> moved & 1 else -1.0
        add_tally(tally, LEFT, FIRST + levels.present[moved], scan.width, sign)
        best = improved(best, tally, scan, on_left)
    for j in range(count):
        levels.goes_right[levels.present[j]] = not best.cut >> j & 1
    return best


@inline
def rounded_share(share: float) -> float:
    """Equal shares must tie whatever the order of the rows, so the last 16 bits are dropped (Veltkamp's split)."""
    scaled = share * 65537.0
    return scaled - (scaled - share)


@inline
def _order_by_share(tally: Floats, levels: Levels, count: int, scan: ScanParams, column: int) -> None:
    for j in range(count):
        row = FIRST + levels.present[j]
        share = tally[row, column] / weight_of(tally, row, scan.width, scan.regression)
        levels.sort_key[levels.present[j]] = rounded_share(share)
    sort_by(levels.present, count, levels.sort_key)


@inline
def _order_by_chance(levels: Levels, count: int, seed: int) -> None:
    for j in range(count):
        local = levels.present[j]
        levels.sort_key[local] = uniform(seed, levels.code[local] + 1)
    sort_by(levels.present, count, levels.sort_key)


@inline
def _send_right_after(levels: Levels, count: int, last_left: int) -> None:
    for j in range(count):
        levels.goes_right[levels.present[j]] = j > last_left


@inline
def _best_prefix(
    best: Candidate, tally: Floats, levels: Levels, count: int, scan: ScanParams, last_left: int
) -> Candidate:
    """The best split so far, after trying the levels up to `last_left` in their present order against the rest.

    All levels together are tried too, which is blank against not blank.
    """
    cost_before = best.cost
    clear(tally, LEFT, scan.width)
    for j in range(count):
        add_tally(tally, LEFT, FIRST + levels.present[j], scan.width, 1.0)
        if last_left in (ANY_LEVEL, j) or j == count - 1:
            best = improved(best, tally, scan, j)
    if best.cost < cost_before:
        _send_right_after(levels, count, best.cut)
    return best


@inline
def _best_median_prefix(scratch: Scratch, rows: int, scan: ScanParams, count: int, last_left: int) -> Candidate:
    """As `_best_prefix`, where no sum gives the cost: the levels' present order is scanned as a number."""
    levels = scratch.levels
    row_keys = scratch.rows.key
    for j in range(count):
        levels.sort_key[levels.present[j]] = j if last_left == ANY_LEVEL else int(j > last_left)
    for i in range(rows):
        if row_keys[i] >= 0:
            row_keys[i] = int(levels.sort_key[row_keys[i]])
    best = best_median_cut(scratch, rows, scan, KeyRange(0, count), math.inf, False)
    for j in range(count):
        levels.goes_right[levels.present[j]] = levels.sort_key[levels.present[j]] > best.cut
    return best


@inline
def _best_in_order(
    scratch: Scratch, rows: int, scan: ScanParams, params: SearchParams, count: int, seed: int
) -> Candidate:
    """Put the levels in order, and cut that order.

    By the mean, or by one of two classes' share, the best cut is the best of all subsets (Breiman et al., 1984).
    With more classes, the order by each class's share is tried in turn.
    """
    levels = scratch.levels
    at_random = params.cutting == Cutting.RANDOM
    classes = scan.width - WEIGHT
    orders = 1 if at_random or scan.regression or classes == 2 else classes
    last_left = mix(seed, 0) % max(1, count - 1) if at_random else ANY_LEVEL
    best = nothing_found()
    for order in range(orders):
        if at_random:
            _order_by_chance(levels, count, seed)
        else:
            _order_by_share(scratch.tally, levels, count, scan, MOMENT if scan.regression else WEIGHT + order)
        if params.statistics == Statistics.SORTED_VALUES:
            best = _best_median_prefix(scratch, rows, scan, count, last_left)
        else:
            best = _best_prefix(best, scratch.tally, levels, count, scan, last_left)
    return best


@inline
def _with_first_level_on_left(levels: Levels, count: int, best: Candidate) -> Candidate:
    """Put the levels back in their own order, and swap the sides if the first is on the right."""
    for j in range(count):
        levels.sort_key[levels.present[j]] = 0.0
    sort_by(levels.present, count, levels.sort_key)
    swapped = levels.goes_right[levels.present[0]]
    on_right = 0
    for j in range(count):
        local = levels.present[j]
        levels.goes_right[local] = levels.goes_right[local] != swapped
        on_right += levels.goes_right[local]
    blank = 1 - best.blank if swapped and best.blank != UNPLACED else best.blank
    return candidate(best.cost, 0 if on_right else BLANK_OR_NOT, blank)


@inline
def _some_level_cannot_stand_alone(tally: Floats, levels: Levels, count: int, scan: ScanParams) -> bool:
    """As one without a count cannot under Poisson. The best level to join it need not be the next in order."""
    found = False
    for j in range(count):
        found |= cost_of(tally, FIRST + levels.present[j], scan) == math.inf
    return found


@inline
def two_subsets(
    scratch: Scratch, rows: int, scan: ScanParams, params: SearchParams, count: int, seed: int
) -> Candidate:
    """The cut is BLANK_OR_NOT if all levels are on one side, and otherwise has no meaning."""
    if params.statistics == Statistics.MOMENTS:
        order_may_miss = _some_level_cannot_stand_alone(scratch.tally, scratch.levels, count, scan)
    else:
        many_classes = not scan.regression and scan.width - WEIGHT > 2
        order_may_miss = many_classes or params.opaque
    if order_may_miss and count <= EXHAUSTIVE_LEVELS and params.cutting != Cutting.RANDOM:
        best = _best_of_every_subset(scratch.tally, scratch.levels, count, scan)
    else:
        best = _best_in_order(scratch, rows, scan, params, count, seed)
    return _with_first_level_on_left(scratch.levels, count, best)
