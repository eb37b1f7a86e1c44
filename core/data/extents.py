"""Measuring many columns at once.

One by one, short columns cost a few calls each, and the columns of a row-major array each read all of its memory.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ..base.arrays import Array, Ints
from ..base.progress import checkpoint
from .columns import Extent, blanks, finite_ends

# The columns are copied a tile at a time, which is small enough to stay in the processor's cache.
TILE_CELLS = 1 << 16
TILE_COLUMNS = 64


def _tiles(columns: Sequence[Array]) -> Iterator[Array]:
    """[column, row], for one stretch of the rows after another."""
    step = TILE_CELLS // len(columns)
    for start in range(0, len(columns[0]), step):
        checkpoint()
        yield np.array([values[start : start + step] for values in columns])


def _ends_and_blanks(columns: Sequence[Array]) -> tuple[Array, Array, Ints]:
    """Each column's least and greatest value other than NaN, and its count of blanks."""
    lows, highs = [], []
    missing = np.zeros(len(columns), np.int64)
    for tile in _tiles(columns):
        low = tile.min(axis=1)
        # A blank of any type comes out as the least value.
        if blanks(low).any():
            missing += blanks(tile).sum(axis=1, dtype=np.int32)
            low = np.fmin.reduce(tile, axis=1)
        lows.append(low)
        highs.append(np.fmax.reduce(tile, axis=1))
    return np.fmin.reduce(lows), np.fmax.reduce(highs), missing


def _extents_of_one_type(columns: Sequence[Array]) -> Iterator[Extent]:
    lows, highs, missing = _ends_and_blanks(columns)
    ends: list[tuple[float, float] | None] = list(zip(lows.tolist(), highs.tolist(), strict=True))
    for place in np.flatnonzero(np.isinf(lows) | np.isinf(highs) | blanks(lows)).tolist():
        ends[place] = finite_ends(columns[place])
    return map(Extent, ends, (missing / len(columns[0])).tolist())


def extents(columns: Mapping[int, Array]) -> dict[int, Extent]:
    """Of columns of numbers or dates, which are equally long and not empty."""
    by_type = defaultdict(list)
    for key, values in columns.items():
        by_type[values.dtype].append(key)
    found: dict[int, Extent] = {}
    for keys in by_type.values():
        for start in range(0, len(keys), TILE_COLUMNS):
            batch = keys[start : start + TILE_COLUMNS]
            found.update(zip(batch, _extents_of_one_type([columns[key] for key in batch]), strict=True))
    return found
