"""A value that the user types, read as a column's cells are."""

import numpy as np

from ..base.errors import TreelabError
from ..data.clock import HOUR, MINUTE
from ..data.columns import Column, ColumnKind, Field
from .cells import Listed, Sheet
from .options import ReadOptions
from .table import Table


def _example(field: Field) -> str:
    if field.clock:
        return f" such as {field.clock.show(9 * HOUR + 30 * MINUTE)}"
    return " such as 2021-04-03" if field.kind is ColumnKind.DATE else ""


def read_typed(field: Field, text: str) -> Column:
    """One typed value, read as a cell of the field's column."""
    sheet = Sheet([field.name], [Listed.of([text])], np.ones(1, np.int64), separator=",")
    try:
        return Table(sheet, ReadOptions()).like([field])[0]
    except TreelabError:
        raise TreelabError(f"{field.name} takes a {field.noun}{_example(field)}.") from None
