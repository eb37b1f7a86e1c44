"""The mean of a regression's target among other rows, at each node: what its prediction is to be set against."""

import numpy as np

from ..base.arrays import Floats
from ..data.columns import as_floats
from ..data.dataset import Dataset
from ..tree.routing import Rows, visits_in_batches
from ..tree.tree import Tree
from .metrics import relative_weights, weights_of


def node_means(tree: Tree, rows: Dataset) -> Floats:
    """Each row counts by its weight. NaN where nothing that weighs arrives."""
    values = as_floats(rows.target.values)
    row_weights = relative_weights(weights_of(rows))
    weights, sums = np.zeros((2, len(tree)))
    for found in visits_in_batches(tree, Rows.of([tree], rows.features, len(rows))):
        weight = row_weights[found.row] * found.fraction
        weights += np.bincount(found.leaf, weight, len(tree))
        sums += np.bincount(found.leaf, weight * values[found.row], len(tree))
    weights_below = tree.sum_up(weights)
    return np.asarray(tree.sum_up(sums) / np.where(weights_below > 0, weights_below, np.nan))
