"""Absolute error. A Fenwick tree over the node's sorted targets gives any side's median in log time."""

import math

from ..base.arrays import Floats
from ..base.jit import inline, kernel
from .cuts import sort_known
from .records import BLANK, LEFT, NOTHING, POSITION, TIE, TOTAL, Candidate, EncodedRows, NodeStats, ScanParams, Scratch
from .sorting import bit_length
from .tallies import add_row, clear, nothing_found, split_cost

# `work.sums` holds three Fenwick trees, each a column of weights and one of moments, with their totals
# in row 0. The last column holds the sorted targets, less the node's median.
ON_LEFT, IN_BLANKS, IN_NODE, VALUE = 0, 2, 4, 6


@inline
def _insert(scratch: Scratch, tree: int, i: int, rows: int, sign: float) -> None:
    sums, place = scratch.sums, scratch.place[i]
    weight, moment = sign * scratch.weight[i], sign * scratch.moment[i]
    sums[0, tree] += weight
    sums[0, tree + 1] += moment
    while place <= rows:
        sums[place, tree] += weight
        sums[place, tree + 1] += moment
        place += place & -place


@inline
def _blend(sums: Floats, row: int, column: int, left: float, blanks: float, node: float) -> float:
    return float(
        left * sums[row, ON_LEFT + column] + blanks * sums[row, IN_BLANKS + column] + node * sums[row, IN_NODE + column]
    )


@kernel
def _error(sums: Floats, rows: int, left: float, blanks: float, node: float) -> float:
    """The absolute error about the median, for the set that is these multiples of the three trees."""
    weight, moment = _blend(sums, 0, 0, left, blanks, node), _blend(sums, 0, 1, left, blanks, node)
    place, weight_below, moment_below, step = 0, 0.0, 0.0, 1 << bit_length(rows)
    while step:
        if place + step < rows:
            more = weight_below + _blend(sums, place + step, 0, left, blanks, node)
            if 2 * more < weight:
                place += step
                weight_below = more
                moment_below += _blend(sums, place, 1, left, blanks, node)
        step >>= 1
    median: float = sums[place + 1, VALUE]
    return moment - 2 * moment_below - median * (weight - 2 * weight_below)


@kernel
def centre_on_median(data: EncodedRows, scratch: Scratch, start: int, rows: int, weight: float) -> float:
    """Return the node's weighted median, and prepare its scans."""
    high = 0
    for i in range(rows):
        scratch.keys[i] = data.target_rank[scratch.rows[start + i]]
        high = max(high, scratch.keys[i])
    sort_known(scratch, rows, 0, high)
    lower, upper, below = math.nan, math.nan, 0.0
    for j in range(rows):
        i = scratch.order[j] & POSITION
        scratch.place[i] = j + 1
        below += scratch.weight[i]
        if math.isnan(lower) and below >= weight * (0.5 - TIE):
            lower = data.target[scratch.rows[start + i]]
        if math.isnan(upper) and below > weight * (0.5 + TIE):
            upper = data.target[scratch.rows[start + i]]
    median = (lower + upper) / 2
    for place in range(rows + 1):
        scratch.sums[place, IN_NODE], scratch.sums[place, IN_NODE + 1] = 0.0, 0.0
    for i in range(rows):
        value = data.target[scratch.rows[start + i]] - median
        scratch.sums[scratch.place[i], VALUE] = value
        scratch.moment[i] = scratch.weight[i] * value
        _insert(scratch, IN_NODE, i, rows, 1.0)
    return median


@kernel
def error_before(scratch: Scratch, rows: int, scan: ScanParams) -> float:
    """The error of the rows that the feature in hand divides. Prepares `best_absolute_cut`."""
    for place in range(rows + 1):
        for column in range(IN_NODE):
            scratch.sums[place, column] = 0.0
    for i in range(rows):
        if scratch.keys[i] < 0:
            _insert(scratch, IN_BLANKS, i, rows, 1.0)
    return _error(scratch.sums, rows, 0.0, 0.0 if scan.whole == TOTAL else -1.0, 1.0)


@kernel
def best_absolute_cut(
    scratch: Scratch, stats: NodeStats, scan: ScanParams, low: int, high: int, alone: bool
) -> Candidate:
    """The best cut on `work.keys`; or, if `alone`, the best single key against the rest."""
    rows, best, first = stats.rows, nothing_found(), 0
    count = sort_known(scratch, rows, low, high)
    left_out = 0.0 if scan.whole == TOTAL else 1.0
    clear(scratch.tally, LEFT, scan.width)
    for j in range(count):
        key = scratch.order[j] >> 32
        add_row(scratch, LEFT, scratch.order[j] & POSITION, True)
        _insert(scratch, ON_LEFT, scratch.order[j] & POSITION, rows, 1.0)
        if j + 1 < count and scratch.order[j + 1] >> 32 == key:
            continue
        for side in range(2 if scan.places_blanks else 1):
            if split_cost(scratch.tally, BLANK if side else NOTHING, scan) < math.inf:
                cost = _error(scratch.sums, rows, 1.0, float(side), 0.0)
                cost += _error(scratch.sums, rows, -1.0, -left_out - side, 1.0)
                if cost < best.cost - scan.tolerance:
                    best = Candidate(cost, key, 1 - side if scan.places_blanks else -1, 0.0, 0)
        if alone:
            clear(scratch.tally, LEFT, scan.width)
            for earlier in range(first, j + 1):
                _insert(scratch, ON_LEFT, scratch.order[earlier] & POSITION, rows, -1.0)
            first = j + 1
    if alone and scan.places_blanks:
        # Blank against not blank.
        cost = _error(scratch.sums, rows, 0.0, 1.0, 0.0) + _error(scratch.sums, rows, 0.0, -1.0, 1.0)
        if split_cost(scratch.tally, BLANK, scan) < math.inf and cost < best.cost - scan.tolerance:
            best = Candidate(cost, -1, 1, 0.0, 0)
    return best
