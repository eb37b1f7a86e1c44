"""The best cut for a criterion whose statistics are the sorted values. The tallies here only check the sides' sizes."""

import math

from ..base.arrays import Floats
from ..base.jit import inline, kernel
from ..criteria.median_sums import (
    IN_BLANKS,
    ON_LEFT,
    MedianSums,
    Side,
    empty_set,
    error_about_median,
    insert,
    median_of,
)
from .monotone import FREE, allows, parts_blanks_only
from .records import BLANK_OR_NOT, ROOM_FOR_TIES, Candidate, KeyRange, ScanParams
from .scratch_records import BLANK, LEFT, WEIGHT, RowStats, Scratch
from .sorting import KEY_SHIFT, POSITION, sort_known
from .tallies import (
    add_row,
    added_to_left,
    blank_trials,
    branch_of_blanks,
    candidate,
    clear,
    nothing_found,
    sides_have_rows,
)


@inline
def _divided_rows(scan: ScanParams) -> Side:
    """The whole node, less its blanks unless they are placed."""
    return Side(on_left=0.0, in_blanks=0.0 if scan.places_blanks else -1.0, in_node=1.0)


@kernel
def error_before(medians: MedianSums, rows: RowStats, count: int, scan: ScanParams) -> float:
    """The error of the rows that the feature in hand divides. Prepares `best_median_cut`."""
    empty_set(medians, ON_LEFT, count)
    empty_set(medians, IN_BLANKS, count)
    for i in range(count):
        if rows.key[i] < 0:
            insert(medians, IN_BLANKS, count, i, rows.weight[i])
    return error_about_median(medians, count, _divided_rows(scan))


@inline
def _sides_fit(tally: Floats, extra: int, scan: ScanParams) -> bool:
    left: float = tally[LEFT, WEIGHT] + tally[extra, WEIGHT]
    right: float = tally[scan.whole, WEIGHT] - left
    return sides_have_rows(tally, extra, scan) and min(left, right) >= scan.min_leaf_weight


@inline
def _sides(scan: ScanParams, blanks_go_left: bool) -> tuple[Side, Side]:
    whole = _divided_rows(scan)
    left = Side(on_left=1.0, in_blanks=1.0 if blanks_go_left else 0.0, in_node=0.0)
    right = Side(on_left=-1.0, in_blanks=whole.in_blanks - left.in_blanks, in_node=1.0)
    return left, right


@inline
def _error_after(medians: MedianSums, rows: int, scan: ScanParams, blanks_go_left: bool) -> float:
    left, right = _sides(scan, blanks_go_left)
    return error_about_median(medians, rows, left) + error_about_median(medians, rows, right)


@inline
def _keeps_constraint(scratch: Scratch, rows: int, scan: ScanParams, blanks_go_left: bool) -> bool:
    if scan.direction == FREE or parts_blanks_only(scratch.tally):
        return True
    left, right = _sides(scan, blanks_go_left)
    left_median = scan.centre + median_of(scratch.medians, rows, left)
    right_median = scan.centre + median_of(scratch.medians, rows, right)
    return allows(scan.direction, scan.band, left_median, right_median)


@kernel
def best_median_cut(
    scratch: Scratch, rows: int, scan: ScanParams, keys: KeyRange, ceiling: float, one_against_rest: bool
) -> Candidate:
    """The best cut on the rows' keys, or else the best single key against the rest.

    Cuts that cost more than the ceiling may be passed over. A row that moves left lowers the cost by no more than its
    weight times its distance from the right side's median, so a cut that is far behind rules out many that follow.
    """
    tally = scratch.tally
    order = scratch.sorting.order
    count = sort_known(scratch.sorting, scratch.rows.key, rows, keys)
    best = nothing_found()
    first_on_left = 0
    # How much the cut in hand is sure to cost beyond the best.
    behind = 0.0
    clear(tally, LEFT, scan.width)
    for j in range(count):
        if scratch.cancelled[0]:
            break
        key = order[j] >> KEY_SHIFT
        i = order[j] & POSITION
        add_row(tally, LEFT, scratch.rows, i, True)
        insert(scratch.medians, ON_LEFT, rows, i, scratch.rows.weight[i])
        behind -= abs(scratch.rows.moment[i]) + scratch.rows.weight[i] * scan.reach
        if behind > ROOM_FOR_TIES * scan.tolerance or (j + 1 < count and order[j + 1] >> KEY_SHIFT == key):
            continue
        behind = math.inf
        for trial in range(blank_trials(scan)):
            if not _sides_fit(tally, added_to_left(trial), scan):
                behind = 0.0
                continue
            blanks_go_left = added_to_left(trial) == BLANK
            cost = _error_after(scratch.medians, rows, scan, blanks_go_left)
            if cost < best.cost - scan.tolerance and _keeps_constraint(scratch, rows, scan, blanks_go_left):
                best = candidate(cost, key, branch_of_blanks(trial, scan))
            behind = min(behind, cost - min(best.cost, ceiling))
        if one_against_rest:
            behind = 0.0
            clear(tally, LEFT, scan.width)
            for earlier in range(first_on_left, j + 1):
                i = order[earlier] & POSITION
                insert(scratch.medians, ON_LEFT, rows, i, -scratch.rows.weight[i])
            first_on_left = j + 1
    if one_against_rest and scan.places_blanks and _sides_fit(tally, BLANK, scan):
        # The left is empty again, so this is the blanks against the rest.
        cost = _error_after(scratch.medians, rows, scan, True)
        if cost < best.cost - scan.tolerance:
            best = candidate(cost, BLANK_OR_NOT, 1)
    return best
