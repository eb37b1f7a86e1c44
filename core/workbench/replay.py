"""Carrying the work over a change of settings or of columns."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..analysis.split_counts import NodeRows
from ..base.errors import TreelabError
from ..base.notes import Note, Setting
from ..experiment.experiment import Experiment
from ..io.roles import assign_roles
from ..io.sources import Source
from ..io.table import Table
from ..settings.choices import OPTIONS, Choices
from ..tree.tree import Tree
from .timeline import Timeline, skeleton

# A tree that is further along than this is run to its end.
MOST_REPEATED_STEPS = 30


def with_choices(experiment: Experiment, values: Mapping[str, Any]) -> tuple[Experiment, list[Note]]:
    """The experiment under the changed choices. Older settings that no longer fit go back to their defaults."""
    choices, roles, table = experiment.choices.changed(values), experiment.roles, experiment.table
    if choices.reading != experiment.choices.reading and table.origin:
        table = Table.read(Source.open(table.origin.path), choices.reading)
    if table is not experiment.table or choices.columns != experiment.choices.columns:
        roles = assign_roles(table, choices.columns)
    if roles.target != experiment.roles.target and isinstance(choices.settings.class_weight, Mapping):
        choices = choices.changed({"class_weight": None})
    choices, notes = _without_clashes(choices, roles.regression, values)
    same_rows = (
        roles is experiment.roles
        and choices.scoring == experiment.choices.scoring
        and choices.settings.seed == experiment.choices.settings.seed
    )
    return replace(experiment, choices=choices) if same_rows else Experiment.of(roles, choices), notes


def _without_clashes(choices: Choices, regression: bool, kept: Mapping[str, Any]) -> tuple[Choices, list[Note]]:
    notes = []
    while clashes := replace(choices.settings, forest=None).clashes(regression):
        name, reason = next(iter(clashes.items()))
        if name in kept:
            raise TreelabError(reason)
        choices = choices.changed({name: OPTIONS[name].default})
        notes.append(Note(Setting(name), " is back at its default, because it no longer fits.", code="setting-reset"))
    return choices, notes


def replayed(old: Tree, timeline: Timeline) -> tuple[Timeline, bool]:
    """The old tree's edits, made again on a new timeline; and whether all of them could be."""
    old, whole = skeleton(old), True
    place = {field: index for index, field in enumerate(timeline.training_set.schema.features)}
    # Each entry: a node of the old tree whose place the new tree has reached by the same splits.
    waiting = [0]
    while waiting:
        node = waiting.pop()
        path = old.path(node)
        if old.is_leaf[node]:
            timeline = timeline.pruned_by_hand(timeline.tree.find(path)) if old.by_hand[node] else timeline
            continue
        feature = place.get(old.schema.features[old.split(node).feature])
        if feature is None:
            whole = False
            continue
        split, own = replace(old.split(node), feature=feature), timeline.tree.find(path)
        natural = None if old.by_hand[node] else timeline.split_at(own, None)
        if natural and not natural.tree.is_leaf[at := natural.tree.find(path)] and natural.tree.split(at) == split:
            timeline = natural
        elif old.protected[node]:
            timeline = timeline.split_at(own, NodeRows.at(timeline.training_set, timeline.tree, own).divide(split))
        else:
            whole = False
            continue
        waiting += old.children(node)
    return timeline, whole


def carried_over(before: Experiment, old: Timeline, experiment: Experiment) -> tuple[Timeline, list[str]]:
    """The new experiment's timeline, as far along as the old one was."""
    timeline, notes = Timeline.start(experiment.training_set), []
    same_rows = experiment.table is before.table and np.array_equal(experiment.train.rows, before.train.rows)
    if old.tree.edited and same_rows and experiment.train.schema.target == before.train.schema.target:
        timeline, whole = replayed(old.tree, timeline)
        notes += ["Some edits by hand do not fit the new tree, and are dropped; u brings them back."] * (not whole)
    elif old.tree.edited:
        # Edits that were made in sight of rows that are now held out would flatter the score.
        notes.append(
            "The edits by hand were made on other rows or for another target, and are dropped; u brings them back."
        )
    if (old.finished and old.position) or old.position > MOST_REPEATED_STEPS:
        return timeline.to_end(), notes
    for _ in range(old.position - timeline.position):
        timeline = timeline.forward()
    return timeline, notes
