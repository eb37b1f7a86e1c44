"""treelab describe"""

from pathlib import Path
from typing import Any

from ...core.base.errors import TreelabError, counted
from ...core.base.text import printable
from ...core.data.columns import Column, ColumnKind
from ...core.experiment.experiment import with_thin_text_tried
from ...core.explain.tables import column_grid
from ...core.io.role_guesses import Role
from ...core.io.roles import Roles, assign_roles
from ...core.io.sources import Source
from ...core.io.table import Table
from ...core.settings.choices import Choices
from .flags import ALL_GROUPS, AsJson, Given, TableFile, command
from .naming import as_flag, with_flags
from .output import print_grid, print_json
from .running import watched


def _extremes(column: Column) -> dict[str, Any]:
    if column.extremes is None:
        return {"min": None, "max": None}
    least, greatest = column.extremes
    if column.field.kind is ColumnKind.DATE or column.field.clock:
        return {"min": column.field.show(least), "max": column.field.show(greatest)}
    return {"min": least, "max": greatest}


def _column_record(column: Column, role: Role) -> dict[str, Any]:
    return {
        "name": column.name,
        "kind": column.field.noun if column.field.clock else column.field.kind.value,
        "order": list(column.field.levels) if column.field.ordered else None,
        "missing": column.missing,
        "distinct": column.distinct,
        **_extremes(column),
        "used": role is Role.FEATURE,
        "reason": None if role is Role.FEATURE else with_flags(role.note),
    }


def _record(roles: Roles) -> dict[str, Any]:
    return {
        "rows": len(roles.table),
        "format": roles.table.sheet.form,
        "target": roles.columns[roles.target].name,
        "task": roles.task,
        "notes": [with_flags(note) for note in roles.notes],
        "columns": [_column_record(column, role) for column, role in zip(roles.as_read, roles.by_column, strict=True)],
    }


def _roles(file: Path, choices: Choices) -> Roles:
    roles = assign_roles(Table.read(Source.open(file), choices.reading), choices.columns)
    try:
        return with_thin_text_tried(roles, choices)
    except TreelabError:
        # A table that cannot be fitted as it stands is the one most in need of describing.
        return roles


@command(*ALL_GROUPS)
def describe(file: TableFile, given: Given, as_json: AsJson = False) -> None:
    """Show what was read, column by column, and every guess.

    Example: treelab describe sales.xlsx --sheet 2 --dayfirst
    """
    choices = Choices().changed(given)
    roles = watched(lambda: _roles(file, choices))
    if as_json:
        print_json(watched(lambda: _record(roles)))
        return
    table = roles.table
    size = f"{counted(len(table), 'row')}, {counted(len(roles.columns), 'column')}"
    print(printable(f"{table.name}: {size} ({table.sheet.form})"))
    print(printable(f"Task: {roles.task} of {roles.columns[roles.target].name} (--target and --task overrule)"))
    print_grid(watched(lambda: column_grid(roles, as_flag)))
    if not all(role.is_used for role in roles.by_column):
        print("\n--features uses exactly the columns that it names, set aside or not.")
    if roles.notes:
        print()
    for note in roles.notes:
        print(f"note: {printable(with_flags(note))}")
