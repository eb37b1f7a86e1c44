"""Which column is the target, which are features, and why the others are set aside."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from ..base.errors import TreelabError, counted, listing
from ..base.notes import Note, Setting
from ..data.columns import Column, ColumnKind
from ..data.dataset import Dataset
from .options import ColumnOptions
from .role_guesses import Role, WhyTarget, guess_role, guess_target, holds_classes
from .table import Table


def set_aside_note(set_aside: Mapping[str, Role]) -> Note:
    named = listing([f"{name} ({role.note})" for name, role in set_aside.items()])
    return Note(f"Set aside {named}", code="set-aside", overruled_by=Setting("features"))


def blank_target_note(target: Column) -> Note:
    return Note(f"{counted(target.missing, 'row')} with a blank {target.name} left out", code="blank-target")


@dataclass(frozen=True, eq=False)
class Roles:
    table: Table
    columns: list[Column]
    target: int
    weight: int | None
    by_column: list[Role]
    why_target: WhyTarget
    # The columns before a target of numbers became classes.
    as_read: list[Column]

    @property
    def features(self) -> list[int]:
        return [index for index, role in enumerate(self.by_column) if role is Role.FEATURE]

    @cached_property
    def set_aside(self) -> dict[str, Role]:
        """The columns that a guess left out, each with the reason."""
        pairs = zip(self.columns, self.by_column, strict=True)
        return {column.name: role for column, role in pairs if role.is_set_aside_by_guess}

    @property
    def guesses(self) -> list[Note]:
        """The guessed roles, for a command that shows no list of columns."""
        notes = []
        if self.why_target is WhyTarget.LAST_USABLE:
            text = f"The target is {self.columns[self.target].name}, {self.why_target}"
            notes.append(Note(text, code="target-guessed", overruled_by=Setting("target")))
        if self.set_aside:
            notes.append(set_aside_note(self.set_aside))
        return notes

    @property
    def regression(self) -> bool:
        return not self.columns[self.target].field.categorical

    @property
    def task(self) -> str:
        return "regression" if self.regression else "classification"

    @property
    def notes(self) -> list[Note]:
        """What was guessed, skipped or read as a blank in the columns that matter."""
        pairs = zip(self.columns, self.by_column, strict=True)
        notes = self.table.notes(column for column, role in pairs if not role.is_set_aside_by_user)
        target = self.columns[self.target]
        if target.missing:
            notes.append(blank_target_note(target))
        return notes

    @cached_property
    def dataset(self) -> Dataset:
        """The rows that have a target."""
        target = self.columns[self.target]
        if not self.features:
            raise TreelabError(
                f"There is no column to predict '{target.name}' from. Name some with ", Setting("features"), "."
            )
        weights = None if self.weight is None else self.columns[self.weight]
        return Dataset.of([self.columns[index] for index in self.features], target, weights).labelled()


def _guessed_roles(table: Table, columns: list[Column]) -> list[Role]:
    has_row_names = 0 in table.sheet.nameless
    return [guess_role(column, is_row_names=has_row_names and index == 0) for index, column in enumerate(columns)]


def _overruled(
    table: Table, options: ColumnOptions, columns: list[Column], roles: list[Role], taken: dict[int, Role]
) -> list[Role]:
    """The guessed roles, after the user's own choices and the columns that are taken for something else."""
    if chosen := set(table.names.find_all(options.features)):
        roles = [Role.FEATURE if index in chosen else Role.NOT_CHOSEN for index in range(len(columns))]
    taken = dict.fromkeys(table.names.find_all(options.ignore), Role.IGNORED) | taken
    roles = [taken.get(index, role) for index, role in enumerate(roles)]
    if Role.FEATURE not in roles:
        # With nothing else to go by, 1, 2, 3 … is meant as a measurement.
        roles = [Role.FEATURE if role is Role.ROW_COUNTER else role for role in roles]
    for column, role in zip(columns, roles, strict=True):
        if role.is_used:
            table.require_clear(column)
    return roles


def choose_features(
    table: Table, options: ColumnOptions, guess: bool, jobs: int | None
) -> tuple[list[Column], list[Role]]:
    """For a table that holds no target: its columns, and the role of each."""
    columns = table.columns(options, jobs)
    roles = _guessed_roles(table, columns) if guess else []
    if Role.FEATURE not in roles:
        # The caller passed these columns as features, so guesses that would leave none are wrong.
        roles = [Role.FEATURE] * len(columns)
    roles = _overruled(table, options, columns, roles, {})
    if Role.FEATURE not in roles:
        raise TreelabError("There is no column to predict from.")
    return columns, roles


def assign_roles(table: Table, options: ColumnOptions) -> Roles:
    names = table.names
    columns = table.columns(options)
    chosen = names.find_all(options.features)
    ignored = names.find_all(options.ignore)
    weight = None if options.weight is None else names.find(options.weight)
    taken = {} if weight is None else {weight: Role.WEIGHT}
    guessed = _guessed_roles(table, columns)
    if options.target is None:
        target, why_target = guess_target(table.sheet.names, guessed, {*chosen, *ignored, *taken})
    else:
        target = names.find(options.target)
        why_target = WhyTarget.GIVEN
    name = columns[target].name
    if target in chosen or target == weight:
        raise TreelabError(f"'{name}' is the target, so it cannot also be a feature or the weight.")
    if weight in chosen:
        raise TreelabError(f"'{options.weight}' is the weight, so it cannot also be a feature.")
    roles = _overruled(table, options, columns, guessed, taken | {target: Role.TARGET})

    if columns[target].missing == len(table):
        raise TreelabError(f"The target '{name}' is blank in every row. Choose another with ", Setting("target"), ".")
    if options.task == "regression" and columns[target].field.kind is not ColumnKind.NUMERIC:
        raise TreelabError(f"The target '{name}' does not hold numbers, so it does not suit regression.")
    as_read = columns.copy()
    if options.task == "classification" or (options.task is None and holds_classes(columns[target])):
        columns[target] = table.classes(target, columns[target])
    return Roles(table, columns, target, weight, roles, why_target, as_read)
