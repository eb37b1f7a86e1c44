"""A numeric feature's best cut: exact, at the speed of a histogram.

The rows are tallied into buckets of 2^shift ranks. The best cut at a bucket's edge sets a ceiling on the cost, and only
the buckets whose bound reaches that ceiling are sorted and swept row by row.
"""

import math
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats
from ..base.jit import inline
from ..criteria.by_code import CODES
from .bounds import bucket_bound
from .records import PUT_OFF, ROOM_FOR_TIES, UNPLACED, Candidate, Effort, KeyRange, NodeStats, ScanParams
from .scratch_records import FIRST, LEFT, MOST_BUCKETS, SIZE, SPREAD, WEIGHT, Buckets, Scratch
from .sorting import KEY_SHIFT, POSITION, bit_length, sort_entries, sort_known
from .tallies import add_tally, candidate, clear, fill_buckets, improved, move_left, nothing_found

# Below this many rows, sorting them all is quicker than bounding.
BOUNDED_ROWS = 48
# As the cut of a candidate that is only a cost to beat.
NO_CUT = -3
# A first look sorts no more than this share of a node's rows.
FIRST_LOOK_SHARE = 1 / 16
GINI = CODES["gini"]
SQUARED_ERROR = CODES["squared_error"]


class Outlook(NamedTuple):
    """What the buckets alone tell of a feature."""

    promising_size: float
    # Of the best cut at a bucket's edge, and the least that any cut can cost.
    edge_cost: float
    least_cost: float


@inline
def _to_beat(ceiling: float, scan: ScanParams) -> Candidate:
    """A sweep starts from this, so that it takes no notice of cuts that are out of the running."""
    return candidate(ceiling + ROOM_FOR_TIES * scan.tolerance, NO_CUT, UNPLACED)


@inline
def _sweep_ranks(tally: Floats, scan: ScanParams, keys: KeyRange, ceiling: float) -> Candidate:
    """Try the cut after each rank, where each has a bucket to itself."""
    best = _to_beat(ceiling, scan)
    clear(tally, LEFT, scan.width)
    for bucket in range(keys.high - keys.low + 1):
        if tally[FIRST + bucket, SIZE] > 0.0:
            add_tally(tally, LEFT, FIRST + bucket, scan.width, 1.0)
            best = improved(best, tally, scan, keys.low + bucket)
    return nothing_found() if best.cut == NO_CUT else best


@inline
def _mark_promising(tally: Floats, buckets: Buckets, count: int, scan: ScanParams, ceiling: float) -> Outlook:
    """Mark the buckets that may hold the best cut."""
    best_edge = nothing_found()
    clear(tally, LEFT, scan.width)
    for bucket in range(count):
        buckets.least_cost[bucket] = math.inf
        if tally[FIRST + bucket, SIZE] > 0.0:
            buckets.least_cost[bucket] = bucket_bound(tally, FIRST + bucket, scan)
            add_tally(tally, LEFT, FIRST + bucket, scan.width, 1.0)
            if buckets.least_cost[bucket] < min(ceiling, best_edge.cost):
                best_edge = improved(best_edge, tally, scan, bucket)
    ceiling = min(ceiling, best_edge.cost) + ROOM_FOR_TIES * scan.tolerance
    buckets.promising[0] = False
    size = 0.0
    least_cost = math.inf
    for bucket in range(count):
        buckets.promising[bucket + 1] = buckets.least_cost[bucket] < ceiling
        size += tally[FIRST + bucket, SIZE] * buckets.promising[bucket + 1]
        least_cost = min(least_cost, buckets.least_cost[bucket])
    return Outlook(size, best_edge.cost, least_cost)


@inline
def _sort_promising(scratch: Scratch, rows: int, keys: KeyRange, shift: int) -> int:
    """Sort the rows of the promising buckets. Returns their count."""
    count = 0
    for i in range(rows):
        key = scratch.rows.key[i] + 0
        scratch.sorting.order[np.uint64(count)] = key << KEY_SHIFT | i
        count += scratch.buckets.promising[np.uint64(max(((key - keys.low) >> shift) + 1, 0))]
    sort_entries(scratch.sorting, count, keys)
    return count


