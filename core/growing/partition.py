"""Dividing a node's rows among its branches."""

import math

import numpy as np

from ..base.arrays import Ints
from ..base.jit import inline, kernel
from ..splitting.node import take_node
from ..splitting.records import EncodedRows, Scratch, SearchParams
from ..tree.branching import branch_of
from ..tree.records import SHARED, Nodes, Tests


@kernel
def apply_test(
    data: EncodedRows, scratch: Scratch, start: int, rows: int, tests: Tests, members: Ints, test: int, first: bool
) -> int:
    """Set `work.branch` for the rows that earlier tests did not place. Returns how many are still unplaced."""
    feature, unplaced = tests.feature[test], 0
    for i in range(rows):
        if first or scratch.branch[i] < 0:
            key = data.ranks[feature, scratch.rows[start + i]]
            scratch.branch[i] = branch_of(tests, members, test, float(key) if key >= 0 else math.nan)
            unplaced += scratch.branch[i] < 0
    return unplaced


@kernel
def weigh_branches(data: EncodedRows, scratch: Scratch, start: int, rows: int, branches: int) -> None:
    """Set `work.amount` and `work.present` to each branch's weight and count of placed rows."""
    for branch in range(branches):
        scratch.amount[branch], scratch.present[branch] = 0.0, 0
    for i in range(rows):
        branch = scratch.branch[i]
        if branch >= 0:
            scratch.amount[branch] += scratch.fraction[start + i] * data.weight[scratch.rows[start + i]]
            scratch.present[branch] += 1


@kernel
def scatter(scratch: Scratch, start: int, rows: int, branches: int, blank: int, unplaced: int) -> bool:
    """Replace the rows on top of the stack by each branch's rows in turn; `work.present` gets their counts.

    Follows `weigh_branches`. Returns False, having moved nothing, if the stack has no room.
    """
    known, end = 0.0, start + rows
    for branch in range(branches):
        known += scratch.amount[branch]
    sharing = 0
    for branch in range(branches):
        # With no known row to go by, the branches share alike.
        scratch.amount[branch] = scratch.amount[branch] / known if known > 0.0 else 1.0 / branches
        if scratch.amount[branch] > 0.0 if blank == SHARED else branch == blank:
            scratch.present[branch] += unplaced
            scratch.level[sharing] = branch
            sharing += 1
        scratch.counts[branch] = end
        end += scratch.present[branch]
    if end > len(scratch.rows):
        return False
    for i in range(rows):
        row, fraction, branch = scratch.rows[start + i], scratch.fraction[start + i], scratch.branch[i]
        if branch >= 0:
            at = scratch.counts[np.uint64(branch)]
            scratch.rows[np.uint64(at)], scratch.fraction[np.uint64(at)] = row, fraction
            scratch.counts[np.uint64(branch)] = at + 1
            continue
        for j in range(sharing):
            taker = scratch.level[j]
            at = scratch.counts[taker]
            scratch.rows[at] = row
            scratch.fraction[at] = max(fraction * scratch.amount[taker], 1e-100) if blank == SHARED else fraction
            scratch.counts[taker] = at + 1
    for at in range(start + rows, end):
        scratch.rows[np.uint64(at - rows)] = scratch.rows[np.uint64(at)]
        scratch.fraction[np.uint64(at - rows)] = scratch.fraction[np.uint64(at)]
    return True


@kernel
def divide(
    data: EncodedRows, scratch: Scratch, nodes: Nodes, tests: Tests, members: Ints, node: int, start: int, rows: int
) -> bool:
    """Send the rows on top of the stack through a split that exists already."""
    first, unplaced = nodes.first_test[node], rows
    for test in range(first, first + nodes.tests[node]):
        if unplaced:
            unplaced = apply_test(data, scratch, start, rows, tests, members, test, test == first)
    weigh_branches(data, scratch, start, rows, nodes.children[node])
    return scatter(scratch, start, rows, nodes.children[node], nodes.blank[node], unplaced)


@inline
def push_children(scratch: Scratch, nodes: Nodes, node: int, start: int, stack: Ints, height: int) -> int:
    """After `scatter`, put the children on the stack of (node, start, rows). Returns the stack's height."""
    for branch in range(nodes.children[node]):
        stack[height, 0], stack[height, 1], stack[height, 2] = (
            nodes.first_child[node] + branch,
            start,
            scratch.present[branch],
        )
        start += scratch.present[branch]
        height += 1
    return height


@kernel
def send_down(
    data: EncodedRows,
    params: SearchParams,
    scratch: Scratch,
    nodes: Nodes,
    tests: Tests,
    members: Ints,
    stack: Ints,
    leaves: Ints,
) -> int:
    """Send the rows at the foot of the stack down their subtree, writing each node's figures anew.

    Lists the subtree's leaves and returns their count, or -1 if the stack of rows ran out of room.
    """
    height, found = 1, 0
    while height:
        height -= 1
        node, start, rows = stack[height, 0], stack[height, 1], stack[height, 2]
        take_node(data, params, scratch, nodes, node, start, rows)
        if nodes.children[node] == 0:
            leaves[found] = node
            found += 1
        elif divide(data, scratch, nodes, tests, members, node, start, rows):
            height = push_children(scratch, nodes, node, start, stack, height)
        else:
            return -1
    return found
