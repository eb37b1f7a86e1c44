"""Deciding what a column is, or reading it as a model's training column was read."""

from collections import Counter
from dataclasses import replace

import numpy as np

from ...base.errors import TreelabError, counted, listing
from ...base.notes import Note, Setting
from ...data.columns import NO_LEVEL, Column, ColumnKind, Field
from ..cells import SAMPLE, Cells, Declared, Listed, Stored, Typed, Verbatim
from .blanks_and_levels import (
    GAP_WORDS,
    TRUTH_AS_DIGIT,
    are_cased_codes,
    differ_by_case,
    level_key,
    natural_order,
    trim,
    unify,
)
from .conventions import Conventions, are_codes
from .dates import read_date
from .numbers import GROUPED, read_number
from .quantities import FEW_NUMBERS, Quantities, read_dates, read_numbers

MOST_STRAY_WORDS = 3


def _quoted(words: list[str]) -> str:
    return listing([f"'{word[:30]}'" for word in words], 4)


class _Texts:
    """A column's trimmed texts, and how many cells hold each that is not a blank."""

    def __init__(self, cells: Cells, table: Conventions) -> None:
        self.listed: Listed = cells.listed()
        self.table = table
        self.texts = [text if isinstance(text, Stored) else trim(text) for text in self.listed.distinct]
        self.filled: Counter[str] = Counter()
        self.blank: Counter[str] = Counter()
        blank_words = table.own_blank_words if isinstance(cells, Verbatim) else table.blank_words
        for text, count in zip(self.texts, self.listed.counts().tolist(), strict=True):
            if count and text.lower() in blank_words:
                self.blank[text] += count
            elif count:
                self.filled[text] += count

    def where(self, words: list[str]) -> str:
        wanted = set(words)
        return self.table.where(np.array([text in wanted for text in self.texts])[self.listed.codes])

    def blank_notes(self) -> list[Note]:
        words = [word for word in self.blank if word]
        if not words:
            return []
        cells = counted(sum(self.blank[word] for word in words), "cell")
        return [Note(f"{_quoted(words)} read as blank in {cells}", code="blank-words", overruled_by=Setting("not_na"))]


def _plain_column(like: Field, cells: Cells, table: Conventions) -> Column | None:
    """Typed cells, and long columns of plain numbers, need no look at each text."""
    if any(map(read_number, table.options.na_values)):
        # A number that stands for a blank, such as -999, has to be found by its text.
        return None
    if isinstance(cells, Typed):
        return Column(Field(like.name, cells.kind, clock=cells.clock), cells.values)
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


def _quantity_column(texts: _Texts, found: Quantities) -> Column | None:
    values = found.array(texts.texts)
    if values is None:
        return None
    notes = texts.blank_notes() + found.notes
    if words := [text for text in texts.filled if text not in found.values]:
        remark = f"{_quoted(words)} read as blank, on {texts.where(words)}"
        notes.append(Note(remark, code="stray-words", overruled_by=Setting("categorical")))
    return Column(found.field, values[texts.listed.codes], tuple(notes), found.doubt)


def _has_only_slips(texts: _Texts, found: Quantities) -> bool:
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


def _category_column(name: str, texts: _Texts, notes: list[Note]) -> Column:
    table = texts.table
    if (
        "NA" in texts.blank
        and "NA" not in table.options.na_values
        and are_codes(texts.filled)
        and not table.na_is_blank
    ):
        texts.filled["NA"] = texts.blank.pop("NA")
        remark = "'NA' is read as a code like its neighbours"
        notes.append(Note(remark, code="na-is-a-code", overruled_by=Setting("na_values", ("NA",))))
    declared_apart = isinstance(texts.listed, Declared) and differ_by_case(texts.texts)
    keep_case = table.options.keep_case or declared_apart or are_cased_codes(list(texts.filled))
    level = unify(texts.filled, keep_case)
    levels = natural_order(set(level.values()))
    spellings = sorted((str(text), str(chosen)) for text, chosen in level.items() if text != chosen)
    if spellings:
        merged = listing([f"'{text}' as '{chosen}'" for text, chosen in spellings], 4)
        setting = Setting("keep_case")
        notes.append(
            Note(f"read {merged} (", setting, " keeps cases apart)", code="spellings-merged", overruled_by=setting)
        )
    dotted = [text for text in levels if text.endswith(".") and level_key(text[:-1], keep_case) in level]
    if dotted:
        remark = f"{_quoted(dotted)} on {texts.where(dotted)} differs from another category only by its full stop"
        notes.append(Note(remark, code="full-stop"))
    code = {chosen: index for index, chosen in enumerate(levels)}
    codes = np.array([code[level[text]] if text in level else NO_LEVEL for text in texts.texts], np.int32)
    field = Field(name, ColumnKind.CATEGORICAL, tuple(map(str, levels)), tuple(spellings), keep_case)
    return Column(field, codes[texts.listed.codes], tuple(texts.blank_notes() + notes))


