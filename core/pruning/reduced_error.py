"""Reduced-error pruning: children first, a node becomes a leaf wherever that adds no validation error."""

import numpy as np

from ..base.errors import TreelabError
from ..base.notes import Setting
from ..data.dataset import Cases
from ..data.dealing import Fold
from ..growing.training_set import TrainingSet
from ..splitting.records import TIE
from ..tree.tree import Tree
from .steps import Action, Steps
from .validation import one_fold, validate

# One part in this many is held back, as in Weka's J48 and REPTree.
PARTS = 3


def held_back(training_set: TrainingSet) -> Fold:
    """The rows to grow on, and the rows to prune by."""
    fold = one_fold(training_set, PARTS, PARTS - 1)
    if not fold.is_usable:
        why = " holds a third of the training rows back, and these are too few, or all of one group or time."
        raise TreelabError(Setting("prune", "reduced-error"), why, code="nothing-to-hold-back")
    return fold


def reduced_error(training_set: TrainingSet, tree: Tree, validation: Cases) -> Steps:
    as_leaf = validate(training_set, tree, validation).losses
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
