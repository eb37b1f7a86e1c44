"""Choosing a workbook's sheet, and reading its table."""

import io
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, cast

from ....base.errors import TreelabError, listing
from ....base.notes import Note, Setting
from ...cells import Sheet
from ...column_names import sheet_name
from ...layout import find_layout, sheet_of
from ...options import ReadOptions
from ...rows import MOST_TITLES, Row
from .merges import unmerge
from .number_formats import apply_formats, keep_one_scale
from .survey import Area, SheetSurvey, Survey, size_refusal
from .values import Grid, SheetValues, text_of

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

ZIP_START = b"PK"
# More cells than any sheet has.
UNCOUNTED = 2**40


@dataclass(frozen=True)
class _Candidate:
    """A sheet that may hold the table. One that is refused has no grid."""

    name: str
    hidden: bool
    survey: SheetSurvey
    grid: Grid

    def merit(self, known: Collection[str]) -> tuple[bool, int, bool, int]:
        """A sheet that a user sees comes first, unless another has more of the columns that a model expects."""
        named = {cell for row in self.grid[:MOST_TITLES] for cell in row if cell in known}
        filled = self.survey.filled if self.survey.refusal else sum(len(row) - row.count("") for row in self.grid)
        return filled > 0, len(named), not self.hidden, filled


def _survey(data: bytes) -> Survey:
    # Each brings in libraries that no other file needs.
    if data.startswith(ZIP_START):
        from .archive import survey_archive

        return survey_archive(data)
    from .xls import survey_xls

    return survey_xls(data)


def _load(book: "CalamineWorkbook", name: str, hidden: bool, survey: SheetSurvey) -> _Candidate:
    from python_calamine import CalamineError, MergedCellsNotSupported

    if survey.refusal:
        return _Candidate(name, hidden, survey, [])
    try:
        try:
            sheet = book.get_sheet_by_name(name, load_merged_cells=True)
            merged = [
                Area(range(top, bottom + 1), range(left, right + 1))
                for (top, left), (bottom, right) in sheet.merged_cell_ranges
            ]
            survey = replace(survey, merged=merged)
        except MergedCellsNotSupported:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    except CalamineError as error:
        # The sheet may be the one with the table, so it counts as full if its cells could not be counted.
        return _Candidate(name, hidden, SheetSurvey(survey.filled or UNCOUNTED, TreelabError(f"{error}.")), [])
    # Not every survey tells a sheet's size, and calamine has so far left out the empty cells above and before it.
    last_row, last_column = sheet.end or (0, 0)
    if refusal := size_refusal(last_row + 1, last_column + 1):
        return _Candidate(name, hidden, SheetSurvey(sheet.height * sheet.width, refusal), [])
    return _Candidate(name, hidden, survey, cast(Grid, sheet.to_python(skip_empty_area=False)))


def _choose(data: bytes, options: ReadOptions, known: Collection[str]) -> tuple[_Candidate, list[Note]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    survey = _survey(data)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(survey.data))
    except CalamineError as error:
        raise TreelabError(f"this is not a workbook that can be read ({error}).") from None
    names = book.sheet_names
    if not names:
        raise TreelabError("the workbook is empty.")
    hidden = {sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
    passed_over = set() if options.first_rules else hidden
    wanted = names if options.sheet is None else [sheet_name(options.sheet, names)]
    candidates = (_load(book, name, name in passed_over, survey.sheet(name)) for name in wanted)
    chosen = max(candidates, key=lambda candidate: candidate.merit(known))

    def called(name: str) -> str:
        return f"'{name}' (hidden)" if name in hidden else f"'{name}'"

    others = listing([called(name) for name in wanted if name != chosen.name])
    overruled_by = Setting("sheet") if others else None
    if refusal := chosen.survey.refusal:
        opening = f"the sheet {called(chosen.name)} cannot be read: "
        raise TreelabError(opening, refusal.note, code=refusal.note.code, overruled_by=overruled_by)
    if not others:
        return chosen, []
    text = f"Read the sheet {called(chosen.name)}; there is also {others}"
    return chosen, [Note(text, code="sheet-guessed", overruled_by=overruled_by)]


def read_workbook(data: bytes, options: ReadOptions, known: Collection[str]) -> Sheet:
    chosen, notes = _choose(data, options, known)
    grid = chosen.grid
    if not grid:
        raise TreelabError(f"the sheet '{chosen.name}' is empty.")
    with_percent = apply_formats(grid, chosen.survey.formats())
    if not options.first_rules:
        notes += unmerge(grid, chosen.survey.merged, options, known)
    # A stray cell may leave a million empty rows above it. They share one list.
    empty = [""] * len(grid[0])
    rows = [
        Row(line, empty if values == empty else [text_of(value, options) for value in values])
        for line, values in enumerate(grid, 1)
    ]
    try:
        layout = find_layout(rows, options, known)
    except TreelabError as error:
        # The table may be on another sheet, such as a hidden one.
        remarks = [part for note in notes for part in (" ", note, ".")]
        raise TreelabError(error.note, *remarks, code=error.note.code) from None
    if not options.first_rules:
        for column in sorted(with_percent):
            notes += keep_one_scale(grid, layout, column, options)
    sheet = sheet_of(layout, typed=True)
    form = f"workbook, sheet '{chosen.name}'"
    return replace(sheet, form=form, notes=notes + sheet.notes, native=SheetValues(grid, options))
