"""How a whole table writes its numbers, dates and blanks, where one column alone cannot tell."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from ...base.arrays import Bools
from ..cells import SAMPLE, Cells, Sheet, Typed, line_numbers
from ..options import ReadOptions
from .blanks_and_levels import LEADING_ZERO, blank_words, trim
from .dates import read_date
from .numbers import read_number

Proof = TypeVar("Proof")
CODE = re.compile("[A-Z]{2}")


def sole(proofs: Iterable[Proof | None]) -> Proof | None:
    """What all the proofs agree on, if there are any."""
    found = set(proofs) - {None}
    return found.pop() if len(found) == 1 else None


def are_codes(texts: Iterable[str]) -> bool:
    """Whether the texts are two capitals each, as countries are. Among those, NA is Namibia."""
    others = set(texts) - {"NA", ""}
    return bool(others) and all(map(CODE.fullmatch, others))


@dataclass(frozen=True)
class Conventions:
    sheet: Sheet
    options: ReadOptions

    @cached_property
    def blank_words(self) -> frozenset[str]:
        return blank_words(self.options)

    @cached_property
    def blank_numbers(self) -> frozenset[float]:
        """The numbers that the user gave as blanks, so that -999 also finds -999.0."""
        if self.options.first_rules:
            return frozenset()
        readings = filter(None, map(read_number, self.options.na_values))
        return frozenset(reading.point for reading in readings if reading.point is not None)

    @property
    def has_number_for_blank(self) -> bool:
        words = self.options.na_values
        return bool(words) and any(map(read_number, words))

    def is_blank_number(self, text: str) -> bool:
        reading = read_number(text)
        if reading is None or LEADING_ZERO.fullmatch(text):
            return False
        return (reading.comma if reading.point is None else reading.point) in self.blank_numbers

    @property
    def own_blank_words(self) -> frozenset[str]:
        """Only the empty text, and the words that the user gave."""
        return frozenset(["", *map(str.lower, self.options.na_values)])

    @property
    def _written(self) -> list[Cells]:
        """The columns that came as text. Only those follow a convention."""
        return [cells for cells in self.sheet.cells if not isinstance(cells, Typed)]

    @cached_property
    def _samples(self) -> list[set[str]]:
        return [{trim(text) for text in cells.texts(0, SAMPLE)} for cells in self._written]

    @cached_property
    def decimal(self) -> str | None:
        """The mark that the columns of numbers prove."""
        proofs: list[str | None] = []
        for sample in self._samples:
            readings = [reading for text in sample if (reading := read_number(text))]
            if len(readings) > len(sample) / 2:
                proofs.append(sole(reading.mark for reading in readings))
        return sole(proofs)

    @cached_property
    def dayfirst(self) -> bool | None:
        return sole(date.order for sample in self._samples for text in sample if (date := read_date(text)))

    @cached_property
    def na_is_blank(self) -> bool:
        """Whether some column that is not of two-letter codes holds NA."""
        for cells in self._written:
            texts = set(map(trim, cells.listed().distinct))
            if "NA" in texts and not are_codes(texts):
                return True
        return False

    def where(self, rows: Bools) -> str:
        return line_numbers(self.sheet.lines[rows].tolist())
