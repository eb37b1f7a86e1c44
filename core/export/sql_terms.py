"""A branch's condition in SQL, on the values that sql_reading.py makes of a row."""

import math
import sys
from collections.abc import Iterable, Sequence
from functools import cached_property

from ..data.columns import ColumnKind, Field
from ..tree.branches import Blank, Branch, Interval, Known, Values
from .sql_literals import category, date, name, number

TRUE = "1 = 1"
FALSE = "1 = 0"


class Term:
    """One feature of the row that has been read, which is aliased as x."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.value = f"x.{name(field.name)}"

    @cached_property
    def _levels(self) -> list[str]:
        return [category(self.field, level) for level in self.field.levels]

    def _literals(self, sets: Iterable[Values]) -> list[str]:
        return [self._levels[level] for values in sets for level in values.levels(len(self._levels))]

    def _among(self, values: Values) -> str:
        literals = self._literals([values])
        if not literals:
            return FALSE
        if len(literals) == 1:
            return f"{self.value} = {literals[0]}"
        return f"{self.value} IN ({', '.join(literals)})"

    def _in_none_of(self, branches: Iterable[Branch]) -> str:
        """True for every other category, seen in training or not, and for a blank."""
        literals = self._literals(branch.holds for branch in branches)
        if not literals:
            return TRUE
        if len(literals) == 1:
            return f"COALESCE({self.value}, '') <> {literals[0]}"
        return f"COALESCE({self.value}, '') NOT IN ({', '.join(literals)})"

    def _compared(self, threshold: float, higher: bool) -> str:
        sign = ">" if higher else "<="
        if self.field.kind is ColumnKind.DATE:
            return f"{self.value} {sign} '{date(threshold)}'"
        # The engines share no literal for infinity, so the largest float stands in.
        if threshold == -math.inf:
            return f"{self.value} {'>=' if higher else '<'} {number(-sys.float_info.max)}"
        return f"{self.value} {sign} {number(min(threshold, sys.float_info.max))}"

    def _within(self, interval: Interval) -> str:
        ends = []
        if interval.above is not None:
            ends.append(self._compared(interval.above, higher=True))
        if interval.up_to is not None:
            ends.append(self._compared(interval.up_to, higher=False))
        return " AND ".join(ends)

    def is_in(self, values: Values) -> str:
        """True where the column has one of these values, and never for a blank."""
        if self.field.categorical:
            return self._among(values)
        if isinstance(values, Interval):
            return self._within(values)
        return f"{self.value} IS NOT NULL" if isinstance(values, Known) else FALSE

    def is_in_or_unplaced(self, branch: Branch, branches: Sequence[Branch]) -> str:
        """True where this one of the branches holds the value, or none does."""
        if self.field.categorical:
            return self._in_none_of(other for other in branches if other.index != branch.index)
        match branch.holds:
            case Known():
                return TRUE
            case Blank():
                return f"{self.value} IS NULL"
            case values:
                return f"({self.is_in(values)} OR {self.value} IS NULL)"

    def is_unplaced(self, branches: Sequence[Branch]) -> str:
        """True where none of the branches holds the value: for a blank, or a category that counts as one."""
        return self._in_none_of(branches) if self.field.categorical else f"{self.value} IS NULL"
