"""A tree's growth and pruning as steps, and a position among them. Every change gives a new timeline."""

from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..analysis.split_counts import SplitCounts
from ..base.arrays import Bools, Ints, joined, pick
from ..explain.prunes import Prune
from ..growing.grower import Grower
from ..growing.order import best_first, grow_out, open_leaves, padded
from ..growing.sprouts import HandSplit
from ..growing.training_set import TrainingSet
from ..models.model import Model, expect_fit
from ..pruning.held_back import growing_rows
from ..pruning.plan import Merits, PruningPlan, grower_for, merits, plan_pruning, root_for
from ..pruning.record import UNFINISHED, UNPRUNED, Method, PruningRecord
from ..pruning.steps import NO_STEPS, Action, Steps, after, topmost
from ..tree.records import Stop
from ..tree.tree import Tree

REOPENED = (Stop.BY_HAND, Stop.PRUNED, Stop.COLLAPSED, Stop.LEAF_LIMIT)


def skeleton(tree: Tree) -> Tree:
    """The edits made by hand and the splits that lead to them, with every other branch open again."""
    kept = tree.with_ancestors(np.flatnonzero(tree.by_hand))
    return tree.folded(topmost(tree, ~kept), Stop.OPEN)


def _root_sure_to_split(training_set: TrainingSet) -> Tree | None:
    """The open root with its figures, if a search of one feature shows that a search of all would split it."""
    settings = training_set.settings
    if settings.max_leaf_nodes or settings.min_impurity_decrease or settings.prune == Method.EARLY:
        # These may bar the winner's split, and yet allow another's.
        return None
    one_feature = copy(training_set)
    one_feature.params = training_set.params._replace(max_features=1)
    trial = Grower(one_feature, growing_rows(training_set)).grow(root_for(training_set), np.array([0]), 1)
    return trial.folded([0], Stop.OPEN) if len(trial) > 1 else None


