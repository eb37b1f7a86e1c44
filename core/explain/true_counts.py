"""A node's rows counted one for each case, where the analysis sums their weights."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ..analysis.profile import Mix
from ..analysis.split_counts import NodeRows, SplitCounts
from ..base.arrays import Floats


class _EvenRows(NodeRows):
    @cached_property
    def weight(self) -> Floats:
        return np.asarray(self.sample.fraction)


def are_weighted(rows: NodeRows) -> bool:
    return not np.array_equal(rows.weight, rows.sample.fraction)


def true_mix(rows: NodeRows, feature: int) -> Mix:
    """A mean still goes by weight, as a leaf's does. The plain mean of rates over unequal exposures is no rate."""
    mix = Mix.of(_EvenRows(rows.training_set, rows.sample), feature)
    if rows.training_set.schema.regression and are_weighted(rows):
        return replace(mix, answers=Mix.of(rows, feature).answers)
    return mix


def true_division(rows: NodeRows, division: SplitCounts) -> SplitCounts:
    """The same split of the classes, with its blanks in the same place."""
    return _EvenRows(rows.training_set, rows.sample).divide(division.split, division.blank)
