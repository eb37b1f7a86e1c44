"""Sending training rows through splits that exist already."""

from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np

from ..base import jit
from ..base.arrays import Ints, ranges
from ..base.progress import checkpoint
from ..splitting.records import EncodedRows, SearchParams, Span
from ..splitting.scratch_records import Scratch, new_scratch
from ..tree.records import Tests
from ..tree.tree import Tree
from .partition import NO_ROOM, RankedTests, divide, new_waiting, send_down
from .training_set import Sample, TrainingSet

Result = TypeVar("Result")

# A larger sample is worth checking for fractions that are all 1, which need no memory.
MANY_ROWS = 10_000


def _load(scratch: Scratch, sample: Sample) -> None:
    scratch.stack.row[: len(sample.rows)] = sample.rows
    scratch.stack.fraction[: len(sample.rows)] = sample.fraction


def loaded(data: EncodedRows, params: SearchParams, sample: Sample, room: int = 2) -> Scratch:
    """Scratch space with the sample at the foot of its stack, which holds `room` times as many rows."""
    rows = len(sample.rows)
    scratch = new_scratch(data, params, rows, room * rows + 16)
    _load(scratch, sample)
    return scratch


def stacked(scratch: Scratch, start: int, rows: int) -> Sample:
    own = slice(start, start + rows)
    fraction = scratch.stack.fraction[own]
    if rows > MANY_ROWS and (fraction == 1.0).all():
        return Sample.whole(scratch.stack.row[own])
    return Sample(scratch.stack.row[own].copy(), fraction.copy())


class Sender:
    """Sends samples down one tree, whose node arrays `send` writes to."""

    def __init__(self, training_set: TrainingSet, tree: Tree, ranked_tests: Tests | None = None) -> None:
        self._data = training_set.data
        self._params = training_set.params
        self._call = training_set.call
        self._nodes = tree.nodes
        self._ranked = RankedTests(ranked_tests or training_set.in_ranks(tree.tests), tree.members)
        self._leaves = np.empty(len(tree), np.int64)
        self._scratch: Scratch | None = None

    def _with_room(self, sample: Sample, attempt: Callable[[Scratch], Result | None]) -> Result:
        """Fractional rows enter several branches, so the stack may have to grow."""
        room = 2
        while True:
            if self._scratch is None or len(self._scratch.rows.key) < len(sample.rows):
                self._scratch = loaded(self._data, self._params, sample, room)
            else:
                _load(self._scratch, sample)
            result = attempt(self._scratch)
            if result is not None:
                return result
            self._scratch = None
            room *= 4

    def divide(self, node: int, sample: Sample) -> list[Sample]:
        """The rows of each of the node's children."""
        span = Span(0, len(sample.rows))

        def attempt(scratch: Scratch) -> list[Sample] | None:
            if not jit.call(span.rows, divide, self._data, scratch, self._nodes, self._ranked, node, span):
                return None
            parts = []
            start = 0
            for rows in scratch.branches.rows[: self._nodes.children[node]].tolist():
                parts.append(stacked(scratch, start, rows))
                start += rows
            return parts

        return self._with_room(sample, attempt)

    def send(self, node: int, sample: Sample) -> Ints:
        """Write the figures of the node's subtree for these rows. Returns its leaves."""
        rows = len(sample.rows)

        def attempt(scratch: Scratch) -> Ints | None:
            waiting = new_waiting(len(self._leaves), node, rows)
            arguments = (self._data, self._params, scratch, self._nodes, self._ranked, waiting, self._leaves)
            leaves = self._call(10 * rows, send_down, *arguments)
            return None if leaves == NO_ROOM else self._leaves[:leaves]

        return self._with_room(sample, attempt)


def samples_at(
    training_set: TrainingSet, tree: Tree, wanted: Iterable[int], root: Sample | None = None
) -> dict[int, Sample]:
    """The training rows in each of the wanted nodes."""
    targets = set(wanted)
    root = root or training_set.everything
    if targets <= {0}:
        return dict.fromkeys(targets, root)
    on_the_way = tree.with_ancestors(np.array(sorted(targets), np.int64))
    above = np.unique(tree.nodes.parent[on_the_way][1:])
    needed_tests = ranges(tree.nodes.first_test[above], tree.nodes.tests[above])
    sender = Sender(training_set, tree, training_set.in_ranks(tree.tests, needed_tests))
    to_divide = set(above.tolist())
    found = {}
    waiting = [(0, root)]
    while waiting:
        checkpoint()
        node, sample = waiting.pop()
        if node in targets:
            found[node] = sample
        if node in to_divide:
            for child, part in zip(tree.children(node), sender.divide(node, sample), strict=True):
                if on_the_way[child]:
                    waiting.append((child, part))
    return found


def recounted(training_set: TrainingSet, tree: Tree, root: Sample | None = None) -> Tree:
    """The same splits, with every node's figures taken from these rows."""
    tree = tree.editable()
    Sender(training_set, tree).send(0, root or training_set.everything)
    nodes = tree.nodes
    cost = nodes.weight * nodes.impurity
    children_cost = np.bincount(nodes.parent[1:], cost[1:], len(tree))
    nodes.weighted_gain[:] = np.where(nodes.children > 0, np.maximum(cost - children_cost, 0), 0)
    return tree
