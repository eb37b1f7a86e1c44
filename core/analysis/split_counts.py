"""How any split divides a node's rows: the counts behind each measure."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..base import jit
from ..base.arrays import Array, Floats
from ..criteria.base import Criterion
from ..criteria.entropy import ENTROPY
from ..growing.grower import bare_root
from ..growing.partition import apply_test
from ..growing.samples import loaded, recounted, samples_at
from ..growing.training_set import Sample, TrainingSet
from ..pruning.plan import growing_rows
from ..splitting.records import TIE
from ..tree.records import Kind
from ..tree.split import Split, write_splits
from ..tree.tree import Tree


def costs(criterion: Criterion, counts: Floats) -> Floats:
    """Weight × impurity for each row of class counts."""
    held, terms, totals = counts > 0, np.zeros(counts.shape), counts.sum(axis=1)
    terms[held] = [criterion.term(count) for count in counts[held].tolist()]
    mixed, result = held.sum(axis=1) > 1, np.zeros(len(counts))
    result[mixed] = list(map(criterion.impurity, totals[mixed].tolist(), terms[mixed].sum(axis=1).tolist()))
    return np.maximum(result, 0)


@dataclass(frozen=True, eq=False)
class SplitCounts:
    split: Split
    # The branch that blanks are placed in, or -1 if the split is judged without them.
    blank: int
    blank_weight: float
    # Entry 0 is the rows that are divided, and each branch follows.
    weights: Floats
    # Each class's weight; or for regression the prediction, and then the error about it.
    values: Floats

    @property
    def left_out(self) -> float:
        return self.blank_weight if self.blank < 0 else 0.0

    @property
    def node_weight(self) -> float:
        return float(self.weights[0]) + self.left_out

    def impurities(self, criterion: Criterion) -> Floats:
        if criterion.regression:
            return self.values[:, 1]
        return costs(criterion, self.values) / np.where(self.weights > 0, self.weights, 1)

    def after(self, criterion: Criterion) -> float:
        return float(self.impurities(criterion)[1:] @ self.weights[1:] / (self.weights[0] or 1))

    def gain(self, criterion: Criterion) -> float:
        before = float(self.impurities(criterion)[0])
        drop = before - self.after(criterion)
        return drop * float(self.weights[0]) / self.node_weight if drop > TIE * before else 0.0

    @property
    def information(self) -> float:
        """Split information. Blanks that are left out count as one more branch."""
        return float(costs(ENTROPY, np.append(self.weights[1:], self.left_out)[None])[0] / self.node_weight)


def of_counts(split: Split, blank: int, counts: Floats) -> SplitCounts:
    """`counts` holds the classes' weights among the blanks, and then in each branch."""
    values = counts.copy()
    if blank >= 0:
        values[1 + blank] += counts[0]
    values[0] = values[1:].sum(axis=0)
    return SplitCounts(split, blank, float(counts[0].sum()), values.sum(axis=1), values)


@dataclass(frozen=True, eq=False)
class NodeRows:
    """The training rows in one node."""

    training_set: TrainingSet
    sample: Sample

    @classmethod
    def at(cls, training_set: TrainingSet, tree: Tree, node: int) -> "NodeRows":
        return cls(training_set, samples_at(training_set, tree, [node], growing_rows(training_set))[node])

    @cached_property
    def weight(self) -> Floats:
        return np.asarray(self.training_set.data.weight[self.sample.rows] * self.sample.fraction)

    @cached_property
    def target(self) -> Floats:
        return self.training_set.data.target[self.sample.rows]

    def keys(self, feature: int) -> Array:
        """Each row's rank or category; -1 is a blank."""
        return np.asarray(self.training_set.data.ranks[feature][self.sample.rows])

    def branches(self, split: Split) -> Array:
        """Each row's branch, or -1 where the split cannot place it."""
        training_set, rows = self.training_set, len(self.sample.rows)
        scratch, (tests, members) = (
            loaded(training_set.data, training_set.params, self.sample, 1),
            write_splits([split]),
        )
        jit.call(rows, apply_test, training_set.data, scratch, 0, rows, training_set.in_ranks(tests), members, 0, True)
        return scratch.branch

    def tally(self, groups: Array, count: int) -> Floats:
        """For each group of rows, each class's weight; or for regression the weight and the weighted sum."""
        classes = self.training_set.params.classes
        if classes:
            cells = groups.astype(np.int64) * classes + self.target.astype(np.int64)
            return np.bincount(cells, self.weight, count * classes).reshape(count, classes).astype(np.float64)
        return np.stack([np.bincount(groups, each, count) for each in (self.weight, self.weight * self.target)], axis=1)

    def _placed(self, split: Split, branches: Array, blank: int) -> SplitCounts:
        training_set = self.training_set
        count = len(training_set.schema.features[split.feature].levels) if split.kind is Kind.EACH else 2
        if training_set.params.classes:
            return of_counts(split, blank, self.tally(branches + 1, count + 1))
        placed = np.where(branches < 0, blank, branches)
        parts = [
            recounted(training_set, bare_root(training_set), self.sample.take(held)).nodes
            for held in (placed >= 0, placed == 0, placed == 1)
        ]
        values = np.array([[part.value[0, 0], part.impurity[0]] for part in parts])
        return SplitCounts(
            split, blank, float(self.weight[branches < 0].sum()), np.array([part.weight[0] for part in parts]), values
        )

    def divide(self, split: Split, blank: int | None = None) -> SplitCounts:
        """Unless told where blanks go, do with them what the search would."""
        branches, criterion = self.branches(split), self.training_set.criterion
        if blank is not None:
            return self._placed(split, branches, blank)
        if not self.training_set.params.places_blanks or not (branches < 0).any():
            return self._placed(split, branches, -1)
        right, left = (self._placed(split, branches, side) for side in (1, 0))
        return left if left.gain(criterion) > right.gain(criterion) * (1 + 1e-9) else right
