"""DataFrames and NumPy arrays as sheets of cells."""

from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from ...base.arrays import Array
from ...base.errors import TreelabError
from ...data.columns import NO_VALUE, ColumnKind, show_number
from ..arrow import ArrowText
from ..cells import Cells, Listed, Sheet, Stored, Typed
from ..column_names import name_columns


def cell_text(value: object) -> str:
    if isinstance(value, float | np.floating | Decimal):
        return Stored(show_number(float(value)))
    return Stored(value) if isinstance(value, int | np.integer) and not isinstance(value, bool) else str(value)


def _listed(distinct: list[Any], codes: Array) -> Listed:
    """pandas gives a blank the code -1. Here it is one more text, the empty one."""
    return Listed([*map(cell_text, distinct), ""], np.where(codes < 0, len(distinct), codes))


def array_cells(values: Array) -> Cells:
    """One column of a NumPy array. Its kinds are float, integer, unsigned, date (M), duration (m) and complex."""
    kind = values.dtype.kind
    if kind == "f":
        return Typed(ColumnKind.NUMERIC, values if values.itemsize in (4, 8) else values.astype(np.float64))
    if kind == "i" or (kind == "u" and values.max(initial=0) < 2**63):
        return Typed(ColumnKind.NUMERIC, values.astype(np.int64, copy=False))
    if kind == "M":
        return Typed(ColumnKind.DATE, values.astype("datetime64[us]").view(np.int64))
    if kind == "m":
        return Typed(ColumnKind.NUMERIC, values / np.timedelta64(1, "s"))
    if kind == "c":
        raise TreelabError("Complex data not supported.")
    try:
        codes, distinct = pd.factorize(values)
    except TypeError:
        # Some cell cannot be hashed, such as a list.
        codes, distinct = pd.factorize(np.array([str(value) for value in values], object))
    return _listed(distinct.tolist(), codes)


def series_cells(series: "pd.Series[Any]") -> Cells:
    dtype = series.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return _listed(dtype.categories.tolist(), series.cat.codes.to_numpy().astype(np.int32))
    if isinstance(dtype, pd.StringDtype):
        return ArrowText.of(series)
    if dtype.kind == "M":
        return array_cells(pd.to_datetime(series, utc=True).dt.tz_localize(None).to_numpy())
    if isinstance(dtype, np.dtype) or dtype.kind == "m":
        return array_cells(series.to_numpy())
    # What remains are pandas' own types, which have their own blank.
    if dtype.kind == "i" or (dtype.kind == "u" and not (series.dropna().to_numpy(np.uint64) >= 2**63).any()):
        return Typed(ColumnKind.NUMERIC, series.astype("Int64").to_numpy(np.int64, na_value=NO_VALUE))
    return array_cells(series.to_numpy(np.float64, na_value=np.nan) if dtype.kind == "f" else series.to_numpy(object))


def frame_sheet(frame: pd.DataFrame) -> Sheet:
    columns = [series for _, series in frame.items()]
    names = [str(name) for name in frame.columns]
    sheet = name_columns(names, [*map(series_cells, columns)], np.arange(1, len(frame) + 1), [])
    declared = frozenset(i for i, series in enumerate(columns) if isinstance(series.dtype, pd.CategoricalDtype))
    return replace(sheet, declared=declared, separator=",")
