"""How a whole table writes its numbers, dates and blanks, where one column alone cannot tell."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from ...base.arrays import Bools
from ...base.errors import listing
from ..cells import SAMPLE, Sheet, Typed
from ..options import ReadOptions
from .blanks_and_levels import blank_words, trim
from .dates import read_date
from .numbers import read_number

Proof = TypeVar("Proof")
CODE = re.compile("[A-Z]{2}")


def sole(proofs: Iterable[Proof | None]) -> Proof | None:
    """What all the proofs agree on, if there are any."""
    found = set(proofs) - {None}
    return found.pop() if len(found) == 1 else None


def are_codes(texts: Iterable[str]) -> bool:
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
    def _samples(self) -> list[set[str]]:
        written = [cells for cells in self.sheet.cells if not isinstance(cells, Typed)]
        return [{trim(text) for text in cells.texts(0, SAMPLE)} for cells in written]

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
        written = (cells.listed().distinct for cells in self.sheet.cells if not isinstance(cells, Typed))
        return any("NA" in texts and not are_codes(texts) for texts in ({*map(trim, each)} for each in written))

    def where(self, rows: Bools) -> str:
        lines = self.sheet.lines[rows]
        return f"line{'s' if len(lines) > 1 else ''} {listing(lines.tolist(), 5)}"
