"""How a column's rows fall into bins: enough to tell later, without those rows, whether the column has moved."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..base.arrays import Array, Floats, Ints
from ..base.progress import checkpoint
from ..data.columns import DAY, SECOND, ColumnKind, Field, as_floats
from ..data.dataset import Dataset
from ..models.model import Model
from .round_numbers import roundest

MOST_NUMBER_BINS = 10
LEAST_ROWS_A_BIN = 10
# Any more categories than this share one bin, since many thin bins would differ by chance alone.
MOST_LEVEL_BINS = 20
# A longer table is described by a sample of this size. By chance, that adds about 0.002 to a column's PSI.
MOST_ROWS = 5_000
# Up to a megabyte of values are put into bins only when they are asked for, which after most fits they never are.
MOST_WAITING_VALUES = 125_000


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
        # It is read once for each edge, which is slow if its rows lie apart.
        numbers = np.ascontiguousarray(as_floats(values))
        at_least = [among(numbers >= edge) for edge in (-np.inf, *self.edges)]
        between = -np.diff([*at_least, 0.0]) + 0.0
        return *between.tolist(), among(np.isnan(numbers))


@dataclass(frozen=True)
class Distribution:
    bins: Bins
    # In each bin, with the blanks last. For a long table, these are the rows of its sample.
    rows: tuple[float, ...]


def _gaps_beside(ascending: Floats, value: float) -> list[tuple[float, float]]:
    """From the next value below to this one, and from this one to the next above, where there are such."""
    first, stop = ascending.searchsorted(value), ascending.searchsorted(value, "right")
    below = [(float(ascending[first - 1]), value)] if first > 0 else []
    above = [(value, float(ascending[stop]))] if stop < len(ascending) else []
    return below + above


def _edges(ascending: Floats, cases: Floats) -> list[float]:
    """Round numbers near the deciles. Each is chosen from a range that spans many rows, so it gives no row away.

    A value that fills a bin gets one to itself, or a move from 0 to 100 would not show in a column of mostly zeros.
    """
    rows_before = np.concatenate([[0.0], cases.cumsum()])
    total = float(rows_before[-1])
    bins = int(min(max(total // LEAST_ROWS_A_BIN, 2), MOST_NUMBER_BINS))
    span = total / bins / 2

    def values_at(rows: Floats) -> Floats:
        return ascending[rows_before[1:-1].searchsorted(rows, "right")]

    lows = values_at(np.arange(1, bins) * total / bins - span / 2)
    highs = values_at(rows_before[ascending.searchsorted(lows, "right")] + span)
    values, starts = np.unique(ascending, return_index=True)
    rows_of_value = np.diff(np.append(rows_before[starts], total))
    common = values[rows_of_value >= total / bins].tolist()
    ranges = [pair for pair in zip(lows.tolist(), highs.tolist(), strict=True) if set(pair).isdisjoint(common)]
    for value in common:
        ranges += _gaps_beside(ascending, value)
    return sorted({roundest(low, high) for low, high in ranges if low < high})


def _number_bins(field: Field, ascending: Array, cases: Floats | None) -> Bins:
    numbers = as_floats(ascending)
    usable = np.isfinite(numbers)
    numbers = numbers[usable]
    if not len(numbers):
        return Bins()
    unit = 1
    if field.kind is ColumnKind.DATE:
        # A round date is a whole day, unless all of them lie within a few.
        unit = DAY if np.ptp(numbers) >= MOST_NUMBER_BINS * DAY else SECOND
        numbers = numbers // unit
    edges = _edges(numbers, np.ones(len(numbers)) if cases is None else cases[usable])
    return Bins(edges=tuple(edge * unit for edge in edges))


def _level_bins(codes: Array, cases: Floats | None) -> Bins:
    known = codes >= 0
    rows = np.bincount(codes[known], None if cases is None else cases[known])
    commonest = np.argsort(-rows, kind="stable")[:MOST_LEVEL_BINS]
    return Bins(levels=tuple(sorted(commonest.tolist())))


@dataclass(frozen=True, eq=False)
class _SortedColumn:
    """A copy of a column's values, which no longer tells which row held which."""

    field: Field
    ascending: Array
    cases: Floats | None

    @classmethod
    def of(cls, field: Field, values: Array, cases: Floats | None) -> "_SortedColumn":
        if cases is None:
            return cls(field, np.sort(values), None)
        order = np.argsort(values)
        return cls(field, values[order], cases[order])

    def distribution(self) -> Distribution:
        field, values, cases = self.field, self.ascending, self.cases
        bins = _level_bins(values, cases) if field.categorical else _number_bins(field, values, cases)
        return Distribution(bins, bins.count(field, values, cases))


class _Distributions(Mapping[int, Distribution]):
    """Each feature's distribution takes the place of its values when it is first asked for."""

    def __init__(self, by_feature: dict[int, Distribution | _SortedColumn]) -> None:
        self._by_feature = by_feature

    def __getitem__(self, feature: int) -> Distribution:
        held = self._by_feature[feature]
        if isinstance(held, _SortedColumn):
            held = self._by_feature[feature] = held.distribution()
        return held

    def __iter__(self) -> Iterator[int]:
        return iter(self._by_feature)

    def __len__(self) -> int:
        return len(self._by_feature)

    def __reduce__(self) -> tuple[Any, ...]:
        # No training value may go into a pickle.
        return dict, (dict(self),)


def _described_rows(train: Dataset) -> tuple[Ints, Floats | None]:
    """The training rows, or a sample of their cases; and how many cases each stands for, unless that is one."""
    rows, cases = np.arange(len(train)), train.counts
    if cases is not None:
        rows = rows[cases > 0]
    if train.weights is not None:
        # A row that weighs nothing is no training row.
        rows = rows[train.weights[rows] > 0]
    if len(rows) <= MOST_ROWS:
        return rows, None if cases is None else cases[rows]
    # One case at random from each equal stretch of the table. Even steps could keep time with a cycle in the rows.
    shares = (np.arange(MOST_ROWS) + np.random.default_rng(0).random(MOST_ROWS)) / MOST_ROWS
    if cases is None:
        return rows[(shares * len(rows)).astype(np.int64)], None
    cases_so_far = cases[rows].cumsum()
    return rows[cases_so_far.searchsorted(shares * cases_so_far[-1])], None


def distributions_of(model: Model, train: Dataset) -> Mapping[int, Distribution]:
    """Of each feature that the model uses, by its place in the schema."""
    rows, cases = _described_rows(train)
    may_wait = len(rows) * len(model.used) <= MOST_WAITING_VALUES
    found: dict[int, Distribution | _SortedColumn] = {}
    for feature in model.used:
        checkpoint()
        field = model.schema.features[feature]
        column = _SortedColumn.of(field, train.features[feature].coded_as(field)[rows], cases)
        found[feature] = column if may_wait else column.distribution()
    return _Distributions(found)
