"""A column as its source holds it, before anything is decided about it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import time, timedelta
from decimal import Decimal
from typing import Any

import numpy as np

from ..base.arrays import Array, Ints
from ..base.errors import listing
from ..base.notes import Note
from ..data.clock import Clock
from ..data.columns import ColumnKind, Field, blanks, show_number
from .options import ReadOptions

# How many of a column's first cells a quick guess looks at.
SAMPLE = 200


def line_numbers(lines: Sequence[int]) -> str:
    """Such as 'line 4' or 'lines 4, 9'."""
    noun = "lines" if len(lines) > 1 else "line"
    return f"{noun} {listing(lines, 5)}"


def names_by_place(count: int) -> list[str]:
    return [f"c{place}" for place in range(1, count + 1)]


class Stored(str):
    """A number that its source stores as one, so that its point is certainly a decimal point."""


class Duration(str):
    """A duration that its source stores as one, so that 5m is certainly five minutes."""


def percent_text(fraction: float, options: ReadOptions) -> Stored:
    """A number that its source shows as a percentage: 0.84 is 84%, as it would be in a text file."""
    if options.first_rules:
        return Stored(show_number(fraction))
    # Moving the point is exact, where 0.07 * 100 is 7.000000000000001.
    return Stored(f"{Decimal(repr(fraction)).scaleb(2):f}%")


def clock_text(value: time | timedelta, options: ReadOptions) -> str:
    """A cell that its source stores as a time of day or as a duration."""
    if options.first_rules:
        return str(value)
    if isinstance(value, timedelta):
        return Duration(Clock.DURATION.show(value.total_seconds()))
    # With its seconds, so that it cannot pass for minutes and seconds.
    return value.isoformat()


class Cells(ABC):
    """One column's cells. Each source holds them in the form that is cheapest for it."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def listed(self) -> "Listed":
        """Each distinct text once, with a code for every row."""

    @abstractmethod
    def texts(self, start: int, stop: int) -> list[str]: ...

    def plain_numbers(self, blank_words: frozenset[str]) -> Array | None:
        """A short cut for a long column that holds nothing but plain numbers and blanks. 007 is not plain."""
        return None

    def plain_codes(self, blank_words: frozenset[str]) -> "Listed | None":
        """A short cut for a long column of identifiers that need no tidying: sorted, with NO_LEVEL for a blank."""
        return None


@dataclass(frozen=True, eq=False)
class Listed(Cells):
    """Each distinct text once, and for every row the place of its text."""

    distinct: list[str]
    codes: Array

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Listed":
        code = {text: index for index, text in enumerate(dict.fromkeys(texts))}
        return cls(list(code), np.fromiter(map(code.__getitem__, texts), np.int32, len(texts)))

    def __len__(self) -> int:
        return len(self.codes)

    def listed(self) -> "Listed":
        return self

    def texts(self, start: int, stop: int) -> list[str]:
        return [self.distinct[code] for code in self.codes[start:stop].tolist()]

    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.distinct))


class Truths(Listed):
    """An array of booleans."""

    @classmethod
    def from_array(cls, values: Array) -> "Truths":
        return cls(["False", "True"], values.astype(np.int8))


class Declared(Listed):
    """Categories that their source lists itself, so that two which differ by case are meant to be two."""


class Ordered(Declared):
    """Categories that their source lists from the lowest to the highest."""


class Verbatim(Declared):
    """Text that its source declares to be exactly that: only the empty text is a blank, and nothing is a number."""


@dataclass(frozen=True, eq=False)
class Typed(Cells):
    """Numbers or dates from a source that knows its types."""

    kind: ColumnKind
    values: Array
    # For floats that are seconds.
    clock: Clock | None = None

    def __len__(self) -> int:
        return len(self.values)

    def listed(self) -> Listed:
        distinct, codes = np.unique(self.values, return_inverse=True)
        return Listed(self._shown(distinct), codes)

    def texts(self, start: int, stop: int) -> list[str]:
        part = self.values[start:stop]
        if len(part) <= SAMPLE:
            return self._shown(part)
        # Writing a number is slow, and a tree's answers are few. Going by their bits keeps 0 and −0 apart.
        bits, codes = np.unique(part.view(f"u{part.itemsize}"), return_inverse=True)
        return Listed(self._shown(bits.view(part.dtype)), codes).texts(0, len(part))

    def _shown(self, values: Array) -> list[str]:
        show = Field("", self.kind, clock=self.clock).show
        pairs = zip(values.tolist(), blanks(values).tolist(), strict=True)
        return ["" if blank else Stored(show(value)) for value, blank in pairs]


@dataclass(frozen=True, eq=False)
class Sheet:
    """A source's columns under their names."""

    names: list[str]
    cells: Sequence[Cells]
    # The line, or sheet row, that each row came from.
    lines: Ints
    notes: list[Note] = field(default_factory=list)
    # The format in words, such as "utf-8 text, comma-separated".
    form: str = ""
    separator: str = ""
    header: bool = True
    # Positions of the columns that the source declares to be categories, and of those that had no name.
    declared: frozenset[int] = frozenset()
    nameless: frozenset[int] = frozenset()
    # The names of the columns that the source itself declares to be the target, and each row's weight.
    target: str | None = None
    weight: str | None = None
    # Positions of the columns that the source declares to be no features.
    left_out: frozenset[int] = frozenset()
    # A Parquet file's own table, so that its columns can be written back unaltered.
    native: Any = None
    is_database: bool = False
    # For the result of a query: the engine that ran it.
    query_dialect: str | None = None
    # For the result of a query over a file that is no database: the file's own table.
    before_query: "Sheet | None" = None
