"""The ways of rows through a tree, and of a tree to its root, in the forms that scikit-learn gives them."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import get_config
from sklearn.utils import Bunch

from ..base.arrays import Ints
from ..pruning.record import Scale
from ..pruning.weakest_link import PruningPath, risks
from ..tree.routing import Rows, visits_in_batches
from ..tree.tree import Tree


def _marks(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Any:
    return sparse.csr_array((np.ones(len(rows), np.bool_), (rows, columns)), shape=shape)


def _lineages(tree: Tree) -> Any:
    """A matrix of nodes by nodes. A leaf's row marks the leaf and all that stand above it."""
    leaves = np.flatnonzero(tree.is_leaf)
    reached = leaves
    rows, columns = [], []
    while len(leaves):
        rows.append(leaves)
        columns.append(reached)
        has_parent = reached > 0
        leaves = leaves[has_parent]
        reached = tree.nodes.parent[reached[has_parent]]
    return _marks(np.concatenate(rows), np.concatenate(columns), (len(tree), len(tree)))


def _nodes_entered(tree: Tree, rows: Rows) -> Any:
    found = list(visits_in_batches(tree, rows))
    row = np.concatenate([visits.row for visits in found])
    leaf = np.concatenate([visits.leaf for visits in found])
    # A product of booleans marks a node once, however many of a row's leaves lie below it.
    return _marks(row, leaf, (rows.size, len(tree))) @ _lineages(tree)


def node_indicator(trees: Sequence[Tree], rows: Rows) -> Any:
    """A CSR matrix of rows by the nodes of each tree in turn, with 1 wherever any part of the row enters."""
    indicator = sparse.hstack([_nodes_entered(tree, rows) for tree in trees], format="csr")
    indicator.sort_indices()
    kind = sparse.csr_array if get_config().get("sparse_interface") == "sparray" else sparse.csr_matrix
    return kind(indicator, dtype=np.intp)


def pruning_path(tree: Tree) -> Any:
    """The whole tree at α = 0, and then an entry for each prune, the weakest link first."""
    risk = risks(tree, Scale.ALPHA)
    prunes = PruningPath.of(tree).steps(math.inf)
    parent = tree.nodes.parent

    # A split goes with its own prune, or else with the nearest one above it.
    turn = np.full(len(tree), -1)
    turn[prunes.node] = np.arange(len(prunes.node))
    for level in tree.levels[1:]:
        turn[level] = np.where(turn[level] >= 0, turn[level], turn[parent[level]])

    splits = ~tree.is_leaf
    saved = risk - np.bincount(parent[1:], risk[1:], len(tree))
    given_up = np.bincount(turn[splits], saved[splits], len(prunes.node))
    impurities = np.cumsum(np.append(risk[tree.is_leaf].sum(), given_up))
    return Bunch(ccp_alphas=np.append(0.0, prunes.figure), impurities=impurities)
