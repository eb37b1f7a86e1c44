"""A numeric feature's best cut: exact, at the speed of a histogram.

The rows are tallied into buckets of ranks. The best cut at a bucket's edge sets a ceiling on the cost,
and only the buckets whose bound reaches that ceiling are sorted and swept row by row.
"""

import math

import numpy as np

from ..base.jit import inline
from .bounds import bucket_bound
from .records import FIRST, LEFT, MOST_BUCKETS, POSITION, SIZE, Candidate, NodeStats, ScanParams, Scratch
from .sorting import bit_length, sort_keys
from .tallies import add_row, add_tally, clear, fill_buckets, improved, nothing_found

# Below this many rows, sorting them all is quicker than bounding.
BOUNDED_ROWS = 48


@inline
def sort_known(scratch: Scratch, rows: int, low: int, high: int) -> int:
    """Put the rows whose key is known into `work.order`, sorted. Returns their count."""
    count = 0
    for i in range(rows):
        key = scratch.keys[i] + 0
        scratch.order[count] = key << 32 | i
        count += key >= 0
    sort_keys(scratch.order, scratch.spare, scratch.counts, count, low, high)
    return count


@inline
def _keep_promising(scratch: Scratch, scan: ScanParams, buckets: int, ceiling: float) -> bool:
    """Flag the buckets that may hold the best cut. Returns whether there are any."""
    tally, edge = scratch.tally, nothing_found()
    clear(tally, LEFT, scan.width)
    for bucket in range(buckets):
        scratch.amount[bucket] = math.inf
        if tally[FIRST + bucket, SIZE] > 0.0:
            scratch.amount[bucket] = bucket_bound(tally, FIRST + bucket, scan)
            add_tally(tally, LEFT, FIRST + bucket, scan.width, 1.0)
            if scratch.amount[bucket] < min(ceiling, edge.cost):
                edge = improved(edge, tally, scan, bucket)
    ceiling = min(ceiling, edge.cost) + 4 * scan.tolerance
    scratch.flag[0], any_kept = False, False
    for bucket in range(buckets):
        scratch.flag[bucket + 1] = scratch.amount[bucket] < ceiling
        any_kept |= scratch.flag[bucket + 1]
    return any_kept


@inline
def _sort_flagged(scratch: Scratch, rows: int, low: int, high: int, shift: int) -> int:
    count = 0
    for i in range(rows):
        key = scratch.keys[i] + 0
        scratch.order[np.uint64(count)] = key << 32 | i
        count += scratch.flag[np.uint64(max(((key - low) >> shift) + 1, 0))]
    sort_keys(scratch.order, scratch.spare, scratch.counts, count, low, high)
    return count


@inline
def best_cut(
    scratch: Scratch, stats: NodeStats, scan: ScanParams, low: int, high: int, ceiling: float, bounded: bool
) -> Candidate:
    """The best cut on `work.keys`. If bounded, cuts that cost more than the ceiling may be passed over."""
    tally, rows, span = scratch.tally, stats.rows, high - low
    shift, buckets, count = 0, 0, 0
    if span < min(MOST_BUCKETS, max(2, rows // 2)):
        buckets = span + 1
    elif bounded and rows >= BOUNDED_ROWS:
        shift = max(1, bit_length(span // min(MOST_BUCKETS, int(2 * math.sqrt(rows)))))
        buckets = (span >> shift) + 1
    if buckets:
        fill_buckets(scratch, stats, scan.regression, low, shift, buckets)
    else:
        count = sort_known(scratch, rows, low, high)
    if shift:
        if not _keep_promising(scratch, scan, buckets, ceiling):
            return nothing_found()
        count = _sort_flagged(scratch, rows, low, high, shift)

    # Sweep from left to right, taking each sorted row singly and each other bucket whole.
    best, bucket, j = nothing_found(), 0, 0
    clear(tally, LEFT, scan.width)
    while j < count or (bucket < buckets and not shift):
        if count:
            key = scratch.order[j] >> 32
            while shift and bucket < (key - low) >> shift:
                if not scratch.flag[bucket + 1]:
                    add_tally(tally, LEFT, FIRST + bucket, scan.width, 1.0)
                bucket += 1
            add_row(scratch, LEFT, scratch.order[j] & POSITION, scan.regression)
            j += 1
            if j < count and scratch.order[j] >> 32 == key:
                continue
        else:
            key = low + bucket
            bucket += 1
            if tally[FIRST + key - low, SIZE] <= 0.0:
                continue
            add_tally(tally, LEFT, FIRST + key - low, scan.width, 1.0)
        best = improved(best, tally, scan, key)
    return best
