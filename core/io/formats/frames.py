"""DataFrames and NumPy arrays as sheets of cells."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from itertools import groupby, pairwise
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
import pyarrow as pa

from ...base.arrays import Array
from ...base.errors import TreelabError
from ...base.parallel import threads
from ...data.clock import Clock
from ...data.columns import NO_VALUE, ColumnKind, show_number
from ..arrow import ArrowText
from ..cells import Cells, Declared, Duration, Listed, Ordered, Sheet, Stored, Truths, Typed
from ..column_names import name_columns
from ..lazy_cells import LazyCells

# A frame of numbers with up to this many cells may be copied into one array, which spares a Series for each column.
MOST_COPIED_CELLS = 1 << 20
# Fewer neighbouring columns of one type are not worth cutting out of a frame.
LEAST_RUN = 16


def _nullable(kind: pa.DataType) -> pd.ArrowDtype | None:
    # By default a blank would turn whole numbers into floats.
    return pd.ArrowDtype(kind) if pa.types.is_integer(kind) else None


def arrow_frame(table: pa.Table) -> pd.DataFrame:
    frame: pd.DataFrame = table.to_pandas(
        types_mapper=_nullable,
        ignore_metadata=True,
        date_as_object=False,
        split_blocks=True,
        use_threads=threads(None) > 1,
    )
    return frame


def as_pandas(data: Any) -> Any:
    """Any library's frame or series as pandas', with its names, types and blanks. Anything else stays as it is."""
    if data is None or isinstance(data, np.ndarray):
        return data
    if isinstance(data, pd.DataFrame | pd.Series):
        # Only pandas has names that stand twice and columns of mixed objects, which a conversion would refuse.
        return data
    if isinstance(data, pa.RecordBatch):
        data = pa.table(data)
    elif isinstance(data, pa.Array):
        data = pa.chunked_array([data])
    known = nw.from_native(data, pass_through=True, allow_series=True)
    if isinstance(known, nw.LazyFrame):
        raise TreelabError(f"A {type(data).__name__} holds no rows until it is run. Collect it into a DataFrame first.")
    if not isinstance(known, nw.DataFrame | nw.Series):
        return data
    frame = known.to_frame() if isinstance(known, nw.Series) else known
    if opaque := [name for name, dtype in frame.schema.items() if dtype in (nw.Object, nw.Int128, nw.UInt128)]:
        raise TreelabError(f"Column '{opaque[0]}' is of type {frame.schema[opaque[0]]}. Cast it to text or numbers.")
    converted = arrow_frame(frame.to_arrow())
    return converted.iloc[:, 0] if isinstance(known, nw.Series) else converted


def cell_text(value: object) -> str:
    if isinstance(value, float | np.floating | Decimal):
        return Stored(show_number(float(value)))
    if isinstance(value, timedelta):
        return Duration(value)
    return Stored(value) if isinstance(value, int | np.integer) and not isinstance(value, bool) else str(value)


def _listed(distinct: list[Any], codes: Array) -> Listed:
    """pandas gives a blank the code -1. Here it is one more text, the empty one."""
    return Listed([*map(cell_text, distinct), ""], np.where(codes < 0, len(distinct), codes))


def array_cells(values: Array) -> Cells:
    """One column of a NumPy array. Its kinds are float, integer, unsigned, bool, date (M), duration (m), complex."""
    kind = values.dtype.kind
    if kind == "f":
        return Typed(ColumnKind.NUMERIC, values if values.itemsize in (4, 8) else values.astype(np.float64))
    if kind == "i" or (kind == "u" and values.max(initial=0) < 2**63):
        return Typed(ColumnKind.NUMERIC, values.astype(np.int64, copy=False))
    if kind == "b":
        return Truths.from_array(values)
    if kind == "M":
        return Typed(ColumnKind.DATE, values.astype("datetime64[us]").view(np.int64))
    if kind == "m":
        return Typed(ColumnKind.NUMERIC, values / np.timedelta64(1, "s"), Clock.DURATION)
    if kind == "c":
        raise TreelabError("Complex data not supported.")
    try:
        codes, distinct = pd.factorize(values)
    except TypeError:
        # Some cell cannot be hashed, such as a list.
        codes, distinct = pd.factorize(np.array([str(value) for value in values], object))
    return _listed(distinct.tolist(), codes)


def _is_arrow_categories(dtype: object) -> bool:
    """pandas may hold categories in Arrow's form as well as in its own."""
    return isinstance(dtype, pd.ArrowDtype) and pa.types.is_dictionary(dtype.pyarrow_dtype)


