"""Sending new rows down a tree, on their own values."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from ..base import jit
from ..base.arrays import Array, Floats, Ints, joined
from ..base.jit import kernel
from ..base.parallel import map_threads, threads
from ..base.progress import checkpoint
from ..data.columns import Column, as_floats, blanks, is_wide
from .branching import branch_of, share_of
from .records import SHARED, Kind, Nodes, Tests
from .split import exact_cut
from .tree import Tree

Result = TypeVar("Result")

# The cells in one batch of rows, few enough to stay in the processor's cache.
BATCH_CELLS = 1 << 17
LEAST_BATCH_ROWS = 256
# The most visits that one thread holds at a time. A row with fractional blanks may reach every leaf.
MOST_VISITS = 1 << 18
# Few rows go deeper than this, so work is estimated as if none did.
USUAL_DEPTH = 20
# The columns of `links`. A node's two entries lie side by side, so that one read of memory fetches both.
FEATURE, FIRST_CHILD = 0, 1


class Visits(NamedTuple):
    """The leaves that rows reach, in the order of the rows. With fractional blanks a row may reach several."""

    row: Ints
    leaf: Ints
    fraction: Floats


class Rows(NamedTuple):
    """The values to predict from, by the place of each feature in the tree's schema."""

    values: Mapping[int, Array]
    size: int

    @classmethod
    def of(cls, trees: Sequence[Tree], columns: Sequence[Column], size: int) -> "Rows":
        """From a dataset with the trees' features, whose categories may have other codes."""
        fields = trees[0].schema.features
        used = {feature for tree in trees for feature in tree.used}
        return cls({feature: columns[feature].coded_as(fields[feature]) for feature in used}, size)

    def take(self, rows: Array) -> "Rows":
        return Rows({feature: values[rows] for feature, values in self.values.items()}, len(rows))


@kernel
def pass_cuts(cuts: Floats, links: Array, values: Floats, reached: Array, moving: Array) -> None:
    """Take all rows past the plain cuts at the top of their paths, a level at a time, so that their waits for
    memory overlap. `cuts` is NaN at every other node, and `links` holds each node's feature and first child.

    Writes where each row stops into `reached`. `moving` is scratch, for the rows that have not stopped yet.
    """
    count = len(reached)
    for row in range(count):
        reached[row] = 0
        moving[row] = row
    while count:
        kept = 0
        for place in range(count):
            row = moving[place]
            node = reached[row]
            value = values[links[node, FEATURE], row]
            cut = cuts[node]
            # Both comparisons fail if either is NaN. Arithmetic stands for an `if`, which the processor cannot foresee.
            moves = (value > cut) | (value <= cut)
            reached[row] = node + moves * (links[node, FIRST_CHILD] + (value > cut) - node)
            moving[np.uint64(kept)] = row
            kept += moves
        count = kept


@kernel
def route(
    nodes: Nodes,
    tests: Tests,
    members: Ints,
    values: Floats,
    reached: Array,
    first: int,
    visits: Visits,
    pending: Visits,
) -> tuple[int, int]:
    """Write the visits of the rows of `values[feature, row]` from `first` on, each from the node that it has reached.

    `pending` is a stack of the nodes that parts of a fractional row have yet to enter.
    Stops at the first row whose visits do not all fit. Returns that row, and the count of visits before it.
    """
    count = 0
    for row in range(first, values.shape[1]):
        count_before = count
        node = reached[row] + 0  # The sum widens it to the type of the tree's own node numbers.
        fraction = 1.0
        waiting = 0
        while True:
            if nodes.children[node]:
                test = nodes.first_test[node]
                branch = branch_of(tests, members, test, values[tests.feature[test], row])
                # Each surrogate in turn, until one can place the row.
                while branch < 0 and test + 1 < nodes.first_test[node] + nodes.tests[node]:
                    test += 1
                    branch = branch_of(tests, members, test, values[tests.feature[test], row])
                if branch >= 0 or nodes.blank[node] != SHARED:
                    node = nodes.first_child[node] + (branch if branch >= 0 else nodes.blank[node])
                    continue
                # The row enters every child in part. The last is stacked first, so that leaves come out in order.
                for child in range(nodes.first_child[node] + nodes.children[node] - 1, nodes.first_child[node] - 1, -1):
                    share = share_of(nodes, node, child)
                    if share > 0.0:
                        pending.leaf[waiting] = child
                        pending.fraction[waiting] = fraction * share
                        waiting += 1
            elif count == len(visits.row):
                return row, count_before
            else:
                visits.row[count] = row - first
                visits.leaf[count] = node
                visits.fraction[count] = fraction
                count += 1
            if waiting == 0:
                break
            waiting -= 1
            node = pending.leaf[waiting]
            fraction = pending.fraction[waiting]
    return values.shape[1], count


def _new_visits(count: int) -> Visits:
    return Visits(np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count))


