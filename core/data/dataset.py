"""The labelled rows that a tree learns from, or is scored on."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..base.arrays import Array, Floats, Ints
from ..base.errors import TreelabError
from ..base.notes import Setting
from .columns import Column, ColumnKind, Field, as_floats, blanks

MOST_CLASSES = 1000
MOST_ROWS = 2**31 - 2
MOST_CASES = 10**12
# Squares of anything larger overflow.
LARGEST = 1e120


def check_classes(name: str, count: int) -> None:
    if count > MOST_CLASSES:
        raise TreelabError(
            f"The target '{name}' has {count:,} classes; treelab takes up to {MOST_CLASSES:,}. Choose another with ",
            Setting("target"),
            ", or give ",
            Setting("task", "regression"),
            " for numbers.",
        )


@dataclass(frozen=True)
class Schema:
    features: tuple[Field, ...]
    target: Field
    # The features that had blanks in training. A tree's schema lists them.
    with_blanks: frozenset[int] = frozenset()

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.levels

    @property
    def names(self) -> list[str]:
        """Everything that can be given a display name."""
        return [*(field.name for field in self.features), self.target.name, *self.classes]

    @property
    def labels(self) -> Sequence[int | str]:
        """The classes for other programs: as whole numbers, if that is how all of them are written."""
        whole = all(re.fullmatch("0|-?[1-9][0-9]{0,17}", name) for name in self.classes)
        return [int(name) for name in self.classes] if whole else self.classes

    @property
    def regression(self) -> bool:
        return not self.target.categorical


class Cases(NamedTuple):
    """Some of a dataset's rows, ascending, and how many of each one's cases are meant."""

    rows: Ints
    counts: Floats

    def where(self, chosen: Array) -> "Cases":
        return Cases(self.rows[chosen], self.counts[chosen])


@dataclass(frozen=True, eq=False)
class Dataset:
    features: Sequence[Column]
    target: Column
    weights: Floats | None
    # Each row's place in the table.
    rows: Ints
    # How many cases each row stands for, as whole numbers; None is one each. A weight is that of one case.
    counts: Floats | None = None
    # Rows with the same code stay on one side of every hold-out and fold.
    groups: Ints | None = None
    # Any numbers that rise with time. Folds then run forward, and the held-out rows are the latest.
    times: Array | None = None
    # The features that are used only because these rows showed that they predict. A fold must judge them anew.
    on_trial: frozenset[str] = frozenset()
    # Other rows, which the user named for pruning to judge by. They serve any part of these too.
    validation: "Dataset | None" = None

    @classmethod
    def of(cls, features: Sequence[Column], target: Column, weights: Column | None = None) -> "Dataset":
        if weights and weights.field.kind is not ColumnKind.NUMERIC:
            raise TreelabError(f"The weights in '{weights.name}' are not numbers.")
        return cls(features, target, as_floats(weights.values) if weights else None, np.arange(len(target.values)))

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def schema(self) -> Schema:
        return Schema(tuple(column.field for column in self.features), self.target.field)

    def take(self, rows: Array) -> "Dataset":
        """These rows alone. Nothing of the others remains, not even the names of their categories."""

        def own(values: Array | None) -> Array | None:
            return None if values is None else values[rows]

        return Dataset(
            features=[column.take(rows) for column in self.features],
            target=self.target.take(rows),
            weights=own(self.weights),
            rows=self.rows[rows],
            counts=own(self.counts),
            groups=own(self.groups),
            times=own(self.times),
            on_trial=self.on_trial,
            validation=self.validation,
        )

    @property
    def rows_are_independent(self) -> bool:
        """Whether each row is one case, which may go to any fold."""
        return self.counts is None and self.groups is None and self.times is None

    @property
    def cases(self) -> Cases:
        """All of them. A row with a count of zero has none."""
        if self.counts is None:
            return Cases(np.arange(len(self)), np.broadcast_to(1.0, len(self)))
        return Cases(np.flatnonzero(self.counts), self.counts[self.counts > 0])

    @property
    def case_count(self) -> int:
        """How many rows the table would have with one for each case."""
        return len(self) if self.counts is None else int(self.counts.sum())

    def weighted_by(self, column: Column) -> "Dataset":
        """The same rows, with each weight multiplied by a column that has a value for each row of the table."""
        factors = as_floats(column.values)[self.rows]
        return replace(self, weights=factors if self.weights is None else self.weights * factors)

    def without(self, names: Collection[str]) -> "Dataset":
        """The same rows, less these features."""
        return replace(self, features=[column for column in self.features if column.name not in names])

    def with_only(self, cases: Cases) -> "Dataset":
        taken = self.take(cases.rows)
        return taken if self.counts is None else replace(taken, counts=np.array(cases.counts))

    def labelled(self) -> "Dataset":
        """The rows that have a target."""
        if not self.target.missing:
            return self.checked()
        return self.take(np.flatnonzero(~blanks(self.target.values))).checked()

    def checked(self) -> "Dataset":
        check_classes(self.target.name, len(self.target.field.levels))
        if len(self) > MOST_ROWS:
            raise TreelabError(f"The table has {len(self):,} rows; treelab takes up to {MOST_ROWS:,}.")
        if not self.target.field.categorical:
            self._require(
                np.abs(as_floats(self.target.values)) < LARGEST,
                f"The target '{self.target.name}' is infinite or too large",
            )
        if self.weights is not None:
            self._require((self.weights >= 0) & (self.weights < LARGEST), "The weight is blank, negative or too large")
            if not self.weights.any():
                raise TreelabError("Every weight is zero.")
        if self.counts is not None:
            self._check_counts(self.counts)
        return self

    def require_countable_target(self) -> None:
        """For a criterion that takes counts."""
        name, values = self.target.name, self.target.values
        self._require(values >= 0, f"Poisson deviance is for counts, and the target '{name}' is negative")
        rows = self.cases.rows
        if self.weights is not None:
            rows = rows[self.weights[rows] > 0]
        if not values[rows].any():
            raise TreelabError(f"Poisson deviance needs a count above zero, and '{name}' is 0 in every training row.")

    def _check_counts(self, counts: Floats) -> None:
        self._require(~np.isnan(counts), "The count is blank")
        self._require(counts >= 0, "The count is negative")
        self._require(counts <= MOST_CASES, f"The count is over {MOST_CASES:,}")
        self._require(counts == np.floor(counts), "The count is not a whole number")
        if not counts.any():
            raise TreelabError("Every count is zero.")

    def _require(self, holds: Array, fault: str) -> None:
        if not holds.all():
            raise TreelabError(f"{fault} in data row {self.rows[np.argmin(holds)] + 1}.")
