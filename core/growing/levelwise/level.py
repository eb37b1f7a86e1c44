"""The nodes at one depth, with their rows and their figures."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...base.arrays import Array, Bools, Floats, Ints
from ...base.jit import on_arrays
from ...criteria.base import Criterion
from ...splitting.records import EncodedRows, SearchParams
from ...splitting.scratch_records import SIZE, WEIGHT
from ...tree.records import Nodes

ALL = slice(None)


@dataclass(frozen=True, eq=False)
class Level:
    data: EncodedRows
    params: SearchParams
    criterion: Criterion
    # The nodes' numbers in the tree. Everywhere else they go by their places in this array.
    numbers: Ints
    # For each row, ascending as the kernels have them: its number, how much of it is there, and its node.
    rows: Ints
    fraction: Floats
    node: Ints

    def __len__(self) -> int:
        return len(self.numbers)

    def only(self, kept: Bools) -> "Level":
        """With only some of its nodes."""
        if kept.all():
            return self
        stays = kept[self.node]
        new_place = kept.cumsum() - 1
        return replace(
            self,
            numbers=self.numbers[kept],
            rows=self.rows[stays],
            fraction=self.fraction[stays],
            node=new_place[self.node[stays]],
        )

    def sum_by_node(self, amounts: Floats) -> Array:
        return np.bincount(self.node, amounts, len(self))

    @cached_property
    def row_weight(self) -> Floats:
        return self.fraction * self.data.weight[self.rows]

    @cached_property
    def target(self) -> Array:
        target = self.data.target[self.rows]
        return target.astype(np.int64) if self.params.classes else target

    @cached_property
    def weight(self) -> Floats:
        return self.sum_by_node(self.row_weight)

    @cached_property
    def centre(self) -> Floats:
        """Each node's mean. As in `weighted_mean`, it is summed as differences from the node's first value."""
        first_row = np.full(len(self), len(self.rows))
        np.minimum.at(first_row, self.node, np.arange(len(self.rows)))
        first = self.target[first_row]
        return np.asarray(first + self.sum_by_node(self.row_weight * (self.target - first[self.node])) / self.weight)

    @cached_property
    def _moment(self) -> Floats:
        return np.asarray(self.row_weight * (self.target - self.centre[self.node]))

    def _by_class(self, groups: Ints, count: int, rows: Array | slice, amounts: Floats) -> Floats:
        classes = self.params.classes
        table = np.bincount(self.target[rows] * count + groups, amounts, classes * count)
        return table.astype(np.float64, copy=False).reshape(classes, count)

    def tally(self, groups: Ints, count: int, rows: Array | slice = ALL) -> Floats:
        """[statistic, group], with a tally's columns as its rows. `rows` may name a row once for each feature."""
        size = np.bincount(groups, self.fraction[rows], count)
        weight = self.row_weight[rows]
        if self.params.classes:
            return np.vstack([size, self._by_class(groups, count, rows, weight)])
        return np.vstack([size, np.bincount(groups, weight, count), np.bincount(groups, self._moment[rows], count)])

    @cached_property
    def totals(self) -> Floats:
        """[statistic, node]"""
        return self.tally(self.node, len(self))

    def weights_of(self, tallies: Floats) -> Floats:
        return np.asarray(tallies[WEIGHT:].sum(axis=0) if self.params.classes else tallies[WEIGHT])

    def costs_of(self, tallies: Floats) -> Floats:
        return self.criterion.costs(tallies[WEIGHT:].T)

    @cached_property
    def impurity(self) -> Floats:
        if self.params.classes:
            return self.costs_of(self.totals) / self.weight
        losses = on_arrays(self.criterion.loss)(self.target, self.centre[self.node])
        return np.asarray(self.sum_by_node(self.row_weight * losses) / self.weight)

    @cached_property
    def tolerance(self) -> Floats:
        """For each node: costs this close are equal."""
        scale = self.weight if self.params.classes else self.weight * self.impurity
        return scale * self.params.tie

    def write_figures(self, nodes: Nodes) -> None:
        nodes.rows[self.numbers] = self.totals[SIZE]
        nodes.weight[self.numbers] = self.weight
        nodes.impurity[self.numbers] = self.impurity
        if self.params.classes:
            nodes.value[self.numbers] = self.totals[WEIGHT:].T
            nodes.counts[self.numbers] = self._by_class(self.node, len(self), ALL, self.fraction).T
        else:
            nodes.value[self.numbers, 0] = self.centre