@inline
def _sweep_sorted(scratch: Scratch, scan: ScanParams, count: int, low: int, shift: int, ceiling: float) -> Candidate:
    """Try the cut after each sorted key. If there are buckets, those that were not sorted move left whole."""
    tally = scratch.tally
    order = scratch.sorting.order
    best = _to_beat(ceiling, scan)
    bucket = 0
    clear(tally, LEFT, scan.width)
    for j in range(count):
        key = order[j] >> KEY_SHIFT
        while shift and bucket < (key - low) >> shift:
            if not scratch.buckets.promising[bucket + 1]:
                add_tally(tally, LEFT, FIRST + bucket, scan.width, 1.0)
            bucket += 1
        move_left(tally, scratch.rows, order[j] & POSITION, scan)
        if j + 1 == count or order[j + 1] >> KEY_SHIFT != key:
            best = improved(best, tally, scan, key)
    return nothing_found() if best.cut == NO_CUT else best


@inline
def _search(
    scratch: Scratch, stats: NodeStats, scan: ScanParams, keys: KeyRange, ceiling: float, effort: Effort
) -> Candidate:
    span = keys.high - keys.low
    few_ranks = span < min(MOST_BUCKETS, max(2, stats.rows // 2))
    shift = 0
    if not few_ranks and effort != Effort.EVERY_CUT and stats.rows >= BOUNDED_ROWS:
        wanted_buckets = min(MOST_BUCKETS, int(2 * math.sqrt(stats.rows)))
        shift = max(1, bit_length(span // wanted_buckets))
    buckets = (span >> shift) + 1
    if few_ranks or shift:
        fill_buckets(scratch.tally, scratch.rows, stats, scan.width, scan.regression, keys.low, shift, buckets)

    if few_ranks:
        return _sweep_ranks(scratch.tally, scan, keys, ceiling)
    if not shift:
        count = sort_known(scratch.sorting, scratch.rows.key, stats.rows, keys)
    else:
        outlook = _mark_promising(scratch.tally, scratch.buckets, buckets, scan, ceiling)
        if outlook.promising_size == 0.0:
            return nothing_found()
        is_much = outlook.promising_size > FIRST_LOOK_SHARE * stats.size
        if effort == Effort.FIRST_LOOK and is_much and min(outlook.edge_cost, ceiling) < math.inf:
            return Candidate(outlook.edge_cost, PUT_OFF, UNPLACED, 0.0, 0, outlook.least_cost)
        count = _sort_promising(scratch, stats.rows, keys, shift)
    return _sweep_sorted(scratch, scan, count, keys.low, shift, ceiling)


@inline
def _with_form(scan: ScanParams, criterion: int, regression: bool, width: int) -> ScanParams:
    return ScanParams(
        criterion=criterion,
        regression=regression,
        width=width,
        centre=scan.centre,
        reach=scan.reach,
        whole=scan.whole,
        places_blanks=scan.places_blanks,
        min_leaf=scan.min_leaf,
        min_leaf_weight=scan.min_leaf_weight,
        tolerance=scan.tolerance,
        direction=scan.direction,
        band=scan.band,
    )


@inline
def best_cut(
    scratch: Scratch, stats: NodeStats, scan: ScanParams, keys: KeyRange, ceiling: float, effort: Effort
) -> Candidate:
    """The best cut on the rows' keys, unless it costs more than the ceiling.

    The three calls do the same. In the commonest two, constants let the compiler unroll the loops over classes.
    """
    if scan.criterion == GINI and scan.width == WEIGHT + 2:
        return _search(scratch, stats, _with_form(scan, GINI, False, WEIGHT + 2), keys, ceiling, effort)
    if scan.criterion == SQUARED_ERROR:
        return _search(scratch, stats, _with_form(scan, SQUARED_ERROR, True, SPREAD + 1), keys, ceiling, effort)
    return _search(scratch, stats, scan, keys, ceiling, effort)
