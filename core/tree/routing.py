"""Sending new rows down a tree, on their own values."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from ..base import jit
from ..base.arrays import Array, Bools, Floats, joined
from ..base.parallel import map_threads, threads
from ..base.progress import checkpoint
from ..data.columns import Column, blanks, is_wide
from .routes import Routes
from .tree import Tree
from .walking import Batch, Totals, Visits, add_answers, list_visits

__all__ = ["Rows", "Visits", "answer", "predictions", "summed_answers", "visits", "visits_in_batches"]

Result = TypeVar("Result")

# The cells in one batch of rows, few enough to stay in the processor's cache.
BATCH_CELLS = 1 << 17
LEAST_BATCH_ROWS = 256
# A tree stays in the cache for a whole batch, so large batches are quicker. But threads need several to share out,
# wherever each would still take this many steps from node to node.
BATCHES_TO_SHARE = 16
LEAST_SHARED_STEPS = 1 << 21
# The most visits that one thread holds at a time, or makes between checkpoints.
# A row with fractional blanks may reach every leaf.
MOST_VISITS = 1 << 18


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


def _new_visits(count: int) -> Visits:
    return Visits(np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count))


def _batch_rows(routes: Routes, rows: int) -> int:
    in_cache = BATCH_CELLS // max(1, len(routes.used))
    to_share = max(rows // BATCHES_TO_SHARE + 1, LEAST_SHARED_STEPS // routes.steps)
    return max(LEAST_BATCH_ROWS, min(in_cache, to_share))


class _Router:
    """Sends rows down a tree or a forest, a batch at a time."""

    def __init__(self, routes: Routes, rows: Rows) -> None:
        self._routes = routes
        self._size = rows.size
        self._columns = [rows.values[feature] for feature in routes.used]
        # Whole numbers, dates and codes, whose blanks are not NaN.
        self._not_floats = [place for place, column in enumerate(self._columns) if column.dtype.kind != "f"]
        too_large = routes.with_inexact_cuts.union(place for place in self._not_floats if is_wide(self._columns[place]))
        self._ways = routes.ways
        if too_large:
            self._ways, self._columns = routes.by_places_among_cuts(self._columns, too_large)
        self.starts = range(0, max(1, rows.size), _batch_rows(routes, rows.size))
        self._shared_out = len(self.starts) > 1 and jit.expect(rows.size * routes.steps)

    def each_batch(self, work: Callable[[int], Result], jobs: int | None) -> list[Result]:
        """Call `work` with the first row of each batch, side by side."""
        if len(self.starts) == 1:
            checkpoint()
            return [work(0)]
        return map_threads(work, self.starts, threads(jobs) if self._shared_out else 1)

    def _batch(self, start: int, left_out: Bools | None = None) -> Batch:
        size = min(self.starts.step, self._size - start)
        own = slice(start, start + size)
        # A tree of one leaf uses no column, but its root still reads a value.
        values = np.array([column[own] for column in self._columns] or [np.zeros(size)], np.float64)
        for place in self._not_floats:
            values[place, blanks(self._columns[place][own])] = np.nan
        pending = _new_visits(self._routes.most_nodes)
        own_left_out = np.empty((0, size), np.bool_) if left_out is None else left_out[:, own].copy()
        return Batch(values, own_left_out, np.empty(size, np.uint32), np.empty(size, np.uint32), pending)

    def visits(self, start: int) -> Iterator[Visits]:
        """A batch's visits to one tree, in pieces of whole rows and of bounded size."""
        batch = self._batch(start)
        size = len(batch.reached)
        first = 0
        # One visit a row is enough unless rows are shared out. Then the later pieces get more room.
        room = size
        while True:
            found = _new_visits(room)
            stop, count = jit.call(room * self._routes.steps, list_visits, self._ways, batch, first, found)
            if stop > first or size == 0:
                yield Visits(found.row[:count] + start, found.leaf[:count], found.fraction[:count])
            if stop == size:
                return
            checkpoint()
            first = stop
            room = min(4 * room, max(MOST_VISITS, self._routes.most_nodes))

    def summed_answers(self, start: int, left_out: Bools | None = None) -> Floats:
        """For a batch's rows."""
        routes = self._routes
        batch = self._batch(start, left_out)
        size = len(batch.reached)
        totals = Totals(
            of_row=np.zeros((size, routes.answers.shape[1])),
            of_node=routes.answers,
            visits=_new_visits(routes.most_nodes),
        )
        tree = 0
        left = 0
        while tree < len(self._ways.roots):
            checkpoint()
            tree, left = jit.call(size * routes.steps, add_answers, self._ways, batch, totals, tree, left, MOST_VISITS)
        return totals.of_row


def visits_in_batches(tree: Tree, rows: Rows) -> Iterator[Visits]:
    """The visits of a run of whole rows at a time, in bounded memory. Rows keep their numbers in `rows`."""
    router = _Router(tree.routes, rows)
    for start in router.starts:
        checkpoint()
        yield from router.visits(start)


def visits(tree: Tree, rows: Rows, jobs: int | None = None) -> Visits:
    """All at once, which can take memory by rows × leaves. For more than a few rows, use `visits_in_batches`."""
    router = _Router(tree.routes, rows)
    batches = router.each_batch(lambda start: list(router.visits(start)), jobs)
    return joined([piece for batch in batches for piece in batch])


def summed_answers(routes: Routes, rows: Rows, jobs: int | None, left_out: Bools | None = None) -> Floats:
    """Each row's answers, added up in the trees' order. Given `left_out[tree, row]`, a tree answers only for those."""
    router = _Router(routes, rows)
    return np.concatenate(router.each_batch(lambda start: router.summed_answers(start, left_out), jobs))


def answer(tree: Tree, rows: Rows, jobs: int | None = None) -> Floats:
    """Each row's class shares, or its value, as a matrix."""
    return summed_answers(tree.routes, rows, jobs)


def predictions(tree: Tree, rows: Rows, jobs: int | None = None) -> Array:
    """Each row's class code, or its value."""
    router = _Router(tree.routes, rows)

    def decide(start: int) -> Array:
        if tree.shares_blanks:
            return tree.decided(router.summed_answers(start))
        (found,) = router.visits(start)
        return tree.predictions[found.leaf]

    return np.concatenate(router.each_batch(decide, jobs))
