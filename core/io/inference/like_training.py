"""Reading a column as a model's training column was read."""

from dataclasses import replace

import numpy as np

from ...base.errors import TreelabError, counted
from ...base.notes import Note
from ...data.columns import NO_LEVEL, Column, ColumnKind, Field
from ..cells import Cells, Stored, Typed
from .blanks_and_levels import GAP_WORDS, TRUTH_AS_DIGIT, level_key
from .conventions import Conventions
from .infer_types import MOST_STRAY_WORDS, plain_column, quantity_column, stands_as_typed
from .numbers import read_number, same_unit
from .quantities import Quantities, read_dates, read_numbers, read_times
from .texts import Texts, quoted
from .times import is_time
from .typed_levels import levels_by_truth_text

TRUTH_TEXTS = frozenset([*TRUTH_AS_DIGIT, *TRUTH_AS_DIGIT.values()])


def levels_by_value(field: Field) -> dict[float, int]:
    """The levels that are numbers. A spreadsheet or database may have turned the code 007 into 7, or 2.50 into 2.5."""
    readings = ((code, read_number(level)) for code, level in enumerate(field.levels))
    return {r.point: code for code, r in readings if r and r.point is not None and not r.unit}


def _truths_as_numbers(field: Field, texts: Texts) -> Column | None:
    """True and False as 1 and 0, unless the training column held other numbers."""
    if (
        field.kind is not ColumnKind.NUMERIC
        or field.clock
        or not all(text.lower() in TRUTH_AS_DIGIT for text in texts.filled)
    ):
        return None
    if field.extent and not set(field.extent.ends or ()) <= {0, 1}:
        return None
    values = np.array([float(TRUTH_AS_DIGIT.get(text.lower(), "nan")) for text in texts.texts])
    return Column(field, values[texts.listed.codes], tuple(texts.blank_notes()))


def _codes_like(field: Field, texts: Texts) -> Column:
    exact = {level: index for index, level in enumerate(field.levels)}
    keyed = {level_key(level, field.keep_case): index for level, index in exact.items()}
    keyed |= {level_key(text, field.keep_case): exact[level] for text, level in field.spellings}
    valued = levels_by_value(field) if any(isinstance(text, Stored) for text in texts.texts) else {}
    truths = {}
    if any(text not in exact and level_key(text, False) in TRUTH_TEXTS for text in texts.filled):
        truths = {text.lower(): exact[level] for text, level in levels_by_truth_text(field).items()}

    def code(text: str) -> int:
        if text in exact:
            return exact[text]
        if text in texts.blank:
            return NO_LEVEL
        if (key := level_key(text, field.keep_case)) in keyed:
            return keyed[key]
        if (key := level_key(text, keep_case=False)) in truths:
            return truths[key]
        if isinstance(text, Stored) and (reading := read_number(text)) and reading.point is not None:
            return valued.get(reading.point, NO_LEVEL)
        return NO_LEVEL

    codes = {text: code(text) for text in texts.texts}
    notes: tuple[Note, ...] = ()
    if unseen := [text for text in texts.filled if codes[text] == NO_LEVEL]:
        cells = counted(sum(texts.filled[text] for text in unseen), "cell")
        notes = (Note(f"{quoted(unseen)} never came up in training; {cells} treated as blank", code="unseen-category"),)
    return Column(field, np.array([codes[text] for text in texts.texts], np.int32)[texts.listed.codes], notes)


def _unit_doubt(field: Field, unit: str) -> Note | None:
    """Numbers in another unit than in training would be put to the same cuts."""
    ends = field.extent.ends if field.extent else None
    if unit and field.unit and not same_unit(unit, field.unit):
        text = f"it is in {unit}, and was in {field.unit} in training."
    elif unit == "%" and not field.unit and ends and -1 <= ends[0] < ends[1] <= 1:
        text = "it is in %, where 5% is 5, and training had fractions such as 0.05."
    else:
        return None
    return Note(f"{text} Convert it; or, if the numbers are right as they are, take the {unit} off.", code="other-unit")


def _quantities_like(field: Field, texts: list[str], table: Conventions) -> Quantities:
    if field.clock:
        return read_times(field, texts)
    if field.kind is ColumnKind.DATE:
        return read_dates(field, texts, table)
    return read_numbers(field, texts, table, certain=True)


def read_like(field: Field, cells: Cells, table: Conventions, *, words_are_blanks: bool = False) -> Column:
    """The column as the model's training column was read. Many words among numbers are refused, by default."""
    if field.categorical:
        return _codes_like(field, Texts(cells, table))
    if isinstance(cells, Typed) and cells.kind is field.kind and not field.clock and stands_as_typed(cells, table):
        return Column(field, cells.values)
    column = plain_column(field, cells, table)
    # A bare number is no time, since nothing says whether it counts seconds, minutes or days.
    if column and column.field.kind is field.kind and (column.field.clock or not field.clock):
        return Column(field, column.values)
    texts = Texts(cells, table)
    if column := _truths_as_numbers(field, texts):
        return column
    filled = list(texts.filled)
    found = _quantities_like(field, filled, table)
    words = [text for text in filled if text not in found.values and text.lower() not in GAP_WORDS]
    if words_are_blanks:
        # A quantity that could not be read, such as one in another unit, is no word.
        words = [text for text in words if read_number(text) or is_time(text)]
    column = quantity_column(texts, found)
    too_many_words = len(words) > max(MOST_STRAY_WORDS, len(filled) / 5)
    if column is None or too_many_words or (words and not found.values):
        held = f"{quoted(words or filled)} on {texts.where(words or filled)}"
        raise TreelabError(f"Column '{field.name}' held {field.noun}s in training, but holds {held}.")
    return replace(column, field=field, doubt=column.doubt or _unit_doubt(field, found.field.unit))
