"""Deciding what a column is."""

import re
from dataclasses import replace

import numpy as np

from ...base.errors import TreelabError, counted
from ...base.notes import Note, Setting
from ...data.columns import Column, ColumnKind, Extent, Field
from ..cells import SAMPLE, Cells, Duration, Typed, Verbatim
from .blanks_and_levels import GAP_WORDS, LEADING_ZERO
from .categories import category_column
from .conventions import Conventions
from .dates import read_date
from .numbers import GROUPED, read_accounting, read_number
from .quantities import FEW_NUMBERS, Quantities, read_dates, read_numbers, read_times
from .texts import Texts, quoted
from .times import have_one_unit, is_time

MOST_STRAY_WORDS = 3
# In a shorter column of identifiers, a look at each is quick.
LONG_FOR_CODES = 1000
# Parts of the calendar and of the clock are padded with zeros, and still have an order.
PADDED_NUMBER_NAME = re.compile(
    r"(?<![a-z])(year|yr|month|mo|week|day|date|hour|hr|minute|min|second|sec|time|age|yy|mm|dd|hh|hhmm)s?(?![a-z])"
)


def stands_as_typed(cells: Typed, table: Conventions) -> bool:
    """Whether the values need no look at their texts. Only by its text is a blank such as -999 found."""
    return bool(cells.clock) or not table.has_number_for_blank


def typed_column(name: str, cells: Typed, table: Conventions, extent: Extent | None = None) -> Column:
    clock = None if table.options.first_rules else cells.clock
    return Column(Field(name, cells.kind, clock=clock, extent=extent), cells.values)


def plain_column(like: Field, cells: Cells, table: Conventions) -> Column | None:
    """Typed cells, and long columns of plain numbers, need no look at each text."""
    if isinstance(cells, Typed):
        return typed_column(like.name, cells, table) if stands_as_typed(cells, table) else None
    if table.has_number_for_blank:
        return None
    if table.options.decimal == ",":
        return None
    values = cells.plain_numbers(table.blank_words)
    if values is None:
        return None
    # The short cut reads 1.234 with a decimal point. It stands only where the full look would do the same.
    if values.dtype.kind == "i":
        field = Field(like.name, ColumnKind.NUMERIC)
    elif any("." in text and not GROUPED.fullmatch(text.strip()) for text in cells.texts(0, SAMPLE)):
        field = Field(like.name, ColumnKind.NUMERIC, decimal=".")
    elif table.sheet.separator == "," and table.decimal != "," and like.decimal != ",":
        field = Field(like.name, ColumnKind.NUMERIC)
    else:
        return None
    column = Column(field, values)
    if not column.missing:
        return column
    return replace(column, notes=(Note(f"{counted(column.missing, 'cell')} read as blank", code="blank-cells"),))


def quantity_column(texts: Texts, found: Quantities) -> Column | None:
    values = found.array(texts.texts)
    if values is None:
        return None
    notes = texts.blank_notes() + found.notes
    if words := [text for text in texts.filled if text not in found.values]:
        remark = f"{quoted(words)} read as blank, on {texts.where(words)}"
        notes.append(Note(remark, code="stray-words", overruled_by=Setting("categorical")))
    return Column(found.field, values[texts.listed.codes], tuple(notes), found.doubt)


def _has_only_slips(texts: Texts, found: Quantities) -> bool:
    """Whether the texts without a value are few enough to be slips, and not categories."""
    kept = {word.lower() for word in texts.table.options.not_na}
    words = [text for text in texts.filled if text not in found.values and text.lower() not in GAP_WORDS - kept]
    if not found.values:
        return False
    if not words:
        return True
    return (
        len(set(found.values.values())) > FEW_NUMBERS
        and len({word.casefold() for word in words}) <= MOST_STRAY_WORDS
        and sum(texts.filled[word] for word in words) < len(texts.listed) / 5
    )


def _padded_code(name: str, found: Quantities) -> str | None:
    """A text such as 007 that shows the column's digits to be codes."""
    if not all(map(str.isdigit, found.values)):
        return None
    code = next(filter(LEADING_ZERO.fullmatch, found.values), None)
    if code is None:
        return None
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    return None if PADDED_NUMBER_NAME.search(words) else code


