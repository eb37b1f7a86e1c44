"""Parting the rows that the user names by number or by a value from the others."""

import numpy as np

from ..base.arrays import Bools
from ..base.errors import TreelabError, counted
from ..base.notes import Setting
from ..data.dataset import Dataset
from ..io.marked_rows import marker_and_value, rows_holding
from ..io.roles import Roles
from ..settings.row_numbers import ranges_in


def _parted(dataset: Dataset, is_chosen: Bools, setting: Setting) -> tuple[Dataset, Dataset]:
    if is_chosen.all():
        raise TreelabError(setting, " leaves no row to train on.", code="nothing-to-train-on")
    return dataset.take(np.flatnonzero(~is_chosen)).checked(), dataset.take(np.flatnonzero(is_chosen))


def part_named(dataset: Dataset, numbers: str, table_rows: int) -> tuple[Dataset, Dataset]:
    """The other rows, and the named ones. Numbers count the table's rows, those with a blank target too."""
    setting = Setting("validation_rows")
    named = np.zeros(table_rows, np.bool_)
    for rows in ranges_in(numbers):
        if rows[-1] > table_rows:
            raise TreelabError(setting, f" names row {rows[-1]:,}, and the table has {counted(table_rows, 'row')}.")
        named[rows.start - 1 : rows.stop - 1] = True
    is_named = named[dataset.rows]
    if not is_named.any():
        raise TreelabError(setting, f" names only rows with a blank {dataset.target.name}.")
    return _parted(dataset, is_named, setting)


def part_marked(dataset: Dataset, roles: Roles, condition: str) -> tuple[Dataset, Dataset]:
    """The other rows, and those that meet the condition."""
    setting = Setting("test_where", condition)
    marker, value = marker_and_value(roles.table, condition)
    is_marked = rows_holding(roles.columns[marker], value)[dataset.rows]
    if not is_marked.any():
        raise TreelabError(setting, f" marks no row that has a {dataset.target.name}.", code="cannot-hold-out")
    return _parted(dataset, is_marked, setting)
