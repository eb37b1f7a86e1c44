"""How any split divides a node's rows: the counts behind each measure."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..base import jit
from ..base.arrays import Array, Floats
from ..criteria.base import ClassCriterion, Criterion, ValueCriterion
from ..growing.grower import bare_root
from ..growing.partition import RankedTests, apply_test
from ..growing.samples import recounted, samples_at
from ..growing.training_set import Sample, TrainingSet
from ..pruning.held_back import growing_rows
from ..splitting.counts import Counts, cost_removed, weighted_gains, weighted_information
from ..splitting.records import UNPLACED, Span
from ..splitting.scratch_records import OpenRows
from ..tree.records import Nodes
from ..tree.split import Split, write_splits
from ..tree.tree import Tree

# In regression, the columns of `SplitCounts.values`.
LEAF_VALUE, IMPURITY = 0, 1
ONE_SPLIT = np.zeros(1, np.int64)


@dataclass(frozen=True, eq=False)
class SplitCounts:
    split: Split
    # The branch that blanks are placed in, or UNPLACED if the split is judged without them.
    blank: int
    blank_weight: float
    # Entry 0 is the rows that are divided, and each branch follows.
    weights: Floats
    # Each class's weight; or in regression the leaf value and the impurity.
    values: Floats
    # In regression: whether some row counts other than once in the impurities' sums.
    has_uneven_rows: bool = False

    @classmethod
    def of_classes(cls, split: Split, blank: int, counts: Counts) -> "SplitCounts":
        branches = counts.known if blank == UNPLACED else counts.with_blanks_in(blank).known
        values = np.vstack([branches.sum(axis=0), branches])
        return cls(split, blank, float(counts.blanks.sum()), values.sum(axis=1), values)

    @property
    def left_out(self) -> float:
        return self.blank_weight if self.blank == UNPLACED else 0.0

    @property
    def node_weight(self) -> float:
        return float(self.weights[0]) + self.left_out

    def impurities(self, criterion: Criterion) -> Floats:
        if criterion.regression:
            return self.values[:, IMPURITY]
        return criterion.costs(self.values) / np.where(self.weights > 0, self.weights, 1)

    def after(self, criterion: Criterion) -> float:
        """The branches' impurity, each by its share of the rows."""
        return float(self.impurities(criterion)[1:] @ self.weights[1:] / (self.weights[0] or 1))

    def gain(self, criterion: Criterion) -> float:
        if criterion.regression:
            costs = self.weights * self.impurities(criterion)
            removed = cost_removed(costs[:1], costs[1:].sum(keepdims=True), costs[:1])
        else:
            removed = weighted_gains(criterion, self.values[1:], ONE_SPLIT)
        return float(removed[0]) / (self.node_weight or 1)

    @property
    def information(self) -> float:
        """Split information. Blanks that are left out count as one more branch."""
        return float(weighted_information(np.append(self.weights[1:], self.left_out), ONE_SPLIT)[0]) / self.node_weight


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
    def are_uneven(self) -> bool:
        """Whether some row counts other than once."""
        return bool((self.weight != 1).any())

    @cached_property
    def target(self) -> Floats:
        return self.training_set.data.target[self.sample.rows]

    def keys(self, feature: int) -> Array:
        """Each row's rank or category; -1 is a blank."""
        return np.asarray(self.training_set.data.ranks[feature][self.sample.rows])

    def branches(self, split: Split) -> Array:
        """Each row's branch, or -1 where the split cannot place it."""
        tests, members = write_splits([split])
        ranked = RankedTests(self.training_set.in_ranks(tests), members)
        rows = len(self.sample.rows)
        stack = OpenRows(np.array(self.sample.rows), np.array(self.sample.fraction))
        branch = np.empty(rows, np.int32)
        jit.call(rows, apply_test, self.training_set.data.ranks, stack, Span(0, rows), ranked, 0, False, branch)
        return branch

    def counts(self, groups: Array, group_count: int) -> Counts:
        """The criterion's statistics for groups of the rows. Group -1 is the blanks."""
        classes = self.training_set.params.classes
        centre = 0.0
        if classes:
            table = ClassCriterion.tabulate(groups + 1, group_count + 1, self.target, classes, self.weight)
        else:
            centre = float(self.weight @ self.target / (self.weight.sum() or 1))
            table = ValueCriterion.tabulate(groups + 1, group_count + 1, self.target, centre, self.weight)
        return Counts(known=table[1:], blanks=table[0], centre=centre)

    def _as_leaf(self, held: Array) -> Nodes:
        """The figures of some of the rows, as node 0."""
        return recounted(self.training_set, bare_root(self.training_set), self.sample.take(held)).nodes

    def _placed(self, split: Split, branches: Array, blank: int) -> SplitCounts:
        if self.training_set.params.classes:
            branch_count = split.branch_count(self.training_set.schema)
            return SplitCounts.of_classes(split, blank, self.counts(branches, branch_count))
        # Sums cannot give a median, nor the digits of a small error about a large mean, so these come from the rows.
        placed = np.where(branches < 0, blank, branches)
        parts = [self._as_leaf(held) for held in (placed >= 0, placed == 0, placed == 1)]
        weights = np.array([part.weight[0] for part in parts])
        values = np.array([[part.value[0, 0], part.impurity[0]] for part in parts])
        blank_weight = float(self.weight[branches < 0].sum())
        return SplitCounts(split, blank, blank_weight, weights, values, has_uneven_rows=self.are_uneven)

    def divide(self, split: Split, blank: int | None = None) -> SplitCounts:
        """Unless told where blanks go, do with them what the search would."""
        branches = self.branches(split)
        if blank is not None:
            return self._placed(split, branches, blank)
        if self.training_set.settings.missing != "learned" or not (branches < 0).any():
            return self._placed(split, branches, UNPLACED)
        criterion = self.training_set.criterion
        blanks_left = self._placed(split, branches, 0)
        blanks_right = self._placed(split, branches, 1)
        return blanks_left if blanks_left.gain(criterion) > blanks_right.gain(criterion) * (1 + 1e-9) else blanks_right
