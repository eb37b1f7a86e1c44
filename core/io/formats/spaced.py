"""Text tables whose cells are parted by spaces, or aligned."""

import re
from collections.abc import Iterable
from itertools import pairwise

from ...base.errors import TreelabError
from ..layout import Layout
from ..rows import Row, agreement

WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
WIDE_GAP = re.compile(r"\s{2,}|\t")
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


def _starts_without_a_name(lines: list[str], header: str) -> bool:
    """As a printed DataFrame does, with its index. Its rows are as wide as its header only if two cells have merged."""
    if not header.startswith(" "):
        return False
    starts = _column_starts(lines, header)
    return len(starts) > 1 and not header[: starts[1]].strip()


def spaced_rows(lines: list[str], first_rules: bool) -> list[Row]:
    """Cells parted by any space, by wide gaps, or by their place on the line: whichever gives one width."""
    lines = ["" if RULE.fullmatch(line) else line.rstrip() for line in lines]
    by_words = _numbered(map(_words, lines))
    by_gaps = _numbered(WIDE_GAP.split(line.strip()) for line in lines)
    best = max(by_words, by_gaps, key=lambda rows: agreement(rows).share)
    share, width = agreement(best)
    header = next((line for line in lines if line), "")
    is_doubtful = share < 1 or (best is by_gaps and not first_rules and _starts_without_a_name(lines, header))
    if is_doubtful and "  " in header:
        starts = _column_starts(lines, header)
        names = len(WIDE_GAP.split(header.strip()))
        if len(starts) >= width > 1 or len(starts) == names > 1:
            spans = list(pairwise([*starts, None]))
            return _numbered([line[start:stop].strip() for start, stop in spans] for line in lines)
    return best


def check_spaced(layout: Layout) -> None:
    for row in layout.body:
        if len(row.cells) < layout.width and layout.width > 1:
            raise TreelabError(
                f"line {row.line} has {len(row.cells)} of {layout.width} cells, and with spaces between them "
                "there is no telling which is missing. Write ? for a blank."
            )
