"""The defaults for columns, where the target, weights and groups come beside the table, as they do in Python."""

from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.errors import TreelabError
from ..base.notes import Note
from ..data.columns import Column
from ..data.dataset import Dataset
from .options import ColumnOptions
from .role_guesses import Role
from .roles import choose_features, features_in_order, identifiers_among, set_aside_note, thin_among
from .row_roles import group_note, grouped, guess_group, is_tally, tally_note
from .table import Table
from .thin_text import predicts, thin_text_note


@dataclass(frozen=True, eq=False)
class FrameRoles:
    columns: list[Column]
    by_column: list[Role]
    dataset: Dataset
    # The defaults that were applied, which the caller should hear of.
    guesses: list[Note]


def frame_roles(
    table: Table,
    options: ColumnOptions,
    target: Column,
    *,
    weights: Floats | None = None,
    groups: Ints | None = None,
    time: Column | None = None,
    guess: bool = True,
    seed: int = 0,
    jobs: int | None = None,
) -> FrameRoles:
    """As for a file: identifiers are set aside and may group the rows, thin text is tried, and a tally is counted.

    `groups` holds a code for each row. Without `guess`, as for an array, every column is a feature.
    """
    columns, roles = choose_features(table, options, guess, jobs)
    if len(target.values) != len(table):
        raise TreelabError(f"X has {len(table):,} rows, but y has {len(target.values):,}.")
    dataset = Dataset([], target, weights, np.arange(len(table), dtype=np.int32), groups=groups).checked()
    notes = []

    identifiers = identifiers_among(columns, table.names.find_all(options.features)) if guess else {}
    # The caller passed these columns as features, so guesses that would leave none are wrong.
    if any(role is Role.FEATURE and index not in identifiers for index, role in enumerate(roles)):
        for index in identifiers:
            if roles[index] in (Role.FEATURE, Role.FREE_TEXT):
                roles[index] = Role.IDENTIFIER
        if groups is None and options.group is None and (group := guess_group(identifiers, target, time)) is not None:
            roles[group] = Role.GROUP
            dataset = grouped(dataset, columns[group])
            notes.append(group_note(columns[group]))

    def features() -> list[Column]:
        return [columns[index] for index in features_in_order(table, options, roles)]

    if weights is not None and options.count is None and is_tally(features(), target, weights):
        dataset = replace(dataset, weights=None, counts=np.array(weights)).checked()
        notes.append(tally_note("sample_weight"))

    for index in thin_among(columns, roles):
        if predicts(columns[index], dataset, dataset.cases, seed):
            roles[index] = Role.FEATURE
            notes.append(thin_text_note(columns[index]))

    unused = (index for index, role in enumerate(roles) if role is not Role.FEATURE)
    set_aside = {columns[index].name: roles[index] for index in unused if roles[index].is_set_aside_by_guess}
    if set_aside:
        notes.append(set_aside_note(set_aside))
    return FrameRoles(columns, roles, replace(dataset, features=features()), notes)
