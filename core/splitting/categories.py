"""A categorical feature's splits: a branch for each level, two subsets, or one level against the rest.

Levels have local numbers here. `work.level` turns one back into the feature's code, `work.present` lists
those that hold rows, and after a two-way search `work.flag` marks those that go right.
"""

import math

from ..base.jit import inline
from ..criteria import ABSOLUTE
from ..criteria.entropy import x_log_x
from .absolute import best_absolute_cut
from .cuts import sort_known
from .random import mix, uniform
from .records import (
    FIRST,
    LEFT,
    MOMENT,
    POSITION,
    SIZE,
    SLACK,
    WEIGHT,
    Candidate,
    NodeStats,
    ScanParams,
    Scratch,
    SearchParams,
)
from .sorting import sort_by
from .tallies import add_tally, clear, cost_of, fill_buckets, improved, nothing_found, weight_of

# With three classes or more, every subset is tried up to this many levels.
EXHAUSTIVE_LEVELS = 12


@inline
def tally_levels(scratch: Scratch, stats: NodeStats, regression: bool, low: int, high: int) -> int:
    """Give the levels local numbers, in `work.keys` too, and tally each. Returns how many hold rows."""
    span = high - low + 1
    if span <= stats.rows:
        for local in range(span):
            scratch.level[local] = low + local
        for i in range(stats.rows):
            scratch.keys[i] = max(scratch.keys[i] - low, -1)
    else:
        span = 0
        for j in range(sort_known(scratch, stats.rows, low, high)):
            if span == 0 or scratch.level[span - 1] != scratch.order[j] >> 32:
                scratch.level[span] = scratch.order[j] >> 32
                span += 1
            scratch.keys[scratch.order[j] & POSITION] = span - 1
    fill_buckets(scratch, stats, regression, 0, 0, span)
    levels = 0
    for local in range(span):
        if scratch.tally[FIRST + local, SIZE] > 0.0:
            scratch.present[levels] = local
            levels += 1
    return levels


@inline
def branch_for_each(scratch: Scratch, scan: ScanParams, params: SearchParams, levels: int) -> tuple[float, float]:
    """The cost of a branch for each level, and Σ w log₂ w over the branches."""
    cost, terms, large, light = 0.0, 0.0, 0, False
    # At the default of one row, ID3 also keeps a branch that holds only part of a row, as the textbooks do.
    least = scan.min_leaf if params.by_ratio or scan.min_leaf > 1 else SLACK * SLACK
    for j in range(levels):
        row = FIRST + scratch.present[j]
        weight = weight_of(scratch.tally, row, scan.width, False)
        cost += cost_of(scratch.tally, row, scan)
        terms += x_log_x(weight)
        large += scratch.tally[row, SIZE] >= least
        light |= weight < scan.min_leaf_weight
    allowed = large >= (levels if scan.min_leaf > 1 and not params.by_ratio else 2) and not light
    return cost if allowed else math.inf, terms


@inline
def _one_against_rest(scratch: Scratch, scan: ScanParams, levels: int) -> Candidate:
    """The cut is the level, or -1 for blank against not blank."""
    best = nothing_found()
    for j in range(levels + scan.places_blanks):
        clear(scratch.tally, LEFT, scan.width)
        for other in range(j if j < levels else 0, min(j + 1, levels)):
            add_tally(scratch.tally, LEFT, FIRST + scratch.present[other], scan.width, 1.0)
        best = improved(best, scratch.tally, scan, scratch.present[j] if j < levels else -1)
    return best


@inline
def _every_subset(scratch: Scratch, scan: ScanParams, levels: int) -> Candidate:
    """Walk the subsets that hold the first level in Gray-code order, so that each step moves one level."""
    best, left = nothing_found(), 0
    clear(scratch.tally, LEFT, scan.width)
    for step in range(1 << (levels - 1)):
        moved = 0
        if step:
            moved = 1
            while not step >> (moved - 1) & 1:
                moved += 1
        left ^= 1 << moved
        add_tally(scratch.tally, LEFT, FIRST + scratch.present[moved], scan.width, 1.0 if left >> moved & 1 else -1.0)
        best = improved(best, scratch.tally, scan, left)
    for j in range(levels):
        scratch.flag[scratch.present[j]] = not best.cut >> j & 1
    return best


@inline
def _order_by_share(scratch: Scratch, scan: ScanParams, levels: int, column: int) -> None:
    for j in range(levels):
        row = FIRST + scratch.present[j]
        share = scratch.tally[row, column] / weight_of(scratch.tally, row, scan.width, scan.regression)
        # Equal shares must tie whatever the order of the rows, so the last few bits are dropped.
        scaled = share * 65537.0
        scratch.amount[scratch.present[j]] = scaled - (scaled - share)
    sort_by(scratch.present, levels, scratch.amount)


