"""What SQL can find out about a cell, whichever type an engine gave its column.

Every expression here must be valid for a column of any type. So they go by the cell's text, which every type has.
"""

from dataclasses import dataclass

from sqlglot import exp

from ...data.columns import ColumnKind, Field
from ...io.inference.typed_levels import levels_by_truth
from ..dialects import BIGQUERY, MYSQL, SPARK, Dialect, TypeTest
from .literals import as_text, cast, category, number, plain, string
from .syntax import Sql, all_of, among, any_of, call, coalesce, equal, like, negated, truth, unequal

DIGITS = "0123456789"
# A space, a tab and a no-break space.
PADDING = " \t\u00a0"
LARGEST_BIGINT = 2**63 - 1
PLAIN_NUMBER = "^[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-9]+)?$"


def replaced(text: Sql, old: str, new: str = "") -> Sql:
    return exp.Replace(this=text, expression=plain(old), replacement=plain(new))


def trimmed(text: Sql, characters: str, dialect: Dialect, *, start: bool = True, end: bool = True) -> Sql:
    """Without any of the characters at its start, its end or both. A hyphen must be the first of them."""
    if dialect is MYSQL:
        # Its TRIM takes off a whole string, and not a set of characters.
        ends = {f"^[{characters}]+": start, f"[{characters}]+$": end}
        pattern = "|".join(each for each, wanted in ends.items() if wanted)
        return exp.RegexpReplace(this=text, expression=string(pattern, dialect), replacement=plain(""))
    trim = exp.Trim(this=text, expression=string(characters, dialect))
    if start != end:
        trim.set("position", "LEADING" if start else "TRAILING")
    return trim


def part(text: Sql, start: int, length: int | Sql | None, dialect: Dialect) -> Sql:
    """So many characters, counting from 1; with None, all the rest."""
    if length is None:
        length = exp.Length(this=text)
    elif isinstance(length, int):
        length = number(length)
    if dialect.syntax == "sqlite":
        # It has known the name SUBSTRING only since 3.34.
        return call("SUBSTR", text, number(start), length)
    return exp.Substring(this=text, start=number(start), length=length)


def text_of(field: Field, stored: Sql, dialect: Dialect) -> Sql:
    """Trimmed, and in the case in which it is compared."""
    text = as_text(stored, dialect)
    if field.kind is ColumnKind.DATE:
        text = replaced(replaced(replaced(text, "T", " "), "Z"), "+00:00")
        if dialect is BIGQUERY:
            # It shows every TIMESTAMP in UTC.
            text = replaced(text, "+00")
    if dialect is MYSQL and levels_by_truth(field):
        # The text of a BIT is its byte.
        for bit in (0, 1):
            text = exp.Replace(this=text, expression=exp.HexString(this=f"{bit:02}"), replacement=plain(str(bit)))
    text = trimmed(text, PADDING, dialect)
    return text if field.keep_case else exp.Lower(this=text)


@dataclass(frozen=True, eq=False)
class Cell:
    field: Field
    dialect: Dialect
    # As the table holds it, and what `text_of` makes of that.
    stored: Sql
    text: Sql

    def category(self, text: str) -> Sql:
        return category(self.field, text, self.dialect)

    @property
    def is_plain_number(self) -> Sql:
        """Whether the text is a sign, digits, a point and an exponent. Some engines would cast any other to 0."""
        text, dialect = self.text, self.dialect
        if dialect.has_regex:
            return exp.RegexpLike(this=text, expression=plain(PLAIN_NUMBER))
        from_first_digit = exp.DPipe(this=trimmed(text, "-+.", dialect, end=False), expression=plain("x"))
        starts_with_digit = equal(trimmed(part(from_first_digit, 1, 1, dialect), DIGITS, dialect), plain(""))
        exponent = trimmed(trimmed(text, "-+", dialect, end=False), f"{DIGITS}.", dialect, end=False)
        exponent_mark = trimmed(exponent, DIGITS, dialect, start=False)
        marks = [plain(mark) for mark in ("", "e", "e+", "e-")]
        return all_of([starts_with_digit, among(exponent_mark, marks), negated(like(text, "%.%.%"))])

    def type_rewrites(self, literal: str) -> Sql:
        """By TypeTest.LITERAL. The engine refuses the query if the literal does not suit the column's type."""
        typed = coalesce(exp.Nullif(this=self.stored, expression=self.stored), plain(literal))
        return unequal(as_text(typed, self.dialect), plain(literal))

    def _signs_of_type(self, literal: str, by_order: bool) -> list[Sql]:
        tests = self.dialect.type_tests
        signs: list[Sql] = []
        if by_order and TypeTest.ORDER in tests:
            # COALESCE hides the column's affinity.
            signs.append(exp.LT(this=coalesce(self.stored, self.stored), expression=plain("+0")))
        if TypeTest.LITERAL in tests:
            signs.append(self.type_rewrites(literal))
        if TypeTest.CHARSET in tests:
            signs.append(equal(call("CHARSET", self.stored), plain("binary")))
        return signs

    def _may_have_type(self, literal: str, by_order: bool = False) -> Sql:
        return any_of(self._signs_of_type(literal, by_order)) if self.dialect.type_tests else truth(True)

    @property
    def may_have_date_type(self) -> Sql:
        """Never true in SQLite, which has no such type."""
        return self._may_have_type("2000-1-1")

    @property
    def may_have_time_type(self) -> Sql:
        """A time or an interval. Never true in SQLite."""
        return self._may_have_type("1:02")

    @property
    def may_have_number_type(self) -> Sql:
        return self._may_have_type("00", by_order=True)

    @property
    def may_be_text(self) -> Sql:
        """For a column that is either numbers or text."""
        return negated(self.may_have_number_type) if self.dialect.type_tests else truth(True)

    def refusal(self, fault: str) -> Sql:
        """A whole number whose evaluation stops the query.

        Most engines fail to cast the message, and show it. SQLite and MySQL cast it to 0, and then overflow.
        """
        message = exp.DPipe(this=string(f"treelab: {self.field.name} {fault}: ", self.dialect), expression=self.text)
        if self.dialect is SPARK:
            # A cast that fails may give NULL there.
            return call("RAISE_ERROR", message)
        lowest = exp.Sub(this=cast(message, "BIGINT", self.dialect), expression=number(LARGEST_BIGINT))
        return exp.Abs(this=exp.Sub(this=lowest, expression=number(1)))

    def text_refusal(self, fault: str) -> Sql:
        return as_text(self.refusal(fault), self.dialect)
