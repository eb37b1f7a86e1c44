"""Finding the table among a file's rows: titles above it, its header, and rows that are not data."""

import re
import statistics
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np

from ..base.arrays import Ints
from ..base.errors import TreelabError
from ..base.notes import Note, Setting
from .cells import Cells, Listed, Sheet, line_numbers
from .column_names import name_columns
from .header_rows import NOTHING_DECLARED, Declarations, Heading, heading_of, holds_units
from .options import ReadOptions
from .rows import HEAD, Profile, Row, is_quantity
from .table_top import find_top, is_header_at, top_of_header

# From this many rows on, pyarrow and threads repay what they cost to start.
LONG = 20_000
# How many rows at the end may be totals or a footnote.
TAIL = 3
TOTAL = re.compile(r"(grand )?totals?|sum|summe|gesamt|итого|合计|总计|合計|總計|합계", re.IGNORECASE)
NO_HEADER = Note(
    "The first row looks like data, so the columns are named c1, c2 …",
    code="no-header",
    overruled_by=Setting("header", True),
)
PERIODS_AS_NAMES = Note(
    "The years or dates in the first row are read as names",
    code="header-guessed",
    overruled_by=Setting("header", False),
)


@dataclass(frozen=True)
class Layout:
    header: Row | None
    body: list[Row]
    width: int
    notes: list[Note]
    declarations: Declarations = NOTHING_DECLARED

    def sheet(self, cells: Sequence[Cells], lines: Ints) -> Sheet:
        return name_columns(self.header.cells if self.header else None, cells, lines, self.notes, self.declarations)


class NotData(Enum):
    """Why a row below the header is skipped."""

    EMPTY = "empty"
    REPEATED_HEADER = "a repeat of the header"
    CAPTION = "a caption"
    TOTALS = "totals"


def _heading(header: Row, below: list[Row], profile: Profile, options: ReadOptions, known: Collection[str]) -> Heading:
    if options.keep_rows:
        return Heading(header)
    if not options.first_rules:
        return heading_of(header, below, profile, known)
    has_units = len(below) > 2 and len(header.cells) > 1 and not below[0].reads_as(header)
    return Heading(header, below[:1] if has_units and holds_units(below[0], len(header.cells), profile) else [])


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
    top = find_top(filled, profile, known) if options.skip_rows is None else 0
    if options.skip_rows is None and options.header is not False and not options.first_rules:
        top = top_of_header(filled, top, profile)
    first, last = filled[top], filled[-1]
    has_header = is_header_at(filled, top, profile, known) if options.header is None else options.header
    notes = []
    if top:
        text = f"{line_numbers([row.line for row in filled[:top]]).capitalize()} skipped as a title"
        notes.append(Note(text, code="title-skipped", overruled_by=Setting("skip_rows")))
    if not has_header and options.header is None:
        has_header = not options.first_rules and profile.names_periods(first)
        notes.append(PERIODS_AS_NAMES if has_header else NO_HEADER)

    header: Row | None = None
    declarations = NOTHING_DECLARED
    if has_header:
        below = filled[top + 1 : top + 1 + HEAD]
        header = Row(first.line, ["", *first.cells]) if _has_row_names(below, first) else first
        heading = _heading(header, below, profile, options, known)
        header, declarations = heading.names, heading.declarations
        if heading.further:
            lines = line_numbers([row.line for row in heading.further]).capitalize()
            text = f"{lines} skipped as units or more of the header"
            notes.append(Note(text, code="rows-skipped", overruled_by=Setting("keep_rows")))
        rest = filled[top + 1 + len(heading.further) :]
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
    return Layout(header, body, width, notes + notes_on_rows, declarations)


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
    return layout.sheet(cells, lines)
