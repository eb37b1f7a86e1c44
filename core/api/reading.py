"""Reading any table that treelab reads as a DataFrame."""

import math
import os
import warnings
from pathlib import Path
from typing import Any

import pandas as pd

from ..base.errors import unknown
from ..base.options import declared, updated
from ..data.clock import WHOLE_DAY, Clock
from ..data.columns import SECOND, Column, ColumnKind, blanks, moment
from ..io.addresses import is_url, parsed
from ..io.options import ColumnOptions, ReadOptions
from ..io.samples import located
from ..io.sources import Source
from ..io.table import Table
from .docstrings import with_options
from .inputs import orders_as_text

TABLE_OPTIONS = [*(each.name for each in declared(ReadOptions)), "categorical", "ordinal", "numeric"]


def _pandas_values(column: Column) -> Any:
    # pyarrow lends its memory read-only, and a user may well edit the frame.
    values = column.values if column.values.flags.writeable else column.values.copy()
    if column.field.kind is ColumnKind.CATEGORICAL:
        return pd.Categorical.from_codes(values, pd.Index(column.field.levels), ordered=column.field.ordered)
    if column.field.kind is ColumnKind.DATE:
        return values.view("datetime64[us]")
    if column.field.clock is Clock.TIME and not (values >= WHOLE_DAY).any():
        return [None if math.isnan(seconds) else moment(seconds * SECOND).time() for seconds in values.tolist()]
    if column.field.clock:
        return (values * SECOND).round().astype("timedelta64[us]")
    if values.dtype.kind == "i" and column.missing:
        return pd.arrays.IntegerArray(values, blanks(values))
    return values


@with_options(TABLE_OPTIONS)
def read_table(path: str | os.PathLike[str], **options: Any) -> pd.DataFrame:
    """Read any file that treelab reads, or a PostgreSQL URL, with its columns typed as treelab types them.

    Parameters
    ----------
    path : str or path
        A file, a URL, or a bundled sample such as "sample:titanic".
    {parameters}

    Returns
    -------
    DataFrame
        Its `attrs["notes"]` lists what was guessed, skipped or read as a blank.

    Examples
    --------
    >>> from treelab.core import read_table
    >>> read_table("sample:titanic", categorical=["Pclass"]).Pclass.cat.categories.tolist()
    ['1', '2', '3']
    """
    for name in options.keys() - TABLE_OPTIONS:
        raise unknown("option", name, TABLE_OPTIONS)
    is_on_server = isinstance(path, str) and is_url(path)
    source = Source.on_server(parsed(str(path))) if is_on_server else Source.open(located(Path(path)))
    table = Table.read(source, updated(ReadOptions(), options), hashed=False)
    columns = table.columns(updated(ColumnOptions(), options | {"ordinal": orders_as_text(options.get("ordinal"))}))
    for column in columns:
        table.require_clear(column)
    with warnings.catch_warnings(action="ignore", category=pd.errors.PerformanceWarning):
        frame = pd.DataFrame({column.name: _pandas_values(column) for column in columns}, copy=False)
    frame.attrs["notes"] = [str(note) for note in table.notes(columns)]
    return frame