def _guessed_column(like: Field, texts: _Texts) -> Column:
    """Dates or numbers if nearly all the texts are; or else categories, with a note if that was a near thing."""
    filled = list(texts.filled)
    sample = filled[:SAMPLE]
    dated = sum(read_date(text) is not None for text in sample) >= len(sample) / 2
    if dated:
        found = read_dates(like, filled, texts.table)
    elif any(map(read_number, sample)):
        found = read_numbers(like, filled, texts.table, certain=False)
    else:
        return _category_column(like.name, texts, [])

    notes = []
    if _has_only_slips(texts, found):
        if column := _quantity_column(texts, found):
            return column
        remark = "read as categories, because its whole numbers are too long to hold exactly"
        notes.append(Note(remark, code="numbers-too-long"))
    elif sum(texts.filled[text] for text in found.values) > 0.8 * texts.filled.total():
        words = [text for text in filled if text not in found.values]
        remark = f"read as categories because of {_quoted(words)} on {texts.where(words)}"
        setting = Setting("na_values" if dated else "numeric")
        notes.append(Note(remark, code="words-among-quantities", overruled_by=setting))
    return _category_column(like.name, texts, notes)


def read_column(name: str, cells: Cells, table: Conventions, kind: ColumnKind | None = None) -> Column:
    """The column as numbers or as categories, if `kind` says which; or else as its cells suggest."""
    like = Field(name, ColumnKind.NUMERIC)
    if kind is not ColumnKind.CATEGORICAL and (column := _plain_column(like, cells, table)):
        return column
    texts = _Texts(cells, table)
    filled = list(texts.filled)
    if kind is ColumnKind.CATEGORICAL or (kind is None and isinstance(cells, Verbatim)):
        return _category_column(name, texts, [])
    if not filled:
        return Column(like, np.full(len(cells), np.nan), tuple(texts.blank_notes()))
    if kind is None:
        return _guessed_column(like, texts)
    found = read_numbers(like, filled, table, certain=True)
    if found.values and (column := _quantity_column(texts, found)):
        return column
    raise TreelabError(f"Column '{name}' cannot be read as numbers: it holds {_quoted(filled)}.")


def levels_by_value(field: Field) -> dict[float, int]:
    """The levels that are numbers. A spreadsheet or database may have turned the code 007 into 7, or 2.50 into 2.5."""
    readings = ((code, read_number(level)) for code, level in enumerate(field.levels))
    return {r.point: code for code, r in readings if r and r.point is not None and not r.unit}


def _truth_codes(field: Field) -> dict[str, int]:
    """For a field of True and False, or of 1 and 0: the code for each way of writing them."""
    keys = [level_key(level, keep_case=False) for level in field.levels]
    digits = [TRUTH_AS_DIGIT.get(key, key) for key in keys]
    if not set(digits) <= set(TRUTH_AS_DIGIT.values()):
        return {}
    codes = {digit: code for code, digit in enumerate(digits)}
    return codes | {word: codes[digit] for word, digit in TRUTH_AS_DIGIT.items() if digit in codes}


def _truths_as_numbers(field: Field, texts: _Texts) -> Column | None:
    """True and False as 1 and 0, unless the training column held other numbers."""
    if field.kind is not ColumnKind.NUMERIC or not all(text.lower() in TRUTH_AS_DIGIT for text in texts.filled):
        return None
    if field.extent and not set(field.extent.ends or ()) <= {0, 1}:
        return None
    values = np.array([float(TRUTH_AS_DIGIT.get(text.lower(), "nan")) for text in texts.texts])
    return Column(field, values[texts.listed.codes], tuple(texts.blank_notes()))


def _codes_like(field: Field, texts: _Texts) -> Column:
    exact = {level: index for index, level in enumerate(field.levels)}
    keyed = {level_key(level, field.keep_case): index for level, index in exact.items()}
    valued = levels_by_value(field) if any(isinstance(text, Stored) for text in texts.texts) else {}
    truths = _truth_codes(field)

    def code(text: str) -> int:
        if text in exact:
            return exact[text]
        if text in texts.blank:
            return NO_LEVEL
        if (key := level_key(text, field.keep_case)) in keyed:
            return keyed[key]
        if (key := level_key(text, keep_case=False)) in truths:
            return truths[key]
        if isinstance(text, Stored) and read_number(text):
            return valued.get(float(text.removesuffix("%")), NO_LEVEL)
        return NO_LEVEL

    codes = {text: code(text) for text in texts.texts}
    notes: tuple[Note, ...] = ()
    if unseen := [text for text in texts.filled if codes[text] == NO_LEVEL]:
        cells = counted(sum(texts.filled[text] for text in unseen), "cell")
        notes = (
            Note(f"{_quoted(unseen)} never came up in training; {cells} treated as blank", code="unseen-category"),
        )
    return Column(field, np.array([codes[text] for text in texts.texts], np.int32)[texts.listed.codes], notes)


def read_like(field: Field, cells: Cells, table: Conventions) -> Column:
    """The column as the model's training column was read."""
    if field.categorical:
        return _codes_like(field, _Texts(cells, table))
    if (column := _plain_column(field, cells, table)) and column.field.kind is field.kind:
        return Column(field, column.values)
    texts = _Texts(cells, table)
    if column := _truths_as_numbers(field, texts):
        return column
    filled = list(texts.filled)
    dated = field.kind is ColumnKind.DATE
    found = read_dates(field, filled, table) if dated else read_numbers(field, filled, table, certain=True)
    words = [text for text in filled if text not in found.values and text.lower() not in GAP_WORDS]
    column = _quantity_column(texts, found)
    too_many_words = len(words) > max(MOST_STRAY_WORDS, len(filled) / 5)
    if column is None or too_many_words or (words and not found.values):
        held = f"{_quoted(words or filled)} on {texts.where(words or filled)}"
        raise TreelabError(
            f"Column '{field.name}' held {'dates' if dated else 'numbers'} in training, but holds {held}."
        )
    return replace(column, field=field)
