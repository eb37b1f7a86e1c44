"""Reduced-error pruning: children first, a node becomes a leaf wherever that adds no validation error."""

import numpy as np

from ..base.arrays import Ints
from ..growing.training_set import Sample, TrainingSet
from ..splitting.records import TIE
from ..tree.tree import Tree
from .steps import Action, Steps
from .validation import deal, node_losses

# One part in this many is held back, as in Weka's J48 and REPTree.
PARTS = 3


def held_back(training_set: TrainingSet) -> tuple[Sample, Ints]:
    """The rows to grow on, and the rows to prune by."""
    return deal(training_set, PARTS, slice(-1, None))[0]


def reduced_error(training_set: TrainingSet, tree: Tree) -> Steps:
    as_leaf = node_losses(training_set, tree, held_back(training_set)[1])[0]
    as_subtree, cut = np.zeros(len(tree)), np.zeros(len(tree), np.bool_)
    for level in tree.levels[::-1]:
        cut[level] = ~tree.is_leaf[level] & ~tree.protected[level] & (as_leaf[level] <= as_subtree[level] * (1 + TIE))
        if level[0]:
            kept = np.where(cut[level] | tree.is_leaf[level], as_leaf[level], as_subtree[level])
            np.add.at(as_subtree, tree.nodes.parent[level], kept)
    nodes = np.flatnonzero(cut)[::-1]
    return Steps.of(nodes, Action.REDUCED_ERROR, as_leaf[nodes], as_subtree[nodes])
