"""Where a draft comes from: nothing, pasted text, or the table in hand."""

from pathlib import Path
from typing import Any

from ...base.errors import TreelabError, counted
from ...base.notes import Note
from ...experiment.experiment import Experiment
from ...io.cells import Sheet
from ...io.edited_table import EditedTable, TableFiles
from ...io.inference.blanks_and_levels import trim
from ...io.marked_rows import marker_and_value
from ...io.options import ReadOptions
from ...io.role_guesses import Role
from ...io.roles import assign_roles
from ...io.sources import STANDARD_INPUT, Source
from ...io.table import Table
from ...settings.choices import Choices
from .draft import NAME_ONE, NAME_SEVERAL, Draft, Row, check_size

FIRST_NAMES = ("x1", "x2", "class")


def _rows_of(sheet: Sheet) -> tuple[Row, ...]:
    size = len(sheet.lines)
    check_size(size, len(sheet.names))
    return tuple(zip(*(cells.texts(0, size) for cells in sheet.cells), strict=True))


def _for_another_table(choices: Choices) -> Choices:
    """The algorithm's settings, and nothing that speaks of rows, columns or classes."""
    return Choices(settings=choices.without_classes().settings)


def empty_draft(choices: Choices) -> Draft:
    draft = Draft(FIRST_NAMES, (), _for_another_table(choices), TableFiles())
    return draft.with_empty_row(0).with_target(len(FIRST_NAMES) - 1)


def _read_pasted(text: str, header: bool | None) -> Table:
    options = ReadOptions(encoding="utf-8", header=header, keep_rows=True)
    return Table.read(Source(Path("The pasted text"), text.encode(errors="replace")), options, hashed=False)


def _pasted_rows(table: Table) -> tuple[Row, ...]:
    """Without the spaces that only line the columns up."""
    return tuple(tuple(map(trim, row)) for row in _rows_of(table.sheet))


def pasted_draft(text: str, choices: Choices) -> tuple[Draft, list[Note]]:
    """A new table, and the reader's notes on it."""
    table = _read_pasted(text, header=None)
    draft = Draft(tuple(table.sheet.names), _pasted_rows(table), _for_another_table(choices), TableFiles())
    try:
        target = assign_roles(table, draft.choices.columns).target
    except TreelabError:
        # The cell at fault can be mended once the table is in the editor.
        target = len(draft.names) - 1
    return draft.with_target(target), table.sheet.notes


def with_pasted_rows(draft: Draft, text: str) -> Draft:
    """The pasted rows below the draft's own, less a first one that repeats its names."""
    rows = _pasted_rows(_read_pasted(text, header=False))
    if len(rows[0]) != len(draft.names):
        raise TreelabError(
            f"The pasted rows have {counted(len(rows[0]), 'cell')}, and the table has "
            f"{counted(len(draft.names), 'column')}."
        )
    if rows[0] == draft.names:
        rows = rows[1:]
    return draft.with_rows_at(len(draft.rows), rows)


def choices_in_full(experiment: Experiment) -> Choices:
    """With columns named exactly, and with all that a CSV file cannot declare or that an edit must not sway."""
    table, roles = experiment.table, experiment.roles
    sheet, given = table.sheet, experiment.choices.values
    places = {option: table.names.find_all(given[option]) for option in NAME_SEVERAL}
    places["categorical"] += sorted(sheet.declared - {*places["categorical"], *places["numeric"]})
    for index, role in enumerate(roles.by_column):
        is_row_names = index in sheet.nameless and role is Role.IDENTIFIER
        if role in (Role.DECLARED_NO_FEATURE, Role.IGNORED) or is_row_names:
            places["ignore"].append(index)
    values: dict[str, Any] = {
        option: tuple(sheet.names[index] for index in dict.fromkeys(indices)) for option, indices in places.items()
    }
    ordered = [column.field for column in roles.as_read if column.field.ordered]
    values["ordinal"] = {field.name: list(field.levels) for field in ordered} or None
    for option in NAME_ONE:
        if given[option] and (place := table.names.get(given[option])) is not None:
            values[option] = sheet.names[place]
    if given["test_where"]:
        marker, value = marker_and_value(table, given["test_where"])
        values["test_where"] = f"{sheet.names[marker]}={value}"
    if sheet.weight and given["weight"] is None and table.names.get(sheet.weight) in roles.row_roles.values():
        values["weight"] = sheet.weight
    return experiment.choices.changed(values | {"target": sheet.names[roles.target]})


def _files_of(table: Table) -> TableFiles:
    if isinstance(table, EditedTable):
        return table.files
    source = table.origin.path if table.origin and table.origin.path != STANDARD_INPUT else None
    # Semicolons go with decimal commas, and are what the user's spreadsheet expects.
    return TableFiles(source, ";" if table.sheet.separator == ";" else ",")


def draft_of(experiment: Experiment) -> Draft:
    table = experiment.table
    return Draft(tuple(table.sheet.names), _rows_of(table.sheet), choices_in_full(experiment), _files_of(table))
