"""Rows as a user names them: 4,5,8-11, counted from 1."""

import re
from collections.abc import Iterable
from itertools import groupby

from ..base.options import Domain

# Chinese keyboards give the full-width comma and the enumeration comma.
SEPARATORS = re.compile(r"[,，、;\s]+")
RANGE = re.compile(r"(\d{1,10})(?:[-–](\d{1,10}))?", re.ASCII)


def ranges_in(text: str) -> list[range]:
    """Raises ValueError if the text is no list of rows."""
    ranges = []
    for part in filter(None, SEPARATORS.split(re.sub(r"\s*([-–])\s*", r"\1", text))):
        found = RANGE.fullmatch(part)
        if found is None or not 1 <= int(found[1]) <= int(found[2] or found[1]):
            raise ValueError(part)
        ranges.append(range(int(found[1]), int(found[2] or found[1]) + 1))
    return ranges


def as_ranges(numbers: Iterable[int]) -> str:
    """The shortest text for these rows."""
    parts = []
    for _, run in groupby(enumerate(sorted(set(numbers))), lambda pair: pair[1] - pair[0]):
        first, *rest = (number for _, number in run)
        parts.append(f"{first}-{rest[-1]}" if rest else str(first))
    return ",".join(parts)


def _names_rows(value: object) -> bool:
    try:
        return isinstance(value, str) and bool(ranges_in(value))
    except ValueError:
        return False


ROW_NUMBERS = Domain("row numbers from 1, such as 4,5,8-11", _names_rows, metavar="4,5,8-11")