@dataclass(frozen=True, eq=False)
class Timeline:
    training_set: TrainingSet
    # Every split found so far, shown or not. Past the start, the search keeps one step ahead of the position.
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
        """The root's own search waits for the first step, since its gain table is about to scan the same rows."""
        no_splits = np.empty(0, np.int64)
        if (root := _root_sure_to_split(training_set)) is not None:
            return cls(training_set, root, no_splits)
        return cls(training_set, root_for(training_set), no_splits)._looked_ahead()

    @property
    def _root_is_waiting(self) -> bool:
        """Whether the first step is known to split the root, but not yet how."""
        return self.barred is None and not len(self.splits)

    @classmethod
    def of(cls, training_set: TrainingSet, model: Model) -> "Timeline":
        """A saved tree, at its last step."""
        tree = model.trees[0]
        splits, _ = best_first(tree, np.zeros(len(tree), np.bool_), None)
        return cls(training_set, tree, splits, len(splits))._looked_ahead()._settled(model.pruning)

    def _settled(self, record: PruningRecord) -> "Timeline":
        """With no pruning still to come, if that had finished and nothing is left to grow."""
        if self.barred is None or not record.finished:
            return self
        return replace(self, pruning=PruningPlan(NO_STEPS, record))

    def _after(self, position: int) -> tuple[Tree, Ints]:
        """The tree at a position, and each of its nodes' number in the arena."""
        steps = [Steps.of(self.splits[:position], Action.SPLIT)]
        if self.barred is not None and position >= len(self.splits):
            steps.append(Steps.of(self.barred, Action.LIMIT))
            if self.pruning:
                steps.append(pick(self.pruning.steps, slice(position - len(self.splits))))
        nothing_shown = np.zeros(len(self.arena), np.bool_)
        return after(self.training_set, self.arena, joined(steps), nothing_shown, growing_rows(self.training_set))

    @cached_property
    def _now(self) -> tuple[Tree, Ints]:
        return self._after(self.position)

    @property
    def tree(self) -> Tree:
        tree, _ = self._now
        return tree

    @property
    def _in_arena(self) -> Ints:
        """The arena's number for each node of the tree as it stands."""
        _, numbers = self._now
        return numbers

    @property
    def length(self) -> int:
        """How many steps are known."""
        if self._root_is_waiting:
            return 1
        prunes = len(self.pruning.steps.node) if self.pruning else 0
        return len(self.splits) + prunes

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
        return UNPRUNED if self.training_set.settings.prune == Method.NONE else UNFINISHED

    @property
    def _prunes(self) -> bool:
        """Whether there may be prunes to make once the tree is grown."""
        return self.training_set.settings.prune not in (Method.NONE, Method.EARLY)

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
        if self._root_is_waiting:
            return 0
        acted_on = np.append(self.splits, self.pruning.steps.node) if self.pruning else self.splits
        found = np.flatnonzero(self._in_arena == acted_on[step - 1])
        return int(found[0]) if len(found) else None

    def prune_at(self, node: int) -> Prune | None:
        """The latest prune at this node so far."""
        if not self.pruning:
            return None
        steps = self.pruning.steps
        arena_node = self._in_arena[node]
        prunes_here = np.flatnonzero(steps.node[: self.prunes_done] == arena_node)
        if not len(prunes_here):
            return None
        step = int(prunes_here[-1])
        before, in_arena = self._after(len(self.splits) + step)
        place = int(np.flatnonzero(in_arena == arena_node)[0])
        figure, against = float(steps.figure[step]), float(steps.against[step])
        return Prune(Action(steps.action[step]), figure, against, before, place, self.pruning.record.ranking)

    @cached_property
    def merits(self) -> Merits | None:
        """Why each split of the tree as it stands is kept, once the pruning is known."""
        if self.pruning is None or self.position < len(self.splits):
            return None
        return merits(self.tree, self.pruning.record)

    def _grower(self) -> Grower:
        return grower_for(self.training_set)

    def _shown(self, arena: Tree) -> Bools:
        shown = np.zeros(len(arena), np.bool_)
        shown[self.splits] = True
        return shown

    def _order(self, arena: Tree, within: Bools | None = None) -> tuple[Ints, Ints]:
        """The arena's splits that have no step yet, best first; and those that the limit on leaves bars."""
        return best_first(arena, self._shown(arena), self.training_set.settings.max_leaf_nodes, within)

    def _looked_ahead(self) -> "Timeline":
        """With the next split known, or else known that there is none."""
        if self.barred is not None or self.position < len(self.splits):
            return self
        leaves = open_leaves(self.arena)
        parent_is_shown = self._shown(self.arena)[self.arena.nodes.parent[leaves]]
        leaves = leaves[(leaves == 0) | parent_is_shown]
        arena = self._grower().grow(self.arena, leaves, 1) if len(leaves) else self.arena
        order, barred = self._order(arena)
        if len(order):
            return replace(self, arena=arena, splits=np.append(self.splits, order[0]))
        grown = replace(self, arena=arena, barred=barred)
        return grown if self._prunes else grown._planned()

    def _planned(self) -> "Timeline":
        if self.pruning is not None:
            return self
        tree, in_arena = self._after(len(self.splits))
        plan = plan_pruning(self.training_set, tree, skeleton(tree))
        steps = plan.steps._replace(node=in_arena[plan.steps.node], source=in_arena[plan.steps.source])
        return replace(self, pruning=replace(plan, steps=steps))

    def at(self, position: int) -> "Timeline":
        known = self._looked_ahead()
        return replace(known, position=max(0, min(position, known.length)))._looked_ahead()

    def forward(self) -> "Timeline":
        known = self._looked_ahead()
        if known.position >= len(known.splits):
            known = known._planned()
        return known.at(self.position + 1)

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
        source = np.arange(len(self.tree))
        source[leaves] = -1
        stop = self.tree.nodes.stop.copy()
        stop[leaves] = why
        arena, in_tree = self.tree.relinked(source, stop)
        # The splits that are left keep their order.
        turn = np.zeros(len(self.arena), np.int64)
        turn[self.splits] = np.arange(len(self.splits))
        splits = np.flatnonzero(~arena.is_leaf)
        turns = turn[self._in_arena[in_tree[splits]]]
        return Timeline(self.training_set, arena, splits[np.argsort(turns)], len(splits))

    def pruned_by_hand(self, node: int) -> "Timeline":
        return self._edited(np.array([node]), Stop.BY_HAND)._looked_ahead()._settled(self._pruning_record)

    def split_at(self, node: int, division: SplitCounts | None) -> "Timeline":
        """With the node split by hand in this way, or with None as the algorithm would split it."""
        base = self._edited(np.array([node]), Stop.OPEN)
        node = base.arena.find(self.tree.path(node))
        by_hand = None
        if division:
            weighted_gain = max(division.gain(self.training_set.criterion), 0.0) * division.node_weight
            by_hand = HandSplit(division.split, division.blank, weighted_gain)
        arena = self._grower().grow(base.arena, np.array([node]), 1, by_hand)
        splits = base.splits if arena.is_leaf[node] else np.append(base.splits, node)
        return Timeline(self.training_set, arena, splits, len(splits))._looked_ahead()

    def grown_from(self, node: int) -> "Timeline":
        """With every leaf from this node down grown to the end, whatever had pruned it."""

        def subtree(tree: Tree) -> Bools:
            top = np.arange(len(tree)) == tree.find(self.tree.path(node))
            return np.asarray(top | tree.below(top))

        reopened = subtree(self.tree) & np.isin(self.tree.nodes.stop, REOPENED)
        base = self._edited(np.flatnonzero(reopened), Stop.OPEN)
        within = subtree(base.arena)
        grower = Grower(self.training_set, growing_rows(self.training_set))
        arena = grow_out(grower, base.arena, base._shown(base.arena), within)
        order, _ = base._order(arena, padded(within, len(arena), True))
        splits = np.append(base.splits, order)
        return Timeline(self.training_set, arena, splits, len(splits))._looked_ahead()
