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


def array_cells(values: Array) -> Cells:
    """One column of a NumPy array."""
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
        codes, distinct = pd.factorize(np.array([str(value) for value in values], object))
    return Listed([*map(cell_text, distinct.tolist()), ""], np.where(codes < 0, len(distinct), codes))


def series_cells(series: "pd.Series[Any]") -> Cells:
    dtype = series.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        codes = series.cat.codes.to_numpy().astype(np.int32)
        return Listed(
            [*map(cell_text, dtype.categories.tolist()), ""], np.where(codes < 0, len(dtype.categories), codes)
        )
    if isinstance(dtype, pd.StringDtype):
        return ArrowText.of(series)
    if dtype.kind == "M":
        return array_cells(pd.to_datetime(series, utc=True).dt.tz_localize(None).to_numpy())
    if isinstance(dtype, np.dtype) or dtype.kind == "m":
        return array_cells(series.to_numpy())
    if dtype.kind == "i" or (dtype.kind == "u" and not (series.dropna().to_numpy(np.uint64) >> 63).any()):
        return Typed(ColumnKind.NUMERIC, series.astype("Int64").to_numpy(np.int64, na_value=NO_VALUE))
    return array_cells(series.to_numpy(np.float64, na_value=np.nan) if dtype.kind == "f" else series.to_numpy(object))


def frame_sheet(frame: pd.DataFrame) -> Sheet:
    columns = [series for _, series in frame.items()]
    names = [str(name) for name in frame.columns]
    sheet = name_columns(names, [*map(series_cells, columns)], np.arange(1, len(frame) + 1), [])
    declared = frozenset(i for i, series in enumerate(columns) if isinstance(series.dtype, pd.CategoricalDtype))
    return replace(sheet, declared=declared, separator=",")
