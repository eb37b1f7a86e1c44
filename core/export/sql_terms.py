"""Names, values and conditions in SQL that SQLite and DuckDB read alike."""

import math
import sys
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property

from ..base.errors import TreelabError
from ..data.columns import ColumnKind, Field, moment, show_number
from ..io.inference.infer_types import levels_by_value
from ..tree.records import Kind
from ..tree.split import Split, levels_in

# Both engines limit an expression's depth to 1,000, and a long chain of one operator counts in full.
LONGEST_CHAIN = 50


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
    while len(terms) > LONGEST_CHAIN:
        terms = [f"({operator.join(terms[at : at + LONGEST_CHAIN])})" for at in range(0, len(terms), LONGEST_CHAIN)]
    return operator.join(terms)


class Term:
    """One column of the table, which is aliased as t. Unqualified, SQLite would take a missing one for a string."""

    def __init__(self, field: Field) -> None:
        self.field, self.column = field, f"t.{name(field.name)}"
        text = f"CAST({self.column} AS TEXT)"
        if field.categorical:
            self.value = f"TRIM({text})" if field.keep_case else f"LOWER(TRIM({text}))"
        else:
            self.value = f"REPLACE({text}, 'T', ' ')" if field.kind is ColumnKind.DATE else self.column

    @cached_property
    def _spellings(self) -> list[list[str]]:
        """Each category's literals: as it was spelt in training, and as a column of numbers would give it."""
        field = self.field
        code = {level: index for index, level in enumerate(field.levels)}
        owner = {text: code[level] for text, level in field.spellings} | code
        for value, level in levels_by_value(field).items():
            for ending in ("", ".0") if value % 1 == 0 else ("",):
                owner.setdefault(show_number(value) + ending, level)
        literals: list[dict[str, None]] = [{} for _ in field.levels]
        for text, level in owner.items():
            # SQLite lowers only ASCII letters, so each engine lowers other text for itself.
            plain = field.keep_case or text.isascii() or text == text.lower()
            literals[level][
                string(text if field.keep_case else text.lower()) if plain else f"LOWER({string(text)})"
            ] = None
        return [list(each) for each in literals]

    def _among(self, levels: Iterable[int], or_else: bool = False) -> str:
        literals = [literal for level in levels for literal in self._spellings[level]]
        if not literals:
            return "1 = 1" if or_else else "1 = 0"
        value = f"COALESCE({self.value}, '')" if or_else else self.value
        if len(literals) == 1:
            return f"{value} {'<>' if or_else else '='} {literals[0]}"
        return f"{value} {'NOT IN' if or_else else 'IN'} ({', '.join(literals)})"

    def _compared(self, threshold: float, higher: bool) -> str:
        if self.field.kind is ColumnKind.DATE:
            return f"{self.value} {'>' if higher else '<='} '{moment(threshold).isoformat(' ', 'microseconds')}'"
        if threshold == -math.inf:
            return f"{self.value} {'>=' if higher else '<'} {number(-sys.float_info.max)}"
        return f"{self.value} {'>' if higher else '<='} {number(min(threshold, sys.float_info.max))}"

    def takes(self, split: Split, branch: int | None, with_blanks: bool = False) -> str:
        """True where the split sends a value down the branch. With no branch, true only where it cannot place one."""
        count, blank = len(self.field.levels), f"{self.column} IS NULL"
        if self.field.categorical and with_blanks:
            others = [other for other in range(count if split.kind is Kind.EACH else 2) if other != branch]
            return self._among((level for other in others for level in levels_in(split, other, count)), or_else=True)
        if branch is None:
            return blank
        if self.field.categorical:
            return self._among(levels_in(split, branch, count))
        if split.kind is Kind.KNOWN:
            return (
                (blank if with_blanks else "1 = 0")
                if branch
                else "1 = 1"
                if with_blanks
                else f"{self.column} IS NOT NULL"
            )
        compared = self._compared(split.threshold, branch != split.flipped)
        return f"({compared} OR {blank})" if with_blanks else compared
