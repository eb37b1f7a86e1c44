"""Pruning's own validation rows, drawn from the training rows, and each node's errors on them."""

import numpy as np

from .. import jit
from ..arrays import Floats, Ints
from ..growing.problem import Problem, Sample
from ..jit import kernel
from ..splitting.criteria import ABSOLUTE
from ..tree.routing import Rows, Visits, visits
from ..tree.tree import Tree


def deal(problem: Problem, hands: int) -> list[tuple[Sample, Ints]]:
    """Deal the rows into parts with like shares of each class. Gives each part, after the rows outside it."""
    rows = problem.everything.rows.astype(np.int64)
    # RandomState's stream is frozen, so a seed gives the same tree under any NumPy.
    order = np.random.RandomState(problem.settings.seed).permutation(len(rows))
    if not problem.schema.regression:
        order = order[np.argsort(problem.data.target[rows[order]].astype(np.int16), kind="stable")]
    hand = np.empty(len(rows), np.int64)
    hand[order] = np.arange(len(rows)) % hands
    return [(Sample.whole(rows[hand != part]), rows[hand == part]) for part in range(hands)]


def given_folds(problem: Problem) -> list[tuple[Sample, Ints]]:
    """The user's own folds, without the rows that weigh nothing."""
    folds = ([np.sort(rows[problem.data.weight[rows] > 0]) for rows in fold] for fold in problem.folds)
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


def node_losses(problem: Problem, tree: Tree, rows: Ints) -> Floats:
    """What each node would lose on these rows as a leaf, and the sum of the squared losses."""
    data = problem.data
    found = visits(
        tree, Rows.of([tree], problem.dataset.features, len(problem.dataset)).take(rows), problem.settings.jobs
    )
    power = 0 if not problem.schema.regression else 1 if problem.rules.criterion == ABSOLUTE else 2
    totals, predictions = np.zeros((2, len(tree))), np.array(tree.predictions, np.float64)
    arguments = (tree.nodes.parent, predictions, found, data.target[rows], data.weight[rows], power, totals)
    jit.call(10 * len(found.row), add_losses, *arguments)
    return totals
