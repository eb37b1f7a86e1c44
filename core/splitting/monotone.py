"""Monotone constraints, as scikit-learn has them.

A node's *level* is its value, or its share of the second of two classes. Each node inherits a band, a floor and a
ceiling that its answer is held to. A split on a constrained feature is allowed only if both sides' levels lie in the
band and in the right order. Their mean then becomes the ceiling of the lower side and the floor of the higher one, so
that nothing further down can cross it.
"""

from ..base.arrays import Floats
from ..base.jit import inline, kernel
from ..tree.records import Band, Nodes
from .records import SLACK, TIE, ScanParams
from .scratch_records import KNOWN, LEFT, MOMENT, SIZE, WEIGHT

# A feature's direction: which way the level may move as the feature rises.
FALLING, FREE, RISING = -1, 0, 1
# The tally's column for the second class. A node with both classes has them in their own order.
SECOND_CLASS = WEIGHT + 1


@inline
def in_order(direction: int, left: float, right: float) -> bool:
    """`left` is the level of the side with the feature's lower values."""
    return (right - left) * direction >= -TIE * max(abs(left), abs(right))


@inline
def in_band(band: Band, level: float) -> bool:
    rounding = TIE * abs(level)
    return band.floor - rounding <= level <= band.ceiling + rounding


@inline
def allows(direction: int, band: Band, left: float, right: float) -> bool:
    return in_order(direction, left, right) and in_band(band, left) and in_band(band, right)


@inline
def parts_blanks_only(tally: Floats) -> bool:
    """Whether LEFT holds every known value. Blank against known is in no order."""
    return bool(tally[LEFT, SIZE] > tally[KNOWN, SIZE] - SLACK * SLACK)


@kernel
def allows_cut(tally: Floats, extra: int, scan: ScanParams) -> bool:
    """Whether LEFT with the tally `extra`, against the rest, keeps the feature's constraint."""
    column = MOMENT if scan.regression else SECOND_CLASS
    left_sum = tally[LEFT, column] + tally[extra, column]
    right_sum = tally[scan.whole, column] - left_sum
    left_weight = tally[LEFT, WEIGHT] + tally[extra, WEIGHT]
    right_weight = tally[scan.whole, WEIGHT] - left_weight
    if not scan.regression:
        left_weight += left_sum
        right_weight += right_sum
    if parts_blanks_only(tally) or min(left_weight, right_weight) <= 0.0:
        return True
    left = scan.centre + left_sum / left_weight
    right = scan.centre + right_sum / right_weight
    return allows(scan.direction, scan.band, left, right)


@inline
def _held_level(nodes: Nodes, node: int) -> float:
    """Within its band. An empty node answers as the nearest above it that has rows."""
    source = node
    while nodes.weight[source] <= 0.0 and nodes.parent[source] >= 0:
        source = nodes.parent[source]
    is_regression = nodes.counts.shape[1] == 0
    level: float = nodes.value[source, 0] if is_regression else nodes.value[source, 1] / nodes.weight[source]
    return float(min(max(level, nodes.floor[node]), nodes.ceiling[node]))


@inline
def part_band(nodes: Nodes, left: int, direction: int) -> None:
    """Divide the band that two siblings have inherited. Their figures are written already.

    Blanks that the split was judged without can leave them in the wrong order. Both are then held at their mean.
    """
    right = left + 1
    middle = _held_level(nodes, left) / 2 + _held_level(nodes, right) / 2
    if direction == RISING:
        nodes.ceiling[left] = middle
        nodes.floor[right] = middle
    else:
        nodes.floor[left] = middle
        nodes.ceiling[right] = middle
