"""Finding the table among a file's rows: titles above it, its header, and rows that are not data."""

import re
import statistics
from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise

import numpy as np

from ..base.errors import TreelabError
from ..base.notes import Note, Setting
from .cells import Cells, Listed, Sheet, line_numbers
from .column_names import name_columns
from .inference.blanks_and_levels import trim
from .options import ReadOptions
from .rows import MOST_TITLES, Profile, Row, is_quantity

# How many rows the guesses look at.
HEAD = 300
# From this many rows on, pyarrow and threads repay what they cost to start.
LONG = 20_000
# How many rows at the end may be totals or a footnote.
TAIL = 3
TOTAL = re.compile(r"(grand )?totals?|sum|summe|gesamt|итого|合计|总计|合計|總計|합계", re.IGNORECASE)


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


def _below_preamble(rows: list[Row], profile: Profile) -> list[Row]:
    """The rows from a likely header on, if empty lines part one from what stands above it; or else all of them."""
    if not profile.numeric:
        return rows
    for index, (above, row) in enumerate(pairwise(rows[:12]), 1):
        stands_apart = row.line > above.line + 1
        if not stands_apart or any(row.reads_as(earlier) for earlier in rows[:index]):
            continue
        _, words = profile.numbers_and_words(row)
        if words == len(profile.numeric) and not any(profile.repeats(row)):
            return rows[index:]
    return rows


def _top(rows: list[Row], profile: Profile, known: Collection[str]) -> int:
    """Where the table's first row stands, be that its header or its first data."""
    near = rows[:MOST_TITLES]
    known_names = [sum(trim(cell) in known for cell in row.cells) for row in near]
    if max(known_names):
        return known_names.index(max(known_names))
    # Titles can be as wide as the table. Of the wide rows before the data, the one that says most is the header.
    leading: list[Row] = []
    for row in filter(profile.is_wide, _below_preamble(near, profile)):
        numbers, words = profile.numbers_and_words(row)
        may_be_header = words and not numbers and not any(profile.repeats(row))
        if leading and not may_be_header:
            break
        leading.append(row)
        is_data = numbers > words and len(row.filled) >= profile.usually_filled
        if is_data or not profile.numeric:
            break
    if not leading:
        return 0
    return rows.index(max(leading, key=lambda row: len(set(row.filled))))


def _has_header(rows: list[Row], top: int, profile: Profile, known: Collection[str]) -> bool:
    first = rows[top]
    if top == len(rows) - 1 or any(trim(cell) in known for cell in first.cells):
        return True
    # A header stands again where files were joined. Only among words alone might that be a recurring row of data.
    copies = sum(row.reads_as(first) for row in rows[:HEAD]) if profile.numeric else 1
    return profile.is_header(first, copies)


@dataclass(frozen=True)
class _Candidates:
    """The rows below the header, of which some may not be data."""

    rows: list[Row]
    header: Row | None
    width: int
    profile: Profile

    def is_plainly_data(self, index: int) -> bool:
        """A quick test that spares nearly every row a closer look."""
        cells = self.rows[index].cells
        if len(cells) != self.width or not cells[-1] or not 0 < index < len(self.rows) - TAIL:
            return False
        return self.header is None or cells[0].strip() != self.header.cells[0].strip()

    def why_not_data(self, index: int) -> NotData | None:
        row = self.rows[index]
        if self._repeats_header(index):
            return NotData.REPEATED_HEADER
        if self._is_caption(index):
            return NotData.CAPTION
        if index == 0 and self._holds_units(row):
            return NotData.UNITS
        if self._is_near_end(index) and self._holds_totals(row):
            return NotData.TOTALS
        return None

    def _is_near_end(self, index: int) -> bool:
        return index >= len(self.rows) - TAIL

    def _repeats_header(self, index: int) -> bool:
        return self.header is not None and index < len(self.rows) and self.rows[index].reads_as(self.header)

    def _is_caption(self, index: int) -> bool:
        """Words alone in the first cell: over a repeated header, apart at the end, or with no separator at all."""
        row = self.rows[index]
        text = row.cells[0].strip()
        if len(row.filled) != 1 or not text or is_quantity(text):
            return False
        after_gap = index > 0 and row.line > self.rows[index - 1].line + 1
        is_footnote = self._is_near_end(index) and after_gap and self.width > 2
        is_bare_line = len(row.cells) == 1 and (self.width > 2 or text.startswith(("#", "`")))
        return self._repeats_header(index + 1) or is_footnote or is_bare_line

    def _holds_units(self, row: Row) -> bool:
        if self.header is None or len(self.rows) <= 2:
            return False
        numbers, words = self.profile.numbers_and_words(row)
        if numbers or not words or any(self.profile.repeats(row)):
            return False
        # One word in a full row is as likely a slip in the data.
        return words > 1 or len(row.filled) < self.width or row.filled[0].startswith(("(", "["))

    def _holds_totals(self, row: Row) -> bool:
        numbers, _ = self.profile.numbers_and_words(row)
        label = row.filled[0]
        if not numbers or not TOTAL.fullmatch(label.rstrip(":")):
            return False
        # A "Total" that stands in other rows too is a category.
        column = [cell.strip() for cell in row.cells].index(label)
        return self.profile.seen[column][label] < 2


