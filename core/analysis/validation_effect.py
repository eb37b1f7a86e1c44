"""What one split does to the rows that early and reduced-error pruning judge by."""

from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats, Ints
from ..growing.grower import Grower
from ..growing.training_set import TrainingSet
from ..pruning.held_back import growing_rows, judging_rows
from ..pruning.validation import JudgingRows
from ..tree.routing import predictions
from ..tree.tree import Tree


@dataclass(frozen=True, eq=False)
class ValidationEffect:
    # The validation rows' weight. Then the whole tree's loss on them: the weight that it gets wrong, for classes.
    weight: float
    loss_without: float
    loss_with: float
    # The rows, counted from 1 in their own table, on which the split does better, and worse.
    helped: Ints
    harmed: Ints
    # Whether the losses are the costs of the mistakes.
    in_costs: bool


def _row_losses(training_set: TrainingSet, tree: Tree, judging: JudgingRows) -> Floats:
    rows = judging.cases.rows
    tree = replace(tree, decision=tree.decision.without_threshold)
    said = predictions(tree, judging.rows_for(tree).take(rows), 1)
    if tree.decision.has_costs:
        return tree.decision.costs_of(judging.truth[rows].astype(np.int64), said)
    return np.array(list(map(training_set.criterion.loss, judging.truth[rows].tolist(), said.tolist())))


def validation_effect(training_set: TrainingSet, tree: Tree, node: int) -> ValidationEffect | None:
    """Of the node's subtree against a leaf; or at a leaf, of its best split. None if it has no split to make."""
    if tree.is_leaf[node]:
        without = tree
        tree = Grower(training_set, growing_rows(training_set)).grow(tree, np.array([node]), 1)
        if tree.is_leaf[node]:
            return None
    else:
        without = tree.folded([node])
    judging = judging_rows(training_set)
    weight = judging.weight[judging.cases.rows] * judging.cases.counts
    before = _row_losses(training_set, without, judging)
    after = _row_losses(training_set, tree, judging)
    numbers = judging.dataset.rows[judging.cases.rows] + 1
    return ValidationEffect(
        weight=float(weight.sum()),
        loss_without=float(weight @ before),
        loss_with=float(weight @ after),
        helped=np.sort(numbers[after < before]),
        harmed=np.sort(numbers[after > before]),
        in_costs=tree.decision.has_costs,
    )
