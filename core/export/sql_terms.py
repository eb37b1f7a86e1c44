"""Names, values and conditions in SQL that SQLite and DuckDB read alike."""

import math
import sys
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property

from ..base.errors import TreelabError
from ..data.columns import ColumnKind, Field, moment, show_number
from ..io.inference.infer_types import levels_by_value
from ..tree.branches import Blank, Branch, Interval, Known, Values

# Both engines limit an expression's depth to 1,000, and a long chain of one operator counts in full.
LONGEST_CHAIN = 50
TRUE = "1 = 1"
FALSE = "1 = 0"


def _checked(text: str) -> str:
    if "\0" in text:
        raise TreelabError(f"SQL cannot hold the NUL character in {text!r}.")
    return text


def name(text: str) -> str:
    return '"' + _checked(text).replace('"', '""') + '"'


def string(text: str) -> str:
    return "'" + _checked(text).replace("'", "''") + "'"


def number(value: float) -> str:
    """A literal that is read back as exactly this value."""
    text = repr(value)
    if isinstance(value, int):
        return text
    # SQLite rounds twice, and so can misread digits that lie nearly halfway between two floats.
    if abs(Fraction(text) - Fraction(value)) > Fraction(math.ulp(value)) * Fraction(9, 20):
        return f"{value:.17e}"
    # Without an exponent DuckDB reads a DECIMAL, whose conversion is exact only while it is short.
    return text if "e" in text or len(text) < 16 else text + "e0"


def double(value: float) -> str:
    """A literal to calculate with: DuckDB's DECIMAL would overflow."""
    text = number(float(value))
    return text if "e" in text else text + "e0"


def chain(operator: str, terms: Sequence[str]) -> str:
    """The terms joined by the operator, in brackets of bounded length."""
    while len(terms) > LONGEST_CHAIN:
        terms = [f"({operator.join(terms[at : at + LONGEST_CHAIN])})" for at in range(0, len(terms), LONGEST_CHAIN)]
    return operator.join(terms)


class Term:
    """One column of the table, which is aliased as t. Unqualified, SQLite would take a missing one for a string."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.column = f"t.{name(field.name)}"
        # The column as it is compared.
        self.value = self.column
        text = f"CAST({self.column} AS TEXT)"
        if field.categorical:
            self.value = f"TRIM({text})" if field.keep_case else f"LOWER(TRIM({text}))"
        elif field.kind is ColumnKind.DATE:
            self.value = f"REPLACE({text}, 'T', ' ')"

    def _literal(self, text: str) -> str:
        """A category's spelling, in the case in which it is compared."""
        if self.field.keep_case:
            return string(text)
        if text.isascii() or text == text.lower():
            return string(text.lower())
        # SQLite lowers only ASCII letters, so each engine lowers other text for itself.
        return f"LOWER({string(text)})"

    @cached_property
    def _spellings(self) -> list[list[str]]:
        """Each category's literals: as it was spelt in training, and as a column of numbers would give it."""
        field = self.field
        codes = {level: code for code, level in enumerate(field.levels)}
        code_of_spelling = {text: codes[level] for text, level in field.spellings} | codes
        for value, code in levels_by_value(field).items():
            code_of_spelling.setdefault(show_number(value), code)
            if value % 1 == 0:
                code_of_spelling.setdefault(f"{show_number(value)}.0", code)
        literals: list[list[str]] = [[] for _ in field.levels]
        for text, code in code_of_spelling.items():
            literals[code].append(self._literal(text))
        return [list(dict.fromkeys(each)) for each in literals]

    def _literals(self, sets: Iterable[Values]) -> list[str]:
        count = len(self.field.levels)
        return [literal for values in sets for level in values.levels(count) for literal in self._spellings[level]]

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
            return f"{self.value} {sign} '{moment(threshold).isoformat(' ', 'microseconds')}'"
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
        return f"{self.column} IS NOT NULL" if isinstance(values, Known) else FALSE

    def is_in_or_unplaced(self, branch: Branch, branches: Sequence[Branch]) -> str:
        """True where this one of the branches holds the value, or none does."""
        if self.field.categorical:
            return self._in_none_of(other for other in branches if other.index != branch.index)
        match branch.holds:
            case Known():
                return TRUE
            case Blank():
                return f"{self.column} IS NULL"
            case values:
                return f"({self.is_in(values)} OR {self.column} IS NULL)"

    def is_unplaced(self, branches: Sequence[Branch]) -> str:
        """True where none of the branches holds the value: for a blank, or a category that counts as one."""
        return self._in_none_of(branches) if self.field.categorical else f"{self.column} IS NULL"
