"""Tallies of rows, and the cost of dividing one in two."""

import math

import numpy as np

from ..base.arrays import Floats
from ..base.jit import inline
from ..criteria import impurity, term
from .records import (
    BLANK,
    FIRST,
    LEFT,
    MOMENT,
    NOTHING,
    SIZE,
    SPREAD,
    WEIGHT,
    Candidate,
    NodeStats,
    ScanParams,
    Scratch,
)


@inline
def clear(tally: Floats, row: int, width: int) -> None:
    for k in range(width):
        tally[row, k] = 0.0


@inline
def add_tally(tally: Floats, row: int, other: int, width: int, sign: float) -> None:
    for k in range(width):
        tally[row, k] += sign * tally[other, k]


@inline
def add_row(scratch: Scratch, row: int, i: int, regression: bool) -> None:
    tally = scratch.tally
    tally[row, SIZE] += scratch.size[i]
    tally[row, scratch.slot[i]] += scratch.weight[i]
    if regression:
        tally[row, MOMENT] += scratch.moment[i]
        tally[row, SPREAD] += abs(scratch.moment[i])


@inline
def weight_of(tally: Floats, row: int, width: int, regression: bool) -> float:
    weight = 0.0
    for k in range(WEIGHT, WEIGHT + 1 if regression else width):
        weight += tally[row, k]
    return weight


@inline
def cost_of(tally: Floats, row: int, scan: ScanParams) -> float:
    """A tally's weighted impurity."""
    terms = 0.0
    for k in range(MOMENT if scan.regression else WEIGHT, MOMENT + 1 if scan.regression else scan.width):
        terms += term(scan.criterion, tally[row, k])
    return impurity(scan.criterion, weight_of(tally, row, scan.width, scan.regression), terms)


@inline
def fill_buckets(scratch: Scratch, stats: NodeStats, regression: bool, low: int, shift: int, buckets: int) -> None:
    """Tally the node's rows by (key − low) >> shift."""
    tally, keys, slot = scratch.tally, scratch.keys, scratch.slot
    for row in range(FIRST - 1, FIRST + buckets):
        clear(tally, row, stats.width)
    if stats.plain and not regression:
        for i in range(stats.rows):
            tally[np.uint64(FIRST + max((keys[i] - low) >> shift, -1)), slot[i]] += 1.0
        for row in range(FIRST, FIRST + buckets):
            tally[row, SIZE] = weight_of(tally, row, stats.width, False)
    else:
        for i in range(stats.rows):
            add_row(scratch, np.uint64(FIRST + max((keys[i] - low) >> shift, -1)), i, regression)  # type: ignore[arg-type]


@inline
def split_cost(tally: Floats, extra: int, scan: ScanParams) -> float:
    """The cost of LEFT with `extra` against the rest; infinite if either side is too small."""
    whole, criterion = scan.whole, scan.criterion
    size = tally[LEFT, SIZE] + tally[extra, SIZE]
    if size < scan.min_leaf or tally[whole, SIZE] - size < scan.min_leaf:
        return math.inf
    left, right, left_terms, right_terms = 0.0, 0.0, 0.0, 0.0
    if scan.regression:
        left = tally[LEFT, WEIGHT] + tally[extra, WEIGHT]
        right = tally[whole, WEIGHT] - left
        moment = tally[LEFT, MOMENT] + tally[extra, MOMENT]
        left_terms, right_terms = term(criterion, moment), term(criterion, tally[whole, MOMENT] - moment)
    else:
        for k in range(WEIGHT, scan.width):
            count = max(tally[LEFT, k] + tally[extra, k], 0.0)
            rest = max(tally[whole, k] - count, 0.0)
            left += count
            right += rest
            left_terms += term(criterion, count)
            right_terms += term(criterion, rest)
    if min(left, right) < scan.min_leaf_weight:
        return math.inf
    return impurity(criterion, left, left_terms) + impurity(criterion, right, right_terms)


@inline
def nothing_found() -> Candidate:
    return Candidate(math.inf, -1, -1, 0.0, 0)


@inline
def improved(best: Candidate, tally: Floats, scan: ScanParams, cut: int) -> Candidate:
    """The best split so far, after trying LEFT against the rest with blanks on either side. Ties keep the earlier."""
    least, best_cut, blank, left_weight, cuts = best
    for side in range(2 if scan.places_blanks else 1):
        cost = split_cost(tally, BLANK if side else NOTHING, scan)
        cuts += cost < math.inf
        if cost < least - scan.tolerance:
            least, best_cut, blank = cost, cut, 1 - side if scan.places_blanks else -1
            left_weight = weight_of(tally, LEFT, scan.width, scan.regression)
    return Candidate(least, best_cut, blank, left_weight, cuts)
