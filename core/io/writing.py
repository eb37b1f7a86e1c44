"""Writing a table as CSV, a workbook or Parquet, with the user's text kept as text."""

import csv
import io
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from ..base.errors import TreelabError, counted
from ..base.notes import Note, Setting
from ..base.progress import checkpoint, stage
from ..data.columns import ColumnKind, blanks, show_number
from .cells import Cells, Stored, Typed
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


@dataclass(frozen=True, eq=False)
class Output:
    names: Sequence[str]
    cells: Sequence[Cells]
    size: int
    # Arrow's own arrays for the first columns, if they came from Parquet.
    originals: Sequence[Any] = ()

    def chunks(self) -> Iterator[list[list[str]]]:
        """The columns' texts, a few rows at a time."""
        step = max(1, CHUNK_CELLS // len(self.cells))
        with stage("Writing", self.size) as progress:
            for start in range(0, self.size, step):
                yield [cells.texts(start, start + step) for cells in self.cells]
                progress.advance(step)

    def rows(self) -> Iterator[tuple[str, ...]]:
        for chunk in self.chunks():
            yield from zip(*chunk, strict=True)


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


def write_workbook(output: Output, stream: BinaryIO) -> None:
    import xlsxwriter

    if output.size >= SHEET_ROWS or len(output.names) > SHEET_COLUMNS:
        raise TreelabError(
            f"A workbook holds at most {SHEET_ROWS - 1:,} rows and {SHEET_COLUMNS:,} columns. Write .csv or .parquet."
        )
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        sheet = book.add_worksheet("predictions")
        for row, texts in enumerate(chain([output.names], output.rows())):
            checkpoint()
            for column, text in enumerate(texts):
                if len(text) > CELL_LENGTH:
                    raise TreelabError(f"Row {row} has a cell that is too long for a workbook. Write .csv or .parquet.")
                is_header = row == 0
                value = None if is_header else _as_number(text)
                if value is not None and (isinstance(value, float) or abs(value) < SHEET_WHOLE):
                    sheet.write_number(row, column, value)
                elif text:
                    sheet.write_string(row, column, text)
    stream.write(buffer.getbuffer())


def _arrow_array(cells: Cells) -> Any:
    import pyarrow as pa

    if isinstance(cells, Typed):
        kind = pa.timestamp("us") if cells.kind is ColumnKind.DATE else None
        return pa.array(cells.values, kind, mask=blanks(cells.values))
    listed = cells.listed()
    codes = np.asarray(listed.codes)
    texts = [text or None for text in listed.distinct]
    numbers = [_as_number(text) if text else None for text in texts]
    if any(texts) and numbers.count(None) == texts.count(None):
        # Long whole numbers beside fractions fit no one type, and stay text.
        with suppress(pa.ArrowInvalid):
            return pa.array(numbers).take(codes)
    return pa.array(texts, pa.large_string()).take(codes)


def write_parquet(output: Output, stream: BinaryIO) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    arrays = list(output.originals)
    for cells in output.cells[len(arrays) :]:
        checkpoint()
        arrays.append(_arrow_array(cells))
    parquet.write_table(pa.Table.from_arrays(arrays, list(output.names)), stream)


def write_table(output: Output, stream: BinaryIO, path: Path | None, raw: bool) -> list[Note]:
    """Write in the format of the path's ending. Returns notes."""
    ending = path.suffix.lower() if path else ""
    if ending in (".xls", ".ods", ".gz", ".json", ".treelab"):
        raise TreelabError(f"Predictions cannot be written as {ending}. Use .csv, .tsv, .xlsx or .parquet.")
    if ending == ".xlsx":
        write_workbook(output, stream)
        return []
    if ending == ".parquet":
        write_parquet(output, stream)
        return []
    return write_csv(output, stream, raw, "\t" if ending == ".tsv" else ",")
