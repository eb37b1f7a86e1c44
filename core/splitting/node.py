"""Taking a node in hand: gather its rows, and find its counts, prediction and impurity."""

from ..base.jit import inline, kernel
from ..criteria import ABSOLUTE, impurity, term
from ..tree.records import Nodes
from .absolute import centre_on_median
from .records import MOMENT, NOTHING, SIZE, SLACK, SPREAD, TIE, TOTAL, WEIGHT, Data, Here, Rules, Work
from .tallies import clear


@inline
def _count_classes(data: Data, rules: Rules, work: Work, nodes: Nodes, node: int, start: int, rows: int) -> int:
    """Only the classes that are present get a column in the tallies. Returns the tallies' width."""
    for i in range(rows):
        work.slot[i] = int(data.target[work.rows[start + i]])
        nodes.value[node, work.slot[i]] += work.weight[i]
    width, terms = WEIGHT, 0.0
    for label in range(rules.classes):
        if nodes.value[node, label] > 0.0:
            work.level[label] = width
            work.tally[TOTAL, width] = nodes.value[node, label]
            terms += term(rules.criterion, nodes.value[node, label])
            width += 1
    for i in range(rows):
        work.slot[i] = work.level[work.slot[i]]
    if width > WEIGHT + 1:
        nodes.impurity[node] = max(0.0, impurity(rules.criterion, nodes.weight[node], terms) / nodes.weight[node])
    return width


@inline
def _centre_values(data: Data, rules: Rules, work: Work, nodes: Nodes, node: int, start: int, rows: int) -> None:
    weight = nodes.weight[node]
    if rules.criterion == ABSOLUTE:
        centre = centre_on_median(data, work, start, rows, weight)
    else:
        # Summing differences keeps the mean of equal values exact, and a large offset harmless.
        first, total = data.target[work.rows[start]], 0.0
        for i in range(rows):
            total += work.weight[i] * (data.target[work.rows[start + i]] - first)
        centre = first + total / weight
    moment, spread, squares = 0.0, 0.0, 0.0
    for i in range(rows):
        value = data.target[work.rows[start + i]] - centre
        work.slot[i] = WEIGHT
        work.moment[i] = work.weight[i] * value
        moment += work.moment[i]
        spread += abs(work.moment[i])
        squares += work.moment[i] * value
    work.tally[TOTAL, WEIGHT], work.tally[TOTAL, MOMENT], work.tally[TOTAL, SPREAD] = weight, moment, spread
    nodes.value[node, 0] = centre
    nodes.impurity[node] = (spread if rules.criterion == ABSOLUTE else squares) / weight


@kernel
def take_node(data: Data, rules: Rules, work: Work, nodes: Nodes, node: int, start: int, rows: int) -> Here:
    """Fill the scratch arrays from the rows at `start` in the stack, and write the node's figures."""
    weight, size, plain = 0.0, 0.0, True
    for i in range(rows):
        fraction = work.fraction[start + i]
        work.weight[i] = fraction * data.weight[work.rows[start + i]]
        work.size[i] = work.weight[i] if rules.by_ratio else fraction
        weight += work.weight[i]
        size += work.size[i]
        plain &= (work.weight[i] == 1.0) & (fraction == 1.0)
    nodes.weight[node], nodes.size[node], nodes.impurity[node] = weight, size, 0.0
    for k in range(max(1, rules.classes)):
        nodes.value[node, k] = 0.0
    width, tolerance = SPREAD + 1, 0.0
    if rules.classes:
        width = _count_classes(data, rules, work, nodes, node, start, rows)
        tolerance = weight * (SLACK if rules.by_ratio else TIE)
    elif rows:
        _centre_values(data, rules, work, nodes, node, start, rows)
        tolerance = weight * nodes.impurity[node] * TIE
    clear(work.tally, NOTHING, width)
    work.tally[TOTAL, SIZE] = size
    return Here(start, rows, width, weight, weight * nodes.impurity[node], tolerance, nodes.seed[node], plain)
