"""Dates as people write them, as microseconds since 1970. A time with an offset is moved to UTC."""

import re
from datetime import datetime, timedelta
from typing import NamedTuple

from ...data.columns import EPOCH
from .centuries import POSIX_FIRST_YEAR, full_year

MONTHS = "january february march april may june july august september october november december"
# By the first three letters, the first four (Sept), or the whole name.
MONTH_NUMBERS = {name[:n]: i for i, name in enumerate(MONTHS.split(), 1) for n in (3, 4, None)}
TIME = (
    r"(?:(?:T|,? +)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?\s?(?P<half>[AP]M)?"
    r" ?(?:Z|UTC|GMT)?(?:(?P<east>[-+])(?P<hours>\d\d):?(?P<minutes>\d\d)?)?)?"
)
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
FORMS = [
    re.compile(form + TIME, re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})(?:[-/年]|\. ?)(?P<month>\d\d?)(?:[-/月]|\. ?)(?P<day>\d\d?)[日.]?",
        # A short year needs slashes or padding, or version numbers and ranges would pass for dates.
        r"(?=\d+/|\d\d.\d\d.\d\d|\d+.\d+.\d{4})(?P<first>\d\d?)(?P<by>[-/.])(?P<next>\d\d?)(?P=by)(?P<year>\d{4}|\d\d)",
        WEEKDAY + r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?(?P<month>[a-z]{3,9})\.?,?[-/ ]?(?P<year>\d{4}|\d\d)",
        WEEKDAY + r"(?P<month>[a-z]{3,9})\.?[- ](?P<day>\d\d?)(?:st|nd|rd|th)?,?[- ](?P<year>\d{4})",
    )
]


class Reading(NamedTuple):
    """A cell's moment with the day first and with the month first; None where it is no date that way."""

    dayfirst: int | None
    monthfirst: int | None
    # As it is written.
    year: str

    @property
    def order(self) -> bool | None:
        """Whether this cell proves that the day comes first, or that it does not."""
        if self.monthfirst is None:
            return True
        if self.dayfirst is None:
            return False
        return None


def _moment(parts: dict[str, str | None], day: str, month: str, first_year: int) -> int | None:
    def number(name: str) -> int:
        return int(parts[name] or 0)

    year, hour = number("year"), number("hour")
    if len(parts["year"] or "") == 2:
        year = full_year(year, first_year)
    if parts["half"]:
        hour %= 12
        if parts["half"].upper() == "PM":
            hour += 12
    offset = timedelta(hours=number("hours"), minutes=number("minutes"))
    if parts["east"] == "-":
        offset = -offset
    try:
        start = datetime(year, MONTH_NUMBERS.get(month.lower()) or int(month), int(day), hour, number("minute"))
        start += timedelta(seconds=float((parts["second"] or "0").replace(",", ".")))
        return (start - offset - EPOCH) // timedelta(microseconds=1)
    except (ValueError, OverflowError):
        return None


def read_date(text: str, first_year: int = POSIX_FIRST_YEAR) -> Reading | None:
    for form in FORMS:
        if match := form.fullmatch(text):
            parts = match.groupdict()
            if "first" in parts:
                first, second = match["first"], match["next"]
                dayfirst = _moment(parts, first, second, first_year)
                monthfirst = _moment(parts, second, first, first_year)
            else:
                dayfirst = monthfirst = _moment(parts, match["day"], match["month"], first_year)
            return None if dayfirst is None and monthfirst is None else Reading(dayfirst, monthfirst, match["year"])
    return None
