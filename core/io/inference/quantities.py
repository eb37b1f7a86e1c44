"""Reading a column's texts as numbers or as dates, and settling what is ambiguous in them."""

import math
from dataclasses import dataclass

import numpy as np

from ...base.arrays import Array
from ...base.errors import listing
from ...data.columns import NO_VALUE, ColumnKind, Field
from .conventions import Conventions, sole
from .dates import read_date
from .numbers import is_sign, read_number

# A column with no more distinct numbers than this may be categories that happen to be digits.
FEW_NUMBERS = 10


@dataclass
class Quantities:
    """The value of each text that has one."""

    field: Field
    values: dict[str, float]
    notes: list[str]
    doubt: str

    def array(self, texts: list[str]) -> Array | None:
        """The texts' values; None if there are whole numbers that no type holds apart."""
        found = self.values.values()
        if all(isinstance(value, int) for value in found):
            if all(abs(value) < 2**63 for value in found):
                return np.array([self.values.get(text, NO_VALUE) for text in texts], np.int64)
            if len(set(found)) > len(set(map(float, found))):
                return None
        return np.array([self.values.get(text, math.nan) for text in texts], np.float64)


def read_numbers(like: Field, texts: list[str], table: Conventions, certain: bool) -> Quantities:
    """`like` gives the name and, when predicting, the training file's decimal mark."""
    readings = {text: reading for text in texts if (reading := read_number(text))}
    units = {reading.unit for reading in readings.values()} - {""}
    with_unit = sum(bool(reading.unit) for reading in readings.values())
    # Letters after digits are a unit only where the whole column agrees: 12 kg, but not 4th or 12B.
    if not (len(units) == 1 and (certain or with_unit > max(FEW_NUMBERS, len(texts) / 2))):
        readings = {text: r for text, r in readings.items() if not r.unit or is_sign(r.unit)}
        units = set(filter(is_sign, units))
    unclear = [text for text, r in readings.items() if r.mark is None and r.point != r.comma]
    marks = [reading.mark for reading in readings.values()]
    mark, doubt = table.options.decimal or sole(marks), ""
    if mark is None and "." in marks:
        # Both marks: the rarer is a slip of the hand, read as it stands.
        mark = max(".", ",", key=marks.count)
    if mark is None and unclear:
        mark = table.decimal or like.decimal
    if mark is None and unclear:
        commas = any("," in text for text in unclear)
        if units & {"$", "£", "¥"} or table.sheet.separator in ((",",) if commas else (",", "\t", "|", " ", "")):
            mark = "."
        else:
            doubt = f"'{unclear[0]}' may have a decimal mark or a thousands separator. Give --decimal . or --decimal ,"
    if len(units) > 1:
        doubt = f"it mixes {listing(sorted(units))}, which cannot be compared. Mend it, or give --categorical."

    values: dict[str, float] = {}
    for text, (point, comma, _) in readings.items():
        wanted, other = (comma, point) if mark == "," else (point, comma)
        if wanted is not None:
            values[text] = wanted
        elif other is not None and not table.options.decimal:
            values[text] = other
    notes = []
    if "." in marks and "," in marks and not table.options.decimal:
        notes.append("has both decimal points and decimal commas; each is read as it stands (--decimal overrules)")
    elif mark == ",":
        notes.append("read with a decimal comma (--decimal overrules)")
    elif any("," in text for text in values):
        notes.append("its commas are read as thousands separators (--decimal overrules)")
    if units:
        notes.append(f"read as numbers without the {listing(sorted(units))} (--categorical overrules)")
    return Quantities(Field(like.name, ColumnKind.NUMERIC, decimal=mark), values, notes, doubt)


def read_dates(like: Field, texts: list[str], table: Conventions) -> Quantities:
    readings = {text: reading for text in texts if (reading := read_date(text))}
    unclear = [text for text, r in readings.items() if r.order is None and r.dayfirst != r.monthfirst]
    proofs = {reading.order: text for text, reading in readings.items() if reading.order is not None}
    order, doubt = table.options.dayfirst, ""
    if order is None:
        order = sole(proofs)
    if order is None and unclear and not proofs:
        order = like.dayfirst if table.dayfirst is None else table.dayfirst
    if order is None and (unclear or proofs):
        doubt = (
            f"'{proofs[True]}' has the day first, but '{proofs[False]}' has the month first. Mend it, or give"
            if proofs
            else f"'{unclear[0]}' may have the day or the month first. Give"
        ) + " --dayfirst or --monthfirst."
    values: dict[str, float] = {}
    for text, reading in readings.items():
        value = reading.monthfirst if order is False else reading.dayfirst
        if value is not None or (order is None and (value := reading.monthfirst) is not None):
            values[text] = value
    notes = []
    if order is not None and (unclear or proofs):
        notes.append(f"dates read with the {'day' if order else 'month'} first (--dayfirst or --monthfirst overrules)")
    return Quantities(Field(like.name, ColumnKind.DATE, dayfirst=order), values, notes, doubt)
