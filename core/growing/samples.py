"""Sending training rows through splits that exist already."""

from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np

from ..base import jit
from ..base.arrays import Ints, ranges
from ..base.progress import checkpoint
from ..splitting.records import EncodedRows, Scratch, SearchParams, new_scratch
from ..tree.records import Tests
from ..tree.tree import Tree
from .partition import divide, send_down
from .training_set import Sample, TrainingSet

Result = TypeVar("Result")


def loaded(data: EncodedRows, params: SearchParams, sample: Sample, room: int = 2) -> Scratch:
    """Scratch space with the sample at the foot of its stack."""
    rows = len(sample.rows)
    scratch = new_scratch(data, params, rows, room * rows + 16)
    scratch.rows[:rows], scratch.fraction[:rows] = sample
    return scratch


def stacked(scratch: Scratch, start: int, rows: int) -> Sample:
    return Sample(scratch.rows[start : start + rows].copy(), scratch.fraction[start : start + rows].copy())


class Sender:
    """Sends samples down one tree, whose node arrays `send` writes to."""

    def __init__(self, training_set: TrainingSet, tree: Tree, tests: Tests | None = None) -> None:
        self.data, self.params, self.tree = training_set.data, training_set.params, tree
        self.tests = tests or training_set.in_ranks(tree.tests)
        self._stack, self._leaves = np.empty((len(tree), 3), np.int64), np.empty(len(tree), np.int64)
        self._scratch: Scratch | None = None

    def _attempt(self, sample: Sample, run: Callable[[Scratch], Result | None]) -> Result:
        """Fractional rows enter several branches, so the stack may have to grow."""
        rows, room = len(sample.rows), 2
        while True:
            if self._scratch is None or len(self._scratch.keys) < rows:
                self._scratch = loaded(self.data, self.params, sample, room)
            self._scratch.rows[:rows], self._scratch.fraction[:rows] = sample
            if (result := run(self._scratch)) is not None:
                return result
            self._scratch, room = None, 4 * room

    def divide(self, node: int, sample: Sample) -> list[Sample]:
        """The rows of each of the node's children."""
        tree, rows = self.tree, len(sample.rows)

        def run(scratch: Scratch) -> list[Sample] | None:
            if not jit.call(rows, divide, self.data, scratch, tree.nodes, self.tests, tree.members, node, 0, rows):
                return None
            parts, start = [], 0
            for count in scratch.present[: tree.nodes.children[node]].tolist():
                parts.append(stacked(scratch, start, count))
                start += count
            return parts

        return self._attempt(sample, run)

    def send(self, node: int, sample: Sample) -> Ints:
        """Write the figures of the node's subtree for these rows. Returns its leaves."""
        tree, rows = self.tree, len(sample.rows)

        def run(scratch: Scratch) -> Ints | None:
            self._stack[0] = node, 0, rows
            arguments = (
                self.data,
                self.params,
                scratch,
                tree.nodes,
                self.tests,
                tree.members,
                self._stack,
                self._leaves,
            )
            count = jit.call(10 * rows, send_down, *arguments)
            return self._leaves[:count] if count >= 0 else None

        return self._attempt(sample, run)


def samples_at(
    training_set: TrainingSet, tree: Tree, wanted: Iterable[int], root: Sample | None = None
) -> dict[int, Sample]:
    """The training rows in each of the wanted nodes."""
    targets = set(wanted)
    if targets <= {0}:
        return dict.fromkeys(targets, root or training_set.everything)
    on_the_way = tree.with_ancestors(np.array(sorted(targets), np.int64))
    above = np.unique(tree.nodes.parent[on_the_way][1:])
    sender = Sender(
        training_set,
        tree,
        training_set.in_ranks(tree.tests, ranges(tree.nodes.first_test[above], tree.nodes.tests[above])),
    )
    found, stack, dividing = {}, [(0, root or training_set.everything)], set(above.tolist())
    while stack:
        checkpoint()
        node, sample = stack.pop()
        if node in targets:
            found[node] = sample
        if node in dividing:
            stack += [
                part
                for part in zip(tree.children(node), sender.divide(node, sample), strict=True)
                if on_the_way[part[0]]
            ]
    return found


def recounted(training_set: TrainingSet, tree: Tree, root: Sample | None = None) -> Tree:
    """The same splits, with every node's figures taken from these rows."""
    tree = tree.editable()
    Sender(training_set, tree).send(0, root or training_set.everything)
    nodes = tree.nodes
    cost = nodes.weight * nodes.impurity
    below = np.bincount(nodes.parent[1:], cost[1:], len(tree))
    nodes.weighted_gain[:] = np.where(nodes.children > 0, np.maximum(cost - below, 0), 0)
    return tree
