"""Best first: the order in which the workbench steps, and in which a limit on leaves is spent."""

import heapq
import math

import numpy as np

from ..base.arrays import Bools, Ints
from ..tree.records import Stop
from ..tree.tree import Tree
from .grower import Grower
from .params import UNLIMITED


def best_first(tree: Tree, shown: Bools, most_leaves: int | None, within: Bools | None = None) -> tuple[Ints, Ints]:
    """The splits that are not shown yet, the largest weighted gain first; and the splits that the limit bars.

    Equal gains go to the shallower node, and then by the nodes' seeds, which depend only on their paths.
    """
    nodes = tree.nodes
    root_cost = max(nodes.weight[0] * nodes.impurity[0], math.ulp(0))
    queue = np.lexsort((nodes.seed, nodes.depth, -np.round(nodes.weighted_gain / root_cost, 12)))
    turn = np.empty(len(tree), np.int64)
    turn[queue] = np.arange(len(tree))
    shown_leaves = np.append(True, shown[nodes.parent[1:]]) & ~shown
    leaves = int(shown_leaves.sum())
    ready = shown_leaves & ~tree.is_leaf
    if within is not None:
        ready &= within
    # The heap holds turns. The loop reads lists, which Python indexes faster than arrays.
    heap = sorted(turn[ready].tolist())
    node_at = queue.tolist()
    turn_of = turn.tolist()
    first = nodes.first_child.tolist()
    children = nodes.children.tolist()
    order = []
    barred = []
    while heap:
        node = node_at[heapq.heappop(heap)]
        if leaves + children[node] - 1 > (most_leaves or UNLIMITED):
            barred.append(node)
            continue
        leaves += children[node] - 1
        order.append(node)
        for child in range(first[node], first[node] + children[node]):
            if children[child]:
                heapq.heappush(heap, turn_of[child])
    return np.array(order, np.int64), np.array(barred, np.int64)


def open_leaves(tree: Tree) -> Ints:
    return np.flatnonzero(tree.nodes.stop == Stop.OPEN.value)


def grow_out(grower: Grower, tree: Tree, shown: Bools, within: Bools | None = None) -> Tree:
    """Search every open leaf (of those `within`) that best-first growth can reach under the limit on leaves."""
    most = grower.training_set.settings.max_leaf_nodes
    within = np.ones(len(tree), np.bool_) if within is None else within
    while True:
        within = padded(within, len(tree), True)
        leaves = open_leaves(tree)
        leaves = leaves[within[leaves]]
        if most:
            opened = padded(shown, len(tree), False)
            opened[best_first(tree, opened, most, within)[0]] = True
            leaves = leaves[(leaves == 0) | opened[tree.nodes.parent[leaves]]]
        if not len(leaves):
            return tree
        if not most:
            return grower.grow(tree, leaves)
        tree = grower.grow(tree, leaves, 2)


def padded(marks: Bools, size: int, fill: bool) -> Bools:
    return np.concatenate([marks, np.full(size - len(marks), fill)])


def grown(grower: Grower, start: Tree) -> Tree:
    """The start, with its open leaves grown to the end."""
    shown = ~start.is_leaf
    tree = grow_out(grower, start, shown)
    most = grower.training_set.settings.max_leaf_nodes
    barred = best_first(tree, padded(shown, len(tree), False), most)[1] if most else ()
    return tree.folded(barred, Stop.LEAF_LIMIT)
