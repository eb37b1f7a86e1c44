"""Workbooks: xlsx, xls and ods."""

import io
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime

from ...base.errors import TreelabError, listing, unknown
from ...base.notes import Note, Setting
from ...data.columns import show_number
from ..cells import Sheet, Stored
from ..layout import find_layout, sheet_of
from ..options import ReadOptions
from ..rows import MOST_TITLES, Row


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int | float):
        return Stored(show_number(cell))
    return cell.isoformat(" ").removesuffix(" 00:00:00") if isinstance(cell, datetime) else str(cell)


def _sheet_name(given: str, names: list[str]) -> str:
    """A sheet is given by its name or, if none has that name, by its number."""
    if given in names:
        return given
    by_number = {str(place): name for place, name in enumerate(names, 1)}
    if given not in by_number:
        raise unknown("sheet", given, names)
    return by_number[given]


def read_workbook(data: bytes, options: ReadOptions, known: Collection[str]) -> Sheet:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = book.sheet_names
        wanted = names if options.sheet is None else [_sheet_name(options.sheet, names)]
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in wanted
        }
    except CalamineError as error:
        raise TreelabError(f"this is not a workbook that can be read ({error}).") from None
    if not sheets:
        raise TreelabError("the workbook is empty.")

    def merit(name: str) -> tuple[int, int]:
        """A sheet with the columns that a model expects comes before a fuller one."""
        named = {cell for row in sheets[name][:MOST_TITLES] for cell in row if cell in known}
        return len(named), sum(cell != "" for row in sheets[name] for cell in row)

    name = max(sheets, key=merit)
    rows = [Row(line, list(map(_text, row))) for line, row in enumerate(sheets[name], 1)]
    sheet = sheet_of(find_layout(rows, options, known), typed=True)
    notes = sheet.notes
    if len(wanted) > 1:
        others = listing([f"'{other}'" for other in names if other != name])
        text = f"Read the sheet '{name}'; there is also {others}"
        notes = [Note(text, code="sheet-guessed", overruled_by=Setting("sheet")), *notes]
    return replace(sheet, form=f"workbook, sheet '{name}'", notes=notes)
