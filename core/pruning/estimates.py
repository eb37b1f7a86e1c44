"""Cautious estimates of each node's class shares, for pruning alone. The shares that users see are plain counts.

A node's shares are drawn towards its parent's by a few rows. So no class has a share of 0, and a pure pocket of three
rows is not worth more than a large segment with twice the usual rate.
"""

import numpy as np

from ..base.arrays import Floats
from ..tree.tree import Tree

PRIOR_ROWS = 4
# With two classes, the prior is as many rows as hold this many of the rarer class.
PRIOR_EVENTS = 2


def _drawn_shares(tree: Tree) -> Floats:
    """The root's are drawn towards equal shares, by too little to matter unless it lacks a class."""
    nodes = tree.nodes
    weight_of_a_row = nodes.weight[0] / nodes.rows[0]
    class_count = len(tree.schema.classes)
    prior = PRIOR_ROWS * weight_of_a_row
    if class_count == 2:
        prior = PRIOR_EVENTS * nodes.weight[0] / max(nodes.counts[0].min(), 1)
    shares = np.empty(nodes.value.shape)
    shares[0] = (nodes.value[0] + weight_of_a_row / class_count) / (nodes.weight[0] + weight_of_a_row)
    for level in tree.levels[1:]:
        shares[level] = (nodes.value[level] + prior * shares[nodes.parent[level]]) / (nodes.weight[level, None] + prior)
    return shares


def _bits(classes: Floats, shares: Floats) -> Floats:
    return np.asarray(-(classes * np.log2(np.maximum(shares, np.finfo(np.float64).tiny))).sum(axis=1))


def log_losses(tree: Tree, classes: Floats) -> Floats:
    """Each node's loss in bits, as a leaf, on rows with these weights of the classes in each node."""
    return _bits(classes, _drawn_shares(tree))


def training_log_loss(tree: Tree) -> Floats:
    """Each node's part of the mean loss on the training rows: its entropy, but for the caution.

    Two classes weigh the same, as they do in ROC AUC, however rare one is.
    """
    classes = tree.nodes.value
    shares = _drawn_shares(tree)
    if len(tree.schema.classes) == 2:
        classes = classes / shares[0]
        shares = shares / shares[0]
        shares /= shares.sum(axis=1, keepdims=True)
    return np.asarray(_bits(classes, shares) / classes[0].sum())
