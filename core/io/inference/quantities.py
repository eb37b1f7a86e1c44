"""Reading a column's texts as numbers, dates or times, and settling what is ambiguous in them."""

import math
from dataclasses import dataclass

import numpy as np

from ...base.arrays import Array
from ...base.errors import listing
from ...base.notes import Note, Setting
from ...data.clock import Clock
from ...data.columns import NO_VALUE, ColumnKind, Field, show_number
from . import dates
from .centuries import POSIX_FIRST_YEAR, choose_first_year, full_year, trained_first_year
from .conventions import Conventions, sole
from .dates import read_date
from .limits import Limit, read_limit
from .numbers import Reading, is_sign, read_accounting, read_number
from .times import clock_of, clock_seconds, is_time

# A column with no more distinct numbers than this may be categories that happen to be digits.
FEW_NUMBERS = 10
CLOCK_WORDS = {
    Clock.TIME: "times of day",
    Clock.DURATION: "durations",
    Clock.STOPWATCH: "durations, in which 3:45 is minutes and seconds",
}


@dataclass
class Quantities:
    """The value of each text that has one."""

    field: Field
    values: dict[str, float]
    notes: list[Note]
    doubt: Note | None

    def array(self, texts: list[str]) -> Array | None:
        """The texts' values; None if there are whole numbers that no type holds apart."""
        found = self.values.values()
        if all(isinstance(value, int) for value in found):
            if all(abs(value) < 2**63 for value in found):
                return np.array([self.values.get(text, NO_VALUE) for text in texts], np.int64)
            if len(set(found)) > len(set(map(float, found))):
                return None
        return np.array([self.values.get(text, math.nan) for text in texts], np.float64)


def _number_readings(texts: list[str], certain: bool, first_rules: bool) -> tuple[dict[str, Reading], dict[str, Limit]]:
    """The texts that are numbers, and the limits among those. `certain` says that the column holds numbers."""
    readings = {text: reading for text in texts if (reading := read_number(text))}
    if not first_rules:
        readings |= {text: reading for text in texts if text not in readings and (reading := read_accounting(text))}
    limits = {}
    # Limits alone, such as <=50 and >50, are the names of bands.
    if not first_rules and (readings or certain):
        for text in texts:
            limit = None if text in readings else read_limit(text)
            if limit and (reading := read_number(limit.number)) and math.isfinite(reading.point or reading.comma or 0):
                readings[text] = reading
                limits[text] = limit
    units = [reading.unit for reading in readings.values() if reading.unit]
    # Letters after digits are a unit only where the whole column agrees: 12 kg, but not 4th or 12B.
    if len(set(units)) == 1 and (certain or len(units) > max(FEW_NUMBERS, len(texts) / 2)):
        return readings, limits
    return {text: reading for text, reading in readings.items() if not reading.unit or is_sign(reading.unit)}, limits


def _suits_only_the_other_mark(like: Field, unclear: list[Reading]) -> bool:
    """Whether the training file's mark puts all of these outside its range, and the other mark all inside."""
    if not like.decimal or not like.extent or not like.extent.ends:
        return False
    low, high = like.extent.ends
    by_point = [reading.point is not None and low <= reading.point <= high for reading in unclear]
    by_comma = [reading.comma is not None and low <= reading.comma <= high for reading in unclear]
    own, other = (by_comma, by_point) if like.decimal == "," else (by_point, by_comma)
    return all(other) and not any(own)


def _decimal_mark(
    like: Field, readings: dict[str, Reading], units: set[str], table: Conventions
) -> tuple[str | None, Note | None]:
    """The column's decimal mark, from the nearest evidence; and a doubt, if it matters and nothing tells."""
    proofs = [reading.mark for reading in readings.values()]
    if mark := table.options.decimal or sole(proofs):
        return mark, None
    if "." in proofs:
        # Both marks: the rarer is a slip of the hand, read as it stands.
        return max(".", ",", key=proofs.count), None
    unclear = [text for text, reading in readings.items() if reading.point != reading.comma]
    if not unclear:
        return None, None
    if table.decimal:
        return table.decimal, None
    # Those who write a decimal comma seldom separate cells with commas, and mostly do so with semicolons.
    has_commas = any("," in text for text in unclear)
    separators_for_point = (",",) if has_commas else (",", "\t", "|", " ", "")
    suggests_point = bool(units & {"$", "£", "¥"}) or table.sheet.separator in separators_for_point
    if like.decimal:
        is_unlike_training = suggests_point == (like.decimal == ",")
        if not (is_unlike_training and _suits_only_the_other_mark(like, [readings[text] for text in unclear])):
            return like.decimal, None
    elif suggests_point:
        return ".", None
    remark = f"'{unclear[0]}' may have a decimal mark or a thousands separator. Give "
    return None, Note(remark, Setting("decimal", "."), " or ", Setting("decimal", ","), code="unclear-decimal")


def _limit_values(like: Field, values: dict[str, float], bounded: dict[str, Limit]) -> dict[str, float]:
    """Where each text that is a limit stands. In `values` it has the limit itself."""
    limits = {text: limit for text, limit in bounded.items() if text in values}
    if not limits:
        return {}
    exact = {value for text, value in values.items() if text not in limits}
    trained = dict(like.limits)
    return {text: trained.get(text, limit.value(values[text], exact)) for text, limit in sorted(limits.items())}


