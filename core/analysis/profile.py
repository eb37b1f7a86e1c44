"""A feature's profile at a node: gain against threshold for a number, or each category's mix."""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Array, Floats, Ints
from ..tree.records import Kind
from ..tree.split import Split
from .split_counts import NodeRows, costs

# How many cuts a curve measures. Absolute error has no running sum, so each of its cuts costs a pass.
POINTS = 400
ABSOLUTE_POINTS = 30


@dataclass(frozen=True, eq=False)
class Cuts:
    """Every place where a numeric feature can be cut at a node."""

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
        training_set, distinct = self.rows.training_set, self.rows.training_set.distinct(self.feature)
        return training_set.thresholds(self.feature, distinct[self.ranks[places]], distinct[self.ranks[places + 1]])

    def split(self, place: int) -> Split:
        return Split(self.feature, Kind.CUT, self.thresholds(np.array([place]))[0].item())

    def place(self, threshold: float) -> int:
        """The cut that divides the rows as this threshold does, or the nearest."""
        values = self.rows.training_set.distinct(self.feature)[self.ranks]
        return int(np.clip(np.count_nonzero(values <= threshold) - 1, 0, len(self) - 1))

    def curve(self, including: int) -> tuple[Ints, Floats]:
        """Some evenly spaced cuts, and their gains."""
        rows, training_set = self.rows, self.rows.training_set
        absolute = len(training_set.data.target_rank) > 0
        places = np.union1d(
            np.linspace(0, len(self) - 1, ABSOLUTE_POINTS if absolute else POINTS).astype(np.int64), [including]
        )
        if absolute:
            return places, np.array([rows.divide(self.split(place)).gain(training_set.criterion) for place in places])
        # Group 0 is the blanks, and a group follows for the rows up to each cut.
        group_of = np.append(np.searchsorted(self.ranks[places], np.arange(self.ranks[-1] + 1)) + 1, 0)
        tally = rows.tally(group_of[rows.keys(self.feature)], len(places) + 2)
        if training_set.schema.regression:
            tally[:, 1] -= tally[:, 0] * tally[:, 1].sum() / tally[:, 0].sum()
        left, known = np.cumsum(tally[1:-1], axis=0), tally[1:].sum(axis=0, keepdims=True)
        blank = tally[:1] * training_set.params.places_blanks

        def cost(parts: Floats) -> Floats:
            return (
                -(parts[:, 1] ** 2) / np.maximum(parts[:, 0], 1e-300)
                if training_set.schema.regression
                else costs(training_set.criterion, parts)
            )

        after = np.minimum(cost(left + blank) + cost(known - left), cost(left) + cost(known - left + blank))
        return places, np.maximum(cost(known + blank) - after, 0) / rows.weight.sum()


@dataclass(frozen=True, eq=False)
class Mix:
    """The categories that a node's rows hold, with -1 for blanks at the end."""

    levels: Ints
    weights: Floats
    # [level, class]: class shares, or the one mean.
    answers: Floats

    @classmethod
    def of(cls, rows: NodeRows, feature: int) -> "Mix":
        count, keys = len(rows.training_set.schema.features[feature].levels), rows.keys(feature)
        tally = rows.tally(np.where(keys < 0, count, keys), count + 1)
        weights, amounts = (
            (tally[:, 0], tally[:, 1:]) if rows.training_set.schema.regression else (tally.sum(axis=1), tally)
        )
        held = np.flatnonzero(weights)
        return cls(np.where(held < count, held, -1), weights[held], amounts[held] / weights[held, None])
