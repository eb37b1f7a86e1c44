"""All that the screen draws at one moment. It never changes, so any thread may read it."""

import math
from dataclasses import dataclass
from functools import cached_property

from ..analysis.gains import GainTable
from ..base.errors import counted
from ..base.text import figure
from ..experiment.experiment import Experiment
from ..experiment.scores import NodeScores
from ..explain.labels import Words
from ..explain.prunes import Prune
from ..explain.reasons import why_leaf
from ..tree.records import Stop
from ..tree.tree import Tree
from .timeline import Timeline

MOST_LEVELS = 6


@dataclass(frozen=True, eq=False)
class View:
    experiment: Experiment
    timeline: Timeline
    node: int
    table: GainTable
    prune: Prune | None
    held_out: NodeScores | None
    unsaved: bool

    @property
    def tree(self) -> Tree:
        return self.timeline.tree

    @cached_property
    def words(self) -> Words:
        return Words(self.tree.schema, most_levels=MOST_LEVELS)

    @property
    def in_use(self) -> int | None:
        """The feature that the node is split on."""
        return None if self.tree.is_leaf[self.node] else self.tree.split(self.node).feature

    @property
    def progress(self) -> str:
        timeline, leaves = self.timeline, counted(self.tree.leaves, "leaf", "leaves")
        if timeline.finished:
            return f"finished · {leaves}"
        if timeline.prunes_done:
            return f"prune {timeline.prunes_done:,} of {timeline.length - len(timeline.splits):,} · {leaves}"
        if timeline.barred is not None and timeline.position == len(timeline.splits):
            return f"grown, n prunes · {leaves}"
        return f"step {timeline.position:,} · {leaves}"

    @property
    def score(self) -> str:
        """The held-out score, or nothing: a training score would flatter."""
        if self.held_out is None or math.isnan(value := self.held_out.figure[0]):
            return ""
        return f"held-out RMSE {figure(value)}" if self.tree.schema.regression else f"held-out accuracy {value:.1%}"

    def _split_story(self) -> str:
        tree, node, words, table = self.tree, self.node, self.words, self.table
        split = tree.split(node)
        what = words.named(split)
        if tree.nodes.manual[node]:
            gain = f"{table.training_set.criterion.gain} {figure(tree.nodes.weighted_gain[node] / (table.weight or 1))}"
            return f"Split by hand on {what}, with {gain}. Automatic pruning leaves it alone."
        if split.feature != table.winner:
            return f"Split on {what}, which won on the rows that were here before the tree or the data changed."
        if table.training_set.settings.method.by_chance:
            return f"Split on {what}, which CLS drew by chance."
        return (
            f"Split on {what}, with the winning {table.deciding.title} of"
            f" {figure(table.deciding.values[split.feature])}."
        )

    @property
    def story(self) -> str:
        """What happened at the node, in a sentence or two."""
        tree, node, table = self.tree, self.node, self.table
        if not tree.is_leaf[node]:
            return self.prune.summary if self.prune else self._split_story()
        reason = why_leaf(table.training_set, tree, node)
        if self.prune:
            return f"{self.prune.summary} {reason.remedy}"
        if tree.nodes.stop[node] == Stop.OPEN and table.winner is not None:
            winner, upcoming = self.words.feature(table.winner), self.timeline.node_of(self.timeline.position + 1)
            return f"Open: {winner} wins here. " + (
                "n makes the split." if node == upcoming else "Other nodes gain more, and go first."
            )
        return f"A leaf. {reason}" + " g grows it again." * bool(tree.by_hand[node])
