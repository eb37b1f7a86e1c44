"""From the settings to the numbers that the kernels go by."""

import math

from ..base.options import is_whole
from ..criteria.base import Criterion
from ..criteria.by_code import code_of
from ..data.dataset import Dataset
from ..settings.algorithms import BlankRule, Branching, Cutting, Guard, Selection
from ..settings.model_settings import Settings
from ..splitting.records import SLACK, TIE, EncodedRows, SearchParams
from .weights import row_weights

UNLIMITED = 2**62
# As in rpart.
SURROGATES = 5
# J48 leaves a feature out of the average gain if it has this many categories for each row.
MANY_LEVELS = 0.3
# With no floor, a branch must still hold more than rounding leaves of nothing.
SOME_ROWS = 2 * SLACK
# J48 admits a gain this far below the average.
GUARD_SLACK = 1e-3


def _row_count(wanted: float, rows: int) -> float:
    """scikit-learn reads a float as a share of the rows."""
    return float(wanted if is_whole(wanted) else math.ceil(wanted * rows))


def _feature_count(settings: Settings, features: int) -> int:
    wanted = settings.max_features
    if settings.method.selection is Selection.CHANCE:
        return 1
    if wanted is None:
        return features
    if isinstance(wanted, str):
        count = math.sqrt(features) if wanted == "sqrt" else math.log2(features)
    else:
        count = wanted if is_whole(wanted) else wanted * features
    return min(features, max(1, int(count)))


def search_params(settings: Settings, criterion: Criterion, data: EncodedRows, dataset: Dataset) -> SearchParams:
    """The settings have every default filled in."""
    method = settings.method
    blanks = BlankRule[str(settings.missing).upper()]
    rows = len(dataset) if dataset.counts is None else int(dataset.counts.sum())
    total_weight = float(row_weights(dataset, data.weight).sum())
    lenient = method.guard is Guard.LENIENT
    many_levels = MANY_LEVELS * rows if lenient else math.inf
    penalised = method.cutting is Cutting.PENALISED
    return SearchParams(
        criterion=code_of(criterion),
        statistics=int(criterion.statistics),
        opaque=criterion.opaque,
        classes=len(dataset.schema.classes),
        branching=int(Branching.ONE_AGAINST_REST if settings.one_hot else method.branching),
        cutting=int(Cutting.RANDOM if settings.splitter == "random" else method.cutting),
        selection=int(method.selection),
        stopping=int(method.stopping),
        leaf_limit=int(method.leaf_limit),
        blanks=int(blanks),
        surrogates=SURROGATES if blanks is BlankRule.SURROGATE else 0,
        tie=SLACK if penalised else TIE,
        # A penalty needs every allowed cut counted, and a ratio may favour a feature that gains less.
        # The bounds hold only for a concave impurity.
        bounded=not penalised and method.selection is not Selection.GAIN_RATIO and not criterion.opaque,
        max_features=_feature_count(settings, len(data.levels)),
        max_depth=int(settings.max_depth or UNLIMITED),
        min_split=max(2.0, _row_count(settings.min_samples_split, rows)) if settings.min_samples_split else 0.0,
        min_leaf=max(SOME_ROWS, _row_count(settings.min_samples_leaf or 0, rows)),
        min_leaf_weight=settings.min_weight_fraction_leaf * total_weight,
        min_impurity=float(settings.min_impurity_split),
        min_weighted_gain=settings.min_impurity_decrease * total_weight,
        guard_slack=GUARD_SLACK if lenient else TIE,
        many_levels=math.inf if (data.levels >= many_levels).all() else many_levels,
    )
