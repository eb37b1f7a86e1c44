"""Taking a node in hand: gather its rows, and find its counts, prediction and impurity."""

from ..base.jit import inline, kernel
from ..criteria.base import Statistics
from ..criteria.by_code import class_term, leaf_value, loss
from ..criteria.median_sums import IN_NODE, empty_set, insert
from ..settings.algorithms import LeafLimit
from ..tree.records import Band, Nodes
from .records import EncodedRows, KeyRange, NodeStats, SearchParams, Span
from .scratch_records import MOMENT, NOTHING, SIZE, SPREAD, TOTAL, WEIGHT, Scratch
from .sorting import POSITION, sort_known
from .tallies import clear, cost_of_classes


@inline
def _count_classes(
    data: EncodedRows, params: SearchParams, scratch: Scratch, nodes: Nodes, node: int, span: Span
) -> tuple[int, bool]:
    """Returns the tallies' width, and whether the node is pure.

    An absent class gets no column, unless the criterion is opaque and may go by a class's place.
    """
    rows = scratch.rows
    for label in range(params.classes):
        nodes.value[node, label] = 0.0
        nodes.counts[node, label] = 0.0
    for i in range(span.rows):
        # Its class for now, and its column below.
        rows.column[i] = int(data.target[scratch.stack.row[span.start + i]])
        nodes.value[node, rows.column[i]] += rows.weight[i]
        nodes.counts[node, rows.column[i]] += scratch.stack.fraction[span.start + i]
    width = WEIGHT
    terms = 0.0
    present = 0
    for label in range(params.classes):
        class_weight = nodes.value[node, label]
        present += class_weight > 0.0
        if class_weight > 0.0 or params.opaque:
            scratch.class_column[label] = width
            scratch.tally[TOTAL, width] = class_weight
            terms += class_term(params.criterion, class_weight)
            width += 1
    for i in range(span.rows):
        rows.column[i] = scratch.class_column[rows.column[i]]
    if present > 1 or (params.opaque and present == 1):
        weight = nodes.weight[node]
        nodes.impurity[node] = max(0.0, cost_of_classes(params.criterion, weight, terms) / weight)
    return width, present <= 1 if params.opaque else nodes.impurity[node] <= 0.0


@kernel
def _sort_values(data: EncodedRows, scratch: Scratch, span: Span) -> None:
    """Leave the rows' positions in `sorting.order`, by rising target."""
    highest = 0
    for i in range(span.rows):
        scratch.rows.key[i] = data.target_rank[scratch.stack.row[span.start + i]]
        highest = max(highest, scratch.rows.key[i])
    sort_known(scratch.sorting, scratch.rows.key, span.rows, KeyRange(0, highest))
    for j in range(span.rows):
        scratch.sorting.order[j] &= POSITION


@inline
def _fill_median_sums(scratch: Scratch, rows: int, median: float) -> None:
    medians = scratch.medians
    for j in range(rows):
        i = scratch.sorting.order[j]
        medians.place[i] = j + 1
        medians.value[j + 1] = scratch.rows.value[i] - median
    empty_set(medians, IN_NODE, rows)
    for i in range(rows):
        insert(medians, IN_NODE, rows, i, scratch.rows.weight[i])


@inline
def _centre_values(
    data: EncodedRows, params: SearchParams, scratch: Scratch, nodes: Nodes, node: int, span: Span
) -> float:
    """Find the leaf value, and each row's moment about it. Returns how far from it the furthest row lies."""
    rows = scratch.rows
    for i in range(span.rows):
        rows.value[i] = data.target[scratch.stack.row[span.start + i]]
    if params.statistics == Statistics.SORTED_VALUES:
        _sort_values(data, scratch, span)
    centre = leaf_value(params.criterion, rows.value, rows.weight, scratch.sorting.order, span.rows)
    if params.statistics == Statistics.SORTED_VALUES:
        _fill_median_sums(scratch, span.rows, centre)
    moment = 0.0
    spread = 0.0
    # Above zero, since the bounds divide by it.
    reach = 1e-300
    total_loss = 0.0
    for i in range(span.rows):
        rows.moment[i] = rows.weight[i] * (rows.value[i] - centre)
        moment += rows.moment[i]
        spread += abs(rows.moment[i])
        reach = max(reach, abs(rows.value[i] - centre))
        total_loss += rows.weight[i] * loss(params.criterion, rows.value[i], centre)
    scratch.tally[TOTAL, WEIGHT] = nodes.weight[node]
    scratch.tally[TOTAL, MOMENT] = moment
    scratch.tally[TOTAL, SPREAD] = spread
    nodes.value[node, 0] = centre
    nodes.impurity[node] = total_loss / nodes.weight[node]
    return reach


@kernel
def take_node(
    data: EncodedRows, params: SearchParams, scratch: Scratch, nodes: Nodes, node: int, span: Span
) -> NodeStats:
    """Fill the scratch arrays from the node's rows in the stack, and write the node's figures."""
    rows = scratch.rows
    weights_are_rows = params.leaf_limit == LeafLimit.WEIGHT_IN_TWO_BRANCHES
    weight = 0.0
    present = 0.0
    plain = True
    for i in range(span.rows):
        fraction = scratch.stack.fraction[span.start + i]
        rows.weight[i] = fraction * data.weight[scratch.stack.row[span.start + i]]
        rows.size[i] = rows.weight[i] if weights_are_rows else fraction
        weight += rows.weight[i]
        present += fraction
        plain &= (rows.weight[i] == 1.0) & (fraction == 1.0)
    size = weight if weights_are_rows else present
    nodes.rows[node] = present
    nodes.weight[node] = weight
    nodes.impurity[node] = 0.0
    nodes.value[node, 0] = 0.0

    width = SPREAD + 1
    centre = 0.0
    reach = 0.0
    tolerance = 0.0
    pure = True
    if params.classes:
        width, pure = _count_classes(data, params, scratch, nodes, node, span)
        scale = nodes.impurity[node] if params.opaque else 1.0
        tolerance = weight * scale * params.tie
    elif span.rows:
        reach = _centre_values(data, params, scratch, nodes, node, span)
        centre = nodes.value[node, 0]
        pure = nodes.impurity[node] <= 0.0
        tolerance = weight * nodes.impurity[node] * params.tie
    clear(scratch.tally, NOTHING, width)
    scratch.tally[TOTAL, SIZE] = size
    return NodeStats(
        start=span.start,
        rows=span.rows,
        width=width,
        size=size,
        weight=weight,
        centre=centre,
        reach=reach,
        cost=weight * nodes.impurity[node],
        tolerance=tolerance,
        seed=nodes.seed[node],
        pure=pure,
        plain=plain,
        band=Band(nodes.floor[node], nodes.ceiling[node]),
    )
