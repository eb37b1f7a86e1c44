"""The growing loop: take a node, decide whether it stops, find its split, divide its rows."""

from typing import NamedTuple

from ..base.arrays import Floats
from ..base.jit import inline, kernel
from ..settings.algorithms import BlankRule
from ..splitting.node import take_node
from ..splitting.random import mix
from ..splitting.records import SLACK, TIE, UNPLACED, NodeStats, SearchParams, Span
from ..splitting.scratch_records import Search
from ..splitting.selection import NO_CANDIDATE, NO_WINNER, choose
from ..splitting.surrogates import write_surrogates
from ..splitting.writing import Draft, write_split
from ..tree.records import SHARED, Band, Kind, Nodes, Stop
from .partition import NO_ROOM, RankedTests, Waiting, apply_test, pass_on_band, push_children, scatter, weigh_branches


class Limits(NamedTuple):
    """How far one call goes. Nodes at `depth` stay open; those left when the cells run out are handed back."""

    depth: int
    cells: int
    branches: int  # the most that one split can have


class Grown(NamedTuple):
    """How far one call got."""

    nodes: int
    waiting: int


# What `reasons_to_stop` tests for. The first that holds is the one that a leaf gives.
STOPS = (Stop.EMPTY, Stop.PURE, Stop.NO_GAIN, Stop.DEPTH, Stop.FEW_ROWS, Stop.LOW_IMPURITY)


@inline
def reasons_to_stop(
    params: SearchParams, weight: float, size: float, pure: bool, impurity: float, depth: int
) -> tuple[bool, ...]:
    too_few_rows = size + SLACK < max(params.min_split, 2 * params.min_leaf)
    too_light = weight < 2 * params.min_leaf_weight * (1 - TIE)
    too_deep = depth >= params.max_depth
    return weight <= 0.0, pure, impurity <= 0.0, too_deep, too_few_rows | too_light, impurity < params.min_impurity


@inline
def _stop_before_search(params: SearchParams, stats: NodeStats, impurity: float, depth: int) -> Stop:
    reasons = reasons_to_stop(params, stats.weight, stats.size, stats.pure, impurity, depth)
    for reason in range(len(STOPS)):
        if reasons[reason]:
            return STOPS[reason]
    return Stop.OPEN


@inline
def _find_split(search: Search, stats: NodeStats, nodes: Nodes, node: int, draft: Draft) -> Stop:
    """Write the best feature's test, if it gains enough."""
    feature = choose(search, stats)
    if feature == NO_CANDIDATE:
        return Stop.NO_CANDIDATE
    if feature == NO_WINNER:
        return Stop.NO_GAIN
    weighted_gain = max(search.scores.weighted_gain[feature], 0.0)
    if weighted_gain < search.params.min_weighted_gain - stats.tolerance:
        return Stop.SMALL_GAIN
    nodes.weighted_gain[node] = weighted_gain
    nodes.blank[node] = search.scores.blank[feature]
    nodes.first_test[node] = write_split(search, stats, feature, draft)
    return Stop.SPLIT


@inline
def _heaviest(weights: Floats, count: int, tolerance: float) -> int:
    """The last on a tie, as in scikit-learn."""
    heaviest = 0
    for branch in range(count):
        if weights[branch] >= weights[heaviest] - tolerance:
            heaviest = branch
    return heaviest


@inline
def _divide(search: Search, stats: NodeStats, nodes: Nodes, node: int, draft: Draft) -> int:
    """Settle where the split's blanks go, and divide the rows. Returns the count of branches, or NO_ROOM."""
    data, params, scratch, _ = search
    span = Span(stats.start, stats.rows)
    branch = scratch.rows.branch
    ranked = RankedTests(draft.tests, draft.members)
    first = nodes.first_test[node]
    feature = draft.tests.feature[first]
    count: int = data.levels[feature] if draft.tests.kind[first] == Kind.EACH else 2
    unplaced = apply_test(data.ranks, scratch.stack, span, ranked, first, False, branch)
    nodes.tests[node] = 1
    if params.surrogates:
        nodes.tests[node] += write_surrogates(search, stats, feature, draft)
    weigh_branches(data.weight, scratch.stack, span, branch, scratch.branches, count)
    if params.blanks == BlankRule.FRACTIONAL:
        nodes.blank[node] = SHARED
    elif nodes.blank[node] == UNPLACED:
        nodes.blank[node] = _heaviest(scratch.branches.weight, count, TIE * stats.weight)
    if unplaced and nodes.tests[node] > 1:
        for surrogate in range(first + 1, first + nodes.tests[node]):
            unplaced = apply_test(data.ranks, scratch.stack, span, ranked, surrogate, True, branch)
        weigh_branches(data.weight, scratch.stack, span, branch, scratch.branches, count)
    if not scatter(scratch.stack, span, branch, scratch.branches, count, nodes.blank[node], unplaced):
        return NO_ROOM
    return count


@inline
def open_node(nodes: Nodes, node: int, parent: int, depth: int, seed: int) -> None:
    nodes.parent[node] = parent
    nodes.depth[node] = depth
    nodes.seed[node] = seed
    nodes.first_child[node] = 0
    nodes.children[node] = 0
    nodes.first_test[node] = 0
    nodes.tests[node] = 0
    nodes.blank[node] = SHARED
    nodes.stop[node] = Stop.OPEN.value
    nodes.manual[node] = False
    nodes.weighted_gain[node] = 0.0


def open_root(nodes: Nodes, depth: int, seed: int, band: Band) -> None:
    """Open node 0, which may stand for a node further down some tree."""
    open_node(nodes, 0, -1, depth, seed)
    nodes.floor[0] = band.floor
    nodes.ceiling[0] = band.ceiling


@inline
def _has_room(draft: Draft, tests: int, members_each: int) -> bool:
    room_for_tests = draft.tests_used[0] + tests <= len(draft.tests.feature)
    room_for_members = draft.members_used[0] + tests * members_each <= len(draft.members)
    return bool(room_for_tests and room_for_members)


@kernel
def grow_depth_first(search: Search, nodes: Nodes, draft: Draft, waiting: Waiting, limits: Limits) -> Grown:
    """Grow from node 0, whose test is already in the draft if it is split by hand."""
    data, params, scratch, _ = search
    node_count = 1
    height = 1
    cells = 0
    while height:
        node = waiting.node[height - 1]
        span = Span(waiting.start[height - 1], waiting.rows[height - 1])
        stats = take_node(data, params, scratch, nodes, node, span)
        if nodes.manual[node]:
            stop = Stop.SPLIT
        else:
            stop = _stop_before_search(params, stats, nodes.impurity[node], nodes.depth[node])
        if stop == Stop.OPEN and nodes.depth[node] < limits.depth:
            if cells > limits.cells or node_count + limits.branches > len(nodes.parent):
                break
            if not _has_room(draft, 1 + params.surrogates, min(span.rows, len(scratch.levels.code))):
                break
            cells += span.rows * params.max_features
            stop = _find_split(search, stats, nodes, node, draft)
        if stop == Stop.SPLIT:
            children = _divide(search, stats, nodes, node, draft)
            if children == NO_ROOM:
                break
            nodes.first_child[node] = node_count
            nodes.children[node] = children
            for branch in range(children):
                open_node(nodes, node_count + branch, node, nodes.depth[node] + 1, mix(stats.seed, branch))
            pass_on_band(data, params, scratch, nodes, draft.tests, node, span.start)
            node_count += children
        nodes.stop[node] = stop.value
        height = push_children(waiting, height - 1, nodes, node, span.start, scratch.branches.rows)
    return Grown(node_count, height)
