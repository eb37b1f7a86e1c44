"""Dividing a node's rows among its branches."""

import math
from typing import NamedTuple

import numpy as np

from ..base.arrays import Array, Floats, Ints
from ..base.jit import inline, kernel
from ..splitting.monotone import FREE, part_band
from ..splitting.node import take_node
from ..splitting.records import EncodedRows, SearchParams, Span
from ..splitting.scratch_records import Branches, OpenRows, Scratch
from ..tree.branching import branch_of
from ..tree.records import SHARED, Kind, Nodes, Tests

# A row's part never falls to zero, however often it is shared.
LEAST_FRACTION = 1e-100
# In place of a count: the stack of rows has run out of room.
NO_ROOM = -1


class RankedTests(NamedTuple):
    """Tests with ranks for thresholds, so that they apply to encoded rows."""

    tests: Tests
    members: Ints


class Waiting(NamedTuple):
    """The nodes whose rows are in the stack, in the same order."""

    node: Ints
    start: Ints
    rows: Ints


def new_waiting(room: int, node: int, rows: int) -> Waiting:
    """With one node, whose rows are at the foot of the stack."""
    waiting = Waiting(node=np.empty(room, np.int64), start=np.empty(room, np.int64), rows=np.empty(room, np.int64))
    waiting.node[0] = node
    waiting.start[0] = 0
    waiting.rows[0] = rows
    return waiting


@kernel
def apply_test(
    ranks: Array, stack: OpenRows, span: Span, ranked: RankedTests, test: int, is_surrogate: bool, branch: Array
) -> int:
    """Write each row's branch; a surrogate does so only for the rows not yet placed. Returns how many are unplaced."""
    feature = ranked.tests.feature[test]
    unplaced = 0
    for i in range(span.rows):
        if not is_surrogate or branch[i] < 0:
            key = ranks[feature, stack.row[span.start + i]]
            branch[i] = branch_of(ranked.tests, ranked.members, test, float(key) if key >= 0 else math.nan)
            unplaced += branch[i] < 0
    return unplaced


@kernel
def weigh_branches(weight: Floats, stack: OpenRows, span: Span, branch: Array, branches: Branches, count: int) -> None:
    """Write each branch's weight and count of placed rows."""
    for each in range(count):
        branches.weight[each] = 0.0
        branches.rows[each] = 0
    for i in range(span.rows):
        if branch[i] >= 0:
            branches.weight[branch[i]] += stack.fraction[span.start + i] * weight[stack.row[span.start + i]]
            branches.rows[branch[i]] += 1


@kernel
def scatter(
    stack: OpenRows, span: Span, branch: Array, branches: Branches, count: int, blank: int, unplaced: int
) -> bool:
    """Replace the rows on top of the stack by each branch's rows in turn, and add the unplaced to the branches' counts.

    Follows `weigh_branches`. Returns False, having moved nothing, if the stack has no room.
    """
    placed_weight = 0.0
    for each in range(count):
        placed_weight += branches.weight[each]
    # The branches' rows are written above the node's, and moved down over them at the end.
    top = span.start + span.rows
    end = top
    takers = 0
    for each in range(count):
        shares_in_blanks = blank == SHARED and (branches.weight[each] > 0.0 or placed_weight <= 0.0)
        if shares_in_blanks or each == blank:
            branches.rows[each] += unplaced
            branches.blank_takers[takers] = each
            takers += 1
        branches.next_place[each] = end
        end += branches.rows[each]
    if end > len(stack.row):
        return False
    for i in range(span.rows):
        row = stack.row[span.start + i]
        fraction = stack.fraction[span.start + i]
        if branch[i] >= 0:
            place = branches.next_place[np.uint64(branch[i])]
            stack.row[np.uint64(place)] = row
            stack.fraction[np.uint64(place)] = fraction
            branches.next_place[np.uint64(branch[i])] = place + 1
            continue
        for j in range(takers):
            taker = branches.blank_takers[j]
            share = 1.0
            if blank == SHARED:
                # With no placed row to go by, the branches share alike.
                share = branches.weight[taker] / placed_weight if placed_weight > 0.0 else 1.0 / count
            place = branches.next_place[taker]
            stack.row[place] = row
            stack.fraction[place] = max(fraction * share, LEAST_FRACTION)
            branches.next_place[taker] = place + 1
    for place in range(top, end):
        stack.row[np.uint64(place - span.rows)] = stack.row[np.uint64(place)]
        stack.fraction[np.uint64(place - span.rows)] = stack.fraction[np.uint64(place)]
    return True


@kernel
def divide(data: EncodedRows, scratch: Scratch, nodes: Nodes, ranked: RankedTests, node: int, span: Span) -> bool:
    """Send the rows on top of the stack through a split that exists already. Returns whether there was room."""
    first = nodes.first_test[node]
    branch = scratch.rows.branch
    unplaced = span.rows
    for test in range(first, first + nodes.tests[node]):
        if unplaced:
            unplaced = apply_test(data.ranks, scratch.stack, span, ranked, test, test > first, branch)
    weigh_branches(data.weight, scratch.stack, span, branch, scratch.branches, nodes.children[node])
    return scatter(scratch.stack, span, branch, scratch.branches, nodes.children[node], nodes.blank[node], unplaced)


@inline
def push_children(waiting: Waiting, height: int, nodes: Nodes, node: int, start: int, branch_rows: Ints) -> int:
    """After `scatter`, put the node's children among the waiting. Returns how many wait."""
    for branch in range(nodes.children[node]):
        waiting.node[height] = nodes.first_child[node] + branch
        waiting.start[height] = start
        waiting.rows[height] = branch_rows[branch]
        start += branch_rows[branch]
        height += 1
    return height


@kernel
def pass_on_band(
    data: EncodedRows, params: SearchParams, scratch: Scratch, nodes: Nodes, tests: Tests, node: int, start: int
) -> None:
    """After `scatter`, give each of the node's children its band."""
    first = nodes.first_child[node]
    for child in range(first, first + nodes.children[node]):
        nodes.floor[child] = nodes.floor[node]
        nodes.ceiling[child] = nodes.ceiling[node]
    test = nodes.first_test[node]
    direction = data.directions[tests.feature[test]]
    if direction == FREE or tests.kind[test] == Kind.KNOWN:
        return
    for branch in range(2):
        take_node(data, params, scratch, nodes, first + branch, Span(start, scratch.branches.rows[branch]))
        start += scratch.branches.rows[branch]
    part_band(nodes, first, direction)


@kernel
def send_down(
    data: EncodedRows,
    params: SearchParams,
    scratch: Scratch,
    nodes: Nodes,
    ranked: RankedTests,
    waiting: Waiting,
    leaves: Ints,
) -> int:
    """Send the rows of the one waiting node down its subtree, writing each node's figures anew.

    Lists the subtree's leaves and returns their count, or NO_ROOM.
    """
    height = 1
    leaves_found = 0
    while height:
        height -= 1
        node = waiting.node[height]
        span = Span(waiting.start[height], waiting.rows[height])
        take_node(data, params, scratch, nodes, node, span)
        if nodes.children[node] == 0:
            leaves[leaves_found] = node
            leaves_found += 1
        elif divide(data, scratch, nodes, ranked, node, span):
            pass_on_band(data, params, scratch, nodes, ranked.tests, node, span.start)
            height = push_children(waiting, height, nodes, node, span.start, scratch.branches.rows)
        else:
            return NO_ROOM
    return leaves_found
