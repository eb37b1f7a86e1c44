"""Noticing a far-off number that repeats, such as -999, which most likely stands for a blank."""

import re

import numpy as np

from ...base.arrays import Array
from ...base.errors import counted
from ...base.notes import Note, Setting
from ...data.columns import Column, ColumnKind, blanks, finite_ends, show_number
from ..options import ReadOptions

# -9, 99, -999, 9998, 999.9, -888, and the ends of a 16-bit integer.
USUAL = re.compile(r"-9|-?9{2,}[78]?(\.9+)?|-?8{3,}|-?7{3,}|-32768|-?32767|65535")
LEAST_USUAL = 9
USUAL_LAST_DIGITS = (5, 7, 8, 9)
# How far from the other values, in widths of their range: for a usual placeholder, and for any other number.
FAR_IF_USUAL = 0.5
FAR = 5
# With fewer other values than this, a range means little.
LEAST_OTHERS = 5
# Any other number is looked for in only this many evenly spaced rows, so that reading stays quick.
ROWS_LOOKED_AT = 2000
FIRST_ROWS = 20


def _is_usual(value: float) -> bool:
    # Writing out a long fraction is slow, and the whole part nearly always tells.
    if abs(value) < LEAST_USUAL or int(abs(value)) % 10 not in USUAL_LAST_DIGITS:
        return False
    return bool(USUAL.fullmatch(show_number(value)))


def _has_a_neighbour(first_values: list[float], end: float, ends: tuple[float, float]) -> bool:
    """Whether the first rows already show a value in this end's half of the range. They nearly always do."""
    half = (ends[1] - ends[0]) / 2
    least, greatest = end - half, end + half
    for value in first_values:  # noqa: SIM110 (`any` takes twice as long, for every column)
        if least <= value <= greatest and value != end:
            return True
    return False


def _others(values: Array, end: float, ends: tuple[float, float]) -> Array:
    return np.asarray(values[~blanks(values) & ~np.isin(values, [end, *filter(_is_usual, ends)])])


def _is_near(others: Array, end: float) -> bool:
    """If this holds for some of the other values, it holds for all of them."""
    if not (their_ends := finite_ends(others)):
        return False
    usual = _is_usual(end)
    low, high = their_ends
    gap = max(low - end, end - high)
    is_only_negative = usual and end <= -99 and low >= 0
    return not is_only_negative and gap <= (FAR_IF_USUAL if usual else FAR) * (high - low)


def _is_placeholder(column: Column, end: float, ends: tuple[float, float]) -> bool:
    usual = _is_usual(end)
    some_values = column.values[:: max(1, len(column.values) // ROWS_LOOKED_AT)]
    if usual and _is_near(_others(some_values, end, ends), end):
        return False
    values = column.values if usual else some_values
    if np.count_nonzero(values == end) < (2 if usual else 3):
        return False
    # The other values are the inner ones and the other end. This spares columns of 0 and 1 the slower look.
    if not usual and np.count_nonzero((values > ends[0]) & (values < ends[1])) + 1 < LEAST_OTHERS:
        return False
    others = _others(values, end, ends)
    if not finite_ends(others) or _is_near(others, end):
        return False
    return len(np.unique(others[:ROWS_LOOKED_AT])) >= (2 if usual else LEAST_OTHERS)


def placeholder_notes(column: Column, options: ReadOptions) -> list[Note]:
    """`column` has been measured. Only the user knows what the number means, so it is named and kept."""
    field = column.field
    if field.kind is not ColumnKind.NUMERIC or field.clock or not field.extent or not field.extent.ends:
        return []
    ends = field.extent.ends
    first_values = column.values[:FIRST_ROWS].tolist()
    notes = []
    for end in ends:
        if end == 0 or (_has_a_neighbour(first_values, end, ends) and not _is_usual(end)):
            continue
        if _is_placeholder(column, end, ends) and end not in dict(field.limits).values():
            text = show_number(end)
            cells = counted(int(np.count_nonzero(column.values == end)), "cell")
            setting = Setting("na_values", (*options.na_values, text))
            remark = (
                f"{text} fills {cells}, far from all other values, and is used as a number. If it means a blank, give "
            )
            notes.append(Note(remark, setting, code="far-off-value", overruled_by=setting))
    return notes
