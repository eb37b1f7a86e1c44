"""The training rows on the map: one by one, or by density if they are many. Grids are indexed [up, across]."""

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Array, Bools, Floats, Ints
from .axis import OFF_THE_MAP, Axis

# Up to this many rows are drawn one by one.
MOST_DOTS = 2_000
# Rows are scattered over their band, but for this share of it on each side.
GUTTER = 0.15
# The shares of all rows that lie in cells below the second, and below the third, level of density.
THINNER_SHARES = (0.1, 0.45)


@dataclass(frozen=True, eq=False)
class Dots:
    # Each cell's class code or value, with NaN where it has no row.
    target: Floats
    # One by one: whether the row that shows is in the cursor's node.
    chosen: Bools | None = None
    # By density: each cell's level from 0 up, and the least count of rows at each level.
    level: Ints | None = None
    least_rows: tuple[int, ...] = ()


def _cells(across: Axis, up: Axis) -> tuple[Ints, Ints]:
    """The rows that are on the map, and the cell of each in the flattened grid."""
    # The seed is fixed, so that a row keeps its place in its band.
    sideways, upwards = np.random.default_rng(0).uniform(GUTTER, 1 - GUTTER, (2, len(across.spread.values)))
    column = across.cells(across.spread.values, sideways)
    line = up.cells(up.spread.values, upwards)
    rows = np.flatnonzero((column != OFF_THE_MAP) & (line != OFF_THE_MAP))
    return rows, (line * across.size + column)[rows]


def one_by_one(across: Axis, up: Axis, target: Floats, chosen: Bools) -> Dots:
    """Of the rows in one cell a chosen one shows, and otherwise any, so that no class is always on top."""
    rows, cells = _cells(across, up)
    order = np.lexsort((np.random.default_rng(1).random(len(target))[rows], ~chosen[rows]))
    filled, first = np.unique(cells[order], return_index=True)
    on_top = rows[order[first]]
    targets = np.full((up.size, across.size), np.nan)
    targets.flat[filled] = target[on_top]
    is_chosen = np.zeros(targets.shape, np.bool_)
    is_chosen.flat[filled] = chosen[on_top]
    return Dots(targets, is_chosen)


def _levels(counts: Array) -> tuple[int, ...]:
    ascending = np.sort(counts)
    places = np.searchsorted(np.cumsum(ascending), np.multiply(THINNER_SHARES, ascending.sum()))
    # Two digits are enough for a legend.
    return tuple(sorted({1, *(max(1, int(float(f"{count:.2g}"))) for count in ascending[places])}))


def by_density(across: Axis, up: Axis, target: Floats, classes: int, cases: Floats) -> Dots:
    """Each cell's commonest class or mean value, and how full it is. `cases` is how many each row stands for."""
    rows, cells = _cells(across, up)
    target, cases = target[rows], cases[rows]
    size = up.size * across.size
    counts = np.bincount(cells, cases, size)
    if classes:
        by_class = np.bincount(cells * classes + target.astype(np.int64), cases, size * classes)
        targets = by_class.reshape(size, classes).argmax(axis=1)
    else:
        targets = np.bincount(cells, cases * target, size) / np.maximum(counts, 1)
    least_rows = _levels(counts)
    level = np.searchsorted(least_rows[1:], counts, "right")
    shape = up.size, across.size
    return Dots(np.where(counts > 0, targets, np.nan).reshape(shape), None, level.reshape(shape), least_rows)