def read_numbers(like: Field, texts: list[str], table: Conventions, certain: bool) -> Quantities:
    """`like` gives the name and, when predicting, the training file's decimal mark."""
    readings, bounded = _number_readings(texts, certain, table.options.first_rules)
    units = {reading.unit for reading in readings.values()} - {""}
    mark, doubt = _decimal_mark(like, readings, units, table)
    if len(units) > 1:
        remark = f"it mixes {listing(sorted(units))}, which cannot be compared. Mend it, or give "
        doubt = Note(remark, Setting("categorical"), ".", code="mixed-units")

    values: dict[str, float] = {}
    for text, (point, comma, _) in readings.items():
        wanted, other = (comma, point) if mark == "," else (point, comma)
        if wanted is not None:
            values[text] = wanted
        elif other is not None and not table.options.decimal:
            values[text] = other

    notes = []
    if limits := _limit_values(like, values, bounded):
        values |= limits
        remark = "read " + listing([f"'{text}' as {show_number(value)}" for text, value in limits.items()], 4)
        notes.append(Note(remark, code="limits", overruled_by=Setting("categorical")))
    proofs = {reading.mark for reading in readings.values()}
    if "." in proofs and "," in proofs and not table.options.decimal:
        remark = "has both decimal points and decimal commas; each is read as it stands"
        notes.append(Note(remark, code="mixed-decimals", overruled_by=Setting("decimal")))
    elif mark == ",":
        notes.append(Note("read with a decimal comma", code="decimal-comma", overruled_by=Setting("decimal")))
    elif any("," in text for text in values):
        remark = "its commas are read as thousands separators"
        notes.append(Note(remark, code="thousands-commas", overruled_by=Setting("decimal")))
    if units:
        remark = f"read as numbers without the {listing(sorted(units))}"
        notes.append(Note(remark, code="units-dropped", overruled_by=Setting("categorical")))
    unit = min(units) if len(units) == 1 else ""
    field = Field(like.name, ColumnKind.NUMERIC, decimal=mark, limits=tuple(limits.items()), unit=unit)
    return Quantities(field, values, notes, doubt)


def _date_doubt(proofs: dict[bool, str], unclear: list[str]) -> Note:
    if proofs:
        remark = f"'{proofs[True]}' has the day first, but '{proofs[False]}' has the month first. Mend it, or give "
    else:
        remark = f"'{unclear[0]}' may have the day or the month first. Give "
    return Note(remark, Setting("dayfirst", True), " or ", Setting("dayfirst", False), ".", code="unclear-date-order")


def _first_year(like: Field, readings: dict[str, dates.Reading], table: Conventions) -> int | None:
    """The first of the hundred years that the column's short years stand for; None if there is nothing to choose."""
    years = {reading.year for reading in readings.values()}
    short = [int(year) for year in years if len(year) == 2]
    if not short or (table.options.first_rules and not table.options.first_year):
        return None
    if like.kind is ColumnKind.DATE:
        return trained_first_year(like, table.options)
    return table.options.first_year or choose_first_year(short, [int(year) for year in years if len(year) > 2])


def _in_century(readings: dict[str, dates.Reading], first_year: int) -> tuple[dict[str, dates.Reading], Note]:
    """The readings with their short years moved to the hundred years from `first_year`, and a note that says so."""
    written = {reading.year for reading in readings.values() if len(reading.year) == 2}
    years = {short: full_year(int(short), first_year) for short in written}
    moved = {short for short, year in years.items() if year != full_year(int(short), POSIX_FIRST_YEAR)}
    anew = {text: read_date(text, first_year) if old.year in moved else old for text, old in readings.items()}
    span = " to ".join(map(str, sorted({min(years.values()), max(years.values())})))
    note = Note(f"years of two digits read as {span}", code="century", overruled_by=Setting("first_year"))
    return {text: reading for text, reading in anew.items() if reading}, note


def read_dates(like: Field, texts: list[str], table: Conventions) -> Quantities:
    readings = {text: reading for text in texts if (reading := read_date(text))}
    notes = []
    if first_year := _first_year(like, readings, table):
        readings, note = _in_century(readings, first_year)
        notes.append(note)
    unclear = [text for text, r in readings.items() if r.order is None and r.dayfirst != r.monthfirst]
    # For each order that some cell proves, such a cell.
    proofs = {reading.order: text for text, reading in readings.items() if reading.order is not None}
    dayfirst = table.options.dayfirst
    if dayfirst is None:
        dayfirst = sole(proofs)
    if dayfirst is None and unclear and not proofs:
        dayfirst = like.dayfirst if table.dayfirst is None else table.dayfirst

    values: dict[str, float] = {}
    for text, reading in readings.items():
        value = reading.monthfirst if dayfirst is False else reading.dayfirst
        if value is None and dayfirst is None:
            value = reading.monthfirst
        if value is not None:
            values[text] = value

    field = Field(like.name, ColumnKind.DATE, dayfirst=dayfirst, first_year=first_year)
    if not unclear and not proofs:
        return Quantities(field, values, notes, None)
    if dayfirst is None:
        return Quantities(field, values, notes, _date_doubt(proofs, unclear))
    remark = f"dates read with the {'day' if dayfirst else 'month'} first"
    notes.append(Note(remark, code="date-order", overruled_by=Setting("dayfirst")))
    return Quantities(field, values, notes, None)


def read_times(like: Field, texts: list[str]) -> Quantities:
    """Times of day or durations, in seconds. When predicting, `like` says which."""
    clock = like.clock or clock_of([text for text in texts if is_time(text)])
    readings = {text: clock_seconds(text, minutes_first=clock is Clock.STOPWATCH) for text in texts}
    values = {text: float(seconds) for text, seconds in readings.items() if seconds is not None}
    notes = []
    if not like.clock:
        note = Note(f"read as {CLOCK_WORDS[clock]}", code="times", overruled_by=Setting("categorical"))
        notes.append(note)
    return Quantities(Field(like.name, ColumnKind.NUMERIC, clock=clock), values, notes, None)
