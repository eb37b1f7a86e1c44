"""A dataset and its settings, encoded once for every search that follows."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..base import jit
from ..base.arrays import Array, Floats, Ints, groups
from ..base.parallel import threads
from ..base.progress import checkpoint
from ..criteria import criterion_for
from ..criteria.base import Statistics
from ..data.columns import EXACT, ColumnKind, as_floats, is_wide
from ..data.dataset import Cases, Dataset
from ..settings.algorithms import Threshold
from ..settings.model_settings import Settings
from ..splitting.records import EncodedRows
from ..splitting.writing import NO_ROW, CutSides
from ..tree.records import Kind, Tests
from ..tree.split import exact_cut, set_cut
from .directions import feature_directions
from .params import search_params
from .ranking import encoded, filled, rank
from .thresholds import date_midpoints, midpoints, moved_down
from .weights import case_weights, row_weights, weight_scale

# Below this many cells, threads cost more than they save.
THREADED_CELLS = 100_000
CACHED_VALUES = 20_000_000


class Sample(NamedTuple):
    """Some of the training rows, ascending, and how many cases of each are present.

    That is 1 for a plain row, its count for one that stands for several cases, and less once blanks have shared it out.
    """

    rows: Array  # uint32
    fraction: Floats

    @classmethod
    def whole(cls, rows: Array) -> "Sample":
        return cls(rows.astype(np.uint32), np.broadcast_to(1.0, len(rows)))

    @classmethod
    def of(cls, cases: Cases) -> "Sample":
        return cls(cases.rows.astype(np.uint32), cases.counts)

    def take(self, index: Array) -> "Sample":
        return Sample(self.rows[index], self.fraction[index])


class TrainingSet:
    def __init__(self, dataset: Dataset, settings: Settings, folds: Sequence[tuple[Ints, Ints]] = ()) -> None:
        """`folds` gives the rows to grow on and to validate by when the pruning strength is chosen."""
        self.dataset = dataset
        self.folds = folds
        # The settings as the user gave them, and with every default filled in.
        self.given = settings
        self.settings = settings.resolved(dataset.schema.regression)
        self.criterion = criterion_for(self.settings.criterion)
        weight = case_weights(dataset, self.settings)
        if self.criterion.for_counts:
            dataset.require_countable_target()
        self.weight_scale = weight_scale(dataset, self.settings, weight)
        weight *= self.weight_scale
        # The features as they are searched, and the value that fills each one's blanks, if they are imputed.
        self.columns = list(dataset.features)
        self.fills = [math.nan] * len(dataset.features)
        if self.settings.missing == "impute":
            for feature, column in enumerate(dataset.features):
                self.columns[feature], self.fills[feature] = filled(column, row_weights(dataset, weight))
        self.threads = threads(settings.jobs) if len(dataset) * len(self.columns) > THREADED_CELLS else 1
        self.data = self._encode(weight)
        self.params = search_params(self.settings, self.criterion, self.data, dataset)
        self.schema = replace(dataset.schema, with_blanks=self._features_with_blanks())
        self._distinct: dict[int, Array] = {}

    @property
    def cases(self) -> Cases:
        """Those that weigh anything."""
        cases = self.dataset.cases
        return cases if self.data.weight.all() else cases.where(self.data.weight[cases.rows] > 0)

    @cached_property
    def everything(self) -> Sample:
        return Sample.of(self.cases)

    @cached_property
    def weight_ratio(self) -> float:
        """How many times as heavy as the lightest case the heaviest is."""
        weight = self.data.weight
        return float(weight.max()) / float(weight.min(where=weight > 0, initial=math.inf))

    def expect(self, work: float) -> bool:
        """As `jit.expect`, for work that calls the criterion."""
        return not self.criterion.opaque and jit.expect(work)

    def call(
        self,
        work: float,
        kernel: Callable[jit.Arguments, jit.Result],
        *args: jit.Arguments.args,
        **kwargs: jit.Arguments.kwargs,
    ) -> jit.Result:
        """As `jit.call`, for a kernel that is given the criterion."""
        if self.criterion.opaque:
            result = kernel(*map(jit.plain, args), **kwargs)
        else:
            result = jit.call(work, kernel, *args, **kwargs)
        # A search that was cancelled has left off early.
        checkpoint()
        return result

    def _features_with_blanks(self) -> frozenset[int]:
        if self.settings.missing == "impute":
            return frozenset(feature for feature, column in enumerate(self.dataset.features) if column.missing)
        return frozenset(np.flatnonzero(self.data.ranks.min(axis=1) < 0).tolist())

    def _encode(self, weight: Floats) -> EncodedRows:
        columns = self.columns
        ranks = encoded(columns, len(weight), self.threads)
        target = np.array(self.dataset.target.values, np.float64)
        target_rank = np.empty(0, np.int32)
        if self.criterion.statistics is Statistics.SORTED_VALUES:
            target_rank = np.empty(len(target), np.int32)
            rank([target], target_rank[None])
        values = np.empty((0, 0))
        if self.settings.splitter == "random":
            values = np.array([as_floats(column.values) for column in columns])
        # To the search, a feature with no levels is a number.
        levels = np.array([len(column.field.levels) if column.field.nominal else 0 for column in columns], np.int64)
        directions = feature_directions(self.dataset, self.settings, levels)
        return EncodedRows(ranks, levels, directions, target, weight, target_rank, values)

    def distinct(self, feature: int) -> Array:
        """A numeric feature's distinct values, ascending: the value of each rank."""
        if feature in self._distinct:
            return self._distinct[feature]
        ranks = self.data.ranks[feature]
        values = self.columns[feature].values
        # Blanks land in one spare place at the end.
        found = np.empty(ranks.max() + 2, values.dtype)
        found[ranks] = values
        if len(self._distinct) * len(ranks) < CACHED_VALUES:
            self._distinct[feature] = found[:-1]
        return found[:-1]

    def _is_plain(self, feature: int, values: Array) -> bool:
        """Whether a threshold among these values is simply a float between two of them."""
        at_midpoint = self.settings.method.threshold is Threshold.MIDPOINT
        return at_midpoint and self.columns[feature].field.kind is ColumnKind.NUMERIC and not is_wide(values)

    def thresholds(self, feature: int, lower: Array, higher: Array, drawn: Array | float = math.nan) -> Array:
        """The thresholds between pairs of neighbouring values, or those that the random splitter drew there."""
        cuts: Array
        if self.columns[feature].field.kind is ColumnKind.DATE:
            cuts = date_midpoints(lower, higher)
        elif self.columns[feature].field.ordered:
            # The last level that goes left. Those between the two, which no row here holds, go to the nearer.
            cuts = np.floor(midpoints(as_floats(lower), as_floats(higher), drawn))
        elif is_wide(np.append(lower, higher)):
            # The gap between two signed numbers always fits an unsigned one.
            gaps = higher.view(np.uint64) - lower.view(np.uint64)
            cuts = lower + (gaps >> 1).view(np.int64)
        else:
            cuts = midpoints(as_floats(lower), as_floats(higher), drawn)
        if self.settings.method.threshold is Threshold.TRAINING_VALUE:
            return moved_down(cuts, lower, higher, self.distinct(feature))
        return cuts

    def in_values(self, ranked: Tests, sides: CutSides) -> Tests:
        """The tests that a kernel wrote, with thresholds in place of ranks."""
        tests = ranked._replace(cut=ranked.cut.copy())
        cuts = np.flatnonzero((tests.kind == Kind.CUT.value) & (sides.below != NO_ROW))
        neighbours = np.array([sides.below[cuts], sides.above[cuts]])
        # The plain cuts are left for one call at the end: in a small tree, a call for each feature outweighs growing.
        plain_places = []
        plain_values = []
        for feature, places in groups(tests.feature[cuts]):
            values = self.columns[feature].values[neighbours.take(places, axis=1)]
            if self._is_plain(feature, values):
                plain_places.append(places)
                plain_values.append(values)
                continue
            own = cuts[places]
            lower, higher = values
            thresholds = self.thresholds(feature, lower, higher, sides.drawn[own])
            tests.cut[own] = thresholds
            for place in np.flatnonzero(np.abs(thresholds) > EXACT):
                set_cut(tests, own[place], thresholds[place].item())
        if plain_places:
            own = cuts[np.concatenate(plain_places)]
            lower, higher = np.concatenate(plain_values, axis=1, dtype=np.float64)
            tests.cut[own] = midpoints(lower, higher, sides.drawn[own])
        return tests

    def in_ranks(self, tests: Tests, wanted: Ints | None = None) -> Tests:
        """The tests, or the wanted ones among them, with ranks in place of thresholds."""
        ranked = tests._replace(cut=tests.cut.copy())
        cuts = np.flatnonzero(tests.kind == Kind.CUT) if wanted is None else wanted[tests.kind[wanted] == Kind.CUT]
        for feature, places in groups(tests.feature[cuts]):
            own = cuts[places]
            distinct = self.distinct(feature)
            thresholds: Array = tests.cut[own]
            if is_wide(distinct) or tests.rest[own].any():
                # Python's own numbers compare exactly, where floats would merge them.
                distinct = distinct.astype(object)
                thresholds = np.array([exact_cut(tests, test) for test in own], object)
            ranked.cut[own] = np.searchsorted(distinct, thresholds, "right") - 1
        return ranked
