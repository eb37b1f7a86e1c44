"""Pruning's own validation rows, drawn from the training rows, and how each node fares on them."""

from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.jit import kernel
from ..criteria.by_code import loss
from ..data.dataset import Cases, Dataset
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


class JudgingRows(NamedTuple):
    """Rows that a tree has not grown on, to judge it by: some cases of a dataset that has its features."""

    dataset: Dataset
    cases: Cases
    # For each of the dataset's rows: its target in the tree's codes, and what one of its cases weighs.
    truth: Floats
    weight: Floats

    @classmethod
    def of_training(cls, training_set: TrainingSet, cases: Cases) -> "JudgingRows":
        return cls(training_set.dataset, cases, training_set.data.target, training_set.data.weight)

    @classmethod
    def of_named(cls, training_set: TrainingSet, named: Dataset) -> "JudgingRows":
        by_name = {column.name: column for column in named.features}
        dataset = replace(named, features=[by_name[field.name] for field in training_set.schema.features])
        truth = np.array(named.target.coded_as(training_set.schema.target), np.float64)
        return cls(dataset, named.cases, truth, np.ones(len(named)) if named.weights is None else named.weights)

    def rows_for(self, tree: Tree) -> Rows:
        """All of the dataset's, and not only those of the cases."""
        return Rows.of([tree], self.dataset.features, len(self.dataset))


class Validated(NamedTuple):
    """Some validation rows, as they pass through each node of a tree."""

    # What the node would lose on them, were it a leaf. With costs, a mistake loses its cost.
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


def validate(training_set: TrainingSet, tree: Tree, judging: JudgingRows) -> Validated:
    cases = judging.cases
    everyone = judging.rows_for(tree)
    predictions = np.array(tree.cheapest, np.float64)
    losses = np.zeros(len(tree))
    # A class that training never saw has the code -1, and so falls in the spare column at the end.
    in_leaves = np.zeros((len(tree), training_set.params.classes + 1))
    for start in range(0, len(cases.rows), COPIED_ROWS):
        rows = cases.rows[start : start + COPIED_ROWS]
        truth = judging.truth[rows]
        weight = judging.weight[rows] * cases.counts[start : start + COPIED_ROWS]
        for found in visits_in_batches(tree, everyone.take(rows)):
            arguments = (tree.nodes.parent, predictions, found, truth, weight, losses)
            training_set.call(10 * len(found.row), add_losses, training_set.params.criterion, *arguments)
            if training_set.params.classes:
                labels = truth[found.row].astype(np.int64)
                np.add.at(in_leaves, (found.leaf, labels), weight[found.row] * found.fraction)
    in_nodes = tree.sum_up(in_leaves)
    classes, unseen = in_nodes[:, :-1], in_nodes[:, -1]
    if tree.decision.has_costs:
        losses = tree.decision.expected_costs(classes)[np.arange(len(tree)), tree.cheapest] + unseen
    return Validated(losses, classes)
