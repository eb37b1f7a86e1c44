"""Reduced-error pruning: children first, a node becomes a leaf wherever that adds no validation error."""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Ints
from ..growing.training_set import Sample, TrainingSet
from ..splitting.records import TIE
from ..tree.tree import Tree
from .steps import Action, Steps
from .validation import deal, node_losses

# One part in this many is held back, as in Weka's J48 and REPTree.
PARTS = 3


class HeldBack(NamedTuple):
    growing: Sample
    validation: Ints


def held_back(training_set: TrainingSet) -> HeldBack:
    """The rows to grow on, and the rows to prune by."""
    [last_part] = deal(training_set, PARTS, slice(-1, None))
    return HeldBack(*last_part)


def reduced_error(training_set: TrainingSet, tree: Tree, validation: Ints) -> Steps:
    as_leaf, _ = node_losses(training_set, tree, validation)
    as_subtree = np.zeros(len(tree))
    may_cut = ~tree.is_leaf & ~tree.protected
    cut = np.zeros(len(tree), np.bool_)
    for depth in range(tree.depth, -1, -1):
        level = tree.levels[depth]
        cut[level] = may_cut[level] & (as_leaf[level] <= as_subtree[level] * (1 + TIE))
        if depth > 0:
            after_pruning = np.where(cut[level] | tree.is_leaf[level], as_leaf[level], as_subtree[level])
            np.add.at(as_subtree, tree.nodes.parent[level], after_pruning)
    nodes = np.flatnonzero(cut)[::-1]
    return Steps.of(nodes, Action.REDUCED_ERROR, as_leaf[nodes], as_subtree[nodes])
