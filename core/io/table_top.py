"""Where a table begins below its titles, and whether it begins with a header."""

from collections.abc import Collection
from itertools import pairwise, takewhile

from .header_rows import SURVEY_ROWS, completes, is_survey_row
from .inference.blanks_and_levels import trim
from .rows import HEAD, MOST_TITLES, Profile, Row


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


def find_top(rows: list[Row], profile: Profile, known: Collection[str]) -> int:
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


def top_of_header(rows: list[Row], top: int, profile: Profile) -> int:
    """The top, moved down from a wide title to a header of years, or up to the upper half of a header."""
    if top + 1 < len(rows) and len(rows[top].filled) < len(rows[top + 1].filled):
        ends_early = rows[top].reach < rows[top + 1].reach and bool(rows[top + 1].cells[0])
        stands_apart = rows[top + 1].line > rows[top].line + 1
        if (stands_apart or ends_early) and profile.names_periods(rows[top + 1]):
            return top + 1
    if top and completes(rows[top - 1], rows[top]):
        return top - 1
    as_full = list(takewhile(lambda row: len(row.filled) >= len(rows[top].filled), reversed(rows[:top])))[:SURVEY_ROWS]
    # A line break in a survey's question looks like the empty line under a title.
    has_line_break = any("\n" in cell for row in as_full for cell in row.cells)
    if has_line_break or is_survey_row(rows[top]):
        return top - len(as_full)
    return top


def is_header_at(rows: list[Row], top: int, profile: Profile, known: Collection[str]) -> bool:
    first = rows[top]
    if top == len(rows) - 1 or any(trim(cell) in known for cell in first.cells):
        return True
    # A header stands again where files were joined. Only among words alone might that be a recurring row of data.
    copies = sum(row.reads_as(first) for row in rows[:HEAD]) if profile.numeric else 1
    return profile.is_header(first, copies)
