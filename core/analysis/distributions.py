"""How a column's rows fall into bins: enough to tell later, without those rows, whether the column has moved."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Array, Floats
from ..base.progress import checkpoint
from ..data.columns import DAY, SECOND, ColumnKind, Field, as_floats
from ..data.dataset import Dataset
from ..models.model import Model
from .round_numbers import roundest

MOST_NUMBER_BINS = 10
LEAST_ROWS_A_BIN = 10
# Any more categories than this share one bin, since many thin bins would differ by chance alone.
MOST_LEVEL_BINS = 20
# The edges need not be exact deciles, so they are found among this many rows at most.
MOST_SORTED = 20_000


@dataclass(frozen=True)
class Bins:
    """The bins of a column's values. After them comes one for blanks."""

    # For numbers and dates, ascending. A value that equals an edge is in the bin above it.
    edges: tuple[float, ...] = ()
    # For categories: the codes that have a bin each. One more bin holds all the others.
    levels: tuple[int, ...] = ()

    def __len__(self) -> int:
        """Not counting that of the blanks."""
        return len(self.edges) + len(self.levels) + 1

    def count(self, field: Field, values: Array, cases: Floats | None) -> tuple[float, ...]:
        """The rows in each bin. `cases` holds how many each row stands for."""

        def among(chosen: Array) -> float:
            return float(np.count_nonzero(chosen) if cases is None else cases[chosen].sum())

        if field.categorical:
            own = [among(values == code) for code in self.levels]
            return *own, among(values >= 0) - sum(own), among(values < 0)
        numbers = as_floats(values)
        at_least = [among(numbers >= edge) for edge in (-np.inf, *self.edges)]
        between = -np.diff([*at_least, 0.0]) + 0.0
        return *between.tolist(), among(np.isnan(numbers))


@dataclass(frozen=True)
class Distribution:
    bins: Bins
    # In each bin, with the blanks last.
    rows: tuple[float, ...]


def _edges(numbers: Floats, cases: Floats) -> list[float]:
    """Round numbers near the deciles. Each is chosen from a range that spans many rows, so it gives no row away."""
    order = np.argsort(numbers)
    ascending, rows_so_far = numbers[order], cases[order].cumsum()
    total = float(cases.sum())
    bins = int(np.clip(total // LEAST_ROWS_A_BIN, 2, MOST_NUMBER_BINS))
    span = total / bins / 2

    def value_at(rows: float) -> float:
        return float(ascending[min(int(np.searchsorted(rows_so_far, rows, "right")), len(ascending) - 1)])

    edges = set()
    for place in range(1, bins):
        low = value_at(place * total / bins - span / 2)
        if low == ascending[-1]:
            # The greatest value is a common one, and is parted from those below it.
            rows_below = cases[numbers < low].sum()
            low, high = value_at(rows_below - span), low
        else:
            high = value_at(cases[numbers <= low].sum() + span)
        if low < high:
            edges.add(roundest(low, high))
    return sorted(edges)


def _number_bins(field: Field, values: Array, cases: Floats | None) -> Bins:
    sampled = slice(None, None, len(values) // MOST_SORTED + 1)
    numbers = as_floats(values[sampled])
    sampled_cases = np.ones(len(numbers)) if cases is None else cases[sampled]
    usable = np.isfinite(numbers) & (sampled_cases > 0)
    if not usable.any():
        return Bins()
    numbers = numbers[usable]
    unit = 1
    if field.kind is ColumnKind.DATE:
        # A round date is a whole day, unless all of them lie within a few.
        unit = DAY if np.ptp(numbers) >= MOST_NUMBER_BINS * DAY else SECOND
        numbers = numbers // unit
    return Bins(edges=tuple(edge * unit for edge in _edges(numbers, sampled_cases[usable])))


def _level_bins(codes: Array, cases: Floats | None) -> Bins:
    known = codes >= 0
    rows = np.bincount(codes[known], None if cases is None else cases[known])
    commonest = np.argsort(-rows, kind="stable")[:MOST_LEVEL_BINS]
    return Bins(levels=tuple(sorted(commonest.tolist())))


def distributions_of(model: Model, train: Dataset) -> Mapping[int, Distribution]:
    """Of each feature that the model uses, by its place in the schema."""
    cases = train.counts
    if train.weights is not None:
        # A row that weighs nothing is no training row.
        cases = np.where(train.weights > 0, 1.0 if cases is None else cases, 0.0)
    found = {}
    for feature, values in sorted(model.rows_of(train).values.items()):
        checkpoint()
        field = model.schema.features[feature]
        bins = _level_bins(values, cases) if field.categorical else _number_bins(field, values, cases)
        found[feature] = Distribution(bins, bins.count(field, values, cases))
    return found
