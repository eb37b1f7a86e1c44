"""Showing the user's text and the engine's numbers."""

import math
import re
import unicodedata

# Control characters, line separators, marks that turn text round, and what XML cannot hold.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """The text on one line, with a visible mark for each character that a terminal would obey."""
    return UNPRINTABLE.sub(lambda match: chr(0x2400 + ord(match[0])) if match[0] < " " else "\ufffd", text)


def width(text: str) -> int:
    """How many cells of a terminal the text fills."""
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def amount(value: float) -> str:
    """A count of rows, which may be fractional or weighted."""
    if 0 < value < 0.01 or value >= 1e15:
        return f"{value:.2g}"
    return f"{value:,.2f}".rstrip("0").removesuffix(".")


def figure(value: float, decimals: int = 3) -> str:
    """An impurity, a gain or a predicted value: at least two digits that tell, and no float noise."""
    size = abs(value)
    if not math.isfinite(value):
        return "–"
    if size >= 1e12 or 0 < size < 1e-5:
        text = f"{value:.3g}"
    elif 0 < size < 0.01:
        text = f"{value:.{max(decimals, 1 - math.floor(math.log10(size)))}f}"
    else:
        text = f"{value + 0.0:,.{decimals if size < 1000 else 1 if size < 100_000 else 0}f}"
    return text.replace("-", "−", 1) if value < 0 else text


def percent(share: float) -> str:
    """A share, which reads 0% or 100% only if it is so."""
    return "<1%" if 1e-9 < share < 0.005 else ">99%" if 0.995 <= share < 1 - 1e-9 else f"{share:.0%}"
