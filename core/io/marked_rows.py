"""The rows that a column marks as held out, by COLUMN=VALUE."""

from ..base.arrays import Bools
from ..base.errors import TreelabError, unknown
from ..base.notes import Setting
from ..data.columns import NO_LEVEL, Column, blanks
from .table import Table
from .typed_value import read_typed


def marker_and_value(table: Table, condition: str) -> tuple[int, str]:
    """A name or a value may itself hold `=`, so they part at the first one that follows a column's name."""
    signs = [place for place, character in enumerate(condition) if character == "="]
    after_a_name = (place for place in signs if table.names.get(condition[:place].strip()) is not None)
    sign = next(after_a_name, signs[0])
    return table.names.find(condition[:sign].strip()), condition[sign + 1 :].strip()


def rows_holding(column: Column, text: str) -> Bools:
    """An empty text stands for a blank."""
    if not text:
        return blanks(column.values)
    value = read_typed(column.field, text).coded_as(column.field)[0]
    if column.field.categorical and value == NO_LEVEL:
        raise TreelabError(Setting("test_where"), ": ", unknown("value", text, column.field.levels).note)
    holds: Bools = column.values == value
    return holds
