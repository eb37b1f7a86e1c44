"""A dataset and its settings, encoded once for every search that follows."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..base.arrays import Array, Floats, Ints, groups
from ..base.errors import TreelabError, unknown
from ..base.options import is_whole
from ..base.parallel import map_threads, threads
from ..base.progress import stage
from ..criteria import ABSOLUTE, CRITERIA, REGISTERED
from ..data.columns import EXACT, ColumnKind, as_floats, is_wide
from ..data.dataset import Dataset
from ..settings.model_settings import Settings
from ..splitting.records import EncodedRows, SearchParams
from ..splitting.writing import Draft
from ..tree.records import Kind, Tests
from ..tree.split import exact_cut, set_cut
from .ranking import filled, rank
from .thresholds import date_midpoints, midpoints, moved_down

SURROGATES = 5
UNLIMITED = 2**62
# Below this many cells, threads cost more than they save.
THREADED_CELLS = 100_000
CACHED_VALUES = 20_000_000


class Sample(NamedTuple):
    """Some of a problem's rows, ascending, and the part of each that is present."""

    rows: Array  # uint32
    fraction: Floats

    @classmethod
    def whole(cls, rows: Array) -> "Sample":
        return cls(rows.astype(np.uint32), np.broadcast_to(1.0, len(rows)))

    def take(self, index: Array) -> "Sample":
        return Sample(self.rows[index], self.fraction[index])


def _class_weights(dataset: Dataset, wanted: str | Mapping[object, float], weight: Floats) -> Floats:
    classes, codes = dataset.target.field.levels, dataset.target.values
    if isinstance(wanted, str):
        totals = np.bincount(codes, weight, len(classes))
        return np.asarray(totals.sum() / (np.count_nonzero(totals) * np.where(totals > 0, totals, 1)))[codes]
    factors = np.ones(len(classes))
    for name, factor in wanted.items():
        if str(name) in classes:
            factors[classes.index(str(name))] = factor
        elif not set(classes) <= set(map(str, wanted)):
            # A fold may lack a class, but then every class that it has is named.
            raise unknown("class", str(name), classes)
    return factors[codes]


def _count(value: float, rows: int) -> float:
    """scikit-learn reads a float as a share of the rows."""
    return float(value if is_whole(value) else math.ceil(value * rows))


def _feature_count(wanted: str | float | None, features: int) -> int:
    if isinstance(wanted, str):
        return max(1, int(math.sqrt(features) if wanted == "sqrt" else math.log2(features)))
    return features if wanted is None else min(features, max(1, int(wanted if is_whole(wanted) else wanted * features)))


