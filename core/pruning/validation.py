"""Pruning's own validation rows, drawn from the training rows, and each node's errors on them."""

from typing import NamedTuple

import numpy as np

from ..base import jit
from ..base.arrays import Floats, Ints
from ..base.jit import kernel
from ..criteria.by_code import loss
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


class Losses(NamedTuple):
    """What each node would lose on some rows, were it a leaf."""

    total: Floats
    # The sum of the rows' squared losses, for a standard error.
    squares: Floats


@kernel
def add_losses(
    criterion: int, parent: Ints, predictions: Floats, found: Visits, truth: Floats, weight: Floats, losses: Losses
) -> None:
    """Add each row's loss to every node on its way."""
    for j in range(len(found.row)):
        row = found.row[j]
        row_weight = weight[row] * found.fraction[j]
        node = found.leaf[j]
        while node >= 0:
            row_loss = loss(criterion, truth[row], predictions[node])
            losses.total[node] += row_weight * row_loss
            losses.squares[node] += row_weight * row_loss * row_loss
            node = parent[node]


def node_losses(training_set: TrainingSet, tree: Tree, rows: Ints) -> Losses:
    data = training_set.data
    everyone = Rows.of([tree], training_set.dataset.features, len(training_set.dataset))
    predictions = np.array(tree.predictions, np.float64)
    losses = Losses(total=np.zeros(len(tree)), squares=np.zeros(len(tree)))
    for part in np.array_split(rows, 1 + len(rows) // COPIED_ROWS):
        found = visits(tree, everyone.take(part), training_set.settings.jobs)
        arguments = (tree.nodes.parent, predictions, found, data.target[part], data.weight[part], losses)
        jit.call(10 * len(found.row), add_losses, training_set.params.criterion, *arguments)
    return losses