@inline
def _flag_after(scratch: Scratch, levels: int, last_left: int) -> None:
    for j in range(levels):
        scratch.flag[scratch.present[j]] = j > last_left


@inline
def _best_prefix(scratch: Scratch, scan: ScanParams, levels: int) -> Candidate:
    """Order the levels by mean or by a class's share, and try each prefix. For two classes one order is enough."""
    best = nothing_found()
    first = MOMENT if scan.regression else WEIGHT
    for column in range(first, first + 1 if scan.regression or scan.width == 3 else scan.width):
        _order_by_share(scratch, scan, levels, column)
        clear(scratch.tally, LEFT, scan.width)
        before = best.cost
        for j in range(levels):
            add_tally(scratch.tally, LEFT, FIRST + scratch.present[j], scan.width, 1.0)
            best = improved(best, scratch.tally, scan, j)
        if best.cost < before:
            _flag_after(scratch, levels, best.cut)
    return best


@inline
def _cut_in_order(scratch: Scratch, stats: NodeStats, scan: ScanParams, levels: int, last_left: int) -> Candidate:
    """For absolute error, scan the levels' present order as a number: at every cut, or only after `last_left`."""
    for j in range(levels):
        scratch.amount[scratch.present[j]] = j if last_left < 0 else j > last_left
    for i in range(stats.rows):
        if scratch.keys[i] >= 0:
            scratch.keys[i] = int(scratch.amount[scratch.keys[i]])
    best = best_absolute_cut(scratch, stats, scan, 0, levels, False)
    _flag_after(scratch, levels, best.cut if last_left < 0 else levels if best.cut else last_left)
    return best


@inline
def _one_prefix(scratch: Scratch, scan: ScanParams, levels: int, last_left: int) -> Candidate:
    """The levels up to `last_left` against the rest, or else blank against not blank."""
    best = nothing_found()
    clear(scratch.tally, LEFT, scan.width)
    for j in range(levels):
        add_tally(scratch.tally, LEFT, FIRST + scratch.present[j], scan.width, 1.0)
        if j in (last_left, levels - 1):
            best = improved(best, scratch.tally, scan, j)
    _flag_after(scratch, levels, best.cut)
    return best


@inline
def two_subsets(
    scratch: Scratch, stats: NodeStats, scan: ScanParams, params: SearchParams, levels: int, seed: int
) -> Candidate:
    """The best two-way split. Its cut is the code of a level that stands alone, 0 for subsets, or -1 for
    blank against not blank."""
    if params.one_hot:
        if scan.criterion == ABSOLUTE:
            best = best_absolute_cut(scratch, stats, scan, 0, scratch.present[levels - 1], True)
        else:
            best = _one_against_rest(scratch, scan, levels)
        if levels == 1 or best.cut < 0:
            return Candidate(best.cost, -1, 1, 0.0, 0)
        return Candidate(best.cost, scratch.level[best.cut], best.blank, 0.0, 0)
    if params.random_cuts or scan.criterion == ABSOLUTE:
        last_left = -1
        if params.random_cuts:
            for j in range(levels):
                scratch.amount[scratch.present[j]] = uniform(seed, scratch.level[scratch.present[j]] + 1)
            sort_by(scratch.present, levels, scratch.amount)
            last_left = mix(seed, 0) % max(1, levels - 1)
        else:
            _order_by_share(scratch, scan, levels, MOMENT)
        if scan.criterion == ABSOLUTE:
            best = _cut_in_order(scratch, stats, scan, levels, last_left)
        else:
            best = _one_prefix(scratch, scan, levels, last_left)
    elif not scan.regression and scan.width > 3 and levels <= EXHAUSTIVE_LEVELS:
        best = _every_subset(scratch, scan, levels)
    else:
        best = _best_prefix(scratch, scan, levels)

    # Back in their own order, with the first level on the left.
    for j in range(levels):
        scratch.amount[scratch.present[j]] = 0.0
    sort_by(scratch.present, levels, scratch.amount)
    turned, on_right = scratch.flag[scratch.present[0]], 0
    for j in range(levels):
        scratch.flag[scratch.present[j]] = scratch.flag[scratch.present[j]] != turned
        on_right += scratch.flag[scratch.present[j]]
    return Candidate(
        best.cost, 0 if on_right else -1, 1 - best.blank if turned and best.blank >= 0 else best.blank, 0.0, 0
    )
