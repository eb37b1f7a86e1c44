"""What a tree or a forest answers in each cell of the map. Grids are indexed [up, across]."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats, Ints
from ...base.progress import checkpoint
from ...models.combining import CombinedAnswers
from ...tree.node import Node
from ...tree.records import Kind
from ...tree.routing import Rows, answer, visits
from ...tree.tree import Tree
from .features import Axes

OUTSIDE = -1


@dataclass(frozen=True, eq=False)
class Grid:
    """The values that each cell stands for: two that vary, and the rest held."""

    axes: Axes
    across: Floats
    up: Floats
    held: Mapping[int, float]


def _alike(tree: Tree, feature: int | None, values: Floats) -> tuple[Floats, Ints]:
    """One value from each run that the tree cannot tell apart, and which of those each value goes with."""
    if feature is None:
        return values[:1], np.zeros(len(values), np.int64)
    kinds = values
    if not tree.schema.features[feature].categorical:
        cuts = tree.tests.cut[(tree.tests.feature == feature) & (tree.tests.kind == Kind.CUT)]
        kinds = np.where(np.isnan(values), values, np.searchsorted(np.sort(cuts), values))
    _, first, which = np.unique(kinds, return_index=True, return_inverse=True)
    return values[first], which


def _probes(tree: Tree, grid: Grid) -> tuple[Rows, Ints]:
    """The few rows that need sending down the tree, and which of them answers for each cell."""
    across, column = _alike(tree, grid.axes.across, grid.across)
    up, row = _alike(tree, grid.axes.up, grid.up)
    size = len(across) * len(up)
    values = {feature: np.full(size, value) for feature, value in grid.held.items()}
    values[grid.axes.across] = np.tile(across, len(up))
    if grid.axes.up is not None:
        values[grid.axes.up] = np.repeat(up, len(across))
    return Rows(values, size), row[:, None] * len(across) + column


def answers_on(trees: Sequence[Tree], grid: Grid) -> Floats:
    """Each cell's class shares, or its value, along a third dimension."""
    combined = CombinedAnswers(len(grid.up) * len(grid.across), trees[0].answers.shape[1])
    for tree in trees:
        checkpoint()
        rows, probe = _probes(tree, grid)
        combined.add(answer(tree, rows, 1)[probe.ravel()])
    return combined.result().reshape(len(grid.up), len(grid.across), -1)


def ancestors_at(tree: Tree, nodes: Ints, depth: int) -> Ints:
    """Each node's ancestor at this depth, or itself if it is no deeper."""
    nodes = nodes.copy()
    while (deeper := tree.nodes.depth[nodes] > depth).any():
        nodes[deeper] = tree.nodes.parent[nodes[deeper]]
    return nodes


def leaves_on(tree: Tree, grid: Grid, cursor: Node) -> Ints:
    """Each cell's leaf. A shared blank counts under the cursor if it can, and else where most of it goes."""
    rows, probe = _probes(tree, grid)
    found = visits(tree, rows, 1)
    under_cursor = ancestors_at(tree, found.leaf, cursor.depth) == cursor.id
    order = np.lexsort((-found.fraction, ~under_cursor, found.row))
    _, first = np.unique(found.row[order], return_index=True)
    return np.asarray(found.leaf[order[first]][probe])


def branches_under(node: Node, tree: Tree, leaves: Ints) -> Ints:
    """The child of the node that each leaf is under; the node itself if it is the leaf; or else OUTSIDE."""
    children = ancestors_at(tree, leaves, node.depth + 1)
    return np.where(ancestors_at(tree, children, node.depth) == node.id, children, OUTSIDE)


def coarsened(tree: Tree, leaves: Ints, most: int) -> Ints:
    """The leaves, or their ancestors at the greatest depth that makes no more than so many regions."""
    nodes, place = np.unique(leaves, return_inverse=True)
    depth = int(tree.nodes.depth[nodes].max())
    while depth > 1 and len(np.unique(nodes)) > most:
        depth -= 1
        nodes = ancestors_at(tree, nodes, depth)
    return nodes[place].reshape(leaves.shape)
