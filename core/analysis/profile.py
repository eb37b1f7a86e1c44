"""A feature's profile at a node: gain against threshold for a number, or each category's mix."""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Array, Floats, Ints
from ..criteria.base import Statistics
from ..tree.split import Split
from .split_counts import NodeRows

# How many cuts a curve measures. Where no sum gives the cost, each cut takes a pass over the rows.
POINTS = 400
POINTS_FROM_ROWS = 30


@dataclass(frozen=True, eq=False)
class Cuts:
    """Every place where a feature with an order can be cut at a node."""

    rows: NodeRows
    feature: int
    # The ranks that the node's rows hold; a cut follows each but the last.
    ranks: Ints

    @classmethod
    def of(cls, rows: NodeRows, feature: int) -> "Cuts":
        return cls(rows, feature, np.flatnonzero(np.bincount(rows.keys(feature) + 1)[1:]))

    def __len__(self) -> int:
        return max(0, len(self.ranks) - 1)

    def thresholds(self, places: Ints) -> Array:
        training_set = self.rows.training_set
        distinct = training_set.distinct(self.feature)
        return training_set.thresholds(self.feature, distinct[self.ranks[places]], distinct[self.ranks[places + 1]])

    def split(self, place: int) -> Split:
        return Split.cut(self.feature, self.thresholds(np.array([place]))[0].item())

    def place(self, threshold: float) -> int:
        """The cut that divides the rows as this threshold does, or the nearest."""
        values = self.rows.training_set.distinct(self.feature)[self.ranks]
        return int(np.clip(np.count_nonzero(values <= threshold) - 1, 0, len(self) - 1))

    def _evenly_spaced(self, count: int, including: int) -> Ints:
        return np.union1d(np.linspace(0, len(self) - 1, count).astype(np.int64), [including])

    def curve(self, including: int) -> tuple[Ints, Floats]:
        """Some evenly spaced cuts, and their gains."""
        rows = self.rows
        criterion = rows.training_set.criterion
        if criterion.statistics is Statistics.SORTED_VALUES:
            places = self._evenly_spaced(POINTS_FROM_ROWS, including)
            return places, np.array([rows.divide(self.split(place)).gain(criterion) for place in places])
        places = self._evenly_spaced(POINTS, including)
        # A group for the ranks up to each cut, and one for the rest. A blank's -1 finds the -1 at the end.
        group_of_rank = np.append(np.searchsorted(self.ranks[places], np.arange(self.ranks[-1] + 1)), -1)
        counts = rows.counts(group_of_rank[rows.keys(self.feature)], len(places) + 1)
        place_blanks = rows.training_set.settings.missing == "learned"
        return places, counts.cut_gains(criterion, place_blanks) / rows.weight.sum()


@dataclass(frozen=True, eq=False)
class Mix:
    """The categories that a node's rows hold, with -1 for blanks at the end."""

    levels: Ints
    weights: Floats
    # [level, class]: class shares, or the one mean.
    answers: Floats

    @classmethod
    def of(cls, rows: NodeRows, feature: int) -> "Mix":
        schema = rows.training_set.schema
        level_count = len(schema.features[feature].levels)
        counts = rows.counts(rows.keys(feature), level_count)
        table = np.vstack([counts.known, counts.blanks])
        levels = np.append(np.arange(level_count), -1)
        if schema.regression:
            weights, sums = table[:, 0], table[:, 1:]
        else:
            weights, sums = table.sum(axis=1), table
        held = weights > 0
        return cls(levels[held], weights[held], counts.centre + sums[held] / weights[held, None])
