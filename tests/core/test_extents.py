"""Columns that are measured together get the extents that each gets alone."""

import numpy as np
import pytest
from treelab.core.data.columns import NO_VALUE, Column, ColumnKind, Field
from treelab.core.data.extents import extents


@pytest.mark.parametrize(("rows", "width"), [(1, 8), (30, 150), (9000, 20)])
def test_together_as_alone(rows, width):
    random = np.random.default_rng(0)
    floats = random.normal(size=(rows, width))
    floats[:, 0] = np.nan
    floats[: rows // 2, 1] = np.nan
    floats[-1, 2:5] = np.inf, -np.inf, np.nan
    whole = random.integers(-(2**62), 2**62, (rows, 3))
    whole[:, 0] = whole[-1, 1] = NO_VALUE
    columns = dict(enumerate([*floats.T, *whole.T, *floats.astype(np.float32).T]))
    field = Field("x", ColumnKind.NUMERIC)
    assert extents(columns) == {key: Column(field, values).measured().field.extent for key, values in columns.items()}
