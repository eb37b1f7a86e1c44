"""A typed column, and what a model remembers of one."""

import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum
from functools import cached_property

import numpy as np

from ..base.arrays import Array, Bools, Floats
from ..base.notes import Note
from .clock import Clock

# A blank among whole numbers and dates. It is NumPy's NaT.
NO_VALUE = np.iinfo(np.int64).min
# A blank among the codes of categories.
NO_LEVEL = -1
EPOCH = datetime(1970, 1, 1)
SECOND = 1_000_000
DAY = 86_400 * SECOND
# Floats hold every whole number up to here, and the halves between them.
EXACT = 2**52


class ColumnKind(StrEnum):
    NUMERIC = "numeric"
    CATEGORICAL = "categorical"
    DATE = "date"


@dataclass(frozen=True)
class Extent:
    """What a column's rows held, by which to tell when another file's column is not the same thing."""

    # The least and the greatest finite number or date. None for categories, and where there is no such value.
    ends: tuple[float, float] | None
    blank_share: float

    @property
    def shows_a_fraction(self) -> bool:
        """Whether the ends alone prove that not all values are whole."""
        return self.ends is not None and (self.ends[0] % 1 != 0 or self.ends[1] % 1 != 0)


@dataclass(frozen=True)
class Field:
    """A column without its values: enough to read another file's column in the same way."""

    name: str
    kind: ColumnKind
    levels: tuple[str, ...] = ()
    # Whether the levels rise. They are then cut like numbers, by their codes, and some may be in no row.
    ordered: bool = dataclasses.field(default=False, kw_only=True)
    # Other spellings that were met in training or are to be expected, each with its level.
    spellings: tuple[tuple[str, str], ...] = ()
    keep_case: bool = False
    decimal: str | None = None
    dayfirst: bool | None = None
    # If years were written with two digits, the first of the hundred years that those stand for.
    first_year: int | None = None
    # The texts such as <0.5 and 24+ that were met in training, each with the number that it was read as.
    limits: tuple[tuple[str, float], ...] = ()
    # For numbers that are seconds, and are written as times.
    clock: Clock | None = None
    # The currency or unit that the numbers were written with. It is only shown, so fields are equal without it.
    unit: str = dataclasses.field(default="", compare=False, kw_only=True)
    # For a target that is a rate: the column that its counts were divided by.
    exposure: str | None = None
    # None if it is unknown. It changes nothing in how cells are read, so fields are equal without it.
    extent: Extent | None = dataclasses.field(default=None, compare=False)

    @property
    def categorical(self) -> bool:
        return self.kind is ColumnKind.CATEGORICAL

    @property
    def nominal(self) -> bool:
        """Whether it holds categories with no order. Those are split into sets, and all else is cut."""
        return self.categorical and not self.ordered

    @property
    def noun(self) -> str:
        """What one of its values is called."""
        if self.clock:
            return self.clock.noun
        return {ColumnKind.NUMERIC: "number", ColumnKind.CATEGORICAL: "category", ColumnKind.DATE: "date"}[self.kind]

    def show(self, value: float) -> str:
        """One value, in full."""
        if self.categorical:
            return self.levels[int(value)]
        if self.clock:
            return self.clock.show(value)
        return show_date(value) if self.kind is ColumnKind.DATE else show_number(value)


def show_number(value: float) -> str:
    return repr(value).removesuffix(".0")


def moment(micros: float) -> datetime:
    return EPOCH + timedelta(microseconds=micros)


def show_date(micros: float) -> str:
    return moment(micros).isoformat(" ").removesuffix(" 00:00:00")


def blanks(values: Array) -> Bools:
    if values.dtype.kind == "f":
        return np.asarray(np.isnan(values))
    return np.asarray(values == NO_VALUE if values.dtype == np.int64 else values < 0)


