"""What a criterion owns: the statistics that it keeps of a set of rows, their impurity, a leaf's value, and a loss.

The *cost* of a set of rows is its weight times its impurity. A split's gain is the cost that it removes, divided by the
node's weight. A criterion's functions are kernels, so that the compiled search can call them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import ClassVar

import numpy as np

from ..base.arrays import Array, Floats, Ints
from ..base.jit import inline, kernel, on_arrays


class Statistics(IntEnum):
    """What is kept of a set of rows, from which its cost follows."""

    CLASS_WEIGHTS = 0
    # Σ w, and Σ w·(y − centre), where the centre is the node's own value.
    MOMENTS = 1
    # The values in order: no sum gives a median.
    SORTED_VALUES = 2


@dataclass(frozen=True, kw_only=True)
class Criterion:
    statistics: ClassVar[Statistics]
    # Whether the impurity is known only by calling it. It then need not be concave, zero for one class or on any
    # scale, it may tell the classes apart, and it cannot be compiled.
    opaque: ClassVar[bool] = False

    name: str
    # What the impurity and its decrease are called on the screen.
    noun: str
    gain: str
    # How the working writes the two, as in H(D) and Gain(D, A), and the heading that it puts over them.
    symbol: str
    gain_symbol: str
    heading: str
    # What one row loses, from its truth and the prediction. Pruning judges validation rows by it.
    loss: Callable[[float, float], float]
    # Whether the target must be counts or rates: none is negative, and each leaf has some above zero.
    for_counts: bool = False
    # Whether its formulas work on whole arrays too, which growing by levels needs.
    takes_arrays: bool = False

    @property
    def regression(self) -> bool:
        return self.statistics is not Statistics.CLASS_WEIGHTS

    def costs(self, table: Floats, centre: float = 0.0) -> Floats:
        """The cost of each row of a table of statistics, give or take an amount that no split changes."""
        raise NotImplementedError(f"{self.name} does not follow from sums")


@inline
def is_wrong(truth: float, prediction: float) -> float:
    return 1.0 if truth != prediction else 0.0


@inline
def no_least_cost(share: float, terms: float, weight: float) -> float:
    return 0.0


@dataclass(frozen=True, kw_only=True)
class ClassCriterion(Criterion):
    """An impurity of the class shares. A leaf says its heaviest class.

    A set's cost is `cost(weight, Σ term(class weight))`, so that a cut is judged in one pass over the classes.
    """

    statistics = Statistics.CLASS_WEIGHTS

    term: Callable[[float], float]
    cost: Callable[[float, float], float]
    loss: Callable[[float, float], float] = is_wrong
    # The bound: the least that one more unit of a class adds to a set's cost, given the largest share that the class
    # could reach, the set's terms so far, and the largest weight that the set could reach.
    # 0 holds for any concave impurity; a larger one lets the search pass over more cuts.
    least_added_cost: Callable[[float, float, float], float] = no_least_cost
    # The formula as the working writes it: its opening, and one class's part with {p} for the class's share.
    written_opening: str = ""
    written_term: str

    def costs(self, table: Floats, centre: float = 0.0) -> Floats:
        if self.takes_arrays:
            weights = table.sum(axis=1)
            with np.errstate(invalid="ignore", divide="ignore"):
                mixed_costs = on_arrays(self.cost)(weights, on_arrays(self.term)(table).sum(axis=1))
            return np.where(table.max(axis=1) < weights, np.maximum(mixed_costs, 0), 0.0)
        held = table > 0
        terms = np.zeros(table.shape)
        terms[held] = [self.term(weight) for weight in table[held].tolist()]
        mixed = held.sum(axis=1) > 1
        costs = np.zeros(len(table))
        costs[mixed] = list(map(self.cost, table[mixed].sum(axis=1).tolist(), terms[mixed].sum(axis=1).tolist()))
        return np.maximum(costs, 0)

    @staticmethod
    def tabulate(groups: Array, group_count: int, classes: Array, class_count: int, weight: Floats) -> Floats:
        """[group, class]: each class's weight among the rows of each group."""
        cells = groups.astype(np.int64) * class_count + classes.astype(np.int64)
        table = np.bincount(cells, weight, group_count * class_count)
        return table.reshape(group_count, class_count).astype(np.float64)


@dataclass(frozen=True, kw_only=True)
class ValueCriterion(Criterion):
    """A criterion for regression. A set's impurity is its mean loss about its leaf value."""

    # From the rows' values, their weights, their positions by rising value, and their count.
    # The positions are filled in only for Statistics.SORTED_VALUES.
    leaf_value: Callable[[Floats, Floats, Ints, int], float]
    # One row's loss as the working writes it, with {leaf} for the leaf value.
    written_loss: str

    def written_sum(self, leaf: str, weighted: bool) -> str:
        """The sum of the rows' losses, as the working writes it."""
        opening = "Σw·" if weighted else "Σ"
        return opening + self.written_loss.format(leaf=leaf)

    @staticmethod
    def tabulate(groups: Array, group_count: int, values: Floats, centre: float, weight: Floats) -> Floats:
        """[group, 2]: the weight and the moment of the rows of each group."""
        weights = np.bincount(groups, weight, group_count)
        moments = np.bincount(groups, weight * (values - centre), group_count)
        return np.stack([weights, moments], axis=1).astype(np.float64)


@kernel
def weighted_mean(values: Floats, weights: Floats, ascending: Ints, count: int) -> float:
    # Summing differences keeps the mean of equal values exact, and a large offset harmless.
    first: float = values[0]
    differences = 0.0
    total_weight = 0.0
    for i in range(count):
        differences += weights[i] * (values[i] - first)
        total_weight += weights[i]
    return first + differences / total_weight


@dataclass(frozen=True, kw_only=True)
class MeanCriterion(ValueCriterion):
    """A loss that the mean makes least, such as squared error or a deviance.

    Part of a node loses less about its own mean than about the node's. That `saving` follows from the part's weight,
    its moment and the node's mean. It is convex in the first two, which is what bounds the search. It is −∞ for a part
    that may not be a leaf.
    """

    statistics = Statistics.MOMENTS

    saving: Callable[[float, float, float], float]
    leaf_value: Callable[[Floats, Floats, Ints, int], float] = weighted_mean

    def costs(self, table: Floats, centre: float = 0.0) -> Floats:
        if self.takes_arrays:
            weights, moments = table.T
            with np.errstate(invalid="ignore", divide="ignore"):
                return np.where(weights > 0, -on_arrays(self.saving)(weights, moments, centre), 0.0)
        savings = [self._saved(weight, moment, centre) if weight > 0 else 0.0 for weight, moment in table.tolist()]
        return -np.array(savings, np.float64)

    def _saved(self, weight: float, moment: float, centre: float) -> float:
        """Also for a part that may not be a leaf, since the curve and the list of candidates show every split."""
        saved = self.saving(weight, moment, centre)
        return saved if saved > -np.inf else weight * self.loss(centre + moment / weight, centre)


@dataclass(frozen=True, kw_only=True)
class MedianCriterion(ValueCriterion):
    """Absolute error. `median_sums` keeps its statistics."""

    statistics = Statistics.SORTED_VALUES
