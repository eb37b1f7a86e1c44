"""A file's rows as raw text, and what those near the top say about each column."""

import io
import re
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, zip_longest
from typing import NamedTuple

from .inference.blanks_and_levels import BLANK_WORDS, GAP_WORDS
from .inference.dates import read_date
from .inference.numbers import is_number

# How many rows the guesses look at.
HEAD = 300
# How far down a header can stand.
MOST_TITLES = 40
# About how many cells a profile looks at, to keep very wide tables quick.
PROFILE_CELLS = 20_000
NO_VALUE_WORDS = BLANK_WORDS | GAP_WORDS
YEAR = re.compile(r"(?:18|19|20)\d\d|2100")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        """The cells that hold anything, stripped."""
        return [text for cell in self.cells if (text := cell.strip())]

    @property
    def is_empty(self) -> bool:
        return not any(map(str.strip, self.cells))

    @property
    def reach(self) -> int:
        """The row's width without its empty cells at the end."""
        reach = len(self.cells)
        while reach and not self.cells[reach - 1].strip():
            reach -= 1
        return reach

    def reads_as(self, other: "Row") -> bool:
        return self.filled == other.filled


class Agreement(NamedTuple):
    """The commonest width above one, and the share of the rows that have it."""

    share: float
    width: int


def agreement(rows: list[Row]) -> Agreement:
    widths = [len(row.cells) for row in rows if not row.is_empty]
    counts = Counter(width for width in widths if width > 1)
    if not counts:
        return Agreement(share=0, width=1)
    [(width, count)] = counts.most_common(1)
    return Agreement(count / len(widths), width)


def lines_of(data: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")


def columns_of(rows: Sequence[Row]) -> Iterator[tuple[str, ...]]:
    """Each column's cells. A short row is blank in the last columns."""
    return zip_longest(*(row.cells for row in rows), fillvalue="")


def is_quantity(text: str) -> bool:
    return is_number(text) or read_date(text) is not None


def _holds_quantities(column: Sequence[str]) -> bool:
    texts = [text for cell in column[:30] if (text := cell.strip()).lower() not in NO_VALUE_WORDS]
    return sum(map(is_quantity, texts)) > 0.7 * len(texts)


def _counts_up(row: Row) -> bool:
    """Whether the row runs through years, or the 0, 1, 2 … that pandas writes for columns without names."""
    whole = [int(text) for text in row.filled if text.isascii() and text.isdigit() and len(text) < 9]
    if len(whole) <= 2 or 0 < whole[0] <= 1800:
        return False
    return all(later == earlier + 1 for earlier, later in pairwise(whole))


def _is_period(text: str) -> bool:
    return bool(YEAR.fullmatch(text)) or (not is_number(text) and read_date(text) is not None)


class Profile:
    """What the rows near the top say about each column, so that a row can be told to be data or not."""

    def __init__(self, rows: Sequence[Row]) -> None:
        # Titles and the header stand first, so later rows show what data looks like.
        start = min(len(rows) // 2, MOST_TITLES)
        count = max(10, PROFILE_CELLS // max(1, len(rows[-1].cells)))
        data = rows[start : start + count]
        self.usually_filled = statistics.median_low(len(row.filled) for row in data)
        # For each column, how often each text stands in it.
        self.seen = [Counter(map(str.strip, column)) for column in columns_of(rows)]
        # The columns of numbers or dates.
        self.numeric = {index for index, column in enumerate(columns_of(data)) if _holds_quantities(column)}

    def is_wide(self, row: Row) -> bool:
        """Whether the row fills enough cells to belong to the table, and is no comment."""
        filled = row.filled
        return 2 * len(filled) > self.usually_filled and not (filled[0].startswith("# ") and len(row.cells) == 1)

    def numbers_and_words(self, row: Row) -> tuple[int, int]:
        """How many of the row's cells in columns of numbers are numbers, and how many are words."""
        texts = [cell.strip() for index, cell in enumerate(row.cells) if index in self.numeric]
        texts = [text for text in texts if text.lower() not in NO_VALUE_WORDS]
        numbers = sum(map(is_quantity, texts))
        return numbers, len(texts) - numbers

    def _holds_categories(self, index: int) -> bool:
        """Whether a column's words recur. One of them may be its name."""
        seen = self.seen[index]
        return index not in self.numeric and len(seen) - 1 < 0.7 * seen.total()

    def repeats(self, row: Row, copies: int = 1) -> list[bool]:
        """For each column of categories, whether the row's value stands in more rows than its own `copies`."""
        return [
            self.seen[index][cell.strip()] > copies
            for index, cell in enumerate(row.cells)
            if cell.strip() and self._holds_categories(index)
        ]

    def names_periods(self, row: Row) -> bool:
        """Whether the row has years or dates, each once, over columns that hold other things."""
        texts = {index: cell.strip() for index, cell in enumerate(row.cells) if index in self.numeric}
        periods = {index: text for index, text in texts.items() if is_quantity(text)}
        if not periods or not all(map(_is_period, periods.values())) or any(self.repeats(row)):
            return False
        below = [text for index, own in periods.items() for text in islice(self.seen[index], 30) if text != own]
        below = list(filter(is_quantity, below))
        if len(periods) == 1 and len(texts) == 1:
            # One year among whole numbers of its size may well be one of them.
            return not any(_is_period(text) or (text.isdigit() and len(text) > 2) for text in below)
        return len(set(periods.values())) == len(periods) and 4 * sum(map(_is_period, below)) < len(below)

    def is_header(self, row: Row, copies: int) -> bool:
        """Words above numbers, and words that no other row has, speak for a header; the opposite, for data."""
        numbers, words = self.numbers_and_words(row)
        repeats = self.repeats(row, copies)
        if words:
            return words >= numbers or not any(repeats)
        if _counts_up(row) and not any(repeats):
            return True
        return repeats.count(False) >= numbers + repeats.count(True)