def _holds_times(sample: list[str]) -> bool:
    # Plain numbers are the common case, and are spared the slower look.
    if not re.search("[:A-Za-z]", "".join(sample)):
        return False
    times = list(filter(is_time, sample))
    if len(times) < len(sample) / 2:
        return False
    return any(isinstance(text, Duration) for text in times) or not have_one_unit(times)


def _identifier_column(name: str, cells: Cells, table: Conventions) -> Column | None:
    """A million identifiers need no look at each, and give the categories that the full look would."""
    if len(cells) < LONG_FOR_CODES or table.has_number_for_blank:
        return None
    sample = [text for text in dict.fromkeys(cells.texts(0, LONG_FOR_CODES)) if text][:SAMPLE]
    readers = (read_date, is_time, read_number, read_accounting)
    if len(sample) < SAMPLE or any(read(text) for text in sample for read in readers):
        return None
    listed = cells.plain_codes(table.blank_words)
    if listed is None:
        return None
    field = Field(name, ColumnKind.CATEGORICAL, tuple(listed.distinct), keep_case=table.options.keep_case)
    return Column(field, listed.codes)


def _guessed_column(like: Field, texts: Texts) -> Column:
    """Dates, times or numbers if nearly all the texts are; or else categories, with a note if that was a near thing."""
    filled = list(texts.filled)
    sample = filled[:SAMPLE]
    first_rules = texts.table.options.first_rules
    dated = sum(read_date(text) is not None for text in sample) >= len(sample) / 2
    if dated:
        found = read_dates(like, filled, texts.table)
    elif not first_rules and _holds_times(sample):
        found = read_times(like, filled)
    elif any(map(read_number, sample)) or any(map(read_accounting, sample)):
        found = read_numbers(like, filled, texts.table, certain=False)
        if not first_rules and (code := _padded_code(like.name, found)):
            remark = f"read as codes, because of the leading zero in '{code}'"
            return category_column(
                like.name, texts, [Note(remark, code="leading-zeros", overruled_by=Setting("numeric"))]
            )
    else:
        return category_column(like.name, texts, [])

    notes = []
    if _has_only_slips(texts, found):
        if column := quantity_column(texts, found):
            return column
        remark = "read as categories, because its whole numbers are too long to hold exactly"
        notes.append(Note(remark, code="numbers-too-long"))
    elif sum(texts.filled[text] for text in found.values) > 0.8 * texts.filled.total():
        words = [text for text in filled if text not in found.values]
        remark = f"read as categories because of {quoted(words)} on {texts.where(words)}"
        setting = Setting("na_values" if dated or found.field.clock else "numeric")
        notes.append(Note(remark, code="words-among-quantities", overruled_by=setting))
    return category_column(like.name, texts, notes)


def read_column(name: str, cells: Cells, table: Conventions, kind: ColumnKind | None = None) -> Column:
    """The column as numbers or as categories, if `kind` says which; or else as its cells suggest."""
    like = Field(name, ColumnKind.NUMERIC)
    column = None if kind is ColumnKind.CATEGORICAL else plain_column(like, cells, table)
    if column is None and kind is not ColumnKind.NUMERIC:
        column = _identifier_column(name, cells, table)
    if column:
        return column
    texts = Texts(cells, table)
    filled = list(texts.filled)
    if kind is ColumnKind.CATEGORICAL or (kind is None and isinstance(cells, Verbatim)):
        return category_column(name, texts, [])
    if not filled:
        return Column(like, np.full(len(cells), np.nan), tuple(texts.blank_notes()))
    if kind is None:
        return _guessed_column(like, texts)
    if not table.options.first_rules and _holds_times(filled[:SAMPLE]):
        found = read_times(like, filled)
    else:
        found = read_numbers(like, filled, table, certain=True)
    if found.values and (column := quantity_column(texts, found)):
        return column
    raise TreelabError(f"Column '{name}' cannot be read as numbers: it holds {quoted(filled)}.")
