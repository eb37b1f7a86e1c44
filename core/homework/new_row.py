"""The row that a student is asked to predict.

It is made from the features alone, so that it tells nothing of the tree. It is no row of the table, whose target would
give the answer away.
"""

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Array
from ..data.columns import NO_LEVEL, NO_VALUE, Column, ColumnKind, known
from ..data.dataset import Dataset

DRAWS = 300


def _own_values(column: Column) -> Array:
    values = np.unique(known(column.values))
    return values if len(values) else column.values[:1]


def _values_between(column: Column) -> Array:
    """Numbers that the column lacks. They keep off the midpoints, where the cuts are."""
    values = _own_values(column)
    if column.field.kind is not ColumnKind.NUMERIC or len(values) < 2:
        return values
    quarters = values[:-1] * 0.75 + values[1:] * 0.25
    return np.array([float(f"{value:.12g}") for value in quarters])


def _blank(column: Column) -> Column:
    if column.values.dtype.kind == "f":
        return Column(column.field, np.array([np.nan]))
    blank = NO_LEVEL if column.field.categorical else NO_VALUE
    return Column(column.field, np.array([blank], column.values.dtype))


def _is_in(row: Sequence[Column], table: Dataset | None) -> bool:
    if table is None:
        return False
    equal = [column.coded_as(cell.field) == cell.values for cell, column in zip(row, table.features, strict=True)]
    return bool(np.all(equal, axis=0).any())


def new_row(dataset: Dataset, generator: np.random.Generator) -> list[Column]:
    """Each feature's one cell. Where the table has every mix of its categories, one cell is blank."""
    for values_of in (_own_values, _values_between):
        choices = [Column(column.field, values_of(column)) for column in dataset.features]
        for _ in range(DRAWS):
            row = [Column(own.field, generator.choice(own.values, 1)) for own in choices]
            if not _is_in(row, dataset) and not _is_in(row, dataset.validation):
                return row
    place = int(generator.integers(len(row)))
    row[place] = _blank(row[place])
    return row
