"""Pruning's own validation rows, drawn from the training rows, and each node's errors on them."""

import numpy as np

from ..base import jit
from ..base.arrays import Floats, Ints
from ..base.jit import kernel
from ..criteria import ABSOLUTE
from ..growing.training_set import Sample, TrainingSet
from ..tree.routing import Rows, Visits, visits
from ..tree.tree import Tree

# Validation rows are copied out of the table this many at a time.
COPIED_ROWS = 50_000


def deal(training_set: TrainingSet, hands: int, wanted: slice = slice(None)) -> list[tuple[Sample, Ints]]:
    """Deal the rows into parts with like shares of each class. Gives each wanted part, after the rows outside it."""
    rows, hand = training_set.everything.rows, np.empty(len(training_set.everything.rows), np.int8)
    # RandomState's stream is frozen, so a seed gives the same tree under any NumPy.
    order = np.arange(len(rows), dtype=np.int32)
    np.random.RandomState(training_set.settings.seed).shuffle(order)
    if not training_set.schema.regression:
        order = order[np.argsort(training_set.dataset.target.values[rows[order]].astype(np.int16), kind="stable")]
    hand[order] = np.resize(np.arange(hands, dtype=np.int8), len(rows))
    return [(Sample.whole(rows[hand != part]), rows[hand == part].astype(np.int64)) for part in range(hands)[wanted]]


def given_folds(training_set: TrainingSet) -> list[tuple[Sample, Ints]]:
    """The user's own folds, without the rows that weigh nothing."""
    folds = ([np.sort(rows[training_set.data.weight[rows] > 0]) for rows in fold] for fold in training_set.folds)
    return [(Sample.whole(grow), check) for grow, check in folds if len(grow) and len(check)]


@kernel
def add_losses(
    parent: Ints, predictions: Floats, found: Visits, truth: Floats, weight: Floats, power: int, totals: Floats
) -> None:
    """Add each row's loss, and its square, to every node on its way. A power of 0 counts wrong classes."""
    for j in range(len(found.row)):
        node, row = found.leaf[j], found.row[j]
        while node >= 0:
            miss = abs(predictions[node] - truth[row])
            loss = miss * miss if power == 2 else miss if power == 1 else 1.0 * (miss > 0.0)
            totals[0, node] += weight[row] * found.fraction[j] * loss
            totals[1, node] += weight[row] * found.fraction[j] * loss * loss
            node = parent[node]


def node_losses(training_set: TrainingSet, tree: Tree, rows: Ints) -> Floats:
    """What each node would lose on these rows as a leaf, and the sum of the squared losses."""
    data, everyone = training_set.data, Rows.of([tree], training_set.dataset.features, len(training_set.dataset))
    power = 0 if not training_set.schema.regression else 1 if training_set.params.criterion == ABSOLUTE else 2
    totals, predictions = np.zeros((2, len(tree))), np.array(tree.predictions, np.float64)
    for part in np.array_split(rows, 1 + len(rows) // COPIED_ROWS):
        found = visits(tree, everyone.take(part), training_set.settings.jobs)
        arguments = (tree.nodes.parent, predictions, found, data.target[part], data.weight[part], power, totals)
        jit.call(10 * len(found.row), add_losses, *arguments)
    return totals