def _sift(candidates: _Candidates, empty_lines: list[int], keep_rows: bool) -> tuple[list[Row], list[Note]]:
    """The rows of data, and notes on those that were skipped or are short."""
    header, width = candidates.header, candidates.width
    least_cells = header.reach if header else width
    skipped = {NotData.EMPTY: empty_lines} if empty_lines else {}
    body: list[Row] = []
    short_lines: list[int] = []
    for index, row in enumerate(candidates.rows):
        if width > 1 and not candidates.is_plainly_data(index):
            if not keep_rows and (why := candidates.why_not_data(index)):
                skipped.setdefault(why, []).append(row.line)
                continue
            if len(row.cells) < least_cells:
                short_lines.append(row.line)
        if len(row.cells) > width and row.reach > width:
            raise TreelabError(
                f"line {row.line} has {row.reach} cells, but the table has {width} columns. ",
                "Put quotes round a value that holds the separator, or give ",
                Setting("sep"),
                " or ",
                Setting("skip_rows"),
                ".",
            )
        body.append(row)

    notes = []
    for why, lines in skipped.items():
        setting = None if why is NotData.EMPTY else Setting("keep_rows")
        notes.append(
            Note(
                f"{line_numbers(lines).capitalize()} skipped as {why.value}", code="rows-skipped", overruled_by=setting
            )
        )
    if short_lines:
        text = f"{line_numbers(short_lines).capitalize()} had too few cells; the last columns are read as blank there"
        notes.append(Note(text, code="short-rows"))
    return body, notes


def find_layout(rows: list[Row], options: ReadOptions, known: Collection[str] = ()) -> Layout:
    """`known` holds the names that a model expects in the header."""
    rows = [row for row in rows if row.line > (options.skip_rows or 0)]
    filled = [row for row in rows if not row.is_empty]
    if not filled:
        raise TreelabError("the file is empty below the skipped rows." if options.skip_rows else "the file is empty.")
    profile = Profile(filled[:HEAD])
    top = _top(filled, profile, known) if options.skip_rows is None else 0
    first, last = filled[top], filled[-1]
    has_header = _has_header(filled, top, profile, known) if options.header is None else options.header

    header: Row | None = None
    if has_header:
        rest = filled[top + 1 :]
        header = Row(first.line, ["", *first.cells]) if _has_row_names(rest[:HEAD], first) else first
        width = len(header.cells)
    else:
        rest = filled[top:]
        width = statistics.mode(len(row.cells) for row in rest[:HEAD])
    if width == 1:
        # In a table of one column, an empty line is a blank cell.
        start = first.line + 1 if has_header else first.line
        rest = [row for row in rows if row.line >= start and (row.cells or row.line < last.line)]
        empty_lines = []
    else:
        empty_lines = [row.line for row in rows if first.line < row.line < last.line and row.is_empty]
    body, notes_on_rows = _sift(_Candidates(rest, header, width, profile), empty_lines, options.keep_rows)
    if not body:
        raise TreelabError("the file has a header but no rows.")

    notes = []
    if top:
        text = f"{line_numbers([row.line for row in filled[:top]]).capitalize()} skipped as a title"
        notes.append(Note(text, code="title-skipped", overruled_by=Setting("skip_rows")))
    if not has_header and options.header is None:
        text = "The first row looks like data, so the columns are named c1, c2 …"
        notes.append(Note(text, code="no-header", overruled_by=Setting("header", True)))
    return Layout(header, body, width, notes + notes_on_rows)


def _has_row_names(rows: list[Row], header: Row) -> bool:
    """R writes no header cell over its row names, so every row has one cell more, and opens with its own name."""
    if len(rows) <= 1 or any(len(row.cells) != len(header.cells) + 1 for row in rows):
        return False
    only_a_trailing_separator = not any(row.cells[-1].strip() for row in rows)
    return not only_a_trailing_separator and len({row.cells[0] for row in rows}) == len(rows)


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
