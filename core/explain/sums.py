"""Sums that are true as they are printed.

A result is always the exact value, rounded as usual, so that it is the textbook's. Its operands get the fewest extra
digits with which the sum, worked from the page, rounds to that result: 0.9403 − 0.6935 = 0.247.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from ..base.text import amount, figure
from .lines import Equation

# Beyond this, a float has no more digits to give.
MOST_EXTRA_DIGITS = 12
# How many terms of a sum are written out.
MOST_TERMS = 8
# Values this close, relatively, differ only by a float's rounding.
NOISE = 1e-9


@dataclass(frozen=True)
class Term:
    """Part of a formula: its text, and the value that a reader would work out from that text."""

    text: str
    value: float

    def __add__(self, other: "Term") -> "Term":
        return Term(f"{self.text} + {other.text}", self.value + other.value)

    def __sub__(self, other: "Term") -> "Term":
        return Term(f"{self.text} − {other.text}", self.value - other.value)

    def __mul__(self, other: "Term") -> "Term":
        return Term(f"{self.text}·{other.text}", self.value * other.value)

    def __truediv__(self, other: "Term") -> "Term":
        return Term(f"{self.text}/{other.text}", self.value / other.value if other.value else math.nan)

    @property
    def bracketed(self) -> "Term":
        return Term(f"({self.text})", self.value)


def _as_read(number: str) -> Decimal:
    return Decimal(number.replace(",", "").replace("−", "-"))


@dataclass(frozen=True)
class Digits:
    """Writes operands with this many more digits than usual."""

    extra: int

    def figure(self, value: float, decimals: int = 3) -> Term:
        text = figure(value, decimals, self.extra)
        return Term(text, float(_as_read(text)) if math.isfinite(value) else value)

    def count(self, value: float) -> Term:
        text = amount(value, self.extra).replace(",", "")
        return Term(text, float(text))

    def share(self, part: float, whole: float) -> Term:
        return self.count(part) / self.count(whole)


PRECISIONS = [Digits(extra) for extra in range(MOST_EXTRA_DIGITS + 1)]


def listed(terms: Sequence[str], joint: str, count: int | None = None) -> str:
    """The first few terms, and how many more there are. `count` is for a caller who wrote only the first few."""
    written = joint.join(terms[:MOST_TERMS])
    unwritten = (count or len(terms)) - MOST_TERMS
    return f"{written} … ({unwritten:,} more)" if unwritten > 0 else written


def _rounds_to(worked: float, exact: float, result: str) -> bool:
    printed = _as_read(result)
    half_digit = 10.0 ** int(printed.as_tuple().exponent) / 2
    # Readers round a half either way, so a sum may end on one only if the exact value does.
    is_exact = math.isclose(worked, exact, rel_tol=1e-13)
    return is_exact or abs(worked - float(printed)) < half_digit * (1 - NOISE)


def equation(
    symbol: str, exact: float, write: Callable[[Digits], Term], definition: str = "", decimals: int = 3
) -> Equation:
    """`write` gives the formula for a precision of its operands."""
    result = figure(exact, decimals)
    if math.isfinite(exact):
        for formula in map(write, PRECISIONS):
            if _rounds_to(formula.value, exact, result):
                return Equation(symbol=symbol, definition=definition, formula=formula.text, result=result)
    usual = write(Digits(0)).text
    return Equation(symbol=symbol, definition=definition, formula=usual, result=result, is_approximate=True)


def compared(left: float, right: float, holds: Callable[[float, float], bool], decimals: int = 3) -> tuple[str, str]:
    """Two figures, with the fewest digits that bear out what is said of them."""
    for digits in PRECISIONS:
        first, second = digits.figure(left, decimals), digits.figure(right, decimals)
        if holds(first.value, second.value):
            return first.text, second.text
    return figure(left, decimals), figure(right, decimals)
