"""How much each feature matters to a model."""

import numpy as np

from ..base import jit
from ..base.arrays import Floats
from ..base.progress import stage
from ..data.columns import as_floats
from ..data.dataset import Dataset
from ..models.model import Model
from ..tree.routing import Rows
from .metrics import weights_of

SHUFFLES = 5
# More rows than this are sampled; they would not change a figure by more than about 0.002.
MOST_ROWS = 50_000


def by_impurity(model: Model) -> Floats:
    """Each feature's share of the impurity that the splits remove; for a forest, the mean over its trees."""
    total = np.zeros(len(model.schema.features))
    for tree in model.trees:
        splits = ~tree.is_leaf
        drops = np.bincount(
            tree.tests.feature[tree.nodes.first_test[splits]], tree.nodes.weighted_gain[splits], len(total)
        )
        total += drops / (drops.sum() or 1)
    return total / (total.sum() or 1)


def by_permutation(model: Model, dataset: Dataset) -> Floats:
    """How far accuracy falls, or RMSE rises, when one feature's values are shuffled among the rows."""
    random = np.random.RandomState(model.settings.seed)
    if len(dataset) > MOST_ROWS:
        dataset = dataset.take(np.sort(random.permutation(len(dataset))[:MOST_ROWS]))
    rows, weight = model.rows_of(dataset), weights_of(dataset)
    truth = as_floats(dataset.target.coded_as(model.schema.target))

    def loss(given: Rows) -> float:
        said = model.predict(given)
        if model.schema.regression:
            return float(np.sqrt(np.average((truth - said) ** 2, weights=weight)))
        return float(np.average(truth != said, weights=weight))

    jit.expect(10 * SHUFFLES * len(model.used) * len(model.trees) * rows.size)
    losses, plain = np.zeros(len(model.schema.features)), loss(rows)
    with stage("Shuffling features", SHUFFLES * len(model.used)) as progress:
        for feature in model.used:
            for _ in range(SHUFFLES):
                shuffled = {**rows.values, feature: random.permutation(rows.values[feature])}
                losses[feature] += (loss(Rows(shuffled, rows.size)) - plain) / SHUFFLES
                progress.advance()
    return losses
