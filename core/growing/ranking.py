"""Encoding a column as ranks, so that the search never narrows or merges a value."""

import math

import numpy as np

from ..base.arrays import Array, Floats
from ..data.columns import DAY, NO_VALUE, Column, ColumnKind, as_floats, blanks, is_wide, known

# Values are taken this many at a time, so that no temporary array is as long as the column.
CHUNK = 1 << 15
SAMPLE = 2000
LARGEST = np.iinfo(np.int64).max


def _sorted_keys(values: Array, low: int) -> Array:
    """Sorting plain integers is several times quicker than an argsort, so each row's number rides in the low
    bits of its value's sort key. Blanks are left out."""
    keys, count = np.empty(len(values), np.int64), 0
    for start in range(0, len(values), CHUNK):
        exact = as_floats(values[start : start + CHUNK]) + 0.0  # -0.0 becomes 0.0
        part = exact.view(np.int64)
        part = (part ^ (part >> 63 & LARGEST)) & ~low | np.arange(start, start + len(part))
        blank = np.isnan(exact)
        part = part[~blank] if blank.any() else part
        keys[count : count + len(part)] = part
        count += len(part)
    keys[:count].sort()
    return keys[:count]


def _rank_floats(values: Array, ranks: Array) -> None:
    low = (1 << max(1, (len(values) - 1).bit_length())) - 1
    order = _sorted_keys(values, low)
    rises = np.zeros(len(order), np.bool_)
    for start in range(1, len(order), CHUNK):
        part = order[start - 1 : start + CHUNK]
        rises[start : start + CHUNK] = (part[1:] ^ part[:-1]).view(np.uint64) > low
    order &= low
    # The few values that differ only in the low bits are put right here.
    close = np.flatnonzero(~rises)[1:]
    values = np.ascontiguousarray(values) if 8 * len(close) > len(values) else values
    if len(wrong := close[values[order[close]] != values[order[close - 1]]]):
        run = np.cumsum(rises, dtype=np.int32)
        mixed = np.zeros(run[-1] + 1, np.bool_)
        mixed[run[wrong]] = True
        near = np.flatnonzero(mixed[run])
        order[near] = order[near][np.argsort(values[order[near]])]
        rises[near[1:]] = values[order[near[1:]]] != values[order[near[:-1]]]
    if len(order) < len(values):
        ranks[:] = -1
    ranks[order] = np.cumsum(rises, dtype=np.int32)


def _slots(values: Floats) -> Array:
    """A 16-bit multiplicative hash."""
    return (values.view(np.uint64) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(48)).view(np.int64)


def _rank_few(values: Array, common: Floats, ranks: Array) -> None:
    """Look up the values that a sample showed to be common, and search only for the rest."""
    values = np.array(as_floats(values))
    table = np.zeros(1 << 16, np.int16)
    table[_slots(common)] = np.arange(len(common))
    codes = table.take(_slots(values))
    rest = np.flatnonzero(common.take(codes) != values)
    others = values[rest]
    distinct = np.union1d(common, known(others))
    np.searchsorted(distinct, common).astype(np.int32).take(codes, out=ranks, mode="clip")
    ranks[rest] = np.where(np.isnan(others), -1, np.searchsorted(distinct, others))


def rank(values: Array, ranks: Array) -> None:
    """Write each value's place among the distinct values, or -1 for a blank."""
    if values.dtype.kind == "i":
        values = np.ascontiguousarray(values)
        present = known(values)
        places = slice(None) if len(present) == len(values) else ~blanks(values)
        ranks[:] = -1
        if len(present) and int(present.max()) - int(present.min()) < 4 * len(present):
            offsets = present - present.min()
            ranks[places] = (np.cumsum(np.bincount(offsets) > 0, dtype=np.int32) - 1)[offsets]
            return
        if is_wide(present):
            ranks[places] = np.unique(present, return_inverse=True)[1]
            return
    if len(values) > CHUNK:
        sample = known(as_floats(values[:: len(values) // SAMPLE]))
        if 0 < 8 * len(common := np.unique(sample)) < len(sample):
            _rank_few(values, common, ranks)
            return
    _rank_floats(values, ranks)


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
