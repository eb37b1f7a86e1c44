"""A cell's value as the workbook stores it, and as the text that a CSV of the sheet would hold."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import lru_cache

from ....data.columns import show_number
from ...cells import Sheet, Stored, clock_text, percent_text
from ...options import ReadOptions

# Parts of a number format that only print something, or set a colour, a locale or a condition.
DECORATION = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')
# Such as 00000 or 000-00-0000.
PADDING = re.compile(r"0[-0 ]*0")
PERCENT = "0.00%"


@dataclass(frozen=True, slots=True)
class Formatted:
    """A number with a format that changes what it means: a percentage, or a code with leading zeros."""

    number: float
    code: str


# An empty cell is the empty text.
Value = str | bool | int | float | date | time | timedelta | Formatted
# A sheet's rows, from A1 on.
Grid = list[list[Value]]


@lru_cache
def is_percent(code: str) -> bool:
    return "%" in DECORATION.sub("", code)


@lru_cache
def _padding(code: str) -> str | None:
    """The zeros of a format that pads whole numbers, with the dashes and spaces between them."""
    for_positives = re.sub(r'\[[^\]]*\]|_.|["\\]', "", code).partition(";")[0]
    return for_positives if PADDING.fullmatch(for_positives) else None


def changes_meaning(code: str) -> bool:
    return is_percent(code) or _padding(code) is not None


def _padded(number: int, padding: str) -> str:
    digits = list(str(number).zfill(padding.count("0")))
    backwards = [digits.pop() if mark == "0" else mark for mark in reversed(padding)]
    return "".join([*digits, *reversed(backwards)])


def _formatted_text(cell: Formatted, options: ReadOptions) -> str:
    number = cell.number
    if is_percent(cell.code) and math.isfinite(number):
        return percent_text(number, options)
    padding = _padding(cell.code)
    if padding and number >= 0 and float(number).is_integer() and not options.first_rules:
        return _padded(int(number), padding)
    return Stored(show_number(number))


@lru_cache(maxsize=2**14)
def _number_text(number: float) -> Stored:
    """Numbers recur, and wording one is slow. To the cache -0 is 0, so adding 0 makes it that always."""
    return Stored(show_number(number + 0.0))


def text_of(value: Value, options: ReadOptions) -> str:
    # Nearly every cell is one of the first two.
    if type(value) is float:
        return _number_text(value)
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int):
        return Stored(value)
    if isinstance(value, Formatted):
        return _formatted_text(value, options)
    if isinstance(value, time | timedelta):
        return clock_text(value, options)
    return value.isoformat(" ").removesuffix(" 00:00:00") if isinstance(value, datetime) else str(value)


@dataclass(frozen=True, eq=False)
class SheetValues:
    """The values behind a table's texts, so that they can be written back with their types."""

    grid: Grid
    options: ReadOptions

    def columns(self, sheet: Sheet) -> list[Sequence[Value]]:
        """The values of each of the table's columns."""
        in_grid = zip(*(self.grid[line - 1] for line in sheet.lines.tolist()), strict=True)
        found: list[Sequence[Value]] = []
        for cells in sheet.cells:
            texts = cells.texts(0, len(cells))
            # The table has the grid's columns in their order, but without those that it dropped.
            found.append(next((values for values in in_grid if self._read_as(values, texts)), texts))
        return found

    def _read_as(self, values: Sequence[Value], texts: list[str]) -> bool:
        return all(text_of(value, self.options) == text for value, text in zip(values, texts, strict=True))
