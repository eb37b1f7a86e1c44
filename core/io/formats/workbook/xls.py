"""Surveying an xls file for its number formats, with xlrd. The format itself keeps a sheet small."""

import io
from functools import partial

import xlrd

from ....base.errors import TreelabError
from .survey import Formats, SheetSurvey, Survey, one_cell
from .values import changes_meaning


def _formats(book: xlrd.Book, name: str) -> Formats:
    styles = {}
    for style in book.xf_list:
        number_format = book.format_map.get(style.format_key)
        # Every file defines a named style for percentages. Only the other kind of style is given to cells.
        if not style.is_style and number_format and changes_meaning(number_format.format_str or ""):
            styles[style.xf_index] = number_format.format_str
    if not styles:
        return []
    try:
        sheet = book.sheet_by_name(name)
    except Exception as error:
        raise TreelabError(f"the sheet is damaged ({error}).") from None
    return [
        (one_cell(row, column), styles[cell.xf_index])
        for row in range(sheet.nrows)
        for column, cell in enumerate(sheet.row(row))
        if cell.xf_index in styles
    ]


def survey_xls(data: bytes) -> Survey:
    try:
        book = xlrd.open_workbook(
            file_contents=data,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
        )
    except Exception:
        # xlrd fails in many ways on what is no workbook, or has a password. calamine names the cause.
        return Survey(data)
    return Survey(data, {name: SheetSurvey(formats=partial(_formats, book, name)) for name in book.sheet_names()})
