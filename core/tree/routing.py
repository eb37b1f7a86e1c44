"""Sending new rows down a tree, on their own values."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from ..base import jit
from ..base.arrays import Array, Floats, Ints, joined
from ..base.jit import kernel
from ..base.parallel import map_threads, threads
from ..data.columns import Column, as_floats, blanks, is_wide
from .branching import branch_of, share_of
from .records import SHARED, Kind, Nodes, Tests
from .split import exact_cut
from .tree import Tree, decided

Result = TypeVar("Result")

# The cells in one batch of rows, few enough to stay in the processor's cache.
BATCH_CELLS = 1 << 17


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
        fields, used = trees[0].schema.features, {feature for tree in trees for feature in tree.used}
        return cls({feature: columns[feature].coded_as(fields[feature]) for feature in used}, size)

    def take(self, rows: Array) -> "Rows":
        return Rows({feature: values[rows] for feature, values in self.values.items()}, len(rows))


@kernel
def pass_cuts(cuts: Floats, links: Array, values: Floats, reached: Array, moving: Array) -> None:
    """Take all rows past the plain cuts at the top of their paths, a level at a time, so that their waits for
    memory overlap. `cuts` is NaN at every other node, and `links` holds each node's feature and first child."""
    count = len(reached)
    for row in range(count):
        reached[row], moving[row] = 0, row
    while count:
        kept = 0
        for j in range(count):
            row = moving[j]
            node = reached[row]
            value, cut = values[links[node, 0], row], cuts[node]
            moves = (value > cut) | (value <= cut)
            reached[row] = node + moves * (links[node, 1] + (value > cut) - node)
            moving[np.uint64(kept)] = row
            kept += moves
        count = kept


@kernel
def route(
    nodes: Nodes, tests: Tests, members: Ints, values: Floats, reached: Array, visits: Visits, pending: Visits
) -> int:
    """Write the visits of each row of `values[feature, row]`, going on from the node that it has reached.

    Returns their count, or -1 if there is no room.
    """
    count = 0
    for row in range(values.shape[1]):
        node, fraction, waiting = reached[row] + 0, 1.0, 0
        while True:
            if nodes.children[node]:
                test = nodes.first_test[node]
                branch = branch_of(tests, members, test, values[tests.feature[test], row])
                while branch < 0 and test + 1 < nodes.first_test[node] + nodes.tests[node]:
                    test += 1
                    branch = branch_of(tests, members, test, values[tests.feature[test], row])
                if branch >= 0 or nodes.blank[node] != SHARED:
                    node = nodes.first_child[node] + (branch if branch >= 0 else nodes.blank[node])
                    continue
                for child in range(nodes.first_child[node] + nodes.children[node] - 1, nodes.first_child[node] - 1, -1):
                    share = share_of(nodes, node, child)
                    if share > 0.0:
                        pending.leaf[waiting], pending.fraction[waiting] = child, fraction * share
                        waiting += 1
            elif count == len(visits.row):
                return -1
            else:
                visits.row[count], visits.leaf[count], visits.fraction[count] = row, node, fraction
                count += 1
            if waiting == 0:
                break
            waiting -= 1
            node, fraction = pending.leaf[waiting], pending.fraction[waiting]
    return count


def _new_visits(count: int) -> Visits:
    return Visits(np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count))


def _comparable(tree: Tree, rows: Rows) -> tuple[Tests, list[Array]]:
    """The tests and the used columns, made safe to compare as floats.

    Where whole numbers are too large for that, values and cuts both become places among the cuts.
    """
    tests = tree.tests._replace(feature=np.searchsorted(tree.used, tree.tests.feature), cut=tree.tests.cut.copy())
    columns, uneven = [], set(tree.tests.feature[tree.tests.rest != 0].tolist())
    for feature in tree.used:
        values = rows.values[feature]
        if feature in uneven or is_wide(values):
            own = np.flatnonzero((tree.tests.feature == feature) & (tests.kind == Kind.CUT))
            cuts: Array = np.array([exact_cut(tree.tests, test) for test in own.tolist()], np.object_)
            ladder, blank = np.unique(cuts), blanks(values)
            tests.cut[own] = np.searchsorted(ladder, cuts)
            values = np.where(blank, np.nan, np.searchsorted(ladder, np.where(blank, 0, values).astype(object)))
        columns.append(values)
    return tests, columns


def each_batch(tree: Tree, rows: Rows, use: Callable[[Visits, int, int], Result], jobs: int | None) -> list[Result]:
    """Call `use(visits, start, stop)` for each batch of rows, side by side. The visits count rows from `start`."""
    tests, columns = _comparable(tree, rows)
    step = max(256, BATCH_CELLS // max(1, len(columns)))
    depth = 1 + min(tree.depth, 20)
    compiled = jit.expect(rows.size * depth)
    own = np.where(tree.is_leaf, -1, tree.nodes.first_test)
    cuts = np.append(np.where((tests.kind == Kind.CUT) & ~tests.flipped, tests.cut, np.nan), np.nan)[own]
    links = np.stack([np.append(tests.feature, 0)[own], tree.nodes.first_child], axis=1).astype(np.uint32)

    def batch(start: int) -> Result:
        stop = min(start + step, rows.size)
        values, (reached, moving) = (
            np.empty((max(1, len(columns)), stop - start)),
            np.empty((2, stop - start), np.uint32),
        )
        for place, column in enumerate(columns):
            values[place] = as_floats(column[start:stop])
        room, count = stop - start, -1
        jit.call(room * depth // 2, pass_cuts, cuts, links, values, reached, moving)
        while count < 0:
            visits = _new_visits(room)
            count = jit.call(
                room * depth // 2,
                route,
                tree.nodes,
                tests,
                tree.members,
                values,
                reached,
                visits,
                _new_visits(len(tree)),
            )
            room *= 4
        return use(Visits._make(array[:count] for array in visits), start, stop)

    return map_threads(batch, range(0, max(1, rows.size), step), threads(jobs) if compiled else 1)


def visits(tree: Tree, rows: Rows, jobs: int | None = None) -> Visits:
    return joined(each_batch(tree, rows, lambda found, start, _: found._replace(row=found.row + start), jobs))


def _blended(tree: Tree, found: Visits, rows: int) -> Floats:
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
        return decided(tree.schema, _blended(tree, found, stop - start))

    return np.concatenate(each_batch(tree, rows, decide, jobs))
