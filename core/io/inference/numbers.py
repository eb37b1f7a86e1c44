"""Numbers as people write them: decimal commas, thousands, money, percentages and units."""

import re
import unicodedata
from typing import NamedTuple

from ..cells import Stored

PLAIN = re.compile(r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf|infinity)", re.ASCII | re.IGNORECASE)
CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪฿₫₱]|(?:USD|EUR|GBP|JPY|CNY|RMB|CHF|INR|CAD|AUD)\b)"
# A number with what may stand round it: a sign before or after, money, percent or a unit.
DRESSED = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<before>{CURRENCY})? ?(?P<inner>-?)"
    r"(?P<digits>\d[\d.,' ]*?|[.,]\d+)(?P<power>[eE][-+]?\d+)?(?P<trailing>-?)"
    rf" ?(?P<after>{CURRENCY}|[%元円원]|[^\W\d_][^\d\s]{{0,7}}\d?|°[CF]?)?"
)
# $ (1.00), $ - and - €, with any padding.
ACCOUNTING = re.compile(
    rf"(?P<before>{CURRENCY})?\s*(?:\((?P<loss>[^()]+)\)|(?P<plain>-?\d[\d.,']*)|[-–])\s*(?P<after>{CURRENCY})?"
)
# The ways of writing each currency. A bare $ or ¥ may be any of several.
ONE_CURRENCY = [
    set(names.split())
    for names in (
        "$ us$ usd",
        "$ c$ ca$ cad",
        "$ a$ au$ aud",
        "€ eur",
        "£ gbp",
        "¥ 円 jpy",
        "¥ 元 cny rmb",
        "₹ inr",
        "₩ 원",
    )
]
SIGN = re.compile(rf"{CURRENCY}|[%元円원]")
# The digits and thousands separators that each decimal mark allows. Groups of two are India's.
FORMS = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}([,' ])(?:\d{2,3}\1)*\d{3})(?:\.\d*)?", re.ASCII),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}([.' ])(?:\d{3}\1)*\d{3})(?:,\d+)?", re.ASCII),
}
# 1.234 is a plain number, but with a decimal comma it is also one thousand and something.
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")


class Reading(NamedTuple):
    """A cell's value with a decimal point and with a decimal comma; None where it is no number that way."""

    point: float | None
    comma: float | None
    unit: str = ""

    @property
    def mark(self) -> str | None:
        """The decimal mark that this cell proves."""
        if self.comma is None:
            return "."
        if self.point is None:
            return ","
        return None


def _value(text: str) -> float:
    """A whole number stays exact, unless it is so long that no float could hold it."""
    digits = text.lstrip("+-")
    return int(text) if digits.isdigit() and len(digits) < 300 else float(text)


def read_number(text: str) -> Reading | None:
    if PLAIN.fullmatch(text):
        value = _value(text)
        if isinstance(text, Stored) or "." not in text:
            return Reading(value, value)
        return Reading(value, _value(text.replace(".", "")) if GROUPED.fullmatch(text) else None)
    if isinstance(text, Stored) and text.endswith("%") and PLAIN.fullmatch(text[:-1]):
        return Reading(_value(text[:-1]), _value(text[:-1]), "%")
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-").replace("’", "'")
    # Accountants put a negative amount in brackets.
    bracketed = text.startswith("(") and text.endswith(")")
    match = DRESSED.fullmatch(text[1:-1] if bracketed else text)
    if not match:
        return None
    sign = "-" if bracketed or "-" in match["sign"] + match["inner"] + match["trailing"] else ""

    def read(mark: str) -> float | None:
        if not FORMS[mark].fullmatch(match["digits"]):
            return None
        bare = re.sub(rf"[^\d{mark}]", "", match["digits"]).replace(",", ".")
        return _value(sign + bare + (match["power"] or ""))

    point, comma = read("."), read(",")
    if point is None and comma is None:
        return None
    return Reading(point, comma, match["before"] or match["after"] or "")


def read_accounting(text: str) -> Reading | None:
    """A spreadsheet's Accounting format keeps the currency outside a loss's brackets, and writes zero as a dash."""
    found = ACCOUNTING.fullmatch(text)
    currency = found and (found["before"] or found["after"])
    if not found or not currency:
        return None
    amount = f"-{found['loss']}" if found["loss"] else found["plain"] or "0"
    return read_number(f"{amount} {currency}")


def same_unit(first: str, second: str) -> bool:
    """Whether they may be two spellings of one, as kg and Kgs are, or € and EUR."""
    if {first[0], second[0]} == {"m", "M"} and first[1:] == second[1:] != "":
        # Milli and mega.
        return False
    names = {unit.casefold().strip(".°") for unit in (first, second)}
    # Only a longer name has a plural: ms is not m.
    singulars = {name.removesuffix("s") if len(name) > 2 else name for name in names}
    return len(singulars) == 1 or any(names <= each for each in ONE_CURRENCY)


def is_sign(unit: str) -> bool:
    """Whether the unit is money or percent, which mark a number even on their own."""
    return bool(SIGN.fullmatch(unit))


def is_number(text: str) -> bool:
    reading = read_number(text)
    return reading is not None and (not reading.unit or is_sign(reading.unit))
