"""Tallies of rows, and the cost of dividing one in two.

A tally holds the criterion's statistics for a set of rows. They are sums, so the right side of a split is the whole
less the left, and a sweep that moves rows to the left judges each cut without going back to the rows.
"""

import math

import numpy as np

from ..base.arrays import Floats
from ..base.jit import inline
from ..criteria.by_code import class_cost, class_term, saving
from .monotone import FREE, allows_cut
from .records import BLANK_OR_NOT, UNPLACED, Candidate, NodeStats, ScanParams
from .scratch_records import BLANK, DISCARDED, FIRST, LEFT, MOMENT, NOTHING, SIZE, SPREAD, WEIGHT, RowStats


@inline
def clear(tally: Floats, row: int, width: int) -> None:
    for k in range(width):
        tally[row, k] = 0.0


@inline
def add_tally(tally: Floats, row: int, other: int, width: int, sign: float) -> None:
    for k in range(width):
        tally[row, k] += sign * tally[other, k]


@inline
def add_row(tally: Floats, row: int, rows: RowStats, i: int, regression: bool) -> None:
    tally[row, SIZE] += rows.size[i]
    if regression:
        tally[row, WEIGHT] += rows.weight[i]
        tally[row, MOMENT] += rows.moment[i]
        tally[row, SPREAD] += abs(rows.moment[i])
    else:
        tally[row, rows.column[i]] += rows.weight[i]


@inline
def move_left(tally: Floats, rows: RowStats, i: int, scan: ScanParams) -> None:
    """As `add_row`. A sweep reads LEFT straight after, which stalls unless the processor knows what was written."""
    if scan.regression or scan.width > WEIGHT + 2:
        add_row(tally, LEFT, rows, i, scan.regression)
        return
    tally[LEFT, SIZE] += rows.size[i]
    for k in range(WEIGHT, scan.width):
        tally[LEFT, k] += rows.weight[i] * (rows.column[i] == k)


@inline
def weight_of(tally: Floats, row: int, width: int, regression: bool) -> float:
    weight = 0.0
    for k in range(WEIGHT, WEIGHT + 1 if regression else width):
        weight += tally[row, k]
    return weight


@inline
def fill_buckets(
    tally: Floats, rows: RowStats, stats: NodeStats, width: int, regression: bool, low: int, shift: int, buckets: int
) -> None:
    """Tally the node's rows by (key − low) >> shift. An unsigned index spares compiled code a test for a negative."""
    for row in range(DISCARDED, FIRST + buckets):
        clear(tally, row, width)
    if stats.plain and not regression:
        for i in range(stats.rows):
            bucket = max((rows.key[i] - low) >> shift, DISCARDED - FIRST)
            tally[np.uint64(FIRST + bucket), rows.column[i]] += 1.0
        for row in range(FIRST, FIRST + buckets):
            tally[row, SIZE] = weight_of(tally, row, width, False)
    else:
        for i in range(stats.rows):
            bucket = max((rows.key[i] - low) >> shift, DISCARDED - FIRST)
            add_row(tally, np.uint64(FIRST + bucket), rows, i, regression)  # type: ignore[arg-type]


@inline
def cost_of_classes(criterion: int, weight: float, terms: float) -> float:
    return class_cost(criterion, weight, terms) if weight > 0.0 else 0.0


@inline
def cost_of_values(scan: ScanParams, weight: float, moment: float) -> float:
    """The loss about the node's centre is the same before and after any split, so it is left out."""
    return -saving(scan.criterion, weight, moment, scan.centre) if weight > 0.0 else 0.0


@inline
def cost_of(tally: Floats, row: int, scan: ScanParams) -> float:
    if scan.regression:
        return cost_of_values(scan, tally[row, WEIGHT], tally[row, MOMENT])
    terms = 0.0
    for k in range(WEIGHT, scan.width):
        terms += class_term(scan.criterion, tally[row, k])
    return cost_of_classes(scan.criterion, weight_of(tally, row, scan.width, False), terms)