def _comparable(tree: Tree, rows: Rows) -> tuple[Tests, list[Array]]:
    """The tests and the used columns, made safe to compare as floats.

    Where whole numbers are too large for that, values and cuts both become places among the cuts.
    """
    tests = tree.tests._replace(feature=np.searchsorted(tree.used, tree.tests.feature), cut=tree.tests.cut.copy())
    columns = []
    with_inexact_cuts = set(tree.tests.feature[tree.tests.rest != 0].tolist())
    for feature in tree.used:
        values = rows.values[feature]
        if feature in with_inexact_cuts or is_wide(values):
            own = np.flatnonzero((tree.tests.feature == feature) & (tests.kind == Kind.CUT))
            cuts: Array = np.array([exact_cut(tree.tests, test) for test in own.tolist()], np.object_)
            ladder = np.unique(cuts)
            blank = blanks(values)
            tests.cut[own] = np.searchsorted(ladder, cuts)
            values = np.where(blank, np.nan, np.searchsorted(ladder, np.where(blank, 0, values).astype(object)))
        columns.append(values)
    return tests, columns


def _plain_cuts(tree: Tree, tests: Tests) -> tuple[Floats, Array]:
    """The `cuts` and `links` that `pass_cuts` takes."""
    splits = np.flatnonzero(~tree.is_leaf)
    own = tree.nodes.first_test[splits]
    is_plain = (tests.kind[own] == Kind.CUT) & ~tests.flipped[own]
    cuts = np.full(len(tree), np.nan)
    cuts[splits[is_plain]] = tests.cut[own[is_plain]]
    links = np.zeros((len(tree), 2), np.uint32)
    links[splits, FEATURE] = tests.feature[own]
    links[splits, FIRST_CHILD] = tree.nodes.first_child[splits]
    return cuts, links


class _Router:
    """Sends rows down one tree, a batch at a time."""

    def __init__(self, tree: Tree, rows: Rows) -> None:
        self._tree = tree
        self._size = rows.size
        self._tests, self._columns = _comparable(tree, rows)
        self._cuts, self._links = _plain_cuts(tree, self._tests)
        self._depth = 1 + min(tree.depth, USUAL_DEPTH)
        step = max(LEAST_BATCH_ROWS, BATCH_CELLS // max(1, len(self._columns)))
        self.starts = range(0, max(1, rows.size), step)
        self.compiled = jit.expect(rows.size * self._depth)

    def pieces(self, start: int) -> Iterator[tuple[Visits, int, int]]:
        """A batch's visits, in pieces of bounded size, each with its first row and the row after its last."""
        tree = self._tree
        size = min(self.starts.step, self._size - start)
        values = np.empty((max(1, len(self._columns)), size))
        for place, column in enumerate(self._columns):
            values[place] = as_floats(column[start : start + size])
        reached, moving = np.empty((2, size), np.uint32)
        jit.call(size * self._depth // 2, pass_cuts, self._cuts, self._links, values, reached, moving)
        pending = _new_visits(len(tree))
        first = 0
        # One visit a row is enough unless rows are shared out. Then the later pieces get more room.
        room = size
        while True:
            found = _new_visits(room)
            arguments = (tree.nodes, self._tests, tree.members, values, reached, first, found, pending)
            stop, count = jit.call(room * self._depth // 2, route, *arguments)
            if stop > first or size == 0:
                yield Visits._make(array[:count] for array in found), start + first, start + stop
            if stop == size:
                return
            checkpoint()
            first = stop
            room = min(4 * room, max(MOST_VISITS, len(tree)))


def each_batch(tree: Tree, rows: Rows, use: Callable[[Visits, int, int], Result], jobs: int | None) -> list[Result]:
    """Call `use(visits, start, stop)` for each batch of rows, side by side. The visits count rows from `start`."""
    router = _Router(tree, rows)

    def use_pieces(start: int) -> list[Result]:
        return [use(*piece) for piece in router.pieces(start)]

    batches = map_threads(use_pieces, router.starts, threads(jobs) if router.compiled else 1)
    return [result for batch in batches for result in batch]


def visits_in_batches(tree: Tree, rows: Rows) -> Iterator[Visits]:
    """The visits of a run of whole rows at a time, in bounded memory. Rows keep their numbers in `rows`."""
    router = _Router(tree, rows)
    for batch_start in router.starts:
        checkpoint()
        for found, start, _ in router.pieces(batch_start):
            yield found._replace(row=found.row + start)


def visits(tree: Tree, rows: Rows, jobs: int | None = None) -> Visits:
    """All at once, which can take memory by rows × leaves. For more than a few rows, use `visits_in_batches`."""
    return joined(each_batch(tree, rows, lambda found, start, _: found._replace(row=found.row + start), jobs))


def _blended(tree: Tree, found: Visits, rows: int) -> Floats:
    """Each row's answer: that of its leaves, weighted by its fraction in each."""
    if len(found.row) == rows:
        return tree.answers.take(found.leaf, axis=0)
    return np.stack([np.bincount(found.row, column[found.leaf] * found.fraction) for column in tree.answers.T], axis=1)


def answer(tree: Tree, rows: Rows, jobs: int | None = None) -> Floats:
    """Each row's class shares, or its value, as a matrix."""
    return np.concatenate(each_batch(tree, rows, lambda found, start, stop: _blended(tree, found, stop - start), jobs))


def predictions(tree: Tree, rows: Rows, jobs: int | None = None) -> Array:
    """Each row's class code, or its value."""

    def decide(found: Visits, start: int, stop: int) -> Array:
        if len(found.row) == stop - start:
            return tree.predictions[found.leaf]
        return tree.decided(_blended(tree, found, stop - start))

    return np.concatenate(each_batch(tree, rows, decide, jobs))
