"""Which column is the target, which are features, and why the others are set aside."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from ..base.errors import TreelabError, counted, listing
from ..base.notes import Note, Setting
from ..data.columns import Column, ColumnKind, as_floats
from ..data.dataset import Cases, Dataset
from .exposure import rate_note
from .named_roles import declared_column, declared_weight_note, named_row_roles, refuse_clashes
from .options import ColumnOptions
from .role_guesses import Role, WhyTarget, guess_role
from .row_roles import (
    blank_time_note,
    counts_in,
    group_note,
    grouped,
    guess_group,
    is_tally,
    names_entities,
    tally_note,
    timed,
)
from .table import Table
from .target import as_learned, find_target
from .thin_text import failed_trial_words, is_thin, predicts, thin_text_note


def set_aside_note(set_aside: Mapping[str, Role]) -> Note:
    named = listing([f"{name} ({role.note})" for name, role in set_aside.items()])
    return Note(f"Set aside {named}", code="set-aside", overruled_by=Setting("features"))


def blank_target_note(target: Column) -> Note:
    return Note(f"{counted(target.missing, 'row')} with a blank {target.name} left out", code="blank-target")


def features_in_order(table: Table, options: ColumnOptions, roles: list[Role]) -> list[int]:
    """As the user named them, or else as the table has them. A tie goes to the earlier."""
    columns = dict.fromkeys(table.names.find_all(options.features)) or range(len(roles))
    return [index for index in columns if roles[index] is Role.FEATURE]


@dataclass(frozen=True, eq=False)
class Roles:
    table: Table
    options: ColumnOptions
    columns: list[Column]
    target: int
    by_column: list[Role]
    why_target: WhyTarget
    # The columns before a target of numbers became classes, or a rate.
    as_read: list[Column]
    # The columns of the weight, exposure, count, marker, group and time. The last two may be features as well.
    row_roles: Mapping[Role, int]
    # The thin text. It is set aside until `after_trial` has seen it predict.
    on_trial: list[int]

    @property
    def features(self) -> list[int]:
        return features_in_order(self.table, self.options, self.by_column)

    @cached_property
    def as_written(self) -> list[Column]:
        """For showing rows: a target that became a rate is its counts again."""
        return self.as_read if Role.EXPOSURE in self.row_roles else self.columns

    def column_of(self, role: Role) -> Column | None:
        return self.columns[self.row_roles[role]] if role in self.row_roles else None

    def second_roles(self, index: int) -> list[Role]:
        """What else a column is, such as the time that is also a feature."""
        return [role for role, own in self.row_roles.items() if own == index and role is not self.by_column[index]]

    @cached_property
    def set_aside(self) -> dict[str, Role]:
        """The columns that a guess left out, each with the reason."""
        pairs = zip(self.columns, self.by_column, strict=True)
        return {column.name: role for column, role in pairs if role.is_set_aside_by_guess}

    @property
    def guesses(self) -> list[Note]:
        """The guessed roles, for a command that shows no list of columns."""
        notes = []
        if self.why_target in (WhyTarget.LAST_USABLE, WhyTarget.DECLARED):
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
        if target.field.exposure:
            notes.append(rate_note(target.name, target.field.exposure))
        if target.field.clock:
            notes.append(Note(f"Errors and written predictions of {target.name} are in seconds", code="in-seconds"))
        if (time := self.column_of(Role.TIME)) and time.missing:
            notes.append(blank_time_note(time))
        return notes + self.notes_on_defaults

    @property
    def notes_on_defaults(self) -> list[Note]:
        """The weights, counts, groups and thin text that the user did not ask for."""
        notes = []
        if (weight := self.column_of(Role.WEIGHT)) and self.options.weight is None:
            notes.append(declared_weight_note(weight.name))
        if (count := self.column_of(Role.COUNT)) and self.options.count is None:
            notes.append(tally_note(count.name))
        if (group := self.column_of(Role.GROUP)) and self.options.group is None:
            notes.append(group_note(group))
        used = [index for index in self.on_trial if self.by_column[index] is Role.FEATURE]
        return notes + [thin_text_note(self.columns[index]) for index in used]

    def dataset_of(self, features: Collection[int]) -> Dataset:
        """The rows that have a target, and a time if one is named."""
        dataset = Dataset.of(
            [self.columns[index] for index in features], self.columns[self.target], self.column_of(Role.WEIGHT)
        )
        if count := self.column_of(Role.COUNT):
            dataset = replace(dataset, counts=counts_in(count))
        if exposure := self.column_of(Role.EXPOSURE):
            dataset = dataset.weighted_by(exposure)
        dataset = dataset.labelled()
        if time := self.column_of(Role.TIME):
            dataset = timed(dataset, time)
        if group := self.column_of(Role.GROUP):
            dataset = grouped(dataset, group)
        return replace(dataset, on_trial=frozenset(self.columns[index].name for index in self.on_trial))

    @cached_property
    def dataset(self) -> Dataset:
        if not self.features:
            raise self._no_features()
        return self.dataset_of(self.features)

    def _no_features(self) -> TreelabError:
        text = f"There is no column to predict '{self.columns[self.target].name}' from. "
        if self.set_aside:
            text += f"{set_aside_note(self.set_aside).text()}. "
        if self.on_trial:
            text += f"{failed_trial_words([self.columns[index] for index in self.on_trial])} "
        advice = "To use some all the same, name them with " if self.set_aside else "Name some with "
        return TreelabError(text, advice, Setting("features"), ".", code="no-features")

    def after_trial(self, thin: Dataset, training: Cases, seed: int) -> "Roles":
        """The roles with the thin text that predicts among the training cases. `thin` is `dataset_of(on_trial)`."""
        roles = self.by_column.copy()
        for index, column in zip(self.on_trial, thin.features, strict=True):
            roles[index] = Role.FEATURE if predicts(column, thin, training, seed) else Role.FREE_TEXT
        return self if roles == self.by_column else replace(self, by_column=roles)


def guessed_roles(table: Table, columns: list[Column]) -> list[Role]:
    has_row_names = 0 in table.sheet.nameless
    roles = [guess_role(column, is_row_names=has_row_names and index == 0) for index, column in enumerate(columns)]
    for index in table.sheet.left_out:
        roles[index] = Role.DECLARED_NO_FEATURE
    return roles


def overruled(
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
        if column.doubt and role.is_used:
            table.require_clear(column)
    return roles


def choose_features(
    table: Table, options: ColumnOptions, guess: bool, jobs: int | None
) -> tuple[list[Column], list[Role]]:
    """For a table that holds no target: its columns, and the role of each."""
    columns = table.columns(options, jobs)
    roles = guessed_roles(table, columns) if guess else []
    if Role.FEATURE not in roles:
        # The caller passed these columns as features, so guesses that would leave none are wrong.
        roles = [Role.FEATURE] * len(columns)
    roles = overruled(table, options, columns, roles, {})
    if Role.FEATURE not in roles:
        raise TreelabError("There is no column to predict from.")
    return columns, roles


def identifiers_among(columns: list[Column], spoken_for: Collection[int]) -> dict[int, Column]:
    return {index: column for index, column in enumerate(columns) if index not in spoken_for and names_entities(column)}


def thin_among(columns: list[Column], roles: list[Role]) -> list[int]:
    return [index for index, role in enumerate(roles) if role is Role.FREE_TEXT and is_thin(columns[index])]


def _weight_is_count(roles: Roles, guessed: list[Role]) -> bool:
    """A table is a tally by all its columns, even where the user takes only some."""
    weight = roles.column_of(Role.WEIGHT)
    if weight is None or roles.options.count is not None or weight.field.kind is not ColumnKind.NUMERIC:
        return False
    left_out = [
        index for index, role in enumerate(roles.by_column) if role.is_set_aside_by_user and guessed[index].is_used
    ]
    choices = [roles.features, roles.features + left_out] if left_out else [roles.features]
    return any(
        is_tally([roles.columns[index] for index in features], roles.columns[roles.target], as_floats(weight.values))
        for features in choices
    )


def _with_weight_as_count(roles: Roles) -> Roles:
    row_roles = dict(roles.row_roles)
    row_roles[Role.COUNT] = row_roles.pop(Role.WEIGHT)
    by_column = roles.by_column.copy()
    by_column[row_roles[Role.COUNT]] = Role.COUNT
    return replace(roles, by_column=by_column, row_roles=row_roles)


def assign_roles(table: Table, options: ColumnOptions) -> Roles:
    names = table.names
    columns = table.columns(options)
    chosen = names.find_all(options.features)
    ignored = names.find_all(options.ignore)
    row_roles = named_row_roles(table, options)
    guessed = guessed_roles(table, columns)
    spoken_for = {*chosen, *ignored, *row_roles.values()}
    if options.target is not None:
        spoken_for.add(names.find(options.target))
    if (weight := declared_column(table, table.sheet.weight, spoken_for)) is not None:
        spoken_for.add(weight)
        # Even where the user turns the weights off, they are no feature.
        guessed[weight] = Role.IGNORED
        if options.weight is None:
            row_roles[Role.WEIGHT] = weight
    target, why_target = find_target(table, options, guessed, spoken_for)
    refuse_clashes(table, target, chosen, row_roles)

    identifiers = identifiers_among(columns, {target, *chosen, *row_roles.values()})
    for index in identifiers:
        if guessed[index] in (Role.FEATURE, Role.FREE_TEXT):
            guessed[index] = Role.IDENTIFIER
    time = row_roles.get(Role.TIME)
    times = None if time is None else columns[time]
    if options.group is None and (group := guess_group(identifiers, columns[target], times)) is not None:
        row_roles[Role.GROUP] = group
    taken = {index: role for role, index in row_roles.items() if index not in chosen}
    if time is not None and guessed[time] is Role.FEATURE and not chosen and time not in ignored:
        # Naming the time changes how a tree is judged, and folds that run forward show what splits on it are worth.
        del taken[time]
    by_column = overruled(table, options, columns, guessed, taken | {target: Role.TARGET})

    as_read = columns.copy()
    exposure = columns[row_roles[Role.EXPOSURE]] if Role.EXPOSURE in row_roles else None
    columns[target] = as_learned(table, options, target, columns[target], exposure)
    on_trial = thin_among(columns, by_column)
    roles = Roles(table, options, columns, target, by_column, why_target, as_read, row_roles, on_trial)
    return _with_weight_as_count(roles) if _weight_is_count(roles, guessed) else roles
