"""What the estimators are given: DataFrames, arrays and row weights."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_array

from ..base.arrays import Array, Floats
from ..base.errors import TreelabError
from ..io.cells import Sheet
from ..io.column_names import name_columns
from ..io.formats.frames import array_cells


def names_by_place(count: int) -> list[str]:
    return [f"c{place}" for place in range(1, count + 1)]


def array_sheet(X: Any, names: Sequence[str] | None) -> Sheet:
    if isinstance(X, list | tuple) and np.asarray(X).dtype.kind in "US":
        # One word among the numbers would make NumPy turn all of them into text.
        X = np.array(X, object)
    matrix = check_array(X, dtype=None, ensure_all_finite=False)
    if names is None or len(names) != matrix.shape[1]:
        names = names_by_place(matrix.shape[1])
    cells = [array_cells(column) for column in matrix.T]
    return replace(name_columns(names, cells, np.arange(1, len(matrix) + 1), []), separator=",")


def row_weights(sample_weight: Any, y: Array) -> Floats | None:
    if sample_weight is None:
        return None
    weights = np.asarray(sample_weight, np.float64)
    if weights.shape not in ((), y.shape):
        raise TreelabError(f"sample_weight has shape {weights.shape}, but there are {len(y)} rows.")
    return np.broadcast_to(weights, y.shape)


def is_frame(X: Any) -> bool:
    """Whether X's columns have names to be matched by."""
    return isinstance(X, pd.DataFrame) and any(isinstance(name, str) for name in X.columns)
