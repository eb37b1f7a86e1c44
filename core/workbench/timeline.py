"""A tree's growth and pruning as steps, and a position among them. Every change gives a new timeline."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..analysis.split_counts import SplitCounts
from ..base.arrays import Bools, Ints, joined, pick
from ..explain.prunes import Prune
from ..growing.grower import Grower, HandSplit, bare_root
from ..growing.order import best_first, grow_out, open_leaves, padded
from ..growing.training_set import TrainingSet
from ..models.model import Model, expect_fit
from ..pruning.plan import PruningPlan, growing_rows, plan_pruning
from ..pruning.record import UNFINISHED, UNPRUNED, Method, PruningRecord
from ..pruning.steps import NO_STEPS, Action, Steps, after, topmost
from ..tree.records import Stop
from ..tree.tree import Tree

REOPENED = (Stop.BY_HAND, Stop.PRUNED, Stop.COLLAPSED, Stop.LEAF_LIMIT)


def skeleton(tree: Tree) -> Tree:
    """The edits made by hand and the splits that lead to them, with every other branch open again."""
    return tree.folded(topmost(tree, ~tree.with_ancestors(np.flatnonzero(tree.by_hand))), Stop.OPEN)


@dataclass(frozen=True, eq=False)
class Timeline:
    training_set: TrainingSet
    # Every split found so far, shown or not. The search keeps one step ahead of the position.
    arena: Tree
    # The arena's splits in the order of their steps.
    splits: Ints
    position: int = 0
    # The splits that the limit on leaves bars. None until the last split is known.
    barred: Ints | None = None
    # None until it has been worked out, which may take a cross-validation.
    pruning: PruningPlan | None = None

    @classmethod
    def start(cls, training_set: TrainingSet) -> "Timeline":
        return cls(training_set, bare_root(training_set), NO_STEPS.node)._looked_ahead()

    @classmethod
    def of(cls, training_set: TrainingSet, model: Model) -> "Timeline":
        """A saved tree, at its last step."""
        tree = model.trees[0]
        splits = best_first(tree, np.zeros(len(tree), np.bool_), None)[0]
        return cls(training_set, tree, splits, len(splits))._looked_ahead()._settled(model.pruning_record)

    def _settled(self, record: PruningRecord) -> "Timeline":
        """With no pruning still to come, if that had finished and nothing is left to grow."""
        if self.barred is None or not record.finished:
            return self
        return replace(self, pruning=PruningPlan(NO_STEPS, record))

    def _after(self, position: int) -> tuple[Tree, Ints]:
        parts = [Steps.of(self.splits[:position], Action.SPLIT)]
        if self.barred is not None and position >= len(self.splits):
            parts.append(Steps.of(self.barred, Action.LIMIT))
            parts += [pick(self.pruning.steps, slice(position - len(self.splits)))] if self.pruning else []
        return after(
            self.training_set,
            self.arena,
            joined(parts),
            np.zeros(len(self.arena), np.bool_),
            growing_rows(self.training_set),
        )

    @cached_property
    def _now(self) -> tuple[Tree, Ints]:
        return self._after(self.position)

    @property
    def tree(self) -> Tree:
        return self._now[0]

    @property
    def length(self) -> int:
        """How many steps are known."""
        return len(self.splits) + (len(self.pruning.steps.node) if self.pruning else 0)

    @property
    def finished(self) -> bool:
        return self.pruning is not None and self.position == self.length

    @property
    def prunes_done(self) -> int:
        return max(0, self.position - len(self.splits))

    @property
    def _pruning_record(self) -> PruningRecord:
        if self.pruning and self.finished:
            return self.pruning.record
        return UNFINISHED if self._prunes else UNPRUNED

    @property
    def _prunes(self) -> bool:
        return self.training_set.settings.prune != Method.NONE

    @property
    def model(self) -> Model:
        return Model([self.tree], self.training_set.given, self._pruning_record)

    @property
    def last_edit(self) -> int:
        """The first position at which every edit by hand shows."""
        nodes = self.arena.nodes
        needed = np.append(np.flatnonzero(nodes.manual), nodes.parent[nodes.stop == Stop.BY_HAND])
        return int(np.flatnonzero(np.isin(self.splits, needed)).max(initial=-1)) + 1

    def node_of(self, step: int) -> int | None:
        """The node, in the tree as it stands, that a step acts on. Steps count from 1."""
        if not 0 < step <= self.length:
            return None
        own = (
            self.pruning.steps.node[step - 1 - len(self.splits)]
            if self.pruning and step > len(self.splits)
            else self.splits[step - 1]
        )
        found = np.flatnonzero(self._now[1] == own)
        return int(found[0]) if len(found) else None

    def prune_at(self, node: int) -> Prune | None:
        """The latest prune at this node so far."""
        if not self.pruning:
            return None
        steps, own = self.pruning.steps, self._now[1][node]
        for step in np.flatnonzero(steps.node[: self.prunes_done] == own)[-1:].tolist():
            before, origin = self._after(len(self.splits) + step)
            place = int(np.flatnonzero(origin == own)[0])
            return Prune(
                Action(steps.action[step]), float(steps.figure[step]), float(steps.against[step]), before, place
            )
        return None

    def _grower(self) -> Grower:
        return Grower(self.training_set, growing_rows(self.training_set))

    def _shown(self, arena: Tree) -> Bools:
        shown = np.zeros(len(arena), np.bool_)
        shown[self.splits] = True
        return shown

    def _order(self, arena: Tree, within: Bools | None = None) -> tuple[Ints, Ints]:
        return best_first(arena, self._shown(arena), self.training_set.settings.max_leaf_nodes, within)

    def _looked_ahead(self) -> "Timeline":
        """With the next split known, or else known that there is none."""
        if self.barred is not None or self.position < len(self.splits):
            return self
        leaves = open_leaves(self.arena)
        leaves = leaves[(leaves == 0) | self._shown(self.arena)[self.arena.nodes.parent[leaves]]]
        arena = self._grower().grow(self.arena, leaves, 1) if len(leaves) else self.arena
        order, barred = self._order(arena)
        if len(order):
            return replace(self, arena=arena, splits=np.append(self.splits, order[0]))
        grown = replace(self, arena=arena, barred=barred)
        return grown if self._prunes else grown._planned()

    def _planned(self) -> "Timeline":
        if self.pruning is not None:
            return self
        tree, origin = self._after(len(self.splits))
        pruning = plan_pruning(self.training_set, tree, skeleton(tree))
        steps = pruning.steps._replace(node=origin[pruning.steps.node], source=origin[pruning.steps.source])
        return replace(self, pruning=replace(pruning, steps=steps))

    def at(self, position: int) -> "Timeline":
        return replace(self, position=max(0, min(position, self.length)))._looked_ahead()

    def forward(self) -> "Timeline":
        return (self._planned() if self.position >= len(self.splits) else self).at(self.position + 1)

    def to_end(self) -> "Timeline":
        grown = self
        if self.barred is None:
            expect_fit(self.training_set)
            arena = grow_out(self._grower(), self.arena, self._shown(self.arena))
            order, barred = self._order(arena)
            grown = replace(self, arena=arena, splits=np.append(self.splits, order), barred=barred)
        planned = grown._planned()
        return planned.at(planned.length)

    def _edited(self, leaves: Ints, why: Stop) -> "Timeline":
        """The tree as it stands, with these nodes as leaves. Later steps are dropped, and prunes become permanent."""
        tree, origin = self._now
        source, stop = np.arange(len(tree)), tree.nodes.stop.copy()
        source[leaves], stop[leaves] = -1, why
        arena, kept = tree.relinked(source, stop)
        turn = np.zeros(len(self.arena), np.int64)
        turn[self.splits] = np.arange(len(self.splits))
        splits = np.flatnonzero(~arena.is_leaf)
        return Timeline(self.training_set, arena, splits[np.argsort(turn[origin[kept[splits]]])], len(splits))

    def pruned_by_hand(self, node: int) -> "Timeline":
        return self._edited(np.array([node]), Stop.BY_HAND)._looked_ahead()._settled(self._pruning_record)

    def split_at(self, node: int, division: SplitCounts | None) -> "Timeline":
        """With the node split by hand in this way, or with None as the algorithm would split it."""
        base = self._edited(np.array([node]), Stop.OPEN)
        node = base.arena.find(self.tree.path(node))
        by_hand = None
        if division:
            by_hand = HandSplit(
                division.split, division.blank, division.gain(self.training_set.criterion) * division.node_weight
            )
        arena = self._grower().grow(base.arena, np.array([node]), 1, by_hand)
        splits = base.splits if arena.is_leaf[node] else np.append(base.splits, node)
        return Timeline(self.training_set, arena, splits, len(splits))._looked_ahead()

    def grown_from(self, node: int) -> "Timeline":
        """With every leaf from this node down grown to the end, whatever had pruned it."""

        def subtree(tree: Tree) -> Bools:
            top = np.arange(len(tree)) == tree.find(self.tree.path(node))
            return np.asarray(top | tree.below(top))

        base = self._edited(np.flatnonzero(subtree(self.tree) & np.isin(self.tree.nodes.stop, REOPENED)), Stop.OPEN)
        within = subtree(base.arena)
        arena = grow_out(self._grower(), base.arena, base._shown(base.arena), within)
        splits = np.append(base.splits, base._order(arena, padded(within, len(arena), True))[0])
        return Timeline(self.training_set, arena, splits, len(splits))._looked_ahead()
