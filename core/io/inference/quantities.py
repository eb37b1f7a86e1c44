"""Reading a column's texts as numbers or as dates, and settling what is ambiguous in them."""

import math
from dataclasses import dataclass

import numpy as np

from ...base.arrays import Array
from ...base.errors import listing
from ...base.notes import Note, Setting
from ...data.columns import NO_VALUE, ColumnKind, Field
from .conventions import Conventions, sole
from .dates import read_date
from .numbers import Reading, is_sign, read_number

# A column with no more distinct numbers than this may be categories that happen to be digits.
FEW_NUMBERS = 10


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


def _number_readings(texts: list[str], certain: bool) -> dict[str, Reading]:
    """The texts that are numbers. `certain` says that the column is known to hold numbers."""
    readings = {text: reading for text in texts if (reading := read_number(text))}
    units = [reading.unit for reading in readings.values() if reading.unit]
    # Letters after digits are a unit only where the whole column agrees: 12 kg, but not 4th or 12B.
    if len(set(units)) == 1 and (certain or len(units) > max(FEW_NUMBERS, len(texts) / 2)):
        return readings
    return {text: reading for text, reading in readings.items() if not reading.unit or is_sign(reading.unit)}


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
    if mark := table.decimal or like.decimal:
        return mark, None
    # Those who write a decimal comma seldom separate cells with commas, and mostly do so with semicolons.
    has_commas = any("," in text for text in unclear)
    separators_for_point = (",",) if has_commas else (",", "\t", "|", " ", "")
    if units & {"$", "£", "¥"} or table.sheet.separator in separators_for_point:
        return ".", None
    remark = f"'{unclear[0]}' may have a decimal mark or a thousands separator. Give "
    return None, Note(remark, Setting("decimal", "."), " or ", Setting("decimal", ","), code="unclear-decimal")


def read_numbers(like: Field, texts: list[str], table: Conventions, certain: bool) -> Quantities:
    """`like` gives the name and, when predicting, the training file's decimal mark."""
    readings = _number_readings(texts, certain)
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
    return Quantities(Field(like.name, ColumnKind.NUMERIC, decimal=mark), values, notes, doubt)


def _date_doubt(proofs: dict[bool, str], unclear: list[str]) -> Note:
    if proofs:
        remark = f"'{proofs[True]}' has the day first, but '{proofs[False]}' has the month first. Mend it, or give "
    else:
        remark = f"'{unclear[0]}' may have the day or the month first. Give "
    return Note(remark, Setting("dayfirst", True), " or ", Setting("dayfirst", False), ".", code="unclear-date-order")


def read_dates(like: Field, texts: list[str], table: Conventions) -> Quantities:
    readings = {text: reading for text in texts if (reading := read_date(text))}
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

    field = Field(like.name, ColumnKind.DATE, dayfirst=dayfirst)
    if not unclear and not proofs:
        return Quantities(field, values, [], None)
    if dayfirst is None:
        return Quantities(field, values, [], _date_doubt(proofs, unclear))
    remark = f"dates read with the {'day' if dayfirst else 'month'} first"
    return Quantities(field, values, [Note(remark, code="date-order", overruled_by=Setting("dayfirst"))], None)
