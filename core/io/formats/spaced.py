"""Text tables whose cells are parted by spaces, or aligned."""

import re
from collections.abc import Iterable
from itertools import pairwise

from ...base.errors import TreelabError
from ..layout import Layout
from ..rows import Row, agreement

WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
WIDE_GAP = re.compile(r"\s{2,}|\t")
ROW_NUMBER = re.compile(r"\d{1,18}", re.ASCII)
# The rules of a Markdown or database table, and a code fence round a pasted one.
RULE = re.compile(r"\s*(?:```\w*|(?=.*---)[-+|:= ]+)\s*")


def _words(line: str) -> list[str]:
    return [word or quoted.replace('""', '"') for quoted, word in WORD.findall(line)]


def _numbered(rows: Iterable[list[str]]) -> list[Row]:
    return [Row(line, cells) for line, cells in enumerate(rows, 1)]


def _column_starts(lines: list[str], header: str) -> list[int]:
    """Where aligned columns begin: after a place that is a space on every line, if the header has a name there."""
    used = {at for line in lines for match in re.finditer(r"\S+", line) for at in range(*match.span())}
    after_gaps = [at for at in sorted(used) if at - 1 not in used]
    later = [start for start, stop in pairwise([*after_gaps[1:], len(header)]) if header[start:stop].strip()]
    return [0, *later]


def _printed_frame_starts(lines: list[str]) -> list[int] | None:
    """Where the columns begin, if this is a DataFrame as pandas prints it: rising row numbers, and cells set right.

    A date stands only one space from its neighbour, and may hold a space itself, so gaps do not tell.
    """
    header, *rows = [line for line in lines if line] or [""]
    numbers = [row.partition(" ")[0] for row in rows]
    if len(rows) < 2 or not all(ROW_NUMBER.fullmatch(number) for number in numbers):
        return None
    index_width = max(map(len, numbers))
    if header[: index_width + 1].strip() or any(int(first) >= int(second) for first, second in pairwise(numbers)):
        return None
    if any(len(row) != len(header) for row in rows):
        return None
    name_ends = [word.end() for word in re.finditer(r"\S+", header)]
    ends = [end for end in name_ends if all(row[end - 1] != " " and not row[end : end + 1].strip() for row in rows)]
    starts = [0, index_width, *ends[:-1]]
    names_have_merged = any(WIDE_GAP.search(name) for name in _cut_at(starts, header))
    return None if names_have_merged else starts


def _cut_at(starts: list[int], line: str) -> list[str]:
    return [line[start:stop].strip() for start, stop in pairwise([*starts, None])]


def spaced_rows(lines: list[str], first_rules: bool) -> list[Row]:
    """Cells parted by any space, by wide gaps, or by their place on the line: whichever gives one width."""
    lines = ["" if RULE.fullmatch(line) else line.rstrip() for line in lines]
    if not first_rules and (starts := _printed_frame_starts(lines)):
        return _numbered(_cut_at(starts, line) for line in lines)
    by_words = _numbered(map(_words, lines))
    by_gaps = _numbered(WIDE_GAP.split(line.strip()) for line in lines)
    best = max(by_words, by_gaps, key=lambda rows: agreement(rows).share)
    share, width = agreement(best)
    header = next((line for line in lines if line), "")
    if share < 1 and "  " in header:
        starts = _column_starts(lines, header)
        names = len(WIDE_GAP.split(header.strip()))
        if len(starts) >= width > 1 or len(starts) == names > 1:
            return _numbered(_cut_at(starts, line) for line in lines)
    return best


def check_spaced(layout: Layout) -> None:
    for row in layout.body:
        if len(row.cells) < layout.width and layout.width > 1:
            raise TreelabError(
                f"line {row.line} has {len(row.cells)} of {layout.width} cells, and with spaces between them "
                "there is no telling which is missing. Write ? for a blank."
            )
