"""Whether an exercise has one answer, even for a student who rounds as they go."""

from collections.abc import Sequence

import numpy as np

from ..analysis.every_candidate import every_candidate
from ..analysis.gains import GainTable
from ..data.columns import Column
from ..splitting.records import Status
from ..tree.node import Node
from ..tree.records import Stop
from ..tree.routing import Rows, visits
from ..tree.tree import Tree

# The least lead of a winner. In regression it is a share of the node's impurity.
LEAD = 0.02
# The least distance from C4.5's average gain, and from a net gain of zero, of a feature whose fate hangs on it.
GUARD_LEAD = 0.005


def _lead(table: GainTable) -> float:
    return LEAD * table.impurity if table.training_set.schema.regression else LEAD


def _is_near_a_guard(table: GainTable) -> bool:
    """Whether rounding could change which features C4.5 heeds."""
    if not table.selects_by_ratio:
        return False
    gains = table.net_gain[table.status == Status.VALID]
    if len(gains) > 1 and (np.abs(gains - table.average_gain) < GUARD_LEAD).any():
        return True
    return bool((np.abs(table.net_gain[table.penalty > 0]) < GUARD_LEAD).any())


def _leads_other_features(table: GainTable, winner: int) -> bool:
    values = table.deciding.values
    rivals = [
        values[feature]
        for feature in range(len(table))
        if feature != winner and table.status[feature] == Status.VALID and not table.below_average(feature)
    ]
    return bool(values[winner] - max([0.0, *rivals]) >= _lead(table))


def _leads_own_splits(table: GainTable, winner: int) -> bool:
    """Whether no other cut or subset of the winner comes close."""
    division = table.division(winner)
    assert division is not None
    if division.split.is_multiway:
        return True
    candidates = every_candidate(table, winner)
    if candidates is None or division.split.is_on_blanks:
        return False
    best = division.gain(table.training_set.criterion)
    return int(np.count_nonzero(candidates.gain > best - _lead(table))) == 1


def has_clear_winner(table: GainTable) -> bool:
    winner = table.winner
    if winner is None or _is_near_a_guard(table):
        return False
    return _leads_other_features(table, winner) and _leads_own_splits(table, winner)


def is_pointless(node: Node) -> bool:
    """Whether every leaf below a split predicts the same."""
    return len({leaf.prediction for leaf in node.walk() if leaf.is_leaf}) == 1


def has_clear_way(tree: Tree, columns: Sequence[Column]) -> bool:
    """Whether no split finds a category of these rows in neither of its sets."""
    rows = Rows.of([tree], columns, len(columns[0].values))
    reached = visits(tree, rows)
    for row, leaf in zip(reached.row, reached.leaf, strict=True):
        for split in filter(None, (node.split for node in tree.node(leaf).lineage())):
            levels = len(tree.schema.features[split.feature].levels)
            if rows.values[split.feature][row] in split.unplaced_levels(levels):
                return False
    return True


def has_clear_answer(leaf: Node) -> bool:
    """Whether one class leads there, and growth did not stop on a gain that has to be exactly zero."""
    if leaf.tree.schema.regression:
        return True
    first, second, *_ = sorted(leaf.shares, reverse=True)
    return first - second >= LEAD and leaf.stop is not Stop.NO_GAIN
