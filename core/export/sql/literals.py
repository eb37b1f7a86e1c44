"""Values and types, written so that an engine reads them back as they are."""

import math
from collections.abc import Iterable
from fractions import Fraction

from sqlglot import exp

from ...data.columns import Field, moment
from ..dialects import MYSQL, PORTABLE, SQL_SERVER, Dialect
from .syntax import Sql, checked

MYSQL_CHARSET = "utf8mb4"


def _digits(value: float) -> str:
    text = repr(value)
    if isinstance(value, int):
        return text
    # SQLite rounds twice, and so can misread digits that lie nearly halfway between two floats.
    if abs(Fraction(text) - Fraction(value)) > Fraction(math.ulp(value)) * Fraction(9, 20):
        return f"{value:.17e}"
    # Without an exponent DuckDB reads a DECIMAL, whose conversion is exact only while it is short.
    return text if "e" in text or len(text) < 16 else text + "e0"


def numeral(digits: str) -> Sql:
    return exp.Literal(this=digits, is_string=False)


def number(value: float) -> Sql:
    """A literal that is read back as exactly this value."""
    return numeral(_digits(value))


def double(value: float) -> Sql:
    """A literal to calculate with: a DECIMAL would overflow or be rounded, and a whole number divided as one."""
    digits = _digits(float(value))
    return numeral(digits if "e" in digits else digits + "e0")


def plain(text: str) -> Sql:
    """Text of the export's own, in ASCII and with no backslash."""
    return exp.Literal.string(text)


def exactly_compared(text: Sql, dialect: Dialect) -> Sql:
    if dialect.exact_collation is None:
        return text
    return exp.Collate(this=text, expression=exp.Var(this=dialect.exact_collation))


def string(text: str, dialect: Dialect) -> Sql:
    """Any text."""
    literal: Sql = exp.Literal.string(checked(text))
    if dialect is SQL_SERVER and not text.isascii():
        return exp.National(this=text)
    if dialect is not MYSQL:
        return literal
    if "\\" in text or not text.isprintable():
        # Whether a backslash escapes depends on the session's sql_mode.
        literal = exp.HexString(this=text.encode().hex())
    elif text.isascii():
        return literal
    return exactly_compared(exp.Introducer(this=f"_{MYSQL_CHARSET}", expression=literal), dialect)


def strings(texts: Iterable[str], dialect: Dialect) -> list[Sql]:
    return [string(text, dialect) for text in texts]


def date_text(micros: float) -> str:
    """ISO 8601 text in UTC. Any shorter text of the same moment sorts before it."""
    return moment(micros).isoformat(" ", "microseconds")


def compared_spelling(field: Field, text: str) -> str:
    """A category in the case in which it is compared, as far as that is the same in every engine."""
    return text.lower() if text.isascii() and not field.keep_case else text


def category(field: Field, text: str, dialect: Dialect) -> Sql:
    spelling = compared_spelling(field, text)
    if field.keep_case or spelling == spelling.lower():
        return string(spelling, dialect)
    # SQLite lowers only ASCII letters, so each engine lowers other text for itself.
    return exp.Lower(this=string(spelling, dialect))


def cast(value: Sql, kind: str, dialect: Dialect) -> Sql:
    """`kind` is a type as PostgreSQL names it."""
    if dialect is PORTABLE:
        # SQLite's own names, REAL and INTEGER, are short types in the other engines.
        return exp.Cast(this=value, to=exp.DataType(this=exp.DType.USERDEFINED, kind=kind))
    return exp.Cast(this=value, to=exp.DataType.build(kind, dialect="postgres"))


def as_double(value: Sql, dialect: Dialect) -> Sql:
    return cast(value, "DOUBLE PRECISION", dialect)


def as_text(value: Sql, dialect: Dialect) -> Sql:
    """In Unicode, and compared character for character."""
    if dialect is MYSQL:
        text: Sql = exp.Cast(this=value, to=exp.DataType(this=exp.DType.CHARACTER_SET, kind=exp.var(MYSQL_CHARSET)))
    elif dialect is SQL_SERVER:
        text = exp.Cast(this=value, to=exp.DataType.build("NVARCHAR(4000)"))
    else:
        text = cast(value, "TEXT", dialect)
    return exactly_compared(text, dialect)
