"""Reading a column as categories."""

import numpy as np

from ...base.errors import listing
from ...base.notes import Note, Setting
from ...data.columns import NO_LEVEL, Column, ColumnKind, Field
from ..cells import Declared
from .blanks_and_levels import (
    are_cased_codes,
    differ_by_case,
    expected_spellings,
    level_key,
    merged_spellings,
    natural_order,
)
from .conventions import are_codes
from .texts import Texts, quoted


def category_column(name: str, texts: Texts, notes: list[Note]) -> Column:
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
    is_exact = keep_case or table.options.first_rules
    join_answers = not is_exact and not isinstance(texts.listed, Declared)
    level_of = merged_spellings(texts.filled, keep_case, join_answers)
    levels = natural_order(str(text) for text in texts.filled if text not in level_of)
    spellings = sorted((str(text), str(level)) for text, level in level_of.items())
    if spellings:
        merged = listing([f"'{text}' as '{chosen}'" for text, chosen in spellings], 4)
        setting = Setting("keep_case")
        notes.append(
            Note(f"read {merged} (", setting, " keeps them apart)", code="spellings-merged", overruled_by=setting)
        )
    dotted = [text for text in levels if text.endswith(".") and level_key(text[:-1], keep_case) in texts.filled]
    if dotted:
        remark = f"{quoted(dotted)} on {texts.where(dotted)} differs from another category only by its full stop"
        notes.append(Note(remark, code="full-stop"))
    code = dict(zip(levels, range(len(levels)), strict=True))
    code.update({text: code[level] for text, level in spellings})
    codes = np.array([code.get(text, NO_LEVEL) for text in texts.texts], np.int32)
    if not is_exact:
        spellings = sorted((expected_spellings(levels) | dict(spellings)).items())
    field = Field(name, ColumnKind.CATEGORICAL, tuple(levels), tuple(spellings), keep_case)
    return Column(field, codes.take(texts.listed.codes), tuple(texts.blank_notes() + notes))
