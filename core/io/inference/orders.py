"""Putting a column's categories in the order that the user gives, or that its source declares."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ...base.errors import TreelabError
from ...base.notes import Setting
from ...data.columns import NO_LEVEL, Column
from ..cells import Cells, Listed, Ordered
from .blanks_and_levels import level_key, trim
from .conventions import Conventions
from .like_training import read_like
from .texts import Texts, quoted


def declared_order(cells: Cells, table: Conventions) -> list[str] | None:
    """Less the words that the user calls blanks. A model fitted under the first rules knew of no order."""
    if not isinstance(cells, Ordered) or table.options.first_rules:
        return None
    texts = (str(trim(text)) for text in cells.distinct)
    return list(dict.fromkeys(text for text in texts if text.lower() not in table.own_blank_words)) or None


def _as_spelt(column: Column, order: Sequence[str], table: Conventions) -> list[str]:
    """Each level of the order as the column spells it, if it holds that level at all."""
    field = column.field
    texts = [str(trim(text)) for text in order]
    codes = read_like(field, Listed.of(texts), table).values.tolist()
    levels = [text if code == NO_LEVEL else field.levels[code] for text, code in zip(texts, codes, strict=True)]
    keys = [level_key(level, field.keep_case) for level in levels]
    times = Counter(keys)
    if twice := [text for text, key in zip(texts, keys, strict=True) if times[key] > 1]:
        raise TreelabError(
            f"The order of '{column.name}' names a level twice: {quoted(twice)}. Spellings that differ only by case "
            "are one level, unless you give ",
            Setting("keep_case", True),
            ".",
            code="level-twice",
        )
    return levels


def in_order(column: Column, order: Sequence[str], cells: Cells, table: Conventions) -> Column:
    """`column` is the cells as plain categories. A word such as NA is no blank if the order gives it a place."""
    levels = _as_spelt(column, order, table)
    listed = set(levels)
    texts = Texts(cells, table)
    if left_out := [level for level in column.field.levels if level not in listed]:
        raise TreelabError(
            f"The order of '{column.name}' leaves out {quoted(left_out)}, on {texts.where(left_out)}. "
            "Give each value its place in ",
            Setting("ordinal"),
            ".",
            code="level-left-out",
        )
    field = replace(column.field, levels=tuple(levels), ordered=True)
    texts.blank = Counter({word: count for word, count in texts.blank.items() if word not in listed})
    notes = [*texts.blank_notes(), *(note for note in column.notes if note.code != "blank-words")]
    return Column(field, read_like(field, cells, table).values, tuple(notes)).measured()
