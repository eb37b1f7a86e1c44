"""How well each subtree on a pruning path ranks rows or estimates their class, where errors alone cannot tell.

A segment in which 15% churn beside one in which 1% do makes no fewer errors than their parent: both say "stays".
"""

import math
from typing import NamedTuple

import numpy as np

from ..base import jit
from ..base.arrays import Floats, Ints
from ..base.jit import inline, kernel
from .estimates import log_losses
from .weakest_link import PruningPath

NEGATIVE, POSITIVE = 0, 1


class LeafChanges(NamedTuple):
    """Nodes becoming leaves and ceasing to be, in the order of the strengths at which they do."""

    strength: Ints  # its place among the strengths
    rank: Ints  # of the node's share of positives, from 1
    classes: Floats  # [change, class]: the node's validation rows; negative when it ceases


@inline
def _weight_up_to(sums: Floats, rank: int, label: int) -> float:
    total = 0.0
    while rank > 0:
        total += sums[rank, label]
        rank -= rank & -rank
    return total


@inline
def _weight_below(sums: Floats, rank: int, label: int) -> float:
    """With half of the weight at the rank itself, as a tie counts half."""
    return (_weight_up_to(sums, rank - 1, label) + _weight_up_to(sums, rank, label)) / 2


@kernel
def count_ordered_pairs(changes: LeafChanges, sums: Floats, pairs: Floats) -> None:
    """Add to `pairs`, at each strength, the change in the weight of the pairs whose positive outranks their negative.

    `sums` is a Fenwick tree of each class's weight by rank, over the leaves so far.
    """
    all_positives = 0.0
    for j in range(len(changes.rank)):
        rank = changes.rank[j]
        negatives = changes.classes[j, NEGATIVE]
        positives = changes.classes[j, POSITIVE]
        negatives_below = _weight_below(sums, rank, NEGATIVE)
        positives_above = all_positives - _weight_below(sums, rank, POSITIVE)
        with_each_other = positives * negatives / 2
        pairs[changes.strength[j]] += positives * negatives_below + negatives * positives_above + with_each_other
        all_positives += positives
        while rank < len(sums):
            sums[rank, NEGATIVE] += negatives
            sums[rank, POSITIVE] += positives
            rank += rank & -rank


def roc_auc(path: PruningPath, classes: Floats, strengths: Floats) -> Floats:
    """At each strength, for rows with these weights of two classes in each node. NaN if they lack a class."""
    all_pairs = classes[0, NEGATIVE] * classes[0, POSITIVE]
    if all_pairs <= 0:
        return np.full(len(strengths), math.nan)
    joins, goes = path.leaf_spans(strengths)
    nodes = np.flatnonzero((joins < goes) & classes.any(axis=1))
    shares, rank = np.unique(path.tree.answers[nodes, POSITIVE].round(12), return_inverse=True)
    places = np.append(joins[nodes], goes[nodes])
    order = np.argsort(places, kind="stable")
    signed = np.concatenate([classes[nodes], -classes[nodes]])
    changes = LeafChanges(strength=places[order], rank=np.tile(rank + 1, 2)[order], classes=signed[order])
    pairs = np.zeros(len(strengths) + 1)
    jit.call(20 * len(order), count_ordered_pairs, changes, np.zeros((len(shares) + 1, 2)), pairs)
    return np.asarray(np.cumsum(pairs)[:-1] / all_pairs)


def log_loss(path: PruningPath, classes: Floats, strengths: Floats) -> Floats:
    """At each strength, the mean loss in bits of rows with these weights of the classes in each node."""
    return np.asarray(path.totals(log_losses(path.tree, classes), strengths) / classes[0].sum())
