"""Finding the table among a file's rows: titles above it, its header, and rows that are not data."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise, zip_longest
from typing import NamedTuple

import numpy as np

from ..base.errors import TreelabError, listing
from ..base.notes import Note, Setting
from .cells import Cells, Listed, Sheet
from .column_names import name_columns
from .inference.blanks_and_levels import BLANK_WORDS, GAP_WORDS, trim
from .inference.dates import read_date
from .inference.numbers import is_number
from .options import ReadOptions

# How many rows the guesses look at, and how far down a header can stand.
HEAD = 300
MOST_TITLES = 40
LONG = 20_000
TOTAL = re.compile(r"(grand )?totals?|sum|summe|gesamt|итого|合计|总计|合計|總計|합계", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Layout:
    header: Row | None
    body: list[Row]
    width: int
    notes: list[Note]


class NotData(Enum):
    """Why a row below the header is skipped."""

    EMPTY = "empty"
    REPEATED_HEADER = "a repeat of the header"
    CAPTION = "a caption"
    UNITS = "units"
    TOTALS = "totals"


def _filled(row: Row) -> list[str]:
    return [text for cell in row.cells if (text := cell.strip())]


def _reach(row: Row) -> int:
    """The row's width without its empty cells at the end."""
    cells, reach = row.cells, len(row.cells)
    while reach and not cells[reach - 1].strip():
        reach -= 1
    return reach


def _is_quantity(text: str) -> bool:
    return is_number(text) or read_date(text) is not None


