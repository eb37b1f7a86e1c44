"""A branch's condition in SQL, on the value that has been read from a cell."""

import math
import sys
from collections.abc import Iterable, Sequence

from sqlglot import exp

from ...data.columns import ColumnKind, Field
from ...tree.branches import Blank, Branch, Interval, Known, Values
from ..dialects import Dialect
from .literals import category, date_text, number, plain
from .syntax import Sql, all_of, among, any_of, coalesce, is_not_null, is_null, negated, truth


class Term:
    """One feature of the row that has been read."""

    def __init__(self, field: Field, value: Sql, dialect: Dialect) -> None:
        self.field = field
        self.value = value
        self._dialect = dialect

    def _literals(self, codes: Iterable[int]) -> list[Sql]:
        return [category(self.field, self.field.levels[code], self._dialect) for code in codes]

    def is_one_of(self, codes: Iterable[int]) -> Sql:
        return among(self.value, self._literals(codes))

    def is_none_of(self, codes: Iterable[int]) -> Sql:
        """True for every other category, seen in training or not, and for a blank."""
        literals = self._literals(codes)
        return negated(among(coalesce(self.value, plain("")), literals)) if literals else truth(True)

    def _in_none_of(self, branches: Iterable[Branch]) -> Sql:
        count = len(self.field.levels)
        return self.is_none_of(code for branch in branches for code in branch.holds.levels(count))

    def _compared(self, threshold: float, higher: bool) -> Sql:
        operator: type[exp.Binary] = exp.GT if higher else exp.LTE
        if self.field.kind is ColumnKind.DATE:
            return operator(this=self.value, expression=plain(date_text(threshold)))
        # The engines share no literal for infinity, so the largest float stands in.
        if threshold == -math.inf:
            operator = exp.GTE if higher else exp.LT
            return operator(this=self.value, expression=number(-sys.float_info.max))
        return operator(this=self.value, expression=number(min(threshold, sys.float_info.max)))

    def _within(self, interval: Interval) -> Sql:
        ends = []
        if interval.above is not None:
            ends.append(self._compared(interval.above, higher=True))
        if interval.up_to is not None:
            ends.append(self._compared(interval.up_to, higher=False))
        return all_of(ends)

    def is_in(self, values: Values) -> Sql:
        """True where the column has one of these values, and never for a blank."""
        if self.field.categorical:
            return self.is_one_of(values.levels(len(self.field.levels)))
        if isinstance(values, Interval):
            return self._within(values)
        return is_not_null(self.value) if isinstance(values, Known) else truth(False)

    def is_in_or_blank(self, values: Values) -> Sql:
        """For a column of numbers, dates or times."""
        match values:
            case Known():
                return truth(True)
            case Blank():
                return is_null(self.value)
            case _:
                return any_of([self.is_in(values), is_null(self.value)])

    def is_in_or_unplaced(self, branch: Branch, branches: Sequence[Branch]) -> Sql:
        """True where this one of the branches holds the value, or none does."""
        if self.field.categorical:
            return self._in_none_of(other for other in branches if other.index != branch.index)
        return self.is_in_or_blank(branch.holds)

    def is_unplaced(self, branches: Sequence[Branch]) -> Sql:
        """True where none of the branches holds the value: for a blank, or a category that counts as one."""
        return self._in_none_of(branches) if self.field.categorical else is_null(self.value)
