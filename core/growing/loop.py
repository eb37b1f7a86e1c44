"""The growing loop: take a node, decide whether it stops, find its split, divide its rows."""

from typing import NamedTuple

from ..base.arrays import Ints
from ..base.jit import inline, kernel
from ..splitting.node import take_node
from ..splitting.random import mix
from ..splitting.records import SLACK, TIE, EncodedRows, FeatureScores, NodeStats, Scratch, SearchParams
from ..splitting.selection import NO_CANDIDATE, choose
from ..splitting.surrogates import write_surrogates
from ..splitting.writing import Draft, write_split
from ..tree.records import SHARED, Kind, Nodes, Stop
from .partition import apply_test, push_children, scatter, weigh_branches


class Limits(NamedTuple):
    """How far one call goes. Nodes at `depth` stay open; those left when the cells run out are handed back."""

    depth: int
    cells: int
    branches: int  # the most that one split can have


@inline
def _stop_before_search(params: SearchParams, nodes: Nodes, node: int) -> Stop:
    size = (nodes.weight[node] if params.by_ratio else nodes.rows[node]) + SLACK
    if nodes.weight[node] <= 0.0:
        return Stop.EMPTY
    if nodes.impurity[node] <= 0.0:
        return Stop.PURE
    if nodes.depth[node] >= params.max_depth:
        return Stop.DEPTH
    if (
        size < params.min_split
        or size < 2 * params.min_leaf
        or nodes.weight[node] < 2 * params.min_leaf_weight * (1 - TIE)
    ):
        return Stop.FEW_ROWS
    if nodes.impurity[node] < params.min_impurity:
        return Stop.LOW_IMPURITY
    return Stop.OPEN


@inline
def _accept(
    data: EncodedRows,
    params: SearchParams,
    scratch: Scratch,
    stats: NodeStats,
    scores: FeatureScores,
    nodes: Nodes,
    node: int,
    draft: Draft,
    feature: int,
) -> Stop:
    """Write the chosen feature's test, if it gains enough."""
    if feature < 0:
        return Stop.NO_CANDIDATE if feature == NO_CANDIDATE else Stop.NO_GAIN
    if params.min_weighted_gain > 0.0 and scores.weighted_gain[feature] < params.min_weighted_gain - stats.tolerance:
        return Stop.SMALL_GAIN
    nodes.weighted_gain[node], nodes.blank[node] = max(scores.weighted_gain[feature], 0.0), scores.blank[feature]
    nodes.first_test[node] = write_split(data, params, scratch, stats, scores, feature, draft)
    return Stop.SPLIT


@inline
def _divide(
    data: EncodedRows,
    params: SearchParams,
    scratch: Scratch,
    stats: NodeStats,
    scores: FeatureScores,
    nodes: Nodes,
    node: int,
    draft: Draft,
) -> int:
    """Settle where the split's blanks go, and divide the rows. Returns the branches, or 0 if there is no room."""
    start, rows, first = stats.start, stats.rows, nodes.first_test[node]
    feature = draft.tests.feature[first]
    branches: int = data.levels[feature] if draft.tests.kind[first] == Kind.EACH else 2
    unplaced = apply_test(data, scratch, start, rows, draft.tests, draft.members, first, True)
    nodes.tests[node] = 1
    if params.surrogates:
        nodes.tests[node] += write_surrogates(data, params, scratch, stats, scores, feature, draft)
    weigh_branches(data, scratch, start, rows, branches)
    if params.shares_blanks:
        nodes.blank[node] = SHARED
    elif nodes.blank[node] < 0:
        # The heaviest branch; the last on a tie, as in scikit-learn.
        heaviest = 0
        for branch in range(branches):
            if scratch.amount[branch] >= scratch.amount[heaviest] - TIE * stats.weight:
                heaviest = branch
        nodes.blank[node] = heaviest
    if unplaced and nodes.tests[node] > 1:
        for test in range(first + 1, first + nodes.tests[node]):
            unplaced = apply_test(data, scratch, start, rows, draft.tests, draft.members, test, False)
        weigh_branches(data, scratch, start, rows, branches)
    return branches if scatter(scratch, start, rows, branches, nodes.blank[node], unplaced) else 0


@inline
def open_node(nodes: Nodes, node: int, parent: int, depth: int, seed: int) -> None:
    nodes.parent[node], nodes.depth[node], nodes.seed[node] = parent, depth, seed
    nodes.first_child[node], nodes.children[node], nodes.first_test[node], nodes.tests[node] = 0, 0, 0, 0
    nodes.blank[node], nodes.stop[node], nodes.manual[node], nodes.weighted_gain[node] = (
        SHARED,
        Stop.OPEN.value,
        False,
        0.0,
    )


@kernel
def grow_depth_first(
    data: EncodedRows,
    params: SearchParams,
    scratch: Scratch,
    scores: FeatureScores,
    nodes: Nodes,
    draft: Draft,
    stack: Ints,
    limits: Limits,
) -> tuple[int, int]:
    """Grow from node 0, whose test is already in the draft if it is split by hand.

    Returns the count of nodes, and the height of the stack of (node, start, rows) that is left to grow.
    """
    count, height, cells = 1, 1, 0
    while height:
        node, start, rows = stack[height - 1, 0], stack[height - 1, 1], stack[height - 1, 2]
        stats = take_node(data, params, scratch, nodes, node, start, rows)
        stop = Stop.SPLIT if nodes.manual[node] else _stop_before_search(params, nodes, node)
        if stop == Stop.OPEN and nodes.depth[node] < limits.depth:
            tests = 1 + params.surrogates
            if (
                cells > limits.cells
                or count + limits.branches > len(nodes.parent)
                or draft.used[0] + tests > len(draft.below)
                or draft.used[1] + tests * min(rows, len(scratch.level)) > len(draft.members)
            ):
                break
            cells += rows * params.max_features
            stop = _accept(
                data, params, scratch, stats, scores, nodes, node, draft, choose(data, params, scratch, stats, scores)
            )
        if stop == Stop.SPLIT:
            branches = _divide(data, params, scratch, stats, scores, nodes, node, draft)
            if branches == 0:
                break
            nodes.first_child[node], nodes.children[node] = count, branches
            for branch in range(branches):
                open_node(nodes, count + branch, node, nodes.depth[node] + 1, mix(stats.seed, branch))
            count += branches
        nodes.stop[node] = stop.value
        height = push_children(scratch, nodes, node, start, stack, height - 1)
    return count, height
