"""Parquet files."""

from collections.abc import Collection
from dataclasses import replace

from ...base.errors import TreelabError
from ..cells import Sheet
from ..options import ReadOptions


def read_parquet(data: bytes, options: ReadOptions, known: Collection[str]) -> Sheet:
    import pandas as pd
    import pyarrow as pa
    from pyarrow import parquet

    from .frames import frame_sheet

    def nullable(kind: pa.DataType) -> object:
        # By default a blank would turn whole numbers into floats.
        return pd.ArrowDtype(kind) if pa.types.is_integer(kind) else None

    try:
        table = parquet.ParquetFile(pa.BufferReader(data)).read()
        table = table.drop_columns([name for name in table.column_names if name.startswith("__index_level_")])
        frame = table.to_pandas(types_mapper=nullable, ignore_metadata=True, date_as_object=False)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise TreelabError(f"this is not a Parquet file that can be read ({error}).") from None
    if frame.empty:
        raise TreelabError("the file has no rows.")
    return replace(frame_sheet(frame), form="Parquet", native=table)