class TrainingSet:
    def __init__(self, dataset: Dataset, settings: Settings, folds: Sequence[tuple[Ints, Ints]] = ()) -> None:
        """`folds` gives the rows to grow on and to validate by when the pruning strength is chosen."""
        self.folds = folds
        self.dataset, self.schema, self.given = dataset, dataset.schema, settings
        self.settings = settings = settings.resolved(self.schema.regression)
        self.criterion = CRITERIA[str(settings.criterion)]
        weight = np.ones(len(dataset)) if dataset.weights is None else np.array(dataset.weights)
        if settings.class_weight is not None:
            weight *= _class_weights(dataset, settings.class_weight, weight)
        if not weight.any():
            raise TreelabError("Every training row has a weight of zero.")
        self.columns, self.fills = list(dataset.features), [math.nan] * len(dataset.features)
        if settings.missing == "impute":
            for feature, column in enumerate(dataset.features):
                self.columns[feature], self.fills[feature] = filled(column, weight)
        self.threads = threads(settings.jobs) if len(dataset) * len(self.columns) > THREADED_CELLS else 1
        self.data = self._encode(weight)
        self.params = self._params()
        imputed = settings.missing == "impute"
        gaps = [column.missing for column in dataset.features] if imputed else self.data.ranks.min(axis=1) < 0
        self.schema = replace(self.schema, with_blanks=frozenset(np.flatnonzero(gaps).tolist()))
        self._distinct: dict[int, Array] = {}

    @cached_property
    def everything(self) -> Sample:
        return Sample.whole(np.flatnonzero(self.data.weight))

    def _encode(self, weight: Floats) -> EncodedRows:
        columns, rows = self.columns, len(weight)
        ranks = np.empty((len(columns), rows), np.int32)
        with stage("Encoding", len(columns)) as progress:

            def encode(feature: int) -> None:
                if columns[feature].field.categorical:
                    ranks[feature] = columns[feature].values
                else:
                    rank(columns[feature].values, ranks[feature])
                progress.advance()

            map_threads(encode, range(len(columns)), self.threads)
        target = np.array(self.dataset.target.values, np.float64)
        target_rank = np.empty(rows * (REGISTERED.index(self.criterion) == ABSOLUTE), np.int32)
        if len(target_rank):
            rank(target, target_rank)
        random = self.settings.splitter == "random"
        values = np.array([as_floats(column.values) for column in columns]) if random else np.empty((0, 0))
        levels = np.array([len(column.field.levels) for column in columns], np.int64)
        return EncodedRows(ranks, levels, target, weight, target_rank, values)

    def _params(self) -> SearchParams:
        settings, method, rows = self.settings, self.settings.method, len(self.dataset)
        total, many = float(self.data.weight.sum()), 0.3 * rows
        return SearchParams(
            criterion=REGISTERED.index(self.criterion),
            classes=len(self.schema.classes),
            binary=method.binary,
            one_hot=bool(settings.one_hot),
            by_ratio=method.by_ratio,
            splits_on_zero_gain=method.splits_on_zero_gain,
            places_blanks=settings.missing == "learned",
            shares_blanks=settings.missing == "fractional",
            surrogates=SURROGATES * (settings.missing == "surrogate"),
            random_cuts=settings.splitter == "random",
            # C4.5's penalty needs every allowed cut counted.
            bounded=not method.by_ratio,
            max_features=1 if method.by_chance else _feature_count(settings.max_features, len(self.columns)),
            max_depth=int(settings.max_depth or UNLIMITED),
            min_split=max(2.0, _count(settings.min_samples_split, rows)),
            min_leaf=_count(settings.min_samples_leaf or 1, rows),
            min_leaf_weight=settings.min_weight_fraction_leaf * total,
            min_impurity=float(settings.min_impurity_split),
            min_weighted_gain=settings.min_impurity_decrease * total,
            many_levels=math.inf if (self.data.levels >= many).all() else many,
        )

    def distinct(self, feature: int) -> Array:
        """A numeric feature's distinct values, ascending: the value of each rank."""
        if feature in self._distinct:
            return self._distinct[feature]
        ranks, values = self.data.ranks[feature], self.columns[feature].values
        # Blanks land in one spare place at the end.
        found = np.empty(ranks.max() + 2, values.dtype)
        found[ranks] = values
        if len(self._distinct) * len(ranks) < CACHED_VALUES:
            self._distinct[feature] = found[:-1]
        return found[:-1]

    def _is_plain(self, feature: int, values: Array) -> bool:
        """Whether a threshold among these values is simply a float between two of them."""
        return not (self.params.by_ratio or self.columns[feature].field.kind is ColumnKind.DATE or is_wide(values))

    def thresholds(self, feature: int, lower: Array, higher: Array, drawn: Array | float = math.nan) -> Array:
        """The thresholds between pairs of neighbouring values, or those that the random splitter drew there."""
        cuts: Array
        if self.columns[feature].field.kind is ColumnKind.DATE:
            cuts = date_midpoints(lower, higher)
        elif is_wide(np.append(lower, higher)):
            cuts = lower + (higher.view(np.uint64) - lower.view(np.uint64) >> 1).view(np.int64)
        else:
            cuts = midpoints(as_floats(lower), as_floats(higher), drawn)
        return moved_down(cuts, lower, higher, self.distinct(feature)) if self.params.by_ratio else cuts

    def in_values(self, draft: Draft) -> Tests:
        """The draft's tests, with thresholds in place of ranks."""
        tests = draft.tests._replace(cut=draft.tests.cut.copy())
        cuts = np.flatnonzero((tests.kind == Kind.CUT) & (draft.below >= 0))
        rows, sides = np.stack([draft.below[cuts], draft.above[cuts]]), np.full((2, len(cuts)), math.nan)
        for feature, places in groups(tests.feature[cuts]):
            values = self.columns[feature].values[rows[:, places]]
            if self._is_plain(feature, values):
                # Left for one call below: in a small tree, a call for each feature costs more than growing.
                sides[:, places] = values
                continue
            own = cuts[places]
            tests.cut[own] = thresholds = self.thresholds(feature, values[0], values[1], draft.drawn[own])
            for place in np.flatnonzero(np.abs(thresholds) > EXACT):
                set_cut(tests, own[place], thresholds[place].item())
        plain = ~np.isnan(sides[0])
        tests.cut[cuts[plain]] = midpoints(sides[0, plain], sides[1, plain], draft.drawn[cuts[plain]])
        return tests

    def in_ranks(self, tests: Tests, wanted: Ints | None = None) -> Tests:
        """The tests, or the wanted ones among them, with ranks in place of thresholds."""
        ranked = tests._replace(cut=tests.cut.copy())
        cuts = np.flatnonzero(tests.kind == Kind.CUT) if wanted is None else wanted[tests.kind[wanted] == Kind.CUT]
        for feature, places in groups(tests.feature[cuts]):
            own, distinct = cuts[places], self.distinct(feature)
            thresholds: Array = tests.cut[own]
            if is_wide(distinct) or tests.rest[own].any():
                distinct, thresholds = (distinct.astype(object), np.array([exact_cut(tests, t) for t in own], object))
            ranked.cut[own] = np.searchsorted(distinct, thresholds, "right") - 1
        return ranked
