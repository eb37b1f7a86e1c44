"""Pruning's own validation rows, drawn from the training rows, and how each node fares on them."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from ..base import jit
from ..base.arrays import Floats, Ints
from ..base.jit import kernel
from ..criteria.by_code import loss
from ..data.dataset import Cases
from ..data.dealing import Fold, deal, hold_back
from ..growing.training_set import TrainingSet
from ..tree.routing import Rows, Visits, visits_in_batches
from ..tree.tree import Tree

# Validation rows are copied out of the table this many at a time.
COPIED_ROWS = 50_000


def one_fold(training_set: TrainingSet, parts: int, which: int) -> Fold:
    """A fold that validates on one part in so many. It is not usable if the rows cannot be parted."""
    dataset = training_set.dataset
    cases = training_set.cases
    seed = training_set.settings.seed
    if dataset.rows_are_independent and len(cases.rows) >= parts:
        return next(islice(deal(dataset, cases, parts, seed), which, None))
    return hold_back(dataset, cases, 1 / parts, seed)


def given_folds(training_set: TrainingSet) -> list[Fold]:
    """The user's own folds, without the rows that weigh nothing."""
    cases = training_set.cases
    counts = np.zeros(len(training_set.dataset))
    counts[cases.rows] = cases.counts

    def cases_in(rows: Ints) -> Cases:
        ascending = np.sort(rows)
        return Cases(ascending, counts[ascending]).where(counts[ascending] > 0)

    folds = [Fold(cases_in(training), cases_in(validation)) for training, validation in training_set.folds]
    return [fold for fold in folds if fold.is_usable]


class Validated(NamedTuple):
    """Some validation rows, as they pass through each node of a tree."""

    # What the node would lose on them, were it a leaf.
    losses: Floats
    # [node, class]: each class's weight among them; no columns in regression.
    classes: Floats


@kernel
def add_losses(
    criterion: int, parent: Ints, predictions: Floats, found: Visits, truth: Floats, weight: Floats, losses: Floats
) -> None:
    """Add each row's loss to every node on its way."""
    for j in range(len(found.row)):
        row = found.row[j]
        row_weight = weight[row] * found.fraction[j]
        node = found.leaf[j]
        while node >= 0:
            losses[node] += row_weight * loss(criterion, truth[row], predictions[node])
            node = parent[node]


def validate(training_set: TrainingSet, tree: Tree, cases: Cases) -> Validated:
    data = training_set.data
    class_count = training_set.params.classes
    everyone = Rows.of([tree], training_set.dataset.features, len(training_set.dataset))
    predictions = np.array(tree.predictions, np.float64)
    losses = np.zeros(len(tree))
    in_leaves = np.zeros((len(tree), class_count))
    for start in range(0, len(cases.rows), COPIED_ROWS):
        rows = cases.rows[start : start + COPIED_ROWS]
        truth = data.target[rows]
        weight = data.weight[rows] * cases.counts[start : start + COPIED_ROWS]
        for found in visits_in_batches(tree, everyone.take(rows)):
            arguments = (tree.nodes.parent, predictions, found, truth, weight, losses)
            jit.call(10 * len(found.row), add_losses, training_set.params.criterion, *arguments)
            if class_count:
                labels = truth[found.row].astype(np.int64)
                np.add.at(in_leaves, (found.leaf, labels), weight[found.row] * found.fraction)
    return Validated(losses, tree.sum_up(in_leaves))
