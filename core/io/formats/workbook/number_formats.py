"""Putting a sheet's number formats on its values."""

from itertools import product

from ....base.notes import Note
from ...cells import line_numbers
from ...layout import Layout
from ...options import ReadOptions
from .merges import within
from .survey import Formats
from .values import PERCENT, Formatted, Grid, is_percent, text_of


def apply_formats(grid: Grid, formats: Formats) -> set[int]:
    """Give the numbers their formats. Returns the columns that show a percentage."""
    with_percent: set[int] = set()
    for area, code in formats:
        for row, column in product(*within(grid, area)):
            value = grid[row][column]
            if isinstance(value, int | float) and not isinstance(value, bool):
                grid[row][column] = Formatted(value, code)
                if is_percent(code):
                    with_percent.add(column)
    return with_percent


def keep_one_scale(grid: Grid, layout: Layout, column: int, options: ReadOptions) -> list[Note]:
    """Where only part of a column is shown as percentages, 25% and 0.25 are one value. The larger part's form wins."""
    percentages: dict[int, float] = {}
    plain: dict[int, float] = {}
    for row in layout.body:
        value = grid[row.line - 1][column]
        if isinstance(value, Formatted) and is_percent(value.code):
            percentages[row.line] = value.number
        elif isinstance(value, int | float) and not isinstance(value, bool):
            plain[row.line] = value
    if not percentages or not plain:
        return []
    as_percent = len(percentages) >= len(plain)
    odd = plain if as_percent else percentages
    for row in layout.body:
        if row.line in odd:
            value = Formatted(odd[row.line], PERCENT) if as_percent else odd[row.line]
            grid[row.line - 1][column] = value
            row.cells[column] = text_of(value, options)
    reading = "0.25 is read as 25%" if as_percent else "25% is read as 0.25"
    text = (
        f"Only part of the sheet's column {column + 1} is formatted as percent, so on {line_numbers([*odd])} {reading}"
    )
    return [Note(text, code="partly-percent")]
