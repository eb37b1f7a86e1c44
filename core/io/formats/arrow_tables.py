"""Arrow's tables, which Parquet and Feather files hold, as sheets."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...base.errors import TreelabError, counted
from ...base.notes import Note
from ...data.clock import WHOLE_DAY, Clock
from ...data.columns import ColumnKind
from ..cells import Cells, Sheet, Typed
from ..column_names import check_width
from ..options import ReadOptions
from ..size import check_cells_fit
from .frames import arrow_frame, frame_sheet

TICKS_A_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
# The first and the last day that Python can show, in seconds from 1970.
CALENDAR = [(datetime(*day) - datetime(1970, 1, 1)) // timedelta(seconds=1) for day in ((1, 1, 1), (9999, 12, 31))]
# A float keeps this many decimal digits.
FLOAT_DIGITS = 15
# Beside its cells, every row has a line number, a place in the dataset and a rank.
COLUMNS_OF_OVERHEAD = 3


@contextmanager
def refusing_damage(form: str) -> Iterator[None]:
    try:
        yield
    except (TreelabError, MemoryError):
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise TreelabError(f"this is not a {form} file that can be read ({error}).") from None


def check_shape(rows: int, columns: int) -> None:
    check_width(columns)
    check_cells_fit(rows, columns, bytes_per_cell=8 + 8 * COLUMNS_OF_OVERHEAD // max(columns, 1))


def _ticks(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """The whole numbers in which a date, a time or a duration is stored."""
    return column.cast(pa.int32() if column.type.bit_width == 32 else pa.int64()).cast(pa.int64())


def _within_calendar(name: str, column: pa.ChunkedArray, notes: list[Note]) -> pa.ChunkedArray:
    """Databases write 'infinity' as the largest number that fits. It keeps its place, at the calendar's end."""
    unit = getattr(column.type, "unit", "ms")
    if unit == "ns":
        # Nanoseconds cannot reach the calendar's ends.
        return column
    if pa.types.is_date32(column.type):
        first, last = (seconds // WHOLE_DAY for seconds in CALENDAR)
        end = last + 1
    else:
        first, last = (seconds * TICKS_A_SECOND[unit] for seconds in CALENDAR)
        end = last + WHOLE_DAY * TICKS_A_SECOND[unit]
    ticks = _ticks(column)
    early, late = pc.less(ticks, first), pc.greater_equal(ticks, end)
    beyond = pc.sum(pc.or_(early, late)).as_py()
    if not beyond:
        return column
    text = f"{counted(beyond, 'date')} infinite or beyond the calendar, read as 0001-01-01 or 9999-12-31"
    notes.append(Note(text, code="dates-beyond-calendar").about(name))
    ticks = pc.if_else(early, first, pc.if_else(late, last, ticks))
    if pa.types.is_date32(column.type):
        return ticks.cast(pa.int32()).cast(pa.date32())
    return ticks.cast(pa.timestamp(unit))


def _exact(decimals: pa.ChunkedArray) -> pa.ChunkedArray:
    """Long whole numbers, such as account numbers, which floats would merge. Fractions are left to be floats."""
    try:
        whole = decimals.cast(pa.decimal256(76, 0))
    except pa.ArrowInvalid:
        return decimals
    with suppress(pa.ArrowInvalid):
        return whole.cast(pa.int64())
    return whole.cast(pa.string())


def _clock_cells(column: pa.ChunkedArray) -> Cells:
    seconds = _ticks(column).to_numpy().astype(np.float64) / TICKS_A_SECOND[column.type.unit]
    return Typed(ColumnKind.NUMERIC, seconds, Clock.TIME if pa.types.is_time(column.type) else Clock.DURATION)


def arrow_sheet(table: pa.Table, form: str, options: ReadOptions) -> Sheet:
    # pandas stores a nameless index under such a name.
    table = table.select([at for at, name in enumerate(table.column_names) if not name.startswith("__index_level_")])
    if not table.num_rows or not table.num_columns:
        raise TreelabError("the file has no rows.")
    notes: list[Note] = []
    columns = table.columns
    clocks: dict[int, Cells] = {}
    for index, (name, column) in enumerate(zip(table.column_names, table.columns, strict=True)):
        kind = column.type
        if pa.types.is_date(kind) or pa.types.is_timestamp(kind):
            columns[index] = _within_calendar(name, column, notes)
        elif options.first_rules:
            continue
        elif pa.types.is_decimal(kind) and kind.precision > FLOAT_DIGITS:
            columns[index] = _exact(column)
        elif pa.types.is_time(kind) or pa.types.is_duration(kind):
            clocks[index] = _clock_cells(column)
            columns[index] = _ticks(column)
    sheet = frame_sheet(arrow_frame(pa.table(columns, table.column_names)))
    cells = sheet.cells
    if len(cells) == len(columns):
        cells = [clocks.get(index, own) for index, own in enumerate(cells)]
    return replace(sheet, cells=cells, notes=sheet.notes + notes, form=form, native=table)
