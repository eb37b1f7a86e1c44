"""Early pruning: a split is made only if it does better on the validation rows than its node does as a leaf."""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Ints
from ..growing.grower import Grower
from ..growing.sprouts import HandSplit
from ..splitting.records import TIE
from ..tree.records import Stop
from ..tree.tree import Tree
from .held_back import judging_rows
from .validation import validate


@dataclass(frozen=True)
class EarlyGrower(Grower):
    def grow(self, tree: Tree, leaves: Ints, levels: int | None = None, by_hand: HandSplit | None = None) -> Tree:
        """A level at a time, since each split is judged with its children as leaves."""
        if by_hand:
            return super().grow(tree, leaves, levels, by_hand)
        grown_levels = 0
        while len(leaves) and grown_levels != levels:
            old_nodes = len(tree)
            tree = self._grow_one_level(tree, leaves)
            leaves = old_nodes + np.flatnonzero(tree.nodes.stop[old_nodes:] == Stop.OPEN)
            grown_levels += 1
        return tree

    def _grow_one_level(self, tree: Tree, leaves: Ints) -> Tree:
        trial = super().grow(tree, leaves, 1)
        losses = validate(self.training_set, trial, judging_rows(self.training_set)).losses
        with_split = trial.sum_up(losses)[leaves]
        refused = ~trial.is_leaf[leaves] & (with_split >= losses[leaves] * (1 - TIE))
        if not refused.any():
            return trial
        # The others are grown again without them, so that every node keeps its number.
        tree = tree.editable()
        for figures, counted in zip(_figures(tree), _figures(trial), strict=True):
            figures[leaves] = counted[leaves]
        tree.nodes.stop[leaves[refused]] = Stop.PRUNED
        return tree if refused.all() else super().grow(tree, leaves[~refused], 1)


def _figures(tree: Tree) -> tuple[Floats, ...]:
    nodes = tree.nodes
    return nodes.rows, nodes.counts, nodes.weight, nodes.impurity, nodes.value