@inline
def sides_have_rows(tally: Floats, extra: int, scan: ScanParams) -> bool:
    """Whether LEFT with the tally `extra`, and the rest, each have the rows that a leaf needs."""
    size: float = tally[LEFT, SIZE] + tally[extra, SIZE]
    rest: float = tally[scan.whole, SIZE] - size
    return size >= scan.min_leaf and rest >= scan.min_leaf


@inline
def _value_split_cost(tally: Floats, extra: int, scan: ScanParams) -> float:
    left = tally[LEFT, WEIGHT] + tally[extra, WEIGHT]
    right = tally[scan.whole, WEIGHT] - left
    if min(left, right) < scan.min_leaf_weight:
        return math.inf
    left_moment = tally[LEFT, MOMENT] + tally[extra, MOMENT]
    right_moment = tally[scan.whole, MOMENT] - left_moment
    return cost_of_values(scan, left, left_moment) + cost_of_values(scan, right, right_moment)


@inline
def _class_split_cost(tally: Floats, extra: int, scan: ScanParams) -> float:
    left, left_terms = 0.0, 0.0
    right, right_terms = 0.0, 0.0
    for k in range(WEIGHT, scan.width):
        # Rounding may leave a class that has gone a little below zero.
        on_left = max(tally[LEFT, k] + tally[extra, k], 0.0)
        on_right = max(tally[scan.whole, k] - on_left, 0.0)
        left += on_left
        right += on_right
        left_terms += class_term(scan.criterion, on_left)
        right_terms += class_term(scan.criterion, on_right)
    if min(left, right) < scan.min_leaf_weight:
        return math.inf
    return cost_of_classes(scan.criterion, left, left_terms) + cost_of_classes(scan.criterion, right, right_terms)


@inline
def split_cost(tally: Floats, extra: int, scan: ScanParams) -> float:
    """The cost of LEFT with the tally `extra` against the rest; infinite if either side is too small."""
    if not sides_have_rows(tally, extra, scan):
        return math.inf
    if scan.regression:
        return _value_split_cost(tally, extra, scan)
    return _class_split_cost(tally, extra, scan)


@inline
def blank_trials(scan: ScanParams) -> int:
    """How many ways each split is tried: with the blanks on the right, and then perhaps on the left."""
    return 2 if scan.places_blanks else 1


@inline
def added_to_left(trial: int) -> int:
    """The tally that joins LEFT in a trial."""
    return BLANK if trial else NOTHING


@inline
def branch_of_blanks(trial: int, scan: ScanParams) -> int:
    return 1 - trial if scan.places_blanks else UNPLACED


@inline
def candidate(cost: float, cut: int, blank: int) -> Candidate:
    """A candidate from a search that does not count its cuts."""
    return Candidate(cost=cost, cut=cut, blank=blank, left_weight=0.0, cuts=0, least_cost=cost)


@inline
def nothing_found() -> Candidate:
    return candidate(math.inf, BLANK_OR_NOT, UNPLACED)


@inline
def improved(best: Candidate, tally: Floats, scan: ScanParams, cut: int) -> Candidate:
    """The best split so far, after trying LEFT against the rest. Ties keep the earlier."""
    least_cost, best_cut, blank, left_weight, cuts, _ = best
    for trial in range(blank_trials(scan)):
        cost = split_cost(tally, added_to_left(trial), scan)
        cuts += cost < math.inf
        if cost < least_cost - scan.tolerance:
            if scan.direction != FREE and not allows_cut(tally, added_to_left(trial), scan):
                continue
            least_cost = cost
            best_cut = cut
            blank = branch_of_blanks(trial, scan)
            left_weight = weight_of(tally, LEFT, scan.width, scan.regression)
    return Candidate(least_cost, best_cut, blank, left_weight, cuts, least_cost)
