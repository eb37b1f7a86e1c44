"""Cost-complexity pruning: the price of a leaf at which each subtree stops paying for itself."""

import math
from dataclasses import dataclass

import numpy as np

from ..base import jit
from ..base.arrays import Bools, Floats, Ints
from ..base.jit import kernel
from ..tree.records import Nodes
from ..tree.tree import Tree
from .steps import Action, Steps

# Prices this close, relatively, are one price.
SAME = 1e-10


@kernel
def _merge(price: Floats, links: Ints, first: int, second: int) -> int:
    """Merge two skew heaps, the dearest on top. -1 is the empty heap."""
    top, last = -1, -1
    while first >= 0 or second >= 0:
        if first < 0 or (second >= 0 and price[second] > price[first]):
            first, second = second, first
        if last < 0:
            top = first
        else:
            links[last, 0] = first
        if second < 0:
            break
        last, first = first, links[first, 1]
        links[last, 1] = links[last, 0]
    return top


@kernel
def price_subtrees(
    nodes: Nodes, risk: Floats, protected: Bools, price: Floats, saved: Floats, extra: Floats, links: Ints
) -> None:
    """Children first. A node's price is the risk that its subtree saves for each extra leaf, counting only
    the splits below that outlast it. `links[node, 2]` is the heap of the prunes below that are still to come."""
    for node in range(len(risk) - 1, -1, -1):
        links[node, 0], links[node, 1], links[node, 2] = -1, -1, -1
        price[node] = 0.0
        if nodes.children[node]:
            heap = -1
            saved[node], extra[node] = risk[node], nodes.children[node] - 1.0
            for child in range(nodes.first_child[node], nodes.first_child[node] + nodes.children[node]):
                saved[node] -= risk[child]
                heap = _merge(price, links, heap, links[child, 2])
            while heap >= 0 and not protected[node] and price[heap] * extra[node] > saved[node]:
                saved[node] += saved[heap]
                extra[node] += extra[heap]
                heap = _merge(price, links, links[heap, 0], links[heap, 1])
            price[node] = math.inf if protected[node] else max(saved[node], 0.0) / max(extra[node], 1.0)
            links[node, 2] = _merge(price, links, heap, node)


@dataclass(frozen=True)
class PruningPath:
    """A tree's whole cost-complexity path. Prices are shares of the root's weight, or of its risk for --cp."""

    tree: Tree
    price: Floats
    # A node is a leaf of the pruned tree for strengths from `leaf_from` up to, but not including, `leaf_until`.
    leaf_from: Floats
    leaf_until: Floats

    @classmethod
    def of(cls, tree: Tree, as_rpart: bool = False) -> "PruningPath":
        nodes = tree.nodes
        risk = tree.errors / (tree.errors[0] or 1) if as_rpart else nodes.weight * nodes.impurity / nodes.weight[0]
        price, saved, extra = np.empty((3, len(tree)))
        links = np.empty((len(tree), 3), np.int64)
        jit.call(5 * len(tree), price_subtrees, nodes, risk, tree.protected, price, saved, extra, links)
        price[price < risk[0] * 1e-14] = 0
        start, until = np.where(tree.is_leaf, -math.inf, price), np.full(len(tree), math.inf)
        for level in tree.levels[1:]:
            until[level] = start[nodes.parent[level]]
            start[level] = np.minimum(start[level], until[level])
        return cls(tree, price, start, until)

    def strengths(self) -> Floats:
        """The least strength that gives each subtree on the path, ascending from 0."""
        prices = np.unique(np.append(self.leaf_from[np.isfinite(self.leaf_from)], 0))
        return np.asarray(prices[np.append(np.diff(prices) > SAME * prices[1:], True)])

    def totals(self, amounts: Floats, strengths: Floats) -> Floats:
        """At each of some ascending strengths, the sum of the amounts over the pruned tree's leaves."""
        first, last = (np.searchsorted(strengths * (1 + SAME), edge) for edge in (self.leaf_from, self.leaf_until))
        held, size = first < last, len(strengths) + 1
        change = np.bincount(first[held], amounts[held], size) - np.bincount(last[held], amounts[held], size)
        return np.asarray(np.cumsum(change)[:-1], np.float64)

    def steps(self, strength: float) -> Steps:
        """The prunes up to this strength, weakest link first."""
        own = ~self.tree.is_leaf & (self.price <= strength * (1 + SAME)) & (self.price < self.leaf_until)
        nodes = np.flatnonzero(own)
        nodes = nodes[np.argsort(self.price[nodes], kind="stable")]
        return Steps.of(nodes, Action.WEAKEST_LINK, self.price[nodes], strength)