def series_cells(series: "pd.Series[Any]") -> Cells:
    dtype = series.dtype
    if isinstance(dtype, pd.SparseDtype):
        return array_cells(series.to_numpy())
    if _is_arrow_categories(dtype):
        return series_cells(arrow_frame(pa.table({"": pa.array(series)}))[""])
    if isinstance(dtype, pd.CategoricalDtype):
        listed = _listed(dtype.categories.tolist(), series.cat.codes.to_numpy().astype(np.int32))
        kind = Ordered if dtype.ordered else Declared
        return kind(listed.distinct, listed.codes)
    if isinstance(dtype, pd.StringDtype):
        return ArrowText.of(series)
    if dtype.kind == "M":
        return array_cells(pd.to_datetime(series, utc=True).dt.tz_localize(None).to_numpy())
    if isinstance(dtype, np.dtype) or dtype.kind == "m":
        return array_cells(series.to_numpy())
    # What remains are pandas' own types, which have their own blank.
    if dtype.kind == "i" or (dtype.kind == "u" and not (series.dropna().to_numpy(np.uint64) >= 2**63).any()):
        # pandas would take Arrow's whole numbers through floats if there are blanks, and so merge long ones.
        return Typed(ColumnKind.NUMERIC, pa.array(series).cast(pa.int64()).fill_null(NO_VALUE).to_numpy())
    return array_cells(series.to_numpy(np.float64, na_value=np.nan) if dtype.kind == "f" else series.to_numpy(object))


def matrix_cells(matrix: Array, *, lazily: bool) -> Sequence[Cells]:
    if lazily:
        return LazyCells(matrix.shape[1], lambda place: array_cells(matrix[:, place]))
    return [array_cells(column) for column in matrix.T]


def _is_one_matrix(frame: pd.DataFrame, dtypes: list[Any]) -> bool:
    """Whether the frame is numbers of one type, which `to_numpy` gives without a large copy."""
    if not dtypes or not all(isinstance(dtype, np.dtype) for dtype in dtypes):
        return False
    if len(set(dtypes)) > 1 or dtypes[0].kind not in "fiub":
        return False
    if frame.size <= MOST_COPIED_CELLS:
        return True
    return np.may_share_memory(frame.iloc[:1].to_numpy(), frame.iloc[:, 0].to_numpy())


def _runs(dtypes: list[Any]) -> list[slice]:
    """All the columns, cut before and after each long run of one type."""
    cuts = {0, len(dtypes)}
    start = 0
    for _, run in groupby(dtypes, type):
        stop = start + len(list(run))
        if stop - start >= LEAST_RUN:
            cuts |= {start, stop}
        start = stop
    return [slice(start, stop) for start, stop in pairwise(sorted(cuts))]


def _part(frame: pd.DataFrame, run: slice) -> pd.DataFrame:
    return frame if run == slice(0, frame.shape[1]) else frame.iloc[:, run]


def _cells(frame: pd.DataFrame, dtypes: list[Any], *, lazily: bool) -> Sequence[Cells]:
    if _is_one_matrix(frame, dtypes):
        return matrix_cells(frame.to_numpy(), lazily=lazily)
    if lazily:
        return LazyCells(len(dtypes), lambda place: series_cells(frame.iloc[:, place]))
    return [series_cells(series) for _, series in frame.items()]


def frame_sheet(frame: pd.DataFrame, *, lazily: bool = False) -> Sheet:
    """`lazily` is for a reader that needs few of the columns."""
    dtypes = frame.dtypes.tolist()
    cells: Sequence[Cells]
    if lazily:
        cells = _cells(frame, dtypes, lazily=True)
    else:
        cells = [each for run in _runs(dtypes) for each in _cells(_part(frame, run), dtypes[run], lazily=False)]
    sheet = name_columns([str(name) for name in frame.columns.tolist()], cells, np.arange(1, len(frame) + 1), [])
    declared = frozenset(
        place
        for place, dtype in enumerate(dtypes)
        if isinstance(dtype, pd.CategoricalDtype) or _is_arrow_categories(dtype)
    )
    return replace(sheet, declared=declared, separator=",")
