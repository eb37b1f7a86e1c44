"""The layer between rows and gains: a table of statistics for one feature at one node, and the gains that follow.

The gain table, the working and the split curve all take their figures from here. The kernels in `scan` find the same
gains without building the table, and a test holds the two equal.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats, Ints
from ..criteria.base import Criterion
from ..criteria.entropy import ENTROPY
from .records import SLACK, TIE


def cost_removed(before: Floats, after: Floats, scale: Floats) -> Floats:
    """Each split's gain times its node's weight. What rounding leaves of a zero, in sums of this scale, is zero."""
    removed = before - after
    return np.where(removed > TIE * scale, removed, 0.0)


def weighted_gains(criterion: Criterion, branches: Floats, first: Ints, centre: float = 0.0) -> Floats:
    """The cost that each of several splits removes. Their branches' statistics stand end to end, each from `first`."""
    wholes = np.add.reduceat(branches, first)
    before = criterion.costs(wholes, centre)
    after = np.add.reduceat(criterion.costs(branches, centre), first)
    if criterion.opaque:
        # It has no known scale, and a split may raise it.
        return np.where(np.abs(before - after) > TIE * before, before - after, 0.0)
    return cost_removed(before, after, np.abs(before) if criterion.regression else wholes.sum(axis=1))


def weighted_information(branch_weights: Floats, first: Ints) -> Floats:
    """Each split's split information times its node's weight: the entropy of its branches' weights."""
    terms = np.array([ENTROPY.term(weight) for weight in branch_weights.tolist()])
    totals = np.add.reduceat(branch_weights, first)
    costs = np.array(list(map(ENTROPY.cost, totals.tolist(), np.add.reduceat(terms, first).tolist())))
    return np.where(costs > TIE * totals, costs, 0.0)


@dataclass(frozen=True, eq=False)
class Counts:
    """A feature's rows at a node, in groups: one for each value, each run of values, or each branch.

    The statistics are each class's weight; or, in regression, the weight and the moment about `centre`.
    """

    known: Floats  # [group, statistic]
    blanks: Floats  # [statistic]
    centre: float = 0.0

    def with_blanks_in(self, group: int) -> "Counts":
        known = self.known.copy()
        known[group] += self.blanks
        return replace(self, known=known, blanks=np.zeros_like(self.blanks))

    def cut_gains(self, criterion: Criterion, place_blanks: bool) -> Floats:
        """The weighted gain of the cut after each group but the last."""
        return self.gains_of_sides(criterion, np.cumsum(self.known[:-1], axis=0), place_blanks)

    def gains_of_sides(self, criterion: Criterion, left: Floats, place_blanks: bool) -> Floats:
        """The weighted gain of parting each of these sums of known rows from the rest.

        Blanks that are placed go to whichever side gains more. Otherwise a split is judged without them.
        """
        right = self.known.sum(axis=0) - left
        if not place_blanks:
            return self._two_way_gains(criterion, left, right)
        blanks_left = self._two_way_gains(criterion, left + self.blanks, right)
        blanks_right = self._two_way_gains(criterion, left, right + self.blanks)
        return np.maximum(blanks_left, blanks_right)

    def allowed_cuts(self, least_side: float) -> int:
        """How many cuts leave this weight of known rows on each side. The statistics are those of classes."""
        weights = self.known.sum(axis=1)
        left = np.cumsum(weights[weights > 0])[:-1]
        return int(np.count_nonzero(np.minimum(left, weights.sum() - left) >= least_side - SLACK))

    def _two_way_gains(self, criterion: Criterion, left: Floats, right: Floats) -> Floats:
        branches = np.stack([left, right], axis=1).reshape(-1, left.shape[1])
        return weighted_gains(criterion, branches, np.arange(0, len(branches), 2), self.centre)
