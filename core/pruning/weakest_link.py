"""Cost-complexity pruning: the price of a leaf at which each subtree stops paying for itself.

A tree costs its risk, plus a price for each leaf. Making a split a leaf gives up the risk that its subtree saves, and
sheds all its leaves but one. So the split is worth keeping until the price reaches

    risk saved / extra leaves

Splits further down that give way at a lower price are gone by then, and count in neither figure. CART finds these
prices by cutting the weakest link again and again. One pass from the leaves up gives the same prices, if each subtree
hands its parent a heap of the prunes inside it.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..base import jit
from ..base.arrays import Bools, Floats, Ints
from ..base.jit import kernel
from ..tree.records import Nodes
from ..tree.tree import Tree
from .estimates import training_log_loss
from .record import Scale
from .steps import Action, Steps

# Prices this close, relatively, are one price.
SAME = 1e-10
# A price below this share of the root's risk is what rounding left of zero.
NOISE = 1e-14
EMPTY = -1


class Prunes(NamedTuple):
    """For each split, the prune that would make it a leaf."""

    price: Floats
    risk_saved: Floats
    extra_leaves: Floats


class Heaps(NamedTuple):
    """Skew heaps of prunes, the dearest on top. A prune goes by its node's number, and a heap by its top."""

    left: Ints
    right: Ints
    # For each node, the heap of the prunes in its subtree, or EMPTY.
    of_subtree: Ints


@kernel
def _merge(price: Floats, heaps: Heaps, first: int, second: int) -> int:
    """Walk down both right edges, taking the dearer top each time and swapping its children."""
    top, last = EMPTY, EMPTY
    while first != EMPTY or second != EMPTY:
        if first == EMPTY or (second != EMPTY and price[second] > price[first]):
            first, second = second, first
        if last == EMPTY:
            top = first
        else:
            heaps.left[last] = first
        if second == EMPTY:
            break
        last = first
        first = heaps.right[last]
        heaps.right[last] = heaps.left[last]
    return top


@kernel
def price_subtrees(nodes: Nodes, risk: Floats, protected: Bools, prunes: Prunes, heaps: Heaps) -> None:
    """Fill in each split's prune, children first. Prices start as 0, and heaps as EMPTY."""
    for node in range(len(risk) - 1, -1, -1):
        if not nodes.children[node]:
            continue
        # Start from the split alone, with its children as leaves.
        saved = risk[node]
        extra = nodes.children[node] - 1.0
        below = EMPTY
        for child in range(nodes.first_child[node], nodes.first_child[node] + nodes.children[node]):
            saved -= risk[child]
            below = _merge(prunes.price, heaps, below, heaps.of_subtree[child])
        # A prune below that is dearer than this one would come too late, so it becomes a part of this one.
        while below != EMPTY and not protected[node] and prunes.price[below] * extra > saved:
            saved += prunes.risk_saved[below]
            extra += prunes.extra_leaves[below]
            below = _merge(prunes.price, heaps, heaps.left[below], heaps.right[below])
        prunes.risk_saved[node] = saved
        prunes.extra_leaves[node] = extra
        prunes.price[node] = math.inf if protected[node] else max(saved, 0.0) / max(extra, 1.0)
        heaps.of_subtree[node] = _merge(prunes.price, heaps, below, node)


def risks(tree: Tree, scale: Scale) -> Floats:
    """What each node would cost as a leaf."""
    if scale is Scale.CP:
        return np.asarray(tree.errors / (tree.errors[0] or 1))
    if scale is Scale.LOG_LOSS:
        return training_log_loss(tree)
    return np.asarray(tree.nodes.weight * tree.nodes.impurity / tree.nodes.weight[0])


def _prices(tree: Tree, risk: Floats) -> Floats:
    size = len(tree)
    prunes = Prunes(price=np.zeros(size), risk_saved=np.zeros(size), extra_leaves=np.zeros(size))
    heaps = Heaps(left=np.full(size, EMPTY), right=np.full(size, EMPTY), of_subtree=np.full(size, EMPTY))
    jit.call(5 * size, price_subtrees, tree.nodes, risk, tree.protected, prunes, heaps)
    return np.where(prunes.price < risk[0] * NOISE, 0.0, prunes.price)


@dataclass(frozen=True)
class PruningPath:
    """A tree's whole cost-complexity path. Prices are shares of the root's weight, or of its errors for cp."""

    tree: Tree
    price: Floats
    # A node is a leaf of the pruned tree for strengths from `leaf_from` up to, but not including, `leaf_until`.
    leaf_from: Floats
    leaf_until: Floats

    @classmethod
    def of(cls, tree: Tree, scale: Scale = Scale.ALPHA) -> "PruningPath":
        nodes = tree.nodes
        price = _prices(tree, risks(tree, scale))
        leaf_from = np.where(tree.is_leaf, -math.inf, price)
        leaf_until = np.full(len(tree), math.inf)
        for level in tree.levels[1:]:
            leaf_until[level] = leaf_from[nodes.parent[level]]
            leaf_from[level] = np.minimum(leaf_from[level], leaf_until[level])
        return cls(tree, price, leaf_from, leaf_until)

    def strengths(self) -> Floats:
        """The least strength that gives each subtree on the path, ascending from 0."""
        prices = np.unique(np.append(self.leaf_from[np.isfinite(self.leaf_from)], 0))
        last_of_its_like = np.append(np.diff(prices) > SAME * prices[1:], True)
        return np.asarray(prices[last_of_its_like])

    def leaf_spans(self, strengths: Floats) -> tuple[Ints, Ints]:
        """Among some ascending strengths: the first at which each node is a leaf, and the first at which it is gone."""
        reach = strengths * (1 + SAME)
        return np.searchsorted(reach, self.leaf_from), np.searchsorted(reach, self.leaf_until)

    def totals(self, amounts: Floats, strengths: Floats) -> Floats:
        """At each of some ascending strengths, the sum of the amounts over the pruned tree's leaves."""
        joins, goes = self.leaf_spans(strengths)
        ever = joins < goes
        size = len(strengths) + 1
        change = np.bincount(joins[ever], amounts[ever], size) - np.bincount(goes[ever], amounts[ever], size)
        return np.asarray(np.cumsum(change)[:-1], np.float64)

    def kept(self, strength: float) -> Bools:
        """The splits of the tree that this strength leaves."""
        return np.asarray(self.leaf_from > strength * (1 + SAME))

    def steps(self, strength: float, spared: Bools | None = None) -> Steps:
        """The prunes up to this strength, weakest link first. The spared splits, with their ancestors, stay."""
        kept = self.kept(strength) if spared is None else self.kept(strength) | spared
        goes_by_itself = self.price < self.leaf_until
        under_a_kept_split = np.append(True, kept[self.tree.nodes.parent[1:]])
        nodes = np.flatnonzero(~self.tree.is_leaf & ~kept & (goes_by_itself | under_a_kept_split))
        nodes = nodes[np.argsort(self.leaf_from[nodes], kind="stable")]
        return Steps.of(nodes, Action.WEAKEST_LINK, self.price[nodes], strength)
