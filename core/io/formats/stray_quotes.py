"""Telling a quote that is part of the text, and has swallowed other cells, from one that opens a true cell."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ...base.errors import TreelabError
from ...base.notes import Note
from ..cells import line_numbers
from ..rows import HEAD, Profile, Row

LINE_BREAK = re.compile(r"\r\n|\r|\n")
# So many lines of one cell do not each have the table's width by chance.
MANY_LINES = 4


def _holds_cells(cell: str, separator: str) -> bool:
    """Whether a quoted cell may be several: it runs over lines, or from one lone quote to the next."""
    if "\n" in cell or "\r" in cell:
        return separator in cell or not cell.strip()
    return cell.strip(" ").startswith(separator) and cell.strip(" ").endswith(separator)


def _unquoted(row: Row, separator: str) -> tuple[list[Row], bool]:
    """The row's lines if those quotes were text, and whether each stands alone in its cell, as a ditto mark does.

    A cell that holds such a quote is left blank, since it is unlike its column either way.
    """
    lines: list[list[str]] = [[]]
    beside_quotes = ""
    for cell in row.cells:
        if not _holds_cells(cell, separator):
            lines[-1].append(cell)
            continue
        parts = [part.split(separator) for part in LINE_BREAK.split(cell)]
        beside_quotes += parts[0][0] + parts[-1][-1]
        parts[0][0] = parts[-1][-1] = ""
        lines[-1] += parts[0]
        lines += parts[1:]
    rows = [Row(line, cells) for line, cells in enumerate(lines, row.line) if cells != [""]]
    return rows, not beside_quotes.strip()


def _is_like_data(row: Row, profile: Profile) -> bool:
    numbers, words = profile.numbers_and_words(row)
    seen_before = profile.repeats(row, copies=0)
    return not words and all(seen_before) and bool(numbers or seen_before)


def _are_rows(lines: list[Row], width: int, separator: str, profile: Profile) -> bool:
    """Whether the lines are rows of the table, rather than the lines of one cell."""
    full = [line for line in lines if len(line.cells) == width]
    if len(lines) < 2 or 2 * len(full) <= len(lines):
        return False
    # Commas stand in prose and in addresses, but tabs do not.
    if separator == "\t" or len(full) >= MANY_LINES:
        return True
    return 2 * sum(_is_like_data(line, profile) for line in full) > len(lines)


def _lone_quote(line: int) -> TreelabError:
    return TreelabError(
        f"line {line} has a quote alone in a cell. "
        'If it is a ditto mark, write the value out. Write """" for the mark itself.',
        code="stray-quote",
    )


def check_spaced_quotes(rows: Sequence[Row], lines: Sequence[str]) -> None:
    """Between spaces a ditto mark joins no lines, but it would pass for a category."""
    for row in rows:
        if '"' in row.cells and '"' in lines[row.line - 1].split():
            raise _lone_quote(row.line)


def check_quotes(rows: Sequence[Row], separator: str, width: int) -> list[Note]:
    """Refuse quotes that join rows. Where that is only possible, the standard's reading stands, with a note."""
    # A full row on one line has swallowed nothing, which spares nearly every row a closer look.
    uneven = [row for row, after in pairwise(rows) if after.line > row.line + 1 or len(row.cells) < width]
    suspects = [row for row in [*uneven, *rows[-1:]] if any(_holds_cells(cell, separator) for cell in row.cells)]
    if not suspects:
        return []
    profile = Profile([row for row in rows[:HEAD] if not row.is_empty] or suspects)
    doubtful = []
    for row in suspects:
        lines, are_alone = _unquoted(row, separator)
        all_full = all(len(line.cells) == width for line in lines)
        if lines and all_full and are_alone:
            raise _lone_quote(row.line)
        if _are_rows(lines, width, separator, profile):
            raise TreelabError(
                f"line {row.line} opens a quote that closes only on line {lines[-1].line}, which would make one row "
                f'of {len(lines):,}. Remove the quote, or double it and put quotes round its cell: """like this".',
                code="stray-quote",
            )
        if all_full and len(lines) > 1:
            doubtful.append(row.line)
    if not doubtful:
        return []
    text = f"A quote on {line_numbers(doubtful)} opens a cell of several lines, though each is as wide as a row"
    return [Note(text, code="lines-joined")]
