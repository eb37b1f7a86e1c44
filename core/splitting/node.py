"""Taking a node in hand: gather its rows, and find its counts, prediction and impurity."""

from ..base.jit import inline, kernel
from ..criteria import ABSOLUTE, impurity, term
from ..tree.records import Nodes
from .absolute import centre_on_median
from .records import (
    MOMENT,
    NOTHING,
    SIZE,
    SLACK,
    SPREAD,
    TIE,
    TOTAL,
    WEIGHT,
    EncodedRows,
    NodeStats,
    Scratch,
    SearchParams,
)
from .tallies import clear


@inline
def _count_classes(
    data: EncodedRows, params: SearchParams, scratch: Scratch, nodes: Nodes, node: int, start: int, rows: int
) -> int:
    """Only the classes that are present get a column in the tallies. Returns the tallies' width."""
    for i in range(rows):
        scratch.slot[i] = int(data.target[scratch.rows[start + i]])
        nodes.value[node, scratch.slot[i]] += scratch.weight[i]
        nodes.counts[node, scratch.slot[i]] += scratch.fraction[start + i]
    width, terms = WEIGHT, 0.0
    for label in range(params.classes):
        if nodes.value[node, label] > 0.0:
            scratch.level[label] = width
            scratch.tally[TOTAL, width] = nodes.value[node, label]
            terms += term(params.criterion, nodes.value[node, label])
            width += 1
    for i in range(rows):
        scratch.slot[i] = scratch.level[scratch.slot[i]]
    if width > WEIGHT + 1:
        nodes.impurity[node] = max(0.0, impurity(params.criterion, nodes.weight[node], terms) / nodes.weight[node])
    return width


@inline
def _centre_values(
    data: EncodedRows, params: SearchParams, scratch: Scratch, nodes: Nodes, node: int, start: int, rows: int
) -> None:
    weight = nodes.weight[node]
    if params.criterion == ABSOLUTE:
        centre = centre_on_median(data, scratch, start, rows, weight)
    else:
        # Summing differences keeps the mean of equal values exact, and a large offset harmless.
        first, total = data.target[scratch.rows[start]], 0.0
        for i in range(rows):
            total += scratch.weight[i] * (data.target[scratch.rows[start + i]] - first)
        centre = first + total / weight
    moment, spread, squares = 0.0, 0.0, 0.0
    for i in range(rows):
        value = data.target[scratch.rows[start + i]] - centre
        scratch.slot[i] = WEIGHT
        scratch.moment[i] = scratch.weight[i] * value
        moment += scratch.moment[i]
        spread += abs(scratch.moment[i])
        squares += scratch.moment[i] * value
    scratch.tally[TOTAL, WEIGHT], scratch.tally[TOTAL, MOMENT], scratch.tally[TOTAL, SPREAD] = weight, moment, spread
    nodes.value[node, 0] = centre
    nodes.impurity[node] = (spread if params.criterion == ABSOLUTE else squares) / weight


@kernel
def take_node(
    data: EncodedRows, params: SearchParams, scratch: Scratch, nodes: Nodes, node: int, start: int, rows: int
) -> NodeStats:
    """Fill the scratch arrays from the rows at `start` in the stack, and write the node's figures."""
    weight, size, present, plain = 0.0, 0.0, 0.0, True
    for i in range(rows):
        fraction = scratch.fraction[start + i]
        scratch.weight[i] = fraction * data.weight[scratch.rows[start + i]]
        scratch.size[i] = scratch.weight[i] if params.by_ratio else fraction
        weight += scratch.weight[i]
        size += scratch.size[i]
        present += fraction
        plain &= (scratch.weight[i] == 1.0) & (fraction == 1.0)
    nodes.weight[node], nodes.rows[node], nodes.impurity[node] = weight, present, 0.0
    for k in range(params.classes):
        nodes.counts[node, k] = 0.0
    for k in range(max(1, params.classes)):
        nodes.value[node, k] = 0.0
    width, tolerance = SPREAD + 1, 0.0
    if params.classes:
        width = _count_classes(data, params, scratch, nodes, node, start, rows)
        tolerance = weight * (SLACK if params.by_ratio else TIE)
    elif rows:
        _centre_values(data, params, scratch, nodes, node, start, rows)
        tolerance = weight * nodes.impurity[node] * TIE
    clear(scratch.tally, NOTHING, width)
    scratch.tally[TOTAL, SIZE] = size
    return NodeStats(start, rows, width, weight, weight * nodes.impurity[node], tolerance, nodes.seed[node], plain)
