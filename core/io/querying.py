"""A query over a table that is in no database."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from ..base.notes import Note
from ..data.columns import ColumnKind, blanks
from .cells import Cells, Ordered, Sheet
from .formats.database.duck import locked_engine
from .formats.database.reading import failure, query_sheet
from .inference.blanks_and_levels import trim
from .inference.conventions import Conventions
from .inference.infer_types import read_column
from .options import ReadOptions

# Not the file's own name, so that the same query serves for the next file.
TABLE_NAME = "data"


def _array(sheet: Sheet, index: int, conventions: Conventions) -> tuple[pa.Array, list[Note]]:
    """Numbers and dates as treelab reads them. Anything else stays text, to be judged in the query's result."""
    cells = sheet.cells[index]
    kind = ColumnKind.CATEGORICAL if index in sheet.declared else None
    column = read_column(sheet.names[index], cells, conventions, kind)
    if column.field.categorical or column.field.clock or column.doubt:
        listed = cells.listed()
        texts = pa.array([str(trim(text)) for text in listed.distinct], pa.large_string())
        blank = column.values < 0 if column.field.categorical else blanks(column.values)
        return texts.take(pa.array(listed.codes, mask=blank & (column.doubt is None))), []
    array = pa.array(column.values, mask=blanks(column.values))
    if column.field.kind is ColumnKind.DATE:
        array = array.cast(pa.timestamp("us"))
    return array, [note.about(column.name) for note in column.notes]


def _arrow_table(sheet: Sheet, options: ReadOptions) -> tuple[pa.Table, list[Note]]:
    if isinstance(sheet.native, pa.Table):
        return sheet.native, []
    conventions = Conventions(sheet, options)
    columns = [_array(sheet, index, conventions) for index in range(len(sheet.names))]
    return pa.table([array for array, _ in columns], sheet.names), [note for _, notes in columns for note in notes]


def _in_declared_order(cells: Cells, source: Cells | None) -> Cells:
    """A result's column has the order of the file's column of that name, unless the query gave it other values."""
    if not isinstance(source, Ordered):
        return cells
    listed = cells.listed()
    code_of = {text: code for code, text in enumerate(source.distinct)}
    held = np.flatnonzero(listed.counts()).tolist()
    if any(listed.distinct[code] not in code_of for code in held):
        return cells
    codes = np.array([code_of.get(text, 0) for text in listed.distinct], np.int32)
    return Ordered(source.distinct, codes[listed.codes])


def queried(sheet: Sheet, query: str, options: ReadOptions) -> Sheet:
    if not re.search(rf"\b{TABLE_NAME}\b", query, re.IGNORECASE):
        raise failure(f"this file is one table, which a query calls {TABLE_NAME}, as in SELECT * FROM {TABLE_NAME}")
    table, notes = _arrow_table(sheet, options)
    with locked_engine(None, {TABLE_NAME: table}) as engine:
        result = query_sheet(engine, query, sheet.form, options)
    declared = {sheet.names[index] for index in sheet.declared}
    left_out = {sheet.names[index] for index in sheet.left_out}
    nameless = {sheet.names[index] for index in sheet.nameless}

    sources = dict(zip(sheet.names, sheet.cells, strict=True))

    def places(names: set[str]) -> frozenset[int]:
        return frozenset(index for index, name in enumerate(result.names) if name in names)

    # What the file declares of a column holds for the column of that name in the result.
    return replace(
        result,
        cells=[
            _in_declared_order(cells, sources.get(name)) for name, cells in zip(result.names, result.cells, strict=True)
        ],
        notes=sheet.notes + notes + result.notes,
        declared=result.declared | places(declared),
        left_out=places(left_out),
        nameless=places(nameless),
        target=sheet.target if sheet.target in result.names else None,
        weight=sheet.weight if sheet.weight in result.names else None,
        before_query=sheet,
    )
