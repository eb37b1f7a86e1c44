"""Sending training rows through splits that exist already."""

from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np

from ..base import jit
from ..base.arrays import Ints, ranges
from ..base.progress import checkpoint
from ..splitting.records import Data, Rules, Work, new_work
from ..tree.records import Tests
from ..tree.tree import Tree
from .partition import divide, send_down
from .training_set import Problem, Sample

Result = TypeVar("Result")


def loaded(data: Data, rules: Rules, sample: Sample, room: int = 2) -> Work:
    """Scratch space with the sample at the foot of its stack."""
    rows = len(sample.rows)
    work = new_work(data, rules, rows, room * rows + 16)
    work.rows[:rows], work.fraction[:rows] = sample
    return work


def stacked(work: Work, start: int, rows: int) -> Sample:
    return Sample(work.rows[start : start + rows].copy(), work.fraction[start : start + rows].copy())


class Sender:
    """Sends samples down one tree, whose node arrays `send` writes to."""

    def __init__(self, problem: Problem, tree: Tree, tests: Tests | None = None) -> None:
        self.data, self.rules, self.tree = problem.data, problem.rules, tree
        self.tests = tests or problem.in_ranks(tree.tests)
        self._stack, self._leaves = np.empty((len(tree), 3), np.int64), np.empty(len(tree), np.int64)
        self._work: Work | None = None

    def _attempt(self, sample: Sample, run: Callable[[Work], Result | None]) -> Result:
        """Fractional rows enter several branches, so the stack may have to grow."""
        rows, room = len(sample.rows), 2
        while True:
            if self._work is None or len(self._work.keys) < rows:
                self._work = loaded(self.data, self.rules, sample, room)
            self._work.rows[:rows], self._work.fraction[:rows] = sample
            if (result := run(self._work)) is not None:
                return result
            self._work, room = None, 4 * room

    def divide(self, node: int, sample: Sample) -> list[Sample]:
        """The rows of each of the node's children."""
        tree, rows = self.tree, len(sample.rows)

        def run(work: Work) -> list[Sample] | None:
            if not jit.call(rows, divide, self.data, work, tree.nodes, self.tests, tree.members, node, 0, rows):
                return None
            parts, start = [], 0
            for count in work.present[: tree.nodes.children[node]].tolist():
                parts.append(stacked(work, start, count))
                start += count
            return parts

        return self._attempt(sample, run)

    def send(self, node: int, sample: Sample) -> Ints:
        """Write the figures of the node's subtree for these rows. Returns its leaves."""
        tree, rows = self.tree, len(sample.rows)

        def run(work: Work) -> Ints | None:
            self._stack[0] = node, 0, rows
            arguments = (self.data, self.rules, work, tree.nodes, self.tests, tree.members, self._stack, self._leaves)
            count = jit.call(10 * rows, send_down, *arguments)
            return self._leaves[:count] if count >= 0 else None

        return self._attempt(sample, run)


def samples_at(problem: Problem, tree: Tree, wanted: Iterable[int], root: Sample | None = None) -> dict[int, Sample]:
    """The training rows in each of the wanted nodes."""
    targets = set(wanted)
    if targets <= {0}:
        return dict.fromkeys(targets, root or problem.everything)
    on_the_way = tree.with_ancestors(np.array(sorted(targets), np.int64))
    above = np.unique(tree.nodes.parent[on_the_way][1:])
    sender = Sender(
        problem, tree, problem.in_ranks(tree.tests, ranges(tree.nodes.first_test[above], tree.nodes.tests[above]))
    )
    found, stack, dividing = {}, [(0, root or problem.everything)], set(above.tolist())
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


def recounted(problem: Problem, tree: Tree, root: Sample | None = None) -> Tree:
    """The same splits, with every node's figures taken from these rows."""
    tree = tree.editable()
    Sender(problem, tree).send(0, root or problem.everything)
    nodes = tree.nodes
    cost = nodes.weight * nodes.impurity
    below = np.bincount(nodes.parent[1:], cost[1:], len(tree))
    nodes.drop[:] = np.where(nodes.children > 0, np.maximum(cost - below, 0), 0)
    return tree
