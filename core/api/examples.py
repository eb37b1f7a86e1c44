"""From the arguments of `fit` to the rows that a tree learns from."""

from dataclasses import dataclass, replace

from ..base.arrays import Floats, Ints
from ..base.errors import TreelabError
from ..base.notes import Note, Setting
from ..data.columns import Column
from ..data.dataset import Dataset
from ..io.exposure import rate_note, rates
from ..io.frame_roles import frame_roles
from ..io.options import NO_COLUMN, ColumnOptions
from ..io.role_guesses import Role
from ..io.roles import set_aside_note
from ..io.row_roles import blank_time_note, counts_in, group_codes, grouped, timed
from ..io.table import Table
from ..settings.model_settings import Settings

# The notes that say that a column or a row of X is not learned from. They are also given as warnings.
LEFT_OUT = ("set-aside", "group-guessed", "blank-time")


@dataclass(frozen=True, eq=False)
class Examples:
    dataset: Dataset
    # Each column of X that is no feature, with the reason.
    set_aside: dict[str, Role]
    notes: list[Note]
    # A code for every row of X, also for those that the dataset leaves out.
    groups: Ints | None


def _named_columns(table: Table, options: ColumnOptions, jobs: int | None) -> dict[Role, Column]:
    """The columns that `exposure`, `count`, `group` and `time` name."""
    names = {
        Role.COUNT: options.count,
        Role.GROUP: options.group,
        Role.TIME: options.time,
        Role.EXPOSURE: options.exposure,
    }
    places = {role: table.names.find(name) for role, name in names.items() if name and name != NO_COLUMN}
    if not places:
        return {}
    if len(set(places.values())) < len(places):
        raise TreelabError("No column can be two of the exposure, the count, the group and the time.")
    for role, place in places.items():
        if role.bars_a_feature and place in table.names.find_all(options.features):
            raise TreelabError(f"'{names[role]}' is the {role.value}, so it cannot also be a feature.")
    columns = table.columns(options, jobs)
    for place in places.values():
        table.require_clear(columns[place])
    return {role: columns[place] for role, place in places.items()}


def examples(
    table: Table,
    options: ColumnOptions,
    settings: Settings,
    target: Column,
    *,
    weights: Floats | None,
    groups: Column | None,
    guess: bool,
) -> Examples:
    """Without `guess`, as for an array, no column is set aside unasked."""
    named = _named_columns(table, options, settings.jobs)
    if groups and Role.GROUP in named:
        raise TreelabError("Give either `groups` or ", Setting("group"), ", not both.")
    group = groups or named.get(Role.GROUP)
    if exposure := named.get(Role.EXPOSURE):
        target = rates(target, exposure)
    if not options.features:
        # The time stays a feature, as on the command line.
        taken = (column.name for role, column in named.items() if role is not Role.TIME)
        options = replace(options, ignore=(*options.ignore, *taken))
    codes = group_codes(group) if group else None
    found = frame_roles(
        table,
        options,
        target,
        weights=weights,
        groups=codes,
        time=named.get(Role.TIME),
        guess=guess,
        seed=settings.seed,
        jobs=settings.jobs,
    )

    roles = zip(found.columns, found.by_column, strict=True)
    set_aside: dict[str, Role] = {column.name: role for column, role in roles if role is not Role.FEATURE}
    set_aside |= {column.name: role for role, column in named.items() if column.name in set_aside}
    notes = table.notes(found.columns) + [note for note in found.guesses if note.code != "set-aside"]
    if guessed := {name: role for name, role in set_aside.items() if role.is_set_aside_by_guess}:
        notes.append(set_aside_note(guessed))

    dataset = found.dataset
    if exposure:
        dataset = dataset.weighted_by(exposure)
        notes.append(rate_note(target.name, exposure.name))
    if count := named.get(Role.COUNT):
        dataset = replace(dataset, counts=counts_in(count))
    if group:
        dataset = grouped(dataset, group)
    if time := named.get(Role.TIME):
        dataset = timed(dataset, time)
        if time.missing:
            notes.append(blank_time_note(time))
    return Examples(dataset.checked(), set_aside, notes, found.dataset.groups)
