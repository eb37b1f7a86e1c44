"""A column as its source holds it, before anything is decided about it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..base.arrays import Array, Ints
from ..base.errors import listing
from ..base.notes import Note
from ..data.columns import ColumnKind, Field, blanks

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
        """A short cut for a long column that holds nothing but plain numbers and blanks."""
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


class Declared(Listed):
    """Categories that their source lists itself, so that two which differ by case are meant to be two."""


@dataclass(frozen=True, eq=False)
class Typed(Cells):
    """Numbers or dates from a source that knows its types."""

    kind: ColumnKind
    values: Array

    def __len__(self) -> int:
        return len(self.values)

    def listed(self) -> Listed:
        distinct, codes = np.unique(self.values, return_inverse=True)
        return Listed(Typed(self.kind, distinct).texts(0, len(distinct)), codes)

    def texts(self, start: int, stop: int) -> list[str]:
        part = self.values[start:stop]
        show = Field("", self.kind).show
        return ["" if blank else Stored(show(v)) for v, blank in zip(part.tolist(), blanks(part), strict=True)]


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
    # A Parquet file's own table, so that its columns can be written back unaltered.
    native: Any = None
