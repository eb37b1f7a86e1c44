"""What the estimators are given: DataFrames, arrays, targets, row weights and groups."""

from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_array, column_or_1d

from ..base.arrays import Array, Floats
from ..base.errors import TreelabError
from ..data.columns import Column, ColumnKind
from ..io.cells import Sheet, names_by_place
from ..io.column_names import check_width, distinct_names
from ..io.formats.frames import as_pandas, cell_text, frame_sheet, matrix_cells
from ..io.inference.blanks_and_levels import trim
from ..io.options import ReadOptions
from ..io.table import Table

# A sparse matrix is filled out. This many floats take 2 GB.
MOST_SPARSE_CELLS = 250_000_000


def _dense(matrix: Any) -> Array:
    if isinstance(matrix, np.ndarray):
        return matrix
    rows, columns = matrix.shape
    if rows * columns > MOST_SPARSE_CELLS:
        raise TreelabError(
            f"X is sparse, and {rows:,} rows of {columns:,} columns are too many to fill out."
            " Give categories as they are, with no encoding, or call X.toarray() if memory allows."
        )
    dense: Array = matrix.toarray()
    return dense


def _is_plain_array(given: Any, dimensions: int, kinds: str) -> bool:
    """Whether scikit-learn's checks would pass it as it is. They take longer than predicting a row."""
    return type(given) is np.ndarray and given.ndim == dimensions and given.size > 0 and given.dtype.kind in kinds


def as_matrix(X: Any) -> Array:
    if _is_plain_array(X, 2, "fiub"):
        return np.asarray(X)
    if isinstance(X, list | tuple) and np.asarray(X).dtype.kind in "US":
        # One word among the numbers would make NumPy turn all of them into text.
        X = np.array(X, object)
    return _dense(check_array(X, accept_sparse="csc", dtype=None, ensure_all_finite=False))


def matrix_sheet(matrix: Array, names: list[str], *, lazily: bool = False) -> Sheet:
    """`names` are distinct, and one for each column."""
    return Sheet(names, matrix_cells(matrix, lazily=lazily), np.arange(1, len(matrix) + 1), separator=",")


def array_sheet(X: Any) -> Sheet:
    matrix = as_matrix(X)
    check_width(matrix.shape[1])
    return matrix_sheet(matrix, names_by_place(matrix.shape[1]))


def whole_frame_sheet(X: pd.DataFrame, *, lazily: bool = False) -> Sheet:
    """With a column for each of X's, though a table drops one that has neither a name nor a value."""
    sheet = frame_sheet(X, lazily=lazily)
    if len(sheet.names) == X.shape[1]:
        return sheet
    names, _ = distinct_names([trim(str(name)) for name in X.columns])
    return frame_sheet(X.set_axis(names, axis="columns"), lazily=lazily)


def frame_names(X: pd.DataFrame, sheet: Sheet) -> tuple[str, ...] | None:
    """A frame's own names, if its sheet spells any otherwise."""
    names = tuple(map(str, X.columns.tolist()))
    return None if names == tuple(sheet.names) else names


def name_of(values: Any) -> str | None:
    """A series' name, or that of a frame's only column."""
    values = as_pandas(values)
    name = values.columns[0] if is_frame(values) else getattr(values, "name", None)
    return name if isinstance(name, str) and name else None


def target_values(y: Any) -> Array:
    y = as_pandas(y)
    if isinstance(y, pd.Series):
        # scikit-learn would turn pandas' own booleans and whole numbers into floats.
        y = y.to_numpy() if isinstance(y.dtype, np.dtype) and y.dtype != object else y.astype(object).infer_objects()
    values: Array = y if _is_plain_array(y, 1, "fiubUO") else column_or_1d(y, warn=True)
    if (blank := pd.isna(values)).any():
        raise TreelabError(f"Input y contains NaN in row {np.argmax(blank) + 1}. Leave out rows with a blank target.")
    return values


def _seconds(value: time | timedelta) -> float:
    if isinstance(value, time):
        value = datetime.combine(date.min, value, tzinfo=None) - datetime.min
    return value.total_seconds()


def target_numbers(y: Array) -> Floats:
    """Durations and times of day are seconds, as in a file."""
    if y.dtype.kind == "m":
        return np.asarray(y / np.timedelta64(1, "s"))
    if y.dtype == object and all(isinstance(value, time | timedelta) for value in y):
        return np.array([_seconds(value) for value in y], np.float64)
    if _is_plain_array(y, 1, "fiu") and np.isfinite(y).all():
        return y.astype(np.float64, copy=False)
    numbers: Floats = check_array(y, ensure_2d=False, dtype=np.float64, input_name="y")
    return numbers


def row_weights(sample_weight: Any, y: Array) -> Floats | None:
    if sample_weight is None:
        return None
    weights = np.asarray(as_pandas(sample_weight), np.float64)
    if weights.shape not in ((), y.shape):
        raise TreelabError(f"sample_weight has shape {weights.shape}, but there are {len(y)} rows.")
    return np.broadcast_to(weights, y.shape)


def row_groups(groups: Any, y: Array) -> Column | None:
    if groups is None:
        return None
    groups = as_pandas(groups)
    if np.shape(groups) != y.shape:
        raise TreelabError(f"groups has shape {np.shape(groups)}, but there are {len(y)} rows.")
    return Table(frame_sheet(pd.DataFrame({"groups": groups})), ReadOptions()).column(0, ColumnKind.CATEGORICAL)


def orders_as_text(orders: Any) -> Any:
    """Levels may be given as the values that they are in X. What is no order is left for the option to refuse."""
    if not isinstance(orders, Mapping):
        return orders
    return {
        name: [str(cell_text(level)) for level in order] if np.ndim(order) == 1 else order
        for name, order in orders.items()
    }


def is_frame(X: Any) -> bool:
    """Whether X's columns have names to be matched by."""
    return isinstance(X, pd.DataFrame) and any(isinstance(name, str) for name in X.columns)
