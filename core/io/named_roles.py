"""The roles that need no guess: those that the user names, and those that the file declares."""

from collections.abc import Collection, Mapping

from ..base.errors import TreelabError
from ..base.notes import Note, Setting
from .marked_rows import marker_and_value
from .options import NO_COLUMN, ColumnOptions
from .role_guesses import Role
from .table import Table


def named_row_roles(table: Table, options: ColumnOptions) -> dict[Role, int]:
    named = {Role.WEIGHT: options.weight, Role.EXPOSURE: options.exposure, Role.TIME: options.time}
    if options.weight == NO_COLUMN and table.names.get(NO_COLUMN) is None:
        del named[Role.WEIGHT]
    for role, name in ((Role.COUNT, options.count), (Role.GROUP, options.group)):
        if name != NO_COLUMN:
            named[role] = name
    found = {role: table.names.find(name) for role, name in named.items() if name is not None}
    if options.test_where is not None:
        found[Role.MARKER], _ = marker_and_value(table, options.test_where)
    return found


def declared_column(table: Table, name: str | None, spoken_for: Collection[int]) -> int | None:
    """The column that the file declares for a role, unless the user has named it for something else."""
    if name is None or table.options.first_rules:
        return None
    index = table.names.get(name)
    return None if index in spoken_for else index


def declared_weight_note(name: str) -> Note:
    text = f"Rows are weighted by {name}, as the file declares"
    return Note(text, code="weight-declared", overruled_by=Setting("weight", NO_COLUMN))


def refuse_clashes(table: Table, target: int, chosen: Collection[int], row_roles: Mapping[Role, int]) -> None:
    names = table.sheet.names
    if target in chosen:
        raise TreelabError(f"'{names[target]}' is the target, so it cannot also be a feature.")
    role_of = {target: Role.TARGET}
    for role, index in row_roles.items():
        if index in role_of:
            raise TreelabError(
                f"'{names[index]}' is the {role_of[index].value}, so it cannot also be the {role.value}."
            )
        if index in chosen and role.bars_a_feature:
            raise TreelabError(f"'{names[index]}' is the {role.value}, so it cannot also be a feature.")
        role_of[index] = role
