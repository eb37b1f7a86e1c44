"""Encoding a column as ranks, so that the search never narrows or merges a value."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..base import jit
from ..base.arrays import Array, Floats
from ..base.parallel import map_threads
from ..base.progress import stage
from ..data.columns import DAY, NO_VALUE, Column, ColumnKind, as_floats, blanks, is_wide, known
from .ranking_kernel import RankScratch, new_rank_scratch, rank_floats

# A longer column is worth looking at first, for a shortcut. Shorter ones are ranked several at a time.
LONG = 1 << 15
SAMPLE = 2000
# Long columns are copied this many together, a stretch of rows at a time.
COPIED_TOGETHER = 4
COPIED_ROWS = 1 << 15
# NumPy's sort takes about as long for this many values as the interpreter does for one cell.
VALUES_A_CELL = 10


class Room(NamedTuple):
    """Where columns are ranked. It serves one after another, since the system clears each fresh array anew."""

    values: Floats  # [column, row]
    scratch: RankScratch

    @classmethod
    def for_columns(cls, count: int, rows: int) -> "Room":
        return cls(np.empty((count, rows)), new_rank_scratch(rows))


def _rank_by_sorting(values: Array, ranks: Array) -> None:
    """For each row of `values`."""
    order = np.argsort(values, axis=1)
    ascending = np.take_along_axis(values, order, axis=1)
    places = np.zeros(values.shape, np.int32)
    np.cumsum(ascending[:, 1:] != ascending[:, :-1], axis=1, out=places[:, 1:])
    # Blanks that are NaN sort last, and those among whole numbers first.
    blank = blanks(ascending)
    places -= blank[:, :1]
    places[blank] = -1
    np.put_along_axis(ranks, order, places, axis=1)


def _rank_floats(values: Floats, ranks: Array, scratch: RankScratch) -> None:
    """For each row of `values`."""
    if not jit.expect(values.size / VALUES_A_CELL):
        _rank_by_sorting(values, ranks)
        return
    done = np.empty(len(values), np.bool_)
    jit.call(0, rank_floats, values.view(np.int64).ravel(), ranks.ravel(), scratch, done)
    for column in np.flatnonzero(~done).tolist():
        _rank_by_sorting(values[column : column + 1], ranks[column : column + 1])


def _slots(values: Floats) -> Array:
    """A 16-bit multiplicative hash."""
    return (values.view(np.uint64) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(48)).view(np.int64)


def _rank_few(values: Floats, common: Floats, ranks: Array) -> None:
    """Look up the values that a sample showed to be common, and search only for the rest."""
    table = np.zeros(1 << 16, np.int16)
    table[_slots(common)] = np.arange(len(common))
    codes = table.take(_slots(values))
    rest = np.flatnonzero(common.take(codes) != values)
    others = values[rest]
    distinct = np.union1d(common, known(others))
    np.searchsorted(distinct, common).astype(np.int32).take(codes, out=ranks, mode="clip")
    ranks[rest] = np.where(np.isnan(others), -1, np.searchsorted(distinct, others))


def _rank_close_integers(values: Array, ranks: Array) -> bool:
    """Returns whether they lie close enough together to be counted."""
    values = np.ascontiguousarray(values)
    present = known(values)
    if not len(present) or int(present.max()) - int(present.min()) >= 4 * len(present):
        return False
    places = slice(None) if len(present) == len(values) else ~blanks(values)
    offsets = present - present.min()
    ranks[:] = -1
    ranks[places] = (np.cumsum(np.bincount(offsets) > 0, dtype=np.int32) - 1)[offsets]
    return True


def _rank_long(floats: Floats, ranks: Array, scratch: RankScratch) -> None:
    sample = known(floats[:: len(floats) // SAMPLE])
    if 0 < 8 * len(common := np.unique(sample)) < len(sample):
        _rank_few(floats, common, ranks)
    else:
        _rank_floats(floats[None], ranks[None], scratch)


def _copied(columns: Sequence[Array], room: Room) -> Floats:
    """A few rows of each in turn, so that columns which lie side by side in a matrix are fetched from memory once."""
    for start in range(0, room.values.shape[1], COPIED_ROWS):
        for column, values in enumerate(columns):
            room.values[column, start : start + COPIED_ROWS] = as_floats(values[start : start + COPIED_ROWS])
    return room.values[: len(columns)]


def rank(columns: Sequence[Array], ranks: Array, room: Room | None = None) -> None:
    """Write each value's place among its column's distinct values, or -1 for a blank. `ranks` has a row for each."""
    room = room or Room.for_columns(*ranks.shape)
    floats = _copied(columns, room)
    is_long = ranks.shape[1] > LONG
    if not is_long:
        _rank_floats(floats, ranks, room.scratch)
    for column, values in enumerate(columns):
        is_whole = values.dtype.kind == "i"
        if is_long and is_whole and _rank_close_integers(values, ranks[column]):
            continue
        if is_whole and is_wide(known(values)):
            _rank_by_sorting(values[None], ranks[column : column + 1])
        elif is_long:
            _rank_long(floats[column], ranks[column], room.scratch)


def _batches(columns: Sequence[Column], most: int) -> Iterator[range]:
    """Runs of neighbouring columns that are all cut like numbers, or all split into sets."""
    start = 0
    for _, alike in groupby(column.field.nominal for column in columns):
        stop = start + len(list(alike))
        yield from (range(first, min(first + most, stop)) for first in range(start, stop, most))
        start = stop


def encoded(columns: Sequence[Column], rows: int, threads: int) -> Array:
    """[column, row]: each number's rank, and each category's code."""
    ranks = np.empty((len(columns), rows), np.int32)
    jit.expect(rows * len(columns) / VALUES_A_CELL)
    at_a_time = max(1, min(len(columns) // threads, max(COPIED_TOGETHER, LONG // max(1, rows))))
    free_rooms = [Room.for_columns(at_a_time, rows) for _ in range(threads)]
    with stage("Encoding", len(columns)) as progress:

        def encode(batch: range) -> None:
            values = [columns[column].values for column in batch]
            if columns[batch.start].field.nominal:
                ranks[batch.start : batch.stop] = values
            else:
                room = free_rooms.pop()
                rank(values, ranks[batch.start : batch.stop], room)
                free_rooms.append(room)
            progress.advance(len(batch))

        map_threads(encode, list(_batches(columns, at_a_time)), threads)
    return ranks


def filled(column: Column, weight: Array) -> tuple[Column, float]:
    """The column with its blanks replaced by the mean, or by the commonest category, and that value."""
    values, blank = column.values, blanks(column.values)
    present, weight = known(values), weight[~blank]
    if not weight.any():
        return column, math.nan
    fill: float
    if column.field.categorical:
        fill = int(np.argmax(np.bincount(present, weight)))
    else:
        weight = np.where(np.isfinite(present), weight, 0)
        fill = float(np.sum(np.where(weight > 0, present, 0) * (weight / (weight.sum() or 1))))
        fill = min(max(fill, present.min().item()), present.max().item())
        if column.field.kind is ColumnKind.DATE and not (present % DAY).any():
            fill = round(fill / DAY) * DAY
        elif column.field.kind is ColumnKind.DATE or is_wide(present):
            fill = max(int(fill), NO_VALUE + 1)
        elif blank.any():
            values = values.astype(np.float64)
    return Column(column.field, np.where(blank, fill, values).astype(values.dtype)) if blank.any() else column, fill
