"""The tree that a draft grows, and what an edit changed in it."""

from collections import deque
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...analysis.gains import GainTable
from ...base.errors import TreelabError, counted, listing
from ...base.notes import Part
from ...base.text import figure
from ...experiment.experiment import Experiment
from ...explain.labels import MOST_LEVELS, Words
from ...explain.leaf_reasons import why_one_leaf
from ...io.edited_table import EditedTable, csv_reading
from ...io.roles import assign_roles, blank_target_note, set_aside_note
from ...io.table import Table
from ...settings.choices import OPTIONS
from ...settings.deciding import spelled_out
from ...tree.node import Node
from ..replay import with_choices
from ..timeline import Timeline
from .draft import Draft


def _lack(draft: Draft) -> str | None:
    """What must be typed before there is anything to grow."""
    target = draft.choices.columns.target
    if len(draft.names) < 2:
        return "a second column: one to predict, and one to predict it from"
    if not draft.filled.rows:
        return "rows. Type their cells, or paste a table"
    holding = [name for place, name in enumerate(draft.names) if draft.values_in(place)]
    if target and target not in holding:
        return f"a value under {target}, the column to predict"
    if len(holding) < 2:
        return "a value in another column, to predict from"
    return None


def experiment_of(draft: Draft, unedited: Table | None = None) -> Experiment:
    """`unedited` is the table that was opened, if the draft still has its cells."""
    if lack := _lack(draft):
        raise TreelabError(f"The table needs {lack}.", code="table-incomplete")
    if unedited:
        table, choices = unedited, draft.choices
    else:
        table = EditedTable(draft.csv, csv_reading(draft.choices.reading, draft.files.separator), draft.files)
        choices = draft.filled.choices
    choices = replace(choices, reading=table.options)
    # An edit can turn classes into numbers, which not every setting suits.
    experiment, _ = with_choices(Experiment.begin(assign_roles(table, choices.columns), choices), {})
    return experiment


@dataclass(frozen=True, eq=False)
class Outcome:
    experiment: Experiment
    # At its end.
    timeline: Timeline
    # At the root.
    gains: GainTable

    @classmethod
    def of(cls, experiment: Experiment) -> "Outcome":
        timeline = Timeline.start(experiment.training_set).to_end()
        return cls(experiment, timeline, GainTable.at(experiment.training_set, timeline.tree, 0))

    @cached_property
    def words(self) -> Words:
        return Words(self.timeline.tree.schema, most_levels=MOST_LEVELS)

    @cached_property
    def gain_by_name(self) -> dict[str, float]:
        """The deciding measure, best first. NaN for a feature that cannot split."""
        values = self.gains.deciding.values
        return {self.words.feature(feature): float(values[feature]) for feature in self.gains.ranked()}

    def does_at(self, node: Node) -> str:
        if node.split:
            return f"splits on {self.words.named(node.split)}"
        return f"predicts {self.words.outcome(node.prediction)}"

    @property
    def remarks(self) -> list[Part]:
        """Why the tree is less than the table might lead one to expect."""
        roles = self.experiment.roles
        remarks: list[Part] = []
        if one_leaf := why_one_leaf(self.timeline.training_set, self.timeline.model):
            remarks.append(one_leaf)
        if roles.columns[roles.target].missing:
            remarks += [blank_target_note(roles.columns[roles.target]).text() + "."]
        if roles.set_aside:
            remarks.append(set_aside_note(roles.set_aside).text() + ".")
        return remarks


@dataclass(frozen=True)
class Change:
    sentences: list[str]
    # The new tree's shallowest node that does something else.
    node: int | None = None
    # The earlier figure of each feature whose figure moved.
    earlier_gains: tuple[tuple[str, float], ...] = ()


