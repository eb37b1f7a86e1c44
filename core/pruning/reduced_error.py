"""Reduced-error pruning: children first, a node becomes a leaf wherever that adds no validation error."""

import numpy as np

from ..growing.training_set import TrainingSet
from ..splitting.records import TIE
from ..tree.tree import Tree
from .steps import Action, Steps
from .validation import JudgingRows, validate


def reduced_error(training_set: TrainingSet, tree: Tree, judging: JudgingRows) -> Steps:
    as_leaf = validate(training_set, tree, judging).losses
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
