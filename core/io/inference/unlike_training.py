"""Noticing that a column to be scored is not what it was in training: all blank, or in other units."""

import numpy as np

from ...base.errors import counted
from ...base.notes import Note
from ...data.clock import Clock
from ...data.columns import DAY, Column, ColumnKind, Field, as_floats, blanks, finite_ends

# Both faults concern most of a column, so this many evenly spaced rows tell.
ROWS_LOOKED_AT = 1000
# A run of blanks is remarked on if the training rows would give it less often than this.
UNLIKELY = 0.01
# Dates move on by themselves, however short the time of training was.
ORDINARY_WAIT = 3653 * DAY
# A larger unit shrinks positive values towards zero, which may lie only a little below their range.
SHRUNK = 10


def _is_wholly_blank(column: Column, step: int) -> bool:
    rows, extent = len(column.values), column.field.extent
    if rows < 2 or (extent and extent.blank_share**rows >= UNLIKELY):
        return False
    return bool(blanks(column.values[::step]).all()) and column.missing == rows


def _is_mostly_far(column: Column, step: int, low: float, high: float) -> bool:
    """Far is more than the range's own width beyond it. So that years may pass, it is also half as much again."""
    values = as_floats(column.values[::step])
    values = values[np.isfinite(values)]
    width = high - low
    if column.field.kind is ColumnKind.DATE:
        margin = max(width, ORDINARY_WAIT)
        far = (values < low - margin) | (values > high + margin)
    else:
        if low <= 0 <= high:
            # Zero is zero in any unit.
            values = values[values != 0]
        far = (values < low - max(width, abs(low) / 2)) | (values > high + max(width, abs(high) / 2))
        far |= (values > 0) & (values < low / SHRUNK)
        far |= (values < 0) & (values > high / SHRUNK)
    return bool(np.count_nonzero(far) > len(values) / 2)


def _range(field: Field, low: float, high: float) -> str:
    def shown(value: float) -> str:
        return field.show(value if field.kind is ColumnKind.DATE else float(f"{value:.6g}"))

    return shown(low) if low == high else f"{shown(low)} to {shown(high)}"


def unlike_training(column: Column) -> list[Note]:
    """`column` has been read as its training column was, and has that one's field."""
    field, rows = column.field, len(column.values)
    trained = field.extent.ends if field.extent else None
    if trained and rows == 1 and trained[0] <= column.values.item() <= trained[1]:
        # A service predicts a row at a time, and the look below would take longer than the prediction.
        return []
    step = max(1, rows // ROWS_LOOKED_AT)
    if _is_wholly_blank(column, step):
        if any(note.code == "unseen-category" for note in column.notes):
            return []
        held = _range(field, *trained) if trained else "values"
        return [Note(f"blank in all {counted(rows, 'row')}, where training had {held}", code="wholly-blank")]
    if (
        trained
        and field.clock is not Clock.TIME
        and _is_mostly_far(column, step, *trained)
        and (ends := finite_ends(column.values))
    ):
        text = f"holds {_range(field, *ends)}, far outside the {_range(field, *trained)} of training"
        advice = "check how its dates are written" if field.kind is ColumnKind.DATE else "check its units"
        return [Note(f"{text}; {advice}", code="far-outside-training")]
    return []
