"""Merged cells. A workbook stores the value in the first of them only, though it stands for them all."""

from collections.abc import Collection, Iterable
from itertools import pairwise

from ....base.errors import counted
from ....base.notes import Note, Setting
from ...cells import line_numbers
from ...options import ReadOptions
from ...rows import HEAD, MOST_TITLES, Profile, Row, columns_of
from .survey import Area
from .values import Grid, text_of


def within(grid: Grid, area: Area) -> Area:
    """The part of the area that the grid has."""
    rows = range(area.rows.start, min(area.rows.stop, len(grid)))
    return Area(rows, range(area.columns.start, min(area.columns.stop, len(grid[0]))))


def _stands_alone(grid: Grid, area: Area) -> bool:
    """Whether the area runs across a row that holds nothing else, as a title, a caption or a footnote does."""
    row = grid[area.rows.start]
    return len(area.columns) > 1 and row.count("") == len(row) - 1


def _spread(grid: Grid, area: Area) -> None:
    value = grid[area.rows.start][area.columns.start]
    for row in area.rows:
        grid[row][area.columns.start : area.columns.stop] = [value] * len(area.columns)


def _texts(grid: Grid, row: int, options: ReadOptions) -> Row:
    return Row(row + 1, [text_of(value, options) for value in grid[row]])


def _joined(tiers: list[Row]) -> list[str]:
    """'pressure' over 'low' is 'pressure low'. A name that is merged over several rows stands once."""
    return [" ".join(dict.fromkeys(filter(None, map(str.strip, column)))) for column in columns_of(tiers)]


def _heads(upper: Row, lower: Row, areas: list[Area], profile: Profile) -> bool:
    """Whether the lower row carries on the names of the upper one. `areas` are the merged cells in the upper row."""
    runs_down = [area for area in areas if lower.line - 1 in area.rows]
    over_several = any(
        sum(bool(lower.cells[column].strip()) for column in area.columns) > 1 for area in areas if area not in runs_down
    )
    if over_several:
        return bool(runs_down) or profile.is_header(lower, 1)
    numbers, words = profile.numbers_and_words(lower)
    return bool(runs_down) and words > 0 and not numbers


def _join_header(grid: Grid, areas: list[Area], options: ReadOptions, known: Collection[str]) -> list[int]:
    """Put the names of a header of several rows into the last of them. Returns the lines that were joined."""
    first = options.skip_rows or 0
    rows = [_texts(grid, row, options) for row in range(first, min(len(grid), first + HEAD))]
    rows = [row for row in rows if not row.is_empty]
    if not rows:
        return []
    profile = Profile(rows)
    left_edge = min(next(place for place, cell in enumerate(row.cells) if cell.strip()) for row in rows)
    # What stands alone from the table's left edge on is a title. Further in, it heads a group of columns.
    areas = [area for area in areas if area.columns.start > left_edge or not _stands_alone(grid, area)]
    lines: list[int] = []
    for upper, lower in pairwise(rows[:MOST_TITLES]):
        here = [area for area in areas if upper.line - 1 in area.rows]
        if lower.line == upper.line + 1 and _heads(upper, lower, here, profile):
            for area in here:
                _spread(grid, area)
            lines = [*(lines or [upper.line]), lower.line]
        elif lines or len(upper.filled) >= profile.usually_filled:
            break
    if not lines:
        return []
    tiers = [_texts(grid, line - 1, options) for line in lines]
    # A model that was fitted with the upper rows skipped knows the lower names.
    names = max(_joined(tiers), tiers[-1].cells, key=lambda names: sum(name in known for name in names))
    for line in lines:
        grid[line - 1] = [""] * len(names)
    grid[lines[-1] - 1] = list(names)
    return lines


def unmerge(grid: Grid, merged: Iterable[Area], options: ReadOptions, known: Collection[str]) -> list[Note]:
    """Give every merged cell its value, and each column under a merged heading its full name."""
    areas = [within(grid, area) for area in merged]
    areas = [area for area in areas if area.rows and area.columns and grid[area.rows.start][area.columns.start] != ""]
    in_table = [area for area in areas if not _stands_alone(grid, area)]
    for area in in_table:
        _spread(grid, area)
    notes = []
    lines = _join_header(grid, areas, options, known) if areas and options.header is not False else []
    if lines:
        text = f"{line_numbers(lines).capitalize()} are read as one header, since cells are merged there"
        notes.append(Note(text, code="header-joined", overruled_by=Setting("skip_rows")))
    if filled := sum(area.rows.start + 1 not in lines for area in in_table):
        text = f"The value of {counted(filled, 'merged block')} is read in every cell of the block"
        notes.append(Note(text, code="merged-cells"))
    return notes