def _first_difference(before: Outcome, after: Outcome) -> tuple[Node, Node] | None:
    """Nodes are matched by their branches' words, since an edit may give categories and features other codes."""
    waiting = deque([(before.timeline.tree.root, after.timeline.tree.root)])
    while waiting:
        old, new = waiting.popleft()
        old_children = {before.words.branch_to(child): child for child in old.children}
        new_children = {after.words.branch_to(child): child for child in new.children}
        if old_children.keys() != new_children.keys() or (new.is_leaf and before.does_at(old) != after.does_at(new)):
            return old, new
        waiting += [(old_children[branch], child) for branch, child in new_children.items()]
    return None


def _kinds_changed(before: Outcome, after: Outcome) -> list[str]:
    """One slip of the hand can turn a column of numbers into categories."""
    old = {column.name: column.field.categorical for column in before.experiment.roles.columns if column.distinct}
    return [
        f"{column.name} is now read as {'categories' if column.field.categorical else 'numbers'}."
        for column in after.experiment.roles.columns
        if column.distinct and old.get(column.name, column.field.categorical) != column.field.categorical
    ]


def _settings_dropped(before: Outcome, after: Outcome) -> list[str]:
    """Another target does without those that spoke of the old one's classes."""
    if before.experiment.train.target.name == after.experiment.train.target.name:
        return []
    old, new = before.experiment.choices, after.experiment.choices
    kept = {*old.without_classes().given, *new.given}
    dropped = [name for name in old.given if name not in kept]
    labels = [f"“{OPTIONS[name].label}”" for name in dropped]
    return [f"Dropped with the old target: {listing(labels)}."] if labels else []


def _event_changed(before: Outcome, after: Outcome) -> list[str]:
    """One flipped label can make the other class the rarer, and so turn a constraint or a threshold round."""
    if after.experiment.choices.settings.event is not None:
        return []
    old, new = (spelled_out(each.experiment.choices.settings, each.experiment.train).event for each in (before, after))
    if old is None or new is None or old == new:
        return []
    return [f"The event is now {after.words.shown(new)}, the rarer class, so constraints and thresholds speak of that."]


def _moved_gains(before: Outcome, after: Outcome) -> dict[str, float]:
    if before.gains.deciding.title != after.gains.deciding.title:
        return {}
    now = after.gain_by_name
    return {
        name: gain
        for name, gain in before.gain_by_name.items()
        if name in now and not np.isnan(gain) and figure(gain) != figure(now[name])
    }


def _difference_words(before: Outcome, after: Outcome, old: Node, new: Node) -> str:
    was, now = before.does_at(old), after.does_at(new)
    how = (
        f"it now {now}, with other branches" if was == now else f"it now {now}; before, it {_in_the_past(before, old)}"
    )
    if new.is_root:
        return f"The root changed: {how}."
    where = " and ".join(map(after.words.branch_to, new.lineage()[1:]))
    return f"The root stays. At {where}, {how}."


def _in_the_past(outcome: Outcome, node: Node) -> str:
    if node.split:
        return f"split on {outcome.words.named(node.split)}"
    return f"predicted {outcome.words.outcome(node.prediction)}"


def change_between(before: Outcome | None, after: Outcome) -> Change:
    tree = after.timeline.tree
    leaves = counted(tree.leaves, "leaf", "leaves")
    if before is None:
        return Change([f"The tree has {leaves}, and its root {after.does_at(tree.root)}."])
    sentences = [*_kinds_changed(before, after), *_settings_dropped(before, after), *_event_changed(before, after)]
    moved = tuple(_moved_gains(before, after).items())
    difference = _first_difference(before, after)
    if difference is None:
        sentences.append("The gains moved, but the tree is the same." if moved else "The tree is the same.")
        return Change(sentences, None, moved)
    old, new = difference
    sentences.append(_difference_words(before, after, old, new))
    if tree.leaves != before.timeline.tree.leaves:
        sentences.append(f"The tree has {leaves}, and had {before.timeline.tree.leaves:,}.")
    return Change(sentences, new.id, moved)
