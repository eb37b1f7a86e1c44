"""Writing a table as CSV, a workbook or Parquet, with the user's text kept as text."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from ..base.errors import TreelabError, counted
from ..base.notes import Note, Setting
from ..base.progress import checkpoint, stage
from ..data.columns import ColumnKind, blanks, moment, show_number
from .cells import Cells, Sheet, Stored, Typed, Verbatim
from .formats.workbook.values import Formatted, SheetValues, Value
from .inference.numbers import is_number

CHUNK_CELLS = 200_000
# A first look, over many cells joined by NUL, that passes over plain negative numbers.
MAY_RUN = re.compile(r"\0 *(?:[=@+\t\r]|-(?![\d.]+\0))")
# A lone sign, or signs and words, as in +ve or - not known.
HARMLESS = re.compile(r"[-+=@]|[-+]+(?: ?[^\W\d_]+)*")
SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
CELL_LENGTH = 32_767
# A spreadsheet keeps 15 digits.
SHEET_WHOLE = 10**15
SHEET_FIRST_YEAR = 1900
TIME_FORMATS = {datetime: "yyyy-mm-dd hh:mm:ss", date: "yyyy-mm-dd", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}
# In characters. A date in a column that is too narrow shows as ####.
TIME_WIDTH = 19


@dataclass(frozen=True, eq=False)
class Output:
    names: Sequence[str]
    cells: Sequence[Cells]
    size: int
    # The table that the first columns came from, and their places in it. A typed file's columns keep their types.
    source: Sheet
    kept: Sequence[int]
    # What a workbook calls its sheet.
    title: str = "predictions"

    def chunks(self) -> Iterator[list[list[str]]]:
        """The columns' texts, a few rows at a time."""
        step = max(1, CHUNK_CELLS // len(self.cells))
        with stage("Writing", self.size) as progress:
            for start in range(0, self.size, step):
                yield [cells.texts(start, start + step) for cells in self.cells]
                progress.advance(step)

    def workbook_values(self) -> list[Sequence[Value]]:
        """The values of the first columns, if they came from a workbook."""
        if not isinstance(self.source.native, SheetValues):
            return []
        columns = self.source.native.columns(self.source)
        return [columns[index] for index in self.kept]

    def arrow_arrays(self) -> list[Any]:
        """The arrays of the first columns, if they came from one of Arrow's formats."""
        native = self.source.native
        if native is None or isinstance(native, SheetValues) or native.num_columns != len(self.source.names):
            return []
        return list(native.select(self.kept).columns)


def would_run(text: str) -> bool:
    """Whether a spreadsheet would take the cell for a formula."""
    text = text.lstrip(" ")
    return (
        text.startswith(tuple("=+-@\t\r"))
        and bool(text.strip())
        and not HARMLESS.fullmatch(text.rstrip())
        and not is_number(text.strip())
    )


def write_csv(output: Output, stream: BinaryIO, raw: bool = False, separator: str = ",") -> list[Note]:
    guarded = 0

    def safe(texts: Sequence[str]) -> Sequence[str]:
        nonlocal guarded
        if raw or not MAY_RUN.search("\0" + "\0".join(texts) + "\0"):
            return texts
        risky = set(filter(would_run, set(texts)))
        guarded += sum(text in risky for text in texts)
        return ["'" + text if text in risky else text for text in texts]

    def put(columns: Sequence[Sequence[str]]) -> None:
        # The writer quotes a lone carriage return only if its line ending holds one.
        ending = "\r\n" if any("\r" in "".join(texts) for texts in columns) else "\n"
        text = io.StringIO()
        csv.writer(text, delimiter=separator, lineterminator=ending).writerows(zip(*columns, strict=True))
        stream.write(text.getvalue().encode())

    put([[name] for name in safe(output.names)])
    for chunk in output.chunks():
        put([safe(texts) for texts in chunk])
    if not guarded:
        return []
    text = f"{counted(guarded, 'cell')} that a spreadsheet would run as a formula got a leading apostrophe"
    return [Note(text, " (", Setting("raw"), " leaves them)", code="formulas-disarmed", overruled_by=Setting("raw"))]


def _as_number(text: str) -> float | None:
    """The number that a cell stands for, if writing that would lose nothing: 2.50 is one, but 007 is not."""
    if not re.fullmatch(r"-?(0|[1-9]\d{0,17})(\.\d+)?(e[-+]?\d+)?", text, re.ASCII):
        return None
    value = float(text) if "." in text or "e" in text else int(text)
    kept = isinstance(text, Stored) or len(text) < 16 or show_number(value) == text
    return value if kept and math.isfinite(value) else None


def codes_as_text(cells: Cells) -> Cells:
    """A column of categories, kept from becoming numbers if that would respell one: 1.10 is not the version 1.1."""
    if isinstance(cells, Typed):
        return cells
    listed = cells.listed()
    numbers = ((text, _as_number(text)) for text in listed.distinct)
    is_respelt = any(number is not None and show_number(number) != text for text, number in numbers)
    return Verbatim(listed.distinct, listed.codes) if is_respelt else cells


def _text_as_value(text: str) -> Value:
    number = _as_number(text)
    return number if number is not None and (isinstance(number, float) or abs(number) < SHEET_WHOLE) else text


def _as_values(cells: Cells) -> Sequence[Value]:
    """A column that did not come from a workbook, as a workbook would hold it."""
    if isinstance(cells, Typed) and cells.kind is ColumnKind.DATE:
        pairs = zip(cells.values.tolist(), blanks(cells.values), strict=True)
        return ["" if blank else moment(micros) for micros, blank in pairs]
    texts = cells.texts(0, len(cells))
    return texts if isinstance(cells, Verbatim) else [_text_as_value(text) for text in texts]


def _write_column(sheet: Any, column: int, values: Sequence[Value], style: Callable[[str], Any]) -> None:
    for row, value in enumerate(values):
        if isinstance(value, str):
            if len(value) > CELL_LENGTH:
                raise TreelabError(f"Row {row} has a cell that is too long for a workbook. Write .csv or .parquet.")
            if value:
                sheet.write_string(row, column, value)
        elif isinstance(value, bool):
            sheet.write_boolean(row, column, value)
        elif isinstance(value, int | float):
            sheet.write_number(row, column, value)
        elif isinstance(value, Formatted):
            sheet.write_number(row, column, value.number, style(value.code))
        elif isinstance(value, date) and value.year < SHEET_FIRST_YEAR:
            sheet.write_string(row, column, str(value))
        else:
            sheet.write_datetime(row, column, value, style(TIME_FORMATS[type(value)]))
    if any(isinstance(value, date) for value in values):
        sheet.set_column(column, column, TIME_WIDTH)


def _write_sheet(sheet: Any, output: Output, style: Callable[[str], Any]) -> None:
    stored = output.workbook_values()
    with stage("Writing", len(output.names)) as progress:
        for column, name in enumerate(output.names):
            values = stored[column] if column < len(stored) else _as_values(output.cells[column])
            _write_column(sheet, column, [name, *values], style)
            progress.advance()


def write_workbook(outputs: Sequence[Output], stream: BinaryIO) -> None:
    """With a sheet for each."""
    import xlsxwriter

    if any(output.size >= SHEET_ROWS or len(output.names) > SHEET_COLUMNS for output in outputs):
        raise TreelabError(
            f"A workbook holds at most {SHEET_ROWS - 1:,} rows and {SHEET_COLUMNS:,} columns. Write .csv or .parquet."
        )
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        style = cache(lambda code: book.add_format({"num_format": code}))
        for output in outputs:
            _write_sheet(book.add_worksheet(output.title), output, style)
    stream.write(buffer.getbuffer())


def _arrow_array(cells: Cells, stored: Sequence[Value]) -> Any:
    """`stored` holds the column's values, if it came from a workbook."""
    import pyarrow as pa

    types = {type(value) for value in stored if value != ""}
    # A workbook gives a moment at midnight as a date.
    if types == {date, datetime}:
        return pa.array([str(value) or None for value in stored]).cast(pa.timestamp("us"))
    if len(types) == 1 and types <= {bool, *TIME_FORMATS}:
        return pa.array([None if value == "" else value for value in stored])
    if isinstance(cells, Typed):
        kind = pa.timestamp("us") if cells.kind is ColumnKind.DATE else None
        return pa.array(cells.values, kind, mask=blanks(cells.values))
    listed = cells.listed()
    codes = np.asarray(listed.codes)
    texts = [text or None for text in listed.distinct]
    numbers = [_as_number(text) if text else None for text in texts]
    if any(texts) and not isinstance(cells, Verbatim) and numbers.count(None) == texts.count(None):
        # Long whole numbers beside fractions fit no one type, and stay text.
        with suppress(pa.ArrowInvalid):
            return pa.array(numbers).take(codes)
    return pa.array(texts, pa.large_string()).take(codes)


def write_parquet(output: Output, stream: BinaryIO) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    arrays = output.arrow_arrays()
    stored = output.workbook_values()
    for column in range(len(arrays), len(output.cells)):
        checkpoint()
        arrays.append(_arrow_array(output.cells[column], stored[column] if column < len(stored) else ()))
    parquet.write_table(pa.Table.from_arrays(arrays, list(output.names)), stream)


def write_table(output: Output, stream: BinaryIO, path: Path | None, raw: bool) -> list[Note]:
    """Write in the format of the path's ending. Returns notes."""
    ending = path.suffix.lower() if path else ""
    if ending in (".xls", ".ods", ".gz", ".json", ".treelab"):
        raise TreelabError(f"Predictions cannot be written as {ending}. Use .csv, .tsv, .xlsx or .parquet.")
    if ending == ".xlsx":
        write_workbook([output], stream)
        return []
    if ending == ".parquet":
        write_parquet(output, stream)
        return []
    return write_csv(output, stream, raw, "\t" if ending == ".tsv" else ",")
