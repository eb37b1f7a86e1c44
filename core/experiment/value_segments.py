"""A regression tree's leaves as segments, and other rows set against them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..analysis.drift import psi_term
from ..analysis.segments import ratio, the_one_tree
from ..base.arrays import Floats
from ..criteria.absolute_error import weighted_median
from ..criteria.base import MedianCriterion
from ..data.columns import as_floats
from ..data.dataset import Schema
from ..models.model import Model
from ..tree.node import Node
from ..tree.routing import Rows, visits, visits_in_batches
from ..tree.tree import Tree
from .metrics import relative_weights
from .sign_off import OtherRows


@dataclass(frozen=True, eq=False)
class ValueSegments:
    model: Model
    # By falling value. Leaves without rows come last.
    leaves: Sequence[Node]

    @classmethod
    def of(cls, model: Model) -> "ValueSegments":
        tree = the_one_tree(model)
        leaves = [tree.node(number) for number in np.flatnonzero(tree.is_leaf).tolist()]
        return cls(model, sorted(leaves, key=lambda leaf: (leaf.rows > 0, leaf.prediction, leaf.rows), reverse=True))

    @property
    def schema(self) -> Schema:
        return self.model.schema

    @property
    def tree(self) -> Tree:
        return self.model.trees[0]

    @property
    def root(self) -> Node:
        return self.tree.root

    @property
    def are_medians(self) -> bool:
        return isinstance(self.model.criterion, MedianCriterion)

    def share_of(self, node: Node) -> float:
        return node.rows / self.root.rows


@dataclass(frozen=True)
class ValueArrivals:
    """The other rows in one segment, or in all."""

    rows: float
    share: float
    psi: float
    # Those of the rows that have a target, what the tree says for them, and what they come to. NaN if none has.
    # For all segments, the last two are means over the segments, by weight.
    labelled: float
    expected: float
    actual: float


@dataclass(frozen=True, eq=False)
class ValueSignOff:
    # In the order of the segments.
    by_segment: Sequence[ValueArrivals]
    total: ValueArrivals


def _leaf_medians(tree: Tree, rows: Rows, truth: Floats, weights: Floats) -> Floats:
    """By node; 0 where no weight arrives."""
    found = visits(tree, rows)
    values, parts = truth[found.row], found.fraction * weights[found.row]
    order = np.lexsort((values, found.leaf))
    order = order[parts[order] > 0]
    leaves, starts = np.unique(found.leaf[order], return_index=True)
    medians = np.zeros(len(tree))
    for leaf, own in zip(leaves, np.split(order, starts)[1:], strict=True):
        medians[leaf] = weighted_median(values[own], parts[own], np.arange(len(own)), len(own))
    return medians


def sign_off_values(segments: ValueSegments, other: OtherRows) -> ValueSignOff:
    """The rows' means go by their weights, as the tree's values do. A median is set against a median."""
    tree = segments.tree
    cases, labelled_cases = other.cases, other.labelled_cases
    weights = labelled_cases
    if other.weights is not None:
        weights = relative_weights(np.where(labelled_cases > 0, labelled_cases * other.weights, 0.0))
    truth = np.zeros(other.rows.size)
    if other.target is not None:
        truth = np.where(weights > 0, as_floats(other.target.values), 0.0)

    by_row = (cases, labelled_cases, weights, weights * truth)
    sums = np.zeros((len(by_row), len(tree)))
    for found in visits_in_batches(tree, other.rows):
        sums += [np.bincount(found.leaf, found.fraction * each[found.row], len(tree)) for each in by_row]
    arrived, labelled, weight, amount = sums.tolist()
    if segments.are_medians:
        amount = (_leaf_medians(tree, other.rows, truth, weights) * weight).tolist()

    by_segment = []
    for leaf in segments.leaves:
        share = arrived[leaf.id] / float(cases.sum())
        psi = psi_term(segments.share_of(leaf), share)
        actual = ratio(amount[leaf.id], weight[leaf.id])
        by_segment.append(ValueArrivals(arrived[leaf.id], share, psi, labelled[leaf.id], leaf.prediction, actual))
    total = ValueArrivals(
        rows=float(cases.sum()),
        share=1.0,
        psi=sum(each.psi for each in by_segment),
        labelled=float(labelled_cases.sum()),
        expected=ratio(sum(weight[leaf.id] * leaf.prediction for leaf in segments.leaves), sum(weight)),
        actual=ratio(sum(amount), sum(weight)),
    )
    return ValueSignOff(by_segment, total)
