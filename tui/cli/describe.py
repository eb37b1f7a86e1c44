"""treelab describe"""

from typing import Any

from ...core.base.errors import counted
from ...core.base.text import printable
from ...core.data.columns import Column, ColumnKind
from ...core.explain.tables import column_grid
from ...core.io.roles import Roles, assign_roles
from ...core.io.sources import Source
from ...core.io.table import Table
from ...core.settings.choices import Choices
from .flags import ALL_GROUPS, AsJson, Given, TableFile, command
from .output import print_grid, print_json
from .running import watched


def _column_record(column: Column, reason: str) -> dict[str, Any]:
    dated = column.field.kind is ColumnKind.DATE
    least, greatest = [column.field.show(value) if dated else value for value in column.extremes or ()] or (None, None)
    record = {
        "name": column.name,
        "kind": column.field.kind.value,
        "missing": column.missing,
        "distinct": column.distinct,
    }
    return record | {"min": least, "max": greatest, "used": not reason, "reason": reason or None}


def _record(roles: Roles) -> dict[str, Any]:
    return {
        "rows": len(roles.table),
        "format": roles.table.sheet.form,
        "target": roles.columns[roles.target].name,
        "task": roles.task,
        "notes": roles.notes,
        "columns": [
            _column_record(column, reason) for column, reason in zip(roles.as_read, roles.reasons, strict=True)
        ],
    }


@command(*ALL_GROUPS)
def describe(file: TableFile, given: Given, as_json: AsJson = False) -> None:
    """Show what was read, column by column, and every guess.

    Example: treelab describe sales.xlsx --sheet 2 --dayfirst
    """
    choices = Choices().changed(given)
    roles = watched(lambda: assign_roles(Table.read(Source.open(file), choices.reading), choices.columns))
    if as_json:
        print_json(watched(lambda: _record(roles)))
        return
    table = roles.table
    print(
        printable(
            f"{table.name}: {counted(len(table), 'row')}, {counted(len(roles.columns), 'column')} ({table.sheet.form})"
        )
    )
    print(printable(f"Task: {roles.task} of {roles.columns[roles.target].name} (--target and --task overrule)"))
    print_grid(watched(lambda: column_grid(roles)))
    if any(reason not in ("", "target", "weight") for reason in roles.reasons):
        print("\n--features uses exactly the columns that it names, set aside or not.")
    if roles.notes:
        print("\n".join(["", *(f"note: {printable(note)}" for note in roles.notes)]))
