"""Names and values in SQL that SQLite, DuckDB and PostgreSQL read alike."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction

from ..base.errors import TreelabError
from ..data.columns import Field, moment

# SQLite and DuckDB limit an expression's depth to 1,000, and a long chain of one operator counts in full.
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
    """The terms joined by the operator, in brackets of bounded length."""
    while len(terms) > LONGEST_CHAIN:
        terms = [f"({operator.join(terms[at : at + LONGEST_CHAIN])})" for at in range(0, len(terms), LONGEST_CHAIN)]
    return operator.join(terms)


def strings(texts: Iterable[str]) -> str:
    return ", ".join(map(string, texts))


def date(micros: float) -> str:
    """ISO 8601 text in UTC. Any shorter text of the same moment sorts before it."""
    return moment(micros).isoformat(" ", "microseconds")


def category(field: Field, text: str) -> str:
    """A category's spelling, in the case in which it is compared."""
    if field.keep_case:
        return string(text)
    if text.isascii() or text == text.lower():
        return string(text.lower())
    # SQLite lowers only ASCII letters, so each engine lowers other text for itself.
    return f"LOWER({string(text)})"
