"""An ARFF attribute's values, read as its declaration says."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from enum import Enum, auto

import numpy as np

from ...base.errors import TreelabError
from ...base.notes import Note
from ...data.columns import ColumnKind
from ..cells import Cells, Listed, Typed, Verbatim
from .declared_numbers import number_cells

# Java's date patterns, in which a run of one letter is a field and quotes hold plain text.
DATE_PIECE = re.compile(r"'[^']*'|([A-Za-z])\1*|.")
DATE_FIELDS = {
    "yy": "%y",
    "MMM": "%b",
    "MMMM": "%B",
    "EEEE": "%A",
    "y": "%Y",
    "M": "%m",
    "d": "%d",
    "D": "%j",
    "E": "%a",
    "H": "%H",
    "h": "%I",
    "m": "%M",
    "s": "%S",
    "S": "%f",
    "a": "%p",
    "z": "%Z",
    "Z": "%z",
    "X": "%z",
}
# Java reads a year of two digits as no more than this far ahead.
YEARS_AHEAD = 20


class Kind(Enum):
    NUMBER = auto()
    NOMINAL = auto()
    STRING = auto()
    DATE = auto()


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: Kind
    labels: Sequence[str] = ()
    # Without one, dates are in ISO form.
    date_pattern: str = ""

    @property
    def zero(self) -> str:
        """What a sparse row means by leaving the attribute out."""
        return self.labels[0] if self.labels else "0"


def _strptime_format(attribute: Attribute) -> str:
    pieces = []
    for match in DATE_PIECE.finditer(attribute.date_pattern):
        piece, letter = match.group(0, 1)
        if letter is None:
            pieces.append((piece.strip("'") or "'").replace("%", "%%"))
        elif field := DATE_FIELDS.get(piece) or DATE_FIELDS.get(letter):
            pieces.append(field)
        else:
            raise TreelabError(f"the date format of '{attribute.name}' has '{piece}', which treelab does not read.")
    return "".join(pieces)


def _moment(text: str, form: str) -> datetime:
    moment = datetime.strptime(text, form) if form else datetime.fromisoformat(text)
    if "%y" in form and moment.year > date.today().year + YEARS_AHEAD:
        moment = moment.replace(year=moment.year - 100)
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def _dates(attribute: Attribute, texts: Listed) -> Cells:
    form = _strptime_format(attribute)
    if form and not re.search("%[yYmbBdj]", form):
        # With no day in it, this is a time of day, and is read as any other is.
        times = [text and _moment(text, form).time().isoformat() for text in texts.distinct]
        return Listed(times, texts.codes)
    moments = np.array([_moment(text, form) if text else None for text in texts.distinct], "datetime64[us]")
    return Typed(ColumnKind.DATE, moments.view(np.int64)[texts.codes])


def _as_declared(attribute: Attribute, values: Sequence[str]) -> Cells:
    """Raises ValueError if some value is not what the attribute declares."""
    if attribute.kind is Kind.NUMBER:
        return number_cells(values)
    texts = Listed.of(values)
    if attribute.kind is Kind.DATE:
        return _dates(attribute, texts)
    if attribute.kind is Kind.NOMINAL and (strays := set(texts.distinct) - {"", *attribute.labels}):
        raise ValueError(f"'{min(strays)}' is not among its labels")
    return Verbatim(texts.distinct, texts.codes)


def declared_cells(attribute: Attribute, values: Sequence[str], notes: list[Note]) -> Cells:
    """A blank is the empty text. Where the values break the declaration, they are read as those of any table."""
    try:
        return _as_declared(attribute, values)
    except (ValueError, OverflowError, re.error) as error:
        if attribute.date_pattern:
            declared = f"'{attribute.name}' declares dates as {attribute.date_pattern}"
            raise TreelabError(f"{declared}, but holds another ({error}).") from None
        text = f"does not keep to its declaration ({error}), so its values are read as in a text table"
        notes.append(Note(text, code="declaration-broken").about(attribute.name))
        return Listed.of(values)
