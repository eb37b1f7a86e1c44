"""The tree as the rest of the engine holds it: read a node at a time, and edited by making a new one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ..base.arrays import Array, Ints, copied
from .decision import TIED
from .flat import FlatTree, NodePath
from .node import Node
from .rebuilding import graft, relink
from .records import Stop
from .routes import Routes

__all__ = ["TIED", "NodePath", "Tree"]


class Tree(FlatTree):
    @property
    def root(self) -> Node:
        return Node(self, 0)

    def node(self, number: int) -> Node:
        return Node(self, int(number))

    def __iter__(self) -> Iterator[Node]:
        """The nodes in the order of their numbers. `root.walk()` goes from top to bottom."""
        return (Node(self, number) for number in range(len(self)))

    @cached_property
    def routes(self) -> Routes:
        return Routes.of([self])

    def __getstate__(self) -> dict[str, Any]:
        """Predicting does not add to a pickle."""
        return {name: value for name, value in vars(self).items() if name != "routes"}

    def relinked(self, source: Ints, stop: Ints) -> tuple["Tree", Ints]:
        """The tree in which each node has the split and children of its `source`, or is a leaf where that is -1.

        What the root cannot reach is dropped, and the rest is numbered level by level.
        Also returns each new node's old number.
        """
        flat, old_numbers = relink(self, source, stop)
        return _as_tree(flat), old_numbers

    def folded(self, nodes: Array | Sequence[int] = (), why: Stop = Stop.PRUNED) -> "Tree":
        """The tree with these nodes as leaves."""
        new_leaves = np.asarray(nodes, np.int64)
        source = np.arange(len(self))
        source[new_leaves] = -1
        stop = self.nodes.stop.copy()
        stop[new_leaves] = why.value
        tree, _ = self.relinked(source, stop)
        return tree

    def grafted(self, pieces: Sequence[tuple[int, "Tree"]]) -> "Tree":
        """The tree with each piece's root in the place of a leaf. Every node keeps its number.

        The rest of each piece is appended in turn, so a later piece may stand on a leaf of an earlier one.
        """
        return _as_tree(graft(self, pieces))

    def editable(self) -> "Tree":
        """A copy whose node arrays may be written to, until it is shared."""
        return replace(self, nodes=copied(self.nodes))


def _as_tree(flat: FlatTree) -> Tree:
    return Tree(flat.schema, flat.nodes, flat.tests, flat.members, flat.decision)
