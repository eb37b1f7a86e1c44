"""Carrying the work over a change of settings or of columns."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..analysis.barred import breach_of
from ..analysis.split_counts import NodeRows
from ..base.errors import TreelabError
from ..base.notes import Act, Note, Setting
from ..data.dataset import Dataset
from ..experiment.experiment import Experiment, require_fitting_classes
from ..growing.training_set import TrainingSet
from ..io.edited_table import EditedTable
from ..io.frame_table import FrameTable
from ..io.options import ReadOptions
from ..io.roles import assign_roles
from ..io.sources import Source
from ..io.table import Table
from ..settings.choices import OPTIONS, Choices
from ..settings.deciding import decision_for, spelled_out
from ..tree.split import Split
from ..tree.tree import NodePath, Tree
from .timeline import Timeline, skeleton

# A tree that is further along than this is run to its end.
MOST_REPEATED_STEPS = 30
# The options that bear on what is said of a leaf.
SAYING_OPTIONS = {"threshold", "event"}

DROPPED = Note("are dropped; ", Act("undo"), " brings them back.", code="edits-dropped")
SOME_EDITS_DROPPED = Note("Some edits by hand do not fit the new tree, and ", DROPPED, code="some-edits-dropped")
ALL_EDITS_DROPPED = Note(
    "The edits by hand were made on other rows or for another target, and ", DROPPED, code="all-edits-dropped"
)


def _read_again(table: Table, options: ReadOptions) -> Table:
    if isinstance(table, EditedTable):
        return EditedTable(table.data, options, table.files)
    if isinstance(table, FrameTable):
        return FrameTable(table.frame, table.sheet, options)
    return Table.read(Source.open(table.origin.path), options) if table.origin else table


def _reset_note(name: str) -> Note:
    return Note(Setting(name), " is back at its default, because it no longer fits.", code="setting-reset")


def with_choices(experiment: Experiment, values: Mapping[str, Any]) -> tuple[Experiment, list[Note]]:
    """The experiment under the changed choices. Older settings that no longer fit go back to their defaults."""
    choices, roles, table = experiment.choices.changed(values), experiment.roles, experiment.table
    if choices.reading != experiment.choices.reading:
        table = _read_again(table, choices.reading)
    if table is not experiment.table or choices.columns != experiment.choices.columns:
        roles = assign_roles(table, choices.columns)
    notes = []
    if roles.target != experiment.roles.target:
        given = choices.given
        choices = experiment.choices.without_classes().changed(values)
        notes = [_reset_note(name) for name in given if name not in choices.given]
    choices, resets = _without_clashes(choices, roles.regression, values)
    notes += resets
    same_rows = (
        roles is experiment.roles
        and choices.scoring == experiment.choices.scoring
        and choices.settings.seed == experiment.choices.settings.seed
    )
    if same_rows:
        require_fitting_classes(experiment.train, choices.settings)
        return replace(experiment, choices=choices.with_exact_names(table.names)).with_steady_event(), notes
    return Experiment.begin(roles, choices), notes


def keeps_the_tree(before: Experiment, values: Mapping[str, Any]) -> bool:
    """Whether these new values can change only what is said."""
    if not values or not values.keys() <= SAYING_OPTIONS:
        return False
    old, new = before.choices.settings, before.choices.changed(values).settings
    # A monotone constraint is on the event's share, so another event turns it round.
    return not old.monotone or spelled_out(old, before.train).event == spelled_out(new, before.train).event


def saying_as(timeline: Timeline, training_set: TrainingSet) -> Timeline:
    """The same steps and position, under settings that keep the tree."""
    decision = decision_for(training_set.dataset, training_set.settings)
    return replace(timeline, training_set=training_set, arena=replace(timeline.arena, decision=decision))


def _without_clashes(choices: Choices, regression: bool, kept: Mapping[str, Any]) -> tuple[Choices, list[Note]]:
    notes = []
    while clashes := replace(choices.settings, forest=None).clashes(regression):
        name, reason = next(iter(clashes.items()))
        if name in kept:
            raise TreelabError(reason)
        choices = choices.changed({name: OPTIONS[name].default})
        notes.append(_reset_note(name))
    return choices, notes


def _split_unaided(timeline: Timeline, path: NodePath, split: Split) -> Timeline | None:
    """The timeline after the algorithm's own split at the path, if that is this very split."""
    after = timeline.split_at(timeline.tree.find(path), None)
    return after if after.tree.node(after.tree.find(path)).split == split else None


def _split_by_hand(timeline: Timeline, path: NodePath, split: Split) -> Timeline | None:
    """None if a monotone constraint bars the split."""
    node = timeline.tree.find(path)
    division = NodeRows.at(timeline.training_set, timeline.tree, node).divide(split)
    if breach_of(timeline.training_set, timeline.tree.band(node), division):
        return None
    return timeline.split_at(node, division)


def replayed(old: Tree, timeline: Timeline) -> tuple[Timeline, bool]:
    """The old tree's edits, made again on a new timeline; and whether all of them could be."""
    old = skeleton(old)
    new_feature_of = {field: index for index, field in enumerate(timeline.training_set.schema.features)}
    all_fit = True
    # The old tree's nodes whose places the new tree has reached by the same splits.
    waiting = [old.root]
    while waiting:
        node = waiting.pop()
        if node.split is None:
            if node.by_hand:
                timeline = timeline.pruned_by_hand(timeline.tree.find(node.path))
            continue
        feature = new_feature_of.get(old.schema.features[node.split.feature])
        if feature is None:
            all_fit = False
            continue
        split = replace(node.split, feature=feature)
        after = None if node.by_hand else _split_unaided(timeline, node.path, split)
        if after is None and old.protected[node.id]:
            after = _split_by_hand(timeline, node.path, split)
        if after is None:
            all_fit = False
            continue
        timeline = after
        waiting += node.children
    return timeline, all_fit


def _same_cases(one: Dataset, other: Dataset) -> bool:
    """A hold-out may take some of a row's cases and leave the row."""
    return np.array_equal(one.rows, other.rows) and np.array_equal(one.cases.counts, other.cases.counts)


def carried_over(before: Experiment, old: Timeline, experiment: Experiment) -> tuple[Timeline, list[Note]]:
    """The new experiment's timeline, as far along as the old one was."""
    timeline = Timeline.start(experiment.training_set)
    notes = []
    same_rows = experiment.table is before.table and _same_cases(experiment.train, before.train)
    same_target = experiment.train.schema.target == before.train.schema.target
    if old.tree.edited and same_rows and same_target:
        timeline, all_fit = replayed(old.tree, timeline)
        if not all_fit:
            notes.append(SOME_EDITS_DROPPED)
    elif old.tree.edited:
        # Edits that were made in sight of rows that are now held out would flatter the score.
        notes.append(ALL_EDITS_DROPPED)
    if (old.finished and old.position) or old.position > MOST_REPEATED_STEPS:
        return timeline.to_end(), notes
    for _ in range(old.position - timeline.position):
        timeline = timeline.forward()
    return timeline, notes
