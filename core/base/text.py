"""Showing the user's text and the engine's numbers."""

import math
import re

# Control characters, line separators, marks that turn text round, and what XML cannot hold.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# Unicode has a picture for each of the first 32 characters, from here on.
CONTROL_PICTURES = 0x2400


def _visible_mark(match: re.Match[str]) -> str:
    character = match.group()
    return chr(CONTROL_PICTURES + ord(character)) if character < " " else "\ufffd"


def printable(text: str) -> str:
    """The text on one line, with a visible mark for each character that a terminal would obey."""
    return UNPRINTABLE.sub(_visible_mark, text)


def width(text: str) -> int:
    """How many cells of a terminal the text fills, once it is printable."""
    if text.isascii():
        return len(text)
    # Its tables take a while to load, and most text never needs them.
    from wcwidth import wcswidth

    return wcswidth(printable(text))


def amount(value: float, extra: int = 0) -> str:
    """A count of rows, which may be fractional or weighted. `extra` asks for more digits than usual."""
    if 0 < value < 0.01 or value >= 1e15:
        return f"{value:.{2 + extra}g}"
    return f"{value:,.{2 + extra}f}".rstrip("0").removesuffix(".")


def _decimals_for(size: float, usual: int) -> int:
    if 0 < size < 0.01:
        return max(usual, 1 - math.floor(math.log10(size)))
    if size < 1000:
        return usual
    return 1 if size < 100_000 else 0


def figure(value: float, decimals: int = 3, extra: int = 0) -> str:
    """An impurity, a gain or a predicted value: at least two digits that tell, and no float noise."""
    size = abs(value)
    if not math.isfinite(value):
        return "–"
    if size >= 1e12 or 0 < size < 1e-5:
        text = f"{value:.{3 + extra}g}"
    else:
        # Adding zero turns −0.0 into 0.0.
        text = f"{value + 0.0:,.{_decimals_for(size, decimals) + extra}f}"
    return text.replace("-", "−", 1) if value < 0 else text


def percent(share: float) -> str:
    """A share, which reads 0% or 100% only if it is so."""
    if 1e-9 < share < 0.005:
        return "<1%"
    if 0.995 <= share < 1 - 1e-9:
        return ">99%"
    return f"{share:.0%}"
