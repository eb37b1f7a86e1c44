"""Which class is said for some shares. Nodes, forests, fractional rows and exports all go by this one rule.

1. With a threshold, the event is said wherever its share is at least `threshold - TIED`. Elsewhere it is out of the
   running, unless it is the only class.
2. With costs, saying class s is expected to cost  Σ share[t] × costs[t, s]  over the true classes t. The first class
   whose expected cost is at most `least × (1 + TIED)` is said.
3. With none, the first class whose share is at least `greatest - TIED` is said.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Array, Floats, Ints
from ..data.dataset import Schema

# Figures this close count as tied, and the first class wins, so that the order of a sum cannot decide.
TIED = 1e-9


@dataclass(frozen=True, eq=False)
class Decision:
    # [true class, said class], with 0 on the diagonal. None is 1 for every mistake.
    costs: Floats | None = None
    # The least share at which the event is said, and the event's code. Both are given, or neither.
    threshold: float | None = None
    event: int | None = None

    @property
    def is_plain(self) -> bool:
        """Whether the class with the greatest share is always said."""
        return self.costs is None and self.threshold is None

    @property
    def has_costs(self) -> bool:
        return self.costs is not None

    @property
    def without_threshold(self) -> "Decision":
        """What pruning goes by, since a threshold never changes a tree's shape."""
        return replace(self, threshold=None, event=None)

    def said(self, schema: Schema, answers: Floats) -> Array:
        """The predicted class code, or value, for each row of answers."""
        if schema.regression:
            return answers[:, 0]
        if self.threshold is None or self.event is None or answers.shape[1] == 1:
            return self._best(answers)
        return np.where(answers[:, self.event] >= self.threshold - TIED, self.event, self._best(answers, self.event))

    def expected_costs(self, amounts: Floats) -> Floats:
        """[row, said class]: what saying each class costs, given each true class's share or weight in each row."""
        if self.costs is None:
            return np.asarray(amounts.sum(axis=1, keepdims=True) - amounts)
        return amounts @ self.costs

    def costs_of(self, truth: Ints, said: Ints) -> Floats:
        """What each row's answer costs. A class that training never saw has the code -1, and always costs 1."""
        if self.costs is None:
            return np.asarray(truth != said, np.float64)
        return np.where(truth >= 0, self.costs[truth, said], 1.0)

    def _best(self, shares: Floats, barred: int | None = None) -> Ints:
        if self.costs is None:
            return _greatest(shares, barred)
        expected = self.expected_costs(shares)
        if barred is not None:
            expected[:, barred] = np.inf
        return np.asarray(np.argmax(expected <= expected.min(axis=1, keepdims=True) * (1 + TIED), axis=1))


PLAIN = Decision()


def _greatest(shares: Floats, barred: int | None) -> Ints:
    if barred is not None:
        shares = shares.copy()
        shares[:, barred] = -np.inf
    if shares.shape[1] == 2:
        return np.asarray(shares[:, 0] < shares[:, 1] - TIED, np.int64)
    return np.asarray(np.argmax(shares >= shares.max(axis=1, keepdims=True) - TIED, axis=1))
