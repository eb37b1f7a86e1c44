"""The statistics of absolute error: running sums over a node's sorted values, kept in Fenwick trees.

With W and M for a set's weight and moment, and W₋ and M₋ for those of its rows below its median m, the error about m is
(M − 2·M₋) − m·(W − 2·W₋). A Fenwick tree finds m, W₋ and M₋ in log time as rows move into the set.
"""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.jit import inline, kernel

# Three sets of rows have a tree each. Any side of a split is a sum or difference of them.
ON_LEFT, IN_BLANKS, IN_NODE = 0, 1, 2
WEIGHT, MOMENT = 0, 1
# Places count from 1, which leaves this one for each set's totals.
TOTALS = 0
# A running weight this close to half of the whole, relatively, is at the half.
AT_HALF = 1e-11


class MedianSums(NamedTuple):
    place: Ints  # each row's place by rising value
    value: Floats  # the value at each place, less the node's median
    sums: Floats  # [set, place, WEIGHT or MOMENT]


class Side(NamedTuple):
    """A set of rows, as multiples of the three that have trees."""

    on_left: float
    in_blanks: float
    in_node: float


def new_median_sums(rows: int) -> MedianSums:
    return MedianSums(place=np.empty(rows, np.int64), value=np.empty(rows + 1), sums=np.empty((3, rows + 1, 2)))


@inline
def empty_set(medians: MedianSums, row_set: int, rows: int) -> None:
    for place in range(rows + 1):
        medians.sums[row_set, place, WEIGHT] = 0.0
        medians.sums[row_set, place, MOMENT] = 0.0


@inline
def insert(medians: MedianSums, row_set: int, rows: int, i: int, weight: float) -> None:
    """Add the node's row `i` to a set. A negative weight takes it out again."""
    sums = medians.sums
    place = medians.place[i]
    moment = weight * medians.value[place]
    sums[row_set, TOTALS, WEIGHT] += weight
    sums[row_set, TOTALS, MOMENT] += moment
    while place <= rows:
        sums[row_set, place, WEIGHT] += weight
        sums[row_set, place, MOMENT] += moment
        place += place & -place


@inline
def _sum_at(sums: Floats, place: int, statistic: int, side: Side) -> float:
    return float(
        side.on_left * sums[ON_LEFT, place, statistic]
        + side.in_blanks * sums[IN_BLANKS, place, statistic]
        + side.in_node * sums[IN_NODE, place, statistic]
    )


class Below(NamedTuple):
    """The rows of a set that come before some value."""

    value: float
    weight: float
    moment: float


@inline
def _first_to_reach(medians: MedianSums, rows: int, side: Side, wanted_weight: float) -> Below:
    sums = medians.sums
    step = 1
    while 2 * step < rows:
        step *= 2
    # Go down the tree to the last place that has less than the wanted weight up to it.
    place = 0
    weight_below = 0.0
    moment_below = 0.0
    while step:
        if place + step < rows:
            weight_there = weight_below + _sum_at(sums, place + step, WEIGHT, side)
            if weight_there < wanted_weight:
                place += step
                weight_below = weight_there
                moment_below += _sum_at(sums, place, MOMENT, side)
        step >>= 1
    return Below(medians.value[place + 1], weight_below, moment_below)


@kernel
def error_about_median(medians: MedianSums, rows: int, side: Side) -> float:
    weight = _sum_at(medians.sums, TOTALS, WEIGHT, side)
    moment = _sum_at(medians.sums, TOTALS, MOMENT, side)
    below = _first_to_reach(medians, rows, side, weight / 2)
    return moment - 2 * below.moment - below.value * (weight - 2 * below.weight)


@kernel
def median_of(medians: MedianSums, rows: int, side: Side) -> float:
    """Less the node's median. Where half of the weight lies on either side of a gap, the middle of the gap."""
    weight = _sum_at(medians.sums, TOTALS, WEIGHT, side)
    middle = 0.0
    for share in (0.5 - AT_HALF, 0.5 + AT_HALF):
        middle += _first_to_reach(medians, rows, side, weight * share).value / 2
    return middle
