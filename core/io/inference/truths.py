"""Columns of booleans, of which one-hot encoding makes thousands. All that hold both values read alike."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ...data.columns import Column, Field
from ..cells import Sheet, Truths
from ..options import ReadOptions
from .categories import category_column
from .conventions import Conventions
from .texts import Texts


@lru_cache(maxsize=8)
def _field_of_both(options: ReadOptions) -> Field | None:
    """None if the options make False and True anything but two levels in that order."""
    both = Truths.from_array(np.array([False, True]))
    table = Conventions(Sheet([""], [both], np.arange(2)), options)
    column = category_column("", Texts(both, table), []).measured()
    return column.field if column.values.tolist() == [0, 1] else None


def truth_column(name: str, cells: Truths, options: ReadOptions) -> Column | None:
    """Measured already. None if the column needs a look of its own."""
    field = _field_of_both(options)
    codes = cells.codes.astype(np.int32)
    if field is None or not 0 < np.count_nonzero(codes) < len(codes):
        return None
    return Column(replace(field, name=name), codes)
