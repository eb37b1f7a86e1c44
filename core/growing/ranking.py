"""Encoding a column as ranks, so that the search never narrows or merges a value."""

import math

import numpy as np

from ..arrays import Array
from ..data.columns import DAY, NO_VALUE, Column, ColumnKind, blanks, is_wide, known


def _dense(order: Array, rises: Array, ranks: Array) -> None:
    ranks[order[0]] = 0
    ranks[order[1:]] = np.cumsum(rises, dtype=np.int32)


def _rank_floats(values: Array, ranks: Array) -> None:
    """Sorting plain integers is several times quicker than an argsort, so each row's number rides in the low
    bits of its value's sort key. The few values that differ only in those bits are put right afterwards."""
    low = (1 << max(1, (len(values) - 1).bit_length())) - 1
    exact = np.add(values, 0.0, dtype=np.float64)  # -0.0 becomes 0.0
    bits = exact.view(np.int64)
    keys = bits >> 63
    keys &= np.iinfo(np.int64).max
    keys ^= bits
    keys &= ~low
    keys |= np.arange(len(values))
    keys.sort()
    rises = (keys[1:] ^ keys[:-1]).view(np.uint64) > low
    order = keys
    order &= low
    close = np.flatnonzero(~rises)
    if (exact[order[close]] != exact[order[close + 1]]).any():
        near = np.zeros(len(values), np.bool_)
        near[close] = near[close + 1] = True
        order[near] = order[near][np.argsort(exact[order[near]])]
        rises[close] = exact[order[close]] != exact[order[close + 1]]
    _dense(order, rises, ranks)


def _rank_known(values: Array, ranks: Array) -> None:
    if values.dtype.kind == "i":
        least = int(values.min())
        if int(values.max()) - least < 4 * len(values):
            offsets = values - least
            ranks[:] = (np.cumsum(np.bincount(offsets) > 0, dtype=np.int32) - 1)[offsets]
            return
        if is_wide(values):
            ranks[:] = np.unique(values, return_inverse=True)[1]
            return
    _rank_floats(values, ranks)


def rank(values: Array, ranks: Array) -> None:
    """Write each value's place among the distinct values, or -1 for a blank."""
    values = np.ascontiguousarray(values)
    blank = blanks(values)
    if not blank.any():
        _rank_known(values, ranks)
        return
    ranks[:] = -1
    if not blank.all():
        rows = np.flatnonzero(~blank)
        own = np.empty(len(rows), np.int32)
        _rank_known(values[rows], own)
        ranks[rows] = own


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
