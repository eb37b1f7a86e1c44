"""What each training case weighs."""

from collections.abc import Mapping

import numpy as np

from ..base.arrays import Floats
from ..base.errors import TreelabError, unknown
from ..data.columns import all_whole
from ..data.dataset import Dataset
from ..settings.algorithms import LeafLimit
from ..settings.model_settings import Settings


def row_weights(dataset: Dataset, case_weight: Floats) -> Floats:
    """What all the cases of each row weigh together."""
    return case_weight if dataset.counts is None else case_weight * dataset.counts


def _class_weights(dataset: Dataset, wanted: str | Mapping[object, float], weight: Floats) -> Floats:
    classes, codes = dataset.target.field.levels, dataset.target.values
    if isinstance(wanted, str):
        totals = np.bincount(codes, weight, len(classes))
        balanced = totals.sum() / (np.count_nonzero(totals) * np.where(totals > 0, totals, 1))
        return np.asarray(balanced)[codes]
    factors = np.ones(len(classes))
    for name, factor in wanted.items():
        if str(name) in classes:
            factors[classes.index(str(name))] = factor
    return factors[codes]


def require_weighted_classes(dataset: Dataset, settings: Settings) -> None:
    """For the user's own rows: treelab's folds of them may lack any class.

    So may the fold of a user's search. As in scikit-learn, that passes if every class that it has is named.
    """
    classes = dataset.schema.classes
    if not isinstance(settings.class_weight, Mapping) or dataset.schema.regression:
        return
    named = list(map(str, settings.class_weight))
    for name in named:
        if name not in classes and not set(classes) <= set(named):
            raise unknown("class", name, classes)


def _reads_weights_as_rows(settings: Settings) -> bool:
    return settings.method.leaf_limit is LeafLimit.WEIGHT_IN_TWO_BRANCHES or settings.prune == "pessimistic"


def case_weights(dataset: Dataset, settings: Settings) -> Floats:
    weight = np.ones(len(dataset)) if dataset.weights is None else np.array(dataset.weights)
    if settings.class_weight is not None:
        weight *= _class_weights(dataset, settings.class_weight, row_weights(dataset, weight))
    if not row_weights(dataset, weight).any():
        raise TreelabError("Every training row has a weight of zero.")
    return weight


def weight_scale(dataset: Dataset, settings: Settings, weight: Floats) -> float:
    """What to multiply the weights by. Where they would be read as rows and are no counts, their mean becomes 1."""
    if not _reads_weights_as_rows(settings) or all_whole(weight):
        return 1.0
    return float(row_weights(dataset, np.sign(weight)).sum() / row_weights(dataset, weight).sum())
