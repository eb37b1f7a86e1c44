"""How much each feature matters to a model."""

from dataclasses import replace

import numpy as np

from ..base import jit
from ..base.arrays import Floats
from ..base.progress import stage
from ..data.dataset import Dataset
from ..models.model import Model
from ..tree.routing import Rows
from .metrics import headline_figure, weights_of

SHUFFLES = 5
# More rows than this are sampled; they would not change a figure by more than about 0.002.
MOST_ROWS = 50_000


def by_impurity(model: Model) -> Floats:
    """Each feature's share of the impurity that the splits remove; for a forest, the mean over its trees."""
    total = np.zeros(len(model.schema.features))
    for tree in model.trees:
        splits = ~tree.is_leaf
        features = tree.tests.feature[tree.nodes.first_test[splits]]
        gains = np.bincount(features, tree.nodes.weighted_gain[splits], len(total))
        total += gains / (gains.sum() or 1)
    return total / (total.sum() or 1)


def _one_row_a_case(dataset: Dataset, random: np.random.RandomState) -> Dataset:
    """All the cases, or a sample of them. To shuffle a tally's rows would move all of a row's cases as one."""
    if dataset.counts is None:
        if len(dataset) <= MOST_ROWS:
            return dataset
        return dataset.take(np.sort(random.permutation(len(dataset))[:MOST_ROWS]))
    counts = dataset.counts.astype(np.int64)
    if dataset.case_count > MOST_ROWS:
        counts = random.multinomial(MOST_ROWS, counts / counts.sum())
    return replace(dataset.take(np.repeat(np.arange(len(dataset)), counts)), counts=None)


def by_permutation(model: Model, dataset: Dataset) -> Floats:
    """How far accuracy falls, or RMSE or the mean cost rises, when one feature's values are shuffled among the rows."""
    random = np.random.RandomState(model.settings.seed)
    dataset = _one_row_a_case(dataset, random)
    regression = model.schema.regression
    rows = model.rows_of(dataset)
    weight = weights_of(dataset)
    truth = dataset.target.coded_as(model.schema.target)

    def loss(given: Rows) -> float:
        if model.decision.has_costs:
            return float(np.average(model.decision.costs_of(truth, model.predict(given)), weights=weight))
        figure = headline_figure(regression, model.predict(given), truth, weight)
        return figure if regression else 1 - figure

    jit.expect(10 * SHUFFLES * len(model.used) * len(model.trees) * rows.size)
    unshuffled = loss(rows)
    rises = np.zeros(len(model.schema.features))
    with stage("Shuffling features", SHUFFLES * len(model.used)) as progress:
        for feature in model.used:
            for _ in range(SHUFFLES):
                shuffled = {**rows.values, feature: random.permutation(rows.values[feature])}
                rises[feature] += (loss(Rows(shuffled, rows.size)) - unshuffled) / SHUFFLES
                progress.advance()
    return rises
