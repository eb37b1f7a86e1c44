"""A tree as flat arrays, and what is worked out for all of its nodes at once, with no recursion."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..base.arrays import Array, Bools, Floats, Ints, starts
from ..data.dataset import Schema
from .branching import share_of
from .decision import PLAIN, TIED, Decision
from .records import SHARED, Band, Nodes, Stop, Tests
from .split import Split, read_split

# A node's address: the branch taken at each split from the root. Unlike its number, it survives edits.
NodePath = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class FlatTree:
    """The arrays are never changed once made, so whatever follows from them is cached."""

    schema: Schema
    nodes: Nodes
    tests: Tests
    members: Ints
    decision: Decision = PLAIN

    def __len__(self) -> int:
        return len(self.nodes.parent)

    @cached_property
    def is_leaf(self) -> Bools:
        return np.asarray(self.nodes.children == 0)

    @cached_property
    def leaves(self) -> int:
        return int(self.is_leaf.sum())

    @cached_property
    def depth(self) -> int:
        return int(self.nodes.depth.max())

    @cached_property
    def own_answers(self) -> Floats:
        """The class shares, or the value, of each node's rows. An empty node answers as its parent."""
        nodes = self.nodes
        value = nodes.value
        weight = nodes.weight
        if weight.min() <= 0:
            source = np.arange(len(self))
            while (empty := (weight[source] <= 0) & (source > 0)).any():
                source[empty] = nodes.parent[source[empty]]
            value = value[source]
            weight = weight[source]
        return value.copy() if self.schema.regression else value / weight[:, None]

    def band(self, node: int) -> Band:
        return Band(float(self.nodes.floor[node]), float(self.nodes.ceiling[node]))

    @cached_property
    def is_banded(self) -> bool:
        """Whether a monotone constraint bounds any node."""
        return bool(np.isfinite(self.nodes.ceiling).any())

    @cached_property
    def answers(self) -> Floats:
        """Each node's class shares, or its value, held within its band."""
        if not self.is_banded:
            return self.own_answers
        level = np.clip(self.own_answers[:, -1], self.nodes.floor, self.nodes.ceiling)
        return level[:, None] if self.schema.regression else np.stack([1 - level, level], axis=1)

    @cached_property
    def held(self) -> Bools:
        """The nodes whose band moves their answer."""
        return ~np.isclose(self.answers[:, -1], self.own_answers[:, -1], rtol=TIED, atol=0)

    def decided(self, answers: Floats) -> Array:
        """The class code, or value, that the tree says for each row of answers."""
        return self.decision.said(self.schema, answers)

    @cached_property
    def predictions(self) -> Array:
        """Each node's class code, or its value."""
        return self.decided(self.answers)

    @cached_property
    def cheapest(self) -> Array:
        """What each node would say with no threshold. Pruning goes by this."""
        if self.decision.threshold is None:
            return self.predictions
        return self.decision.without_threshold.said(self.schema, self.answers)

    @cached_property
    def _value_range(self) -> tuple[float, float]:
        return float(self.predictions.min()), float(np.ptp(self.predictions))

    def height_of(self, node: int) -> float:
        """Where a regression node's value lies between the tree's least and greatest, from 0 to 1."""
        least, span = self._value_range
        return float(self.predictions[node] - least) / span if span else 0.5

    @cached_property
    def weighted_impurities(self) -> Floats:
        """Each node's impurity × its weight."""
        return self.nodes.impurity * self.nodes.weight

    @cached_property
    def errors(self) -> Floats:
        """Each node's misclassified training weight, or what that costs, or its summed error, were it a leaf."""
        nodes = self.nodes
        if self.schema.regression:
            return self.weighted_impurities
        if self.decision.has_costs:
            return np.asarray(self.decision.expected_costs(nodes.value).min(axis=1))
        return np.asarray(np.maximum(nodes.weight - nodes.value.max(axis=1), 0))

    @cached_property
    def used(self) -> list[int]:
        """The features that some split or surrogate tests."""
        return np.flatnonzero(np.bincount(self.tests.feature)).tolist()

    @cached_property
    def protected(self) -> Bools:
        """The splits made by hand, and those that lead to them."""
        return self.with_ancestors(np.flatnonzero(self.nodes.manual))

    @cached_property
    def by_hand(self) -> Bools:
        """The nodes that were split or pruned by hand."""
        return np.asarray(self.nodes.manual | (self.nodes.stop == Stop.BY_HAND))

    @cached_property
    def shares_blanks(self) -> bool:
        """Whether a row may reach several leaves."""
        return bool((self.nodes.blank[~self.is_leaf] == SHARED).any())

    @property
    def edited(self) -> bool:
        return bool(self.by_hand.any())

    def with_ancestors(self, nodes: Ints) -> Bools:
        """A mark on each of these nodes, and on every node above one."""
        marked = np.zeros(len(self), np.bool_)
        while len(nodes):
            marked[nodes] = True
            nodes = np.unique(self.nodes.parent[nodes[nodes > 0]])
            nodes = nodes[~marked[nodes]]
        return marked

    def children(self, node: int) -> range:
        first = int(self.nodes.first_child[node])
        return range(first, first + int(self.nodes.children[node]))

    def branch(self, node: int) -> int:
        """Which of its parent's branches the node is."""
        return node - int(self.nodes.first_child[self.nodes.parent[node]])

    def share(self, node: int) -> float:
        """The part of a fractional row that the node's parent passes to it."""
        return share_of(self.nodes.weight, self.nodes.children, int(self.nodes.parent[node]), node)

    def blank_shares(self, node: int) -> dict[int, float]:
        """The children that a row enters if no test can place it, each with the row's part there."""
        if self.nodes.blank[node] != SHARED:
            return {self.children(node)[self.nodes.blank[node]]: 1.0}
        return {child: share for child in self.children(node) if (share := self.share(child)) > 0}

    def splits(self, node: int) -> list[Split]:
        """The node's split, then its surrogates."""
        first = int(self.nodes.first_test[node])
        return [read_split(self.tests, self.members, test) for test in range(first, first + self.nodes.tests[node])]

    def split(self, node: int) -> Split:
        return read_split(self.tests, self.members, int(self.nodes.first_test[node]))

    def lineage(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        line = [node]
        while line[-1]:
            line.append(int(self.nodes.parent[line[-1]]))
        return line[::-1]

    def path(self, node: int) -> NodePath:
        return tuple(map(self.branch, self.lineage(node)[1:]))

    def find(self, path: NodePath) -> int:
        """The node at the path, or the last node on the way to it."""
        node = 0
        for branch in path:
            if branch >= self.nodes.children[node]:
                break
            node = int(self.nodes.first_child[node]) + branch
        return node

    def walk(self, most_depth: int | None = None) -> Iterator[int]:
        """The nodes from top to bottom, each before its children."""
        stack = [0]
        while stack:
            node = stack.pop()
            yield node
            if most_depth is None or self.nodes.depth[node] < most_depth:
                stack.extend(reversed(self.children(node)))

    @cached_property
    def levels(self) -> list[Ints]:
        """The nodes at each depth."""
        order = np.argsort(self.nodes.depth, kind="stable")
        return np.split(order, np.cumsum(np.bincount(self.nodes.depth))[:-1])

    def deepest_within(self, most_nodes: int) -> int:
        """The greatest depth down to which the tree has no more than so many nodes."""
        nodes_so_far = np.cumsum(np.bincount(self.nodes.depth))
        return int(np.count_nonzero(nodes_so_far <= most_nodes)) - 1

    def splits_on(self, feature: int) -> Bools:
        """The nodes whose own split tests the feature."""
        marked = ~self.is_leaf
        marked[marked] = self.tests.feature[self.nodes.first_test[marked]] == feature
        return marked

    def sum_up(self, amounts: Array) -> Array:
        """For each node, the sum of the leaves' amounts below it."""
        total = amounts.astype(np.result_type(amounts, 0))
        total[~self.is_leaf] = 0
        for level in reversed(self.levels[1:]):
            np.add.at(total, self.nodes.parent[level], total[level])
        return total

    @cached_property
    def leaves_below(self) -> Ints:
        return self.sum_up(np.ones(len(self), np.int64))

    @cached_property
    def top_to_bottom(self) -> Ints:
        """The nodes in the order of `walk`."""
        nodes = self.nodes
        subtree_size = np.ones(len(self), np.int64)
        for level in reversed(self.levels[1:]):
            np.add.at(subtree_size, nodes.parent[level], subtree_size[level])
        # A node comes after its parent and its elder siblings' subtrees. Siblings stand together, so a running
        # total gives the size of those.
        running_size = starts(subtree_size)
        place = np.zeros(len(self), np.int64)
        for level in self.levels[1:]:
            parents = nodes.parent[level]
            under_elders = running_size[level] - running_size[nodes.first_child[parents]]
            place[level] = place[parents] + 1 + under_elders
        order = np.empty(len(self), np.int64)
        order[place] = np.arange(len(self))
        return order

    def below(self, marked: Bools) -> Bools:
        """The nodes that have a marked ancestor."""
        covered = np.zeros(len(self), np.bool_)
        for level in self.levels[1:]:
            parents = self.nodes.parent[level]
            covered[level] = covered[parents] | marked[parents]
        return covered