def as_floats(values: Array) -> Floats:
    """Numbers, dates or codes as floats, with NaN for a blank."""
    if values.dtype.kind == "f":
        return values.astype(np.float64, copy=False)
    return np.where(blanks(values), math.nan, values)


def known(values: Array) -> Array:
    blank = blanks(values)
    return values[~blank] if blank.any() else values


def is_wide(values: Array) -> bool:
    """Whether there are whole numbers that floats would merge."""
    return values.dtype == np.int64 and bool(np.abs(values).max(initial=0) > EXACT)


def all_whole(values: Array) -> bool:
    if values.dtype.kind == "i":
        return True
    # The first values nearly always show a fraction, if there is one.
    head = values[:100]
    return np.array_equal(head, np.floor(head)) and np.array_equal(values, np.floor(values))


def finite_ends(values: Array) -> tuple[float, float] | None:
    """The least and the greatest of the numbers or dates that are neither blank nor infinite."""
    if not len(values):
        return None
    least, greatest = values.min().item(), values.max().item()
    if math.isfinite(least) and math.isfinite(greatest) and (values.dtype.kind == "f" or least != NO_VALUE):
        return least, greatest
    return finite_ends(values[np.isfinite(values) & ~blanks(values)])


def _recoded(codes: Array, new_codes: Array) -> Array:
    """Each code replaced by its new one. A blank, being -1, finds the blank that is put last."""
    return np.asarray(np.append(new_codes, NO_LEVEL).astype(np.int32)[codes])


@dataclass(frozen=True, eq=False)
class Column:
    field: Field
    # Floats, int64 whole numbers, int64 microseconds since 1970, or int32 codes of the levels.
    values: Array
    notes: tuple[Note, ...] = ()
    # What is ambiguous in the column. It stops the work only if the column is used.
    doubt: Note | None = None

    @property
    def name(self) -> str:
        return self.field.name

    @cached_property
    def missing(self) -> int:
        return int(np.count_nonzero(blanks(self.values)))

    @cached_property
    def distinct(self) -> int:
        return len(self.field.levels) if self.field.nominal else len(np.unique(known(self.values)))

    @property
    def extremes(self) -> tuple[float, float] | None:
        """The least and the greatest number or date."""
        values = known(self.values)
        return None if self.field.categorical or not len(values) else (values.min().item(), values.max().item())

    def with_notes(self, more: Sequence[Note]) -> "Column":
        return replace(self, notes=(*self.notes, *more)) if more else self

    def measured(self) -> "Column":
        """The same column, whose field has the extent of these very rows."""
        ends = None if self.field.categorical else finite_ends(self.values)
        extent = Extent(ends, self.missing / max(1, len(self.values)))
        return replace(self, field=replace(self.field, extent=extent))

    def show(self, row: int) -> str:
        return "" if blanks(self.values[row : row + 1])[0] else self.field.show(self.values[row].item())

    def take(self, rows: Array) -> "Column":
        """These rows alone, with no trace of the levels or the extremes that only other rows hold.

        An order is declared, and not learned from rows, so it stays whole.
        """
        values = self.values[rows]
        field = self.field
        if not field.nominal:
            return Column(field, values).measured()
        # Shifted by one, so that the blanks are counted first and can be dropped.
        held = np.bincount(values + 1, minlength=len(field.levels) + 1)[1:] > 0
        levels = tuple(level for level, is_held in zip(field.levels, held, strict=True) if is_held)
        kept = set(levels)
        spellings = tuple((spelling, level) for spelling, level in field.spellings if level in kept)
        field = replace(field, levels=levels, spellings=spellings)
        return Column(field, _recoded(values, np.cumsum(held) - 1)).measured()

    def coded_as(self, field: Field) -> Array:
        """The values with another field's codes. A level that it lacks becomes a blank."""
        if field.levels == self.field.levels:
            return self.values
        code = {level: index for index, level in enumerate(field.levels)}
        return _recoded(self.values, np.array([code.get(level, NO_LEVEL) for level in self.field.levels]))
