"""What a model's mistakes cost on some rows, beside what one constant answer would."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats
from ..base.errors import TreelabError
from ..io.table import Table
from ..models.model import Model
from ..settings.costs import by_mistake, cost_matrix


@dataclass(frozen=True)
class TotalCost:
    total: float
    # That of always giving the answer which costs least on the training rows.
    baseline: float
    # That answer. Pooled over folds it can be several, since each fold has training rows of its own.
    answers: tuple[str, ...]


def costs_among(model: Model, classes: Sequence[str]) -> Floats:
    """[true class, said class]. A fold's model may lack a class that has a cost."""
    return cost_matrix(by_mistake(model.settings.cost or {}, model.schema.classes), classes)


def total_cost(model: Model, classes: Sequence[str], confusion: Floats, in_training: Floats) -> TotalCost:
    """`classes` start with the model's own, and `in_training` is the weight of each of those."""
    shares = in_training[None] / in_training.sum()
    constant = int(model.decision.without_threshold.said(model.schema, shares).item())
    costs = costs_among(model, classes)
    baseline = float(confusion.sum(axis=1) @ costs[:, constant])
    return TotalCost(float((confusion * costs).sum()), baseline, (classes[constant],))


def pooled(folds: Sequence[TotalCost]) -> TotalCost:
    answers = dict.fromkeys(answer for fold in folds for answer in fold.answers)
    return TotalCost(sum(fold.total for fold in folds), sum(fold.baseline for fold in folds), tuple(answers))


def cost_on_table(model: Model, table: Table, weights: Floats) -> TotalCost | None:
    """On the rows that have a target, each by its weight. None without costs, or without any such row."""
    if not model.decision.has_costs:
        return None
    try:
        truth = table.target_like(model.schema.target)
    except TreelabError:
        return None
    known = np.flatnonzero((truth.values >= 0) & (weights > 0))
    if not len(known):
        return None
    rows, _ = model.read(table)
    classes = truth.field.levels
    confusion = np.zeros((len(classes), len(classes)))
    np.add.at(confusion, (truth.values[known], model.predict(rows.take(known))), weights[known])
    return total_cost(model, classes, confusion, np.sum([tree.root.counts for tree in model.trees], axis=0))
