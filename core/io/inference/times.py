"""Times of day and durations as people write them, as seconds.

The Python export copies `clock_seconds` and the constants in `CLOCK_CONSTANTS`, so they use only `re`.
"""

import re
from collections.abc import Collection

from ...data.clock import WHOLE_DAY, Clock
from ..cells import Duration

# 8 AM, 8:30 pm, 8.30 p.m. Browsers and Java write a narrow space before the PM.
TWELVE_HOURS = r"(?i)(0?\d|1[0-2])(?:[:.]([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?)?\s?([ap])\.?m\.?"
# 17:05 and 1:02:03.5, after any days, as pandas, Python and PostgreSQL write them.
COLONS = r"(?:(-?\d{1,9}) days?,? )?([-+]?)(\d{1,9}):([0-5]\d)(?::([0-5]\d))?([.,]\d+)?Z?"
# One of the parts of 2h 50m, or of 1 hour and 5 minutes.
AMOUNT = r"(\d{1,12}(?:\.\d+)?) ?(w(?:ee)?ks?|w|days?|d|h(?:ou)?rs?|h|min(?:ute)?s?|m|sec(?:ond)?s?|s)(?:,? and |,? ?)"
UNIT_SECONDS = {"w": 604_800, "d": 86_400, "h": 3600, "m": 60, "s": 1}
CLOCK_CONSTANTS = {"TWELVE_HOURS": TWELVE_HOURS, "COLONS": COLONS, "AMOUNT": AMOUNT, "UNIT_SECONDS": UNIT_SECONDS}
# A race or a film seldom lasts more hours than this, and a column of times of day seldom stops there.
STOPWATCH_HOURS = 3


def clock_seconds(text: str, minutes_first: bool) -> "float | None":
    """`minutes_first` says that 3:45 is minutes and seconds. A fraction, as in 3:45.2, says so by itself."""
    if found := re.fullmatch(TWELVE_HOURS, text):
        hour, minute, second, half = found.groups("0")
        hours = int(hour) % 12 + (12 if half in "pP" else 0)
        return round(hours * 3600 + int(minute) * 60 + float(second), 6)
    if found := re.fullmatch(COLONS, text):
        days, sign, hour, minute, second, fraction = found.groups("")
        if not second and (minutes_first or fraction):
            hour, minute, second = "0", hour, minute
        seconds = int(hour) * 3600 + int(minute) * 60 + float("0" + second + fraction.replace(",", "."))
        return round(int(days or 0) * 86_400 + (-seconds if sign == "-" else seconds), 6)
    if re.fullmatch(r"\d+[A-Z]", text):
        # A seat or a playing card.
        return None
    # ISO 8601's PT2H50M, whose M is a month before the T; and 2h50.
    amounts = re.sub(r"^p(\d+[wd])?(?:t|$)", r"\1", text.lower().removeprefix("-"))
    amounts = re.sub(r"^(\d+ ?h ?[0-5]\d)$", r"\1m", amounts)
    if not re.fullmatch(f"(?:{AMOUNT})+", amounts):
        return None
    seconds = sum(float(count) * UNIT_SECONDS[unit[0]] for count, unit in re.findall(AMOUNT, amounts))
    return round(-seconds if text.startswith("-") else seconds, 6)


def is_time(text: str) -> bool:
    return clock_seconds(text, minutes_first=False) is not None


def have_one_unit(texts: Collection[str]) -> bool:
    """Whether all are a number and the same word. Those are plain numbers, and 5 m need be no time."""
    units = {text.lstrip("-0123456789. ") for text in texts}
    return len(units) == 1 and all(re.fullmatch(AMOUNT, "1" + unit.lower()) for unit in units)


def _have_minutes_first(found: list[re.Match[str]]) -> bool:
    """Whether the texts with one colon are minutes and seconds, as in 59:10 beside 1:02:03."""
    short, hours = [], []
    for match in found:
        _, _, first, _, third, fraction = match.groups()
        if fraction and not third:
            return True
        if third:
            hours.append(int(first))
        else:
            short.append(int(first))
    if not short or max(short) >= 60:
        return False
    if not hours:
        return max(short) > 24
    return max(hours) < max(short) and (max(short) > 24 or max(hours) <= STOPWATCH_HOURS)


def clock_of(times: Collection[str]) -> Clock:
    """What a column of these texts, which are all times of some kind, measures."""
    if any(re.fullmatch(TWELVE_HOURS, text) for text in times):
        return Clock.TIME
    found = [match for text in times if (match := re.fullmatch(COLONS, text))]
    if _have_minutes_first(found):
        return Clock.STOPWATCH
    if len(found) < len(times) or any(isinstance(text, Duration) or "day" in text for text in times):
        return Clock.DURATION
    within_a_day = all(0 <= (clock_seconds(text, minutes_first=False) or 0) <= WHOLE_DAY for text in times)
    return Clock.TIME if within_a_day else Clock.DURATION
