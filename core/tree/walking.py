"""The kernels that take rows from a root to their leaves. `routes.py` lays out the trees for them."""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Array, Bools, Floats, Ints
from ..base.jit import inline, kernel
from .branching import branch_of, share_of
from .records import SHARED, Tests

# The columns of `links`. A node's two entries lie side by side, so that one read of memory fetches both.
FEATURE, FIRST_CHILD = 0, 1
# In place of a count: the visits do not fit.
NO_ROOM = -1


class Forks(NamedTuple):
    """The arrays of `Nodes` that a row's way depends on."""

    first_child: Ints
    children: Ints
    first_test: Ints
    tests: Ints
    blank: Ints
    weight: Floats


class Ways(NamedTuple):
    """One tree, or several end to end. A feature goes by its place in a batch's values."""

    roots: Ints
    forks: Forks
    tests: Tests
    members: Ints
    # The plain cuts again, packed closely: each node's threshold, or NaN if it has no such cut.
    cuts: Floats
    links: Array  # uint32 [node, FEATURE or FIRST_CHILD]


class Visits(NamedTuple):
    """The leaves that rows reach, in the order of the rows. With fractional blanks a row may reach several."""

    row: Ints
    leaf: Ints
    fraction: Floats


class Batch(NamedTuple):
    """Some rows, with the scratch space to send them down one tree at a time."""

    values: Floats  # [feature, row]
    left_out: Bools  # [tree, row]: a tree is asked only about these; empty if each is asked about all
    reached: Array  # uint32: the node at which each row left the plain cuts
    moving: Array  # uint32: the rows that are still on their way
    pending: Visits  # a stack of the nodes that parts of a fractional row have yet to enter


@inline
def _is_asked(batch: Batch, tree: int, row: int) -> bool:
    return len(batch.left_out) == 0 or batch.left_out[tree, row]


@kernel
def _pass_cuts(ways: Ways, batch: Batch, tree: int) -> None:
    """Take the rows past the plain cuts at the top of their paths, a level at a time, so that their waits for
    memory overlap. Writes where each row stops into `reached`.
    """
    cuts = ways.cuts
    links = ways.links
    values = batch.values
    reached = batch.reached
    moving = batch.moving
    count = 0
    for row in range(len(reached)):
        reached[row] = ways.roots[tree]
        moving[np.uint64(count)] = row
        count += _is_asked(batch, tree, row)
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


@inline
def _follow(ways: Ways, batch: Batch, row: int, visits: Visits, count: int) -> int:
    """Add a row's visits, from the node that it has reached, to `count` others. Returns their count, or NO_ROOM."""
    forks = ways.forks
    tests = ways.tests
    pending = batch.pending
    node = batch.reached[row] + 0  # The sum widens it to the type of the tree's own node numbers.
    fraction = 1.0
    waiting = 0
    while True:
        if forks.children[node]:
            test = forks.first_test[node]
            branch = branch_of(tests, ways.members, test, batch.values[tests.feature[test], row])
            # Each surrogate in turn, until one can place the row.
            while branch < 0 and test + 1 < forks.first_test[node] + forks.tests[node]:
                test += 1
                branch = branch_of(tests, ways.members, test, batch.values[tests.feature[test], row])
            if branch >= 0 or forks.blank[node] != SHARED:
                node = forks.first_child[node] + (branch if branch >= 0 else forks.blank[node])
                continue
            # The row enters every child in part. The last is stacked first, so that leaves come out in order.
            for child in range(forks.first_child[node] + forks.children[node] - 1, forks.first_child[node] - 1, -1):
                share = share_of(forks.weight, forks.children, node, child)
                if share > 0.0:
                    pending.leaf[waiting] = child
                    pending.fraction[waiting] = fraction * share
                    waiting += 1
        elif count == len(visits.row):
            return NO_ROOM
        else:
            visits.row[count] = row
            visits.leaf[count] = node
            visits.fraction[count] = fraction
            count += 1
        if waiting == 0:
            return count
        waiting -= 1
        node = pending.leaf[waiting]
        fraction = pending.fraction[waiting]


@kernel
def list_visits(ways: Ways, batch: Batch, first: int, visits: Visits) -> tuple[int, int]:
    """Write the visits to one tree of the batch's rows from `first` on.

    Stops at the first row whose visits do not all fit. Returns that row, to go on from, and the count of visits.
    """
    if first == 0:
        _pass_cuts(ways, batch, 0)
    count = 0
    for row in range(first, len(batch.reached)):
        with_row = _follow(ways, batch, row, visits, count)
        if with_row == NO_ROOM:
            return row, count
        count = with_row
    return len(batch.reached), count


class Totals(NamedTuple):
    """The sum of the trees' answers for each of a batch's rows."""

    of_row: Floats  # [row, class], or one column of values
    of_node: Floats  # what each node answers, likewise
    visits: Visits  # scratch, with room for every leaf of a tree


@kernel
def _add_followed(ways: Ways, batch: Batch, totals: Totals, row: int) -> int:
    """Add the answers of a row's leaves, weighted by its fraction in each. Returns how many there are."""
    visits = totals.visits
    count = _follow(ways, batch, row, visits, 0)
    for column in range(totals.of_row.shape[1]):
        answer = 0.0
        for j in range(count):
            answer += totals.of_node[visits.leaf[j], column] * visits.fraction[j]
        totals.of_row[row, column] += answer
    return count


@kernel
def _add_arrived(children: Ints, batch: Batch, totals: Totals, tree: int) -> int:
    """Add the answers of the rows that have reached a leaf. Lists the others in `moving`, and returns their count."""
    count = 0
    for row in range(len(batch.reached)):
        if not _is_asked(batch, tree, row):
            continue
        node = batch.reached[row]
        if children[node]:
            batch.moving[count] = row
            count += 1
        else:
            for column in range(totals.of_row.shape[1]):
                totals.of_row[row, column] += totals.of_node[node, column]
    return count


@kernel
def add_answers(ways: Ways, batch: Batch, totals: Totals, tree: int, left: int, most_visits: int) -> tuple[int, int]:
    """Add the answers of this tree and those after it, and stop after about `most_visits`.

    Returns the tree to go on with, and how many rows are `left` in it, which is 0 if it is not begun.
    """
    visited = 0
    while tree < len(ways.roots) and visited < most_visits:
        if left == 0:
            _pass_cuts(ways, batch, tree)
            left = _add_arrived(ways.forks.children, batch, totals, tree)
            visited += len(batch.reached)
        while left and visited < most_visits:
            left -= 1
            visited += _add_followed(ways, batch, totals, batch.moving[left] + 0)
        if left == 0:
            tree += 1
    return tree, left