class _Profile:
    """What the rows near the top say about each column."""

    def __init__(self, rows: Sequence[Row]) -> None:
        later = rows[min(len(rows) // 2, MOST_TITLES) :][: max(10, LONG // max(1, len(rows[-1].cells)))]
        self.filled = statistics.median_low(len(_filled(row)) for row in later)
        self.seen = [Counter(map(str.strip, column)) for column in zip_longest(*(r.cells for r in rows), fillvalue="")]
        self.numeric = set()
        for index, column in enumerate(zip_longest(*(row.cells for row in later), fillvalue="")):
            texts = [text for cell in column[:30] if (text := cell.strip()).lower() not in BLANK_WORDS | GAP_WORDS]
            if texts and sum(map(_is_quantity, texts)) > 0.7 * len(texts):
                self.numeric.add(index)

    def wide(self, row: Row) -> bool:
        filled = _filled(row)
        return 2 * len(filled) > self.filled and not (filled[0].startswith("# ") and len(row.cells) == 1)

    def kinds(self, row: Row) -> tuple[int, int]:
        """How many of the row's cells in columns of numbers are numbers, and how many are words."""
        texts = [cell.strip() for index, cell in enumerate(row.cells) if index in self.numeric]
        marks = [_is_quantity(text) for text in texts if text.lower() not in BLANK_WORDS | GAP_WORDS]
        return sum(marks), len(marks) - sum(marks)

    def repeats(self, row: Row, copies: int = 1) -> list[bool]:
        """For each column of categories, whether the row's value stands in other rows too."""
        return [
            self.seen[index][cell.strip()] > copies
            for index, cell in enumerate(row.cells)
            if index not in self.numeric and cell.strip() and len(self.seen[index]) - 1 < 0.7 * self.seen[index].total()
        ]

    def names_columns(self, row: Row, copies: int) -> bool:
        numbers, words = self.kinds(row)
        repeats = self.repeats(row, copies)
        whole = [int(text) for text in _filled(row) if text.isascii() and text.isdigit() and len(text) < 9]
        # Years, or the 0, 1, 2 … that pandas writes for columns without names.
        counts_up = (
            len(whole) > 2 and all(b == a + 1 for a, b in pairwise(whole)) and (whole[0] == 0 or whole[0] > 1800)
        )
        if words:
            return words >= numbers or not any(repeats)
        return (counts_up and not any(repeats)) or repeats.count(False) >= numbers + repeats.count(True)


def _same(row: Row, other: Row) -> bool:
    return _filled(row) == _filled(other)


def _top(rows: list[Row], profile: _Profile, known: Collection[str]) -> int:
    """Where the table's first row stands, be that its header or its first data."""
    near = rows[:MOST_TITLES]
    matches = [sum(trim(cell) in known for cell in row.cells) for row in near]
    if max(matches):
        return matches.index(max(matches))
    for index, (above, row) in enumerate(pairwise(near[:12]), 1):
        apart = row.line > above.line + 1 and not any(_same(row, earlier) for earlier in near[:index])
        if (
            apart
            and profile.numeric
            and profile.kinds(row) == (0, len(profile.numeric))
            and not any(profile.repeats(row))
        ):
            near = near[index:]
            break
    leading: list[Row] = []
    for row in near:
        if profile.wide(row):
            numbers, words = profile.kinds(row)
            if leading and (numbers or not words or any(profile.repeats(row))):
                break
            leading.append(row)
            if (numbers > words and len(_filled(row)) >= profile.filled) or not profile.numeric:
                break
    return rows.index(max(leading, key=lambda row: len(set(_filled(row))))) if leading else 0


def _why_not_data(index: int, rows: list[Row], header: Row | None, width: int, profile: _Profile) -> NotData | None:
    row = rows[index]
    filled = _filled(row)
    if header and _same(row, header) and width > 1:
        return NotData.REPEATED_HEADER
    last = index >= len(rows) - 3
    if len(filled) == 1 < width and row.cells[0].strip() and not _is_quantity(filled[0]):
        before_header = header and index + 1 < len(rows) and _same(rows[index + 1], header)
        apart = last and index and row.line > rows[index - 1].line + 1 and width > 2
        if before_header or apart or (len(row.cells) == 1 and (width > 2 or filled[0][0] in "#`")):
            return NotData.CAPTION
    numbers, words = profile.kinds(row)
    if index == 0 and header and words and not numbers and not any(profile.repeats(row)) and len(rows) > 2:
        return NotData.UNITS if words > 1 or len(filled) < width or filled[0][0] in "([" else None
    if last and numbers and TOTAL.fullmatch(filled[0].rstrip(":")):
        return (
            NotData.TOTALS
            if profile.seen[row.cells.index(next(c for c in row.cells if c.strip()))][filled[0]] < 2
            else None
        )
    return None


def find_layout(rows: list[Row], options: ReadOptions, known: Collection[str] = ()) -> Layout:
    """`known` holds the names that a model expects in the header."""
    skipped: defaultdict[NotData, list[int]] = defaultdict(list)
    rows = [row for row in rows if row.line > (options.skip_rows or 0)]
    filled = [row for row in rows if any(map(str.strip, row.cells))]
    if not filled:
        raise TreelabError("the file is empty" + (" below the skipped rows." if options.skip_rows else "."))
    profile = _Profile(filled[:HEAD])
    top = _top(filled, profile, known) if options.skip_rows is None else 0
    first, has_header = filled[top], options.header
    if has_header is None:
        copies = sum(_same(row, first) for row in filled[:HEAD]) if profile.numeric else 1
        named = any(trim(cell) in known for cell in first.cells)
        has_header = named or len(filled) == top + 1 or profile.names_columns(first, copies)
    header = first if has_header else None
    rest = filled[top + has_header :]
    width = len(first.cells) if header else statistics.mode(len(row.cells) for row in rest[:HEAD])
    if header and len(rest) > 1 and _has_row_names(rest[:HEAD], width):
        header, width = Row(header.line, ["", *header.cells]), width + 1
    empty = [r for r in rows if first.line < r.line < filled[-1].line and not any(map(str.strip, r.cells))]
    if width == 1:
        # In a table of one column, an empty line is a blank cell.
        rest = [
            row for row in rows if row.line >= first.line + has_header and (row.cells or row.line < filled[-1].line)
        ]
    elif empty:
        skipped[NotData.EMPTY] = [row.line for row in empty]

    body, short, opening = [], [], header.cells[0].strip() if header else None
    for index, row in enumerate(rest):
        cells = row.cells
        plain = len(cells) == width and cells[-1] and cells[0].strip() != opening and 0 < index < len(rest) - 3
        if not plain and width > 1:
            if not options.keep_rows and (why := _why_not_data(index, rest, header, width, profile)):
                skipped[why].append(row.line)
                continue
            if len(cells) < (_reach(header) if header else width):
                short.append(row.line)
        if len(cells) > width and _reach(row) > width:
            raise TreelabError(
                f"line {row.line} has {_reach(row)} cells, but the table has {width} columns. "
                "Put quotes round a value that holds the separator, or give ",
                Setting("sep"),
                " or ",
                Setting("skip_rows"),
                ".",
            )
        body.append(row)
    if not body:
        raise TreelabError("the file has a header but no rows.")

    notes = []
    if top:
        text = f"{_lines([row.line for row in filled[:top]])} skipped as a title"
        notes.append(Note(text, code="title-skipped", overruled_by=Setting("skip_rows")))
    if not has_header and options.header is None:
        text = "The first row looks like data, so the columns are named c1, c2 …"
        notes.append(Note(text, code="no-header", overruled_by=Setting("header", True)))
    for why, lines in skipped.items():
        keep_rows = None if why is NotData.EMPTY else Setting("keep_rows")
        notes.append(Note(f"{_lines(lines)} skipped as {why.value}", code="rows-skipped", overruled_by=keep_rows))
    if short:
        text = f"{_lines(short)} had too few cells; the last columns are read as blank there"
        notes.append(Note(text, code="short-rows"))
    return Layout(header, body, width, notes)


def _has_row_names(rows: list[Row], width: int) -> bool:
    """R writes no header cell over its row names."""
    longer = all(len(row.cells) == width + 1 for row in rows) and any(row.cells[-1].strip() for row in rows)
    return longer and len({row.cells[0] for row in rows}) == len(rows)


def _lines(lines: list[int]) -> str:
    return f"Line{'s' if len(lines) > 1 else ''} {listing(lines, 5)}"


def sheet_of(layout: Layout, typed: bool = False) -> Sheet:
    """The layout's rows as columns. Long columns go to pyarrow, unless their cells carry types."""
    width = layout.width
    padded = (row.cells if len(row.cells) == width else (row.cells + [""] * width)[:width] for row in layout.body)
    columns = zip(*padded, strict=True)
    cells: list[Cells]
    if len(layout.body) > LONG and not typed:
        from .arrow import ArrowText

        cells = [ArrowText.of(column) for column in columns]
    else:
        cells = [Listed.of(column) for column in columns]
    lines = np.array([row.line for row in layout.body])
    return name_columns(layout.header.cells if layout.header else None, cells, lines, layout.notes)
