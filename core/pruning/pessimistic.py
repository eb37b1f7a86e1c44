"""C4.5's pruning: collapse, then pessimistic estimates with subtree raising.

A leaf's training errors flatter it, so it is charged the upper end of a confidence interval on its error rate, and a
subtree the sum of its leaves' charges. Children first, each split is set against two simpler trees: a leaf, and its
heaviest branch raised into its place and given all its rows.
"""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ..base import jit
from ..base.arrays import Floats, Ints, joined
from ..base.jit import kernel
from ..base.progress import stage
from ..growing.samples import Sender
from ..growing.training_set import Sample, TrainingSet
from ..splitting.records import SLACK
from ..tree.tree import Tree
from .steps import Action, Steps, topmost

COLLAPSE_SLACK = 1e-3
# A smaller tree is preferred until it is estimated to make this many more errors.
PRUNING_SLACK = 0.1


@kernel
def added_errors(weight: float, errors: float, confidence: float, z: float) -> float:
    """How many more errors than it made a leaf is estimated to make: the upper end of a confidence interval."""
    if weight <= 0.0:
        return 0.0
    # The normal approximation, with a correction for continuity, needs at least one error.
    whole = max(errors, 1.0)
    if whole + 0.5 >= weight:
        added = max(weight - whole, 0.0)
    else:
        rate = (whole + 0.5) / weight
        spread = z * math.sqrt(rate * (1 - rate) / weight + z * z / (4 * weight * weight))
        added = weight * (rate + z * z / (2 * weight) + spread) / (1 + z * z / weight) - whole
    if errors >= 1.0:
        return added
    # With no error the binomial bound is exact. A fraction of one error lies on the line between the two.
    faultless = weight * (1 - math.pow(confidence, 1 / weight))
    return faultless + errors * (added - faultless)


@kernel
def estimated_errors(weight: Floats, value: Floats, leaves: Ints, confidence: float, z: float) -> float:
    total = 0.0
    for j in range(len(leaves)):
        right = 0.0
        for label in range(value.shape[1]):
            right = max(right, value[leaves[j], label])
        errors = max(weight[leaves[j]] - right, 0.0)
        total += errors + added_errors(weight[leaves[j]], errors, confidence, z)
    return total


def z_score(confidence: float) -> float:
    return -NormalDist().inv_cdf(confidence)


def collapses(tree: Tree) -> Steps:
    """Subtrees that make no fewer training errors than their root would as a leaf."""
    below = tree.sum_up(tree.errors)
    nodes = topmost(tree, ~tree.is_leaf & ~tree.protected & (below >= tree.errors - COLLAPSE_SLACK))
    return Steps.of(nodes, Action.COLLAPSE, tree.errors[nodes], below[nodes])


class _Visit(NamedTuple):
    """A split is visited twice: on the way down, and again once its children have been pruned."""

    node: int
    sample: Sample
    # Noted on the way down, so None on the first visit.
    heaviest_child: int | None = None


class _Pruner:
    """Prunes a copy of the tree in place, and notes each step."""

    def __init__(self, training_set: TrainingSet, grown: Tree, collapsed: Ints) -> None:
        self.tree = grown.editable()
        self.nodes = self.tree.nodes
        self.sender = Sender(training_set, self.tree)
        self.nodes.children[collapsed] = 0
        self.protected = grown.protected
        self.confidence = training_set.settings.confidence
        self.z = z_score(self.confidence)
        # The estimated errors of each subtree that has been pruned.
        self.estimates = np.zeros(len(grown))
        # The node of the grown tree whose split each node now has.
        self.source = np.arange(len(grown))
        self.steps: list[Steps] = []

    def visit(self, visit: _Visit) -> list[_Visit]:
        """Returns the visits that must come next, in order."""
        node, sample, heaviest_child = visit
        if not self.nodes.children[node]:
            self.estimates[node] = self._leaf_estimate(node)
            return []
        if heaviest_child is not None:
            return self._judge(node, sample, heaviest_child)
        parts = zip(self.tree.children(node), self.sender.divide(node, sample), strict=True)
        return [*(_Visit(child, part) for child, part in parts), _Visit(node, sample, self._heaviest_child(node))]

    def _estimate(self, leaves: Ints) -> float:
        nodes = self.nodes
        return jit.call(len(leaves), estimated_errors, nodes.weight, nodes.value, leaves, self.confidence, self.z)

    def _leaf_estimate(self, node: int) -> float:
        """For one leaf, plain Python is quicker than a call into compiled code."""
        weight = self.nodes.weight.item(node)
        errors = max(weight - max(self.nodes.value[node].tolist()), 0.0)
        return float(errors + added_errors(weight, errors, self.confidence, self.z))

    def _heaviest_child(self, node: int) -> int:
        """The last, if several tie."""
        children = self.tree.children(node)
        weights = self.nodes.weight[children.start : children.stop].tolist()
        enough = max(weights) - SLACK
        return max(child for child, weight in zip(children, weights, strict=True) if weight >= enough)

    def _judge(self, node: int, sample: Sample, heaviest_child: int) -> list[_Visit]:
        """Make the split a leaf, raise its heaviest branch, or leave it be."""
        children = self.tree.children(node)
        as_subtree = float(self.estimates[children.start : children.stop].sum())
        self.estimates[node] = as_subtree
        if self.protected[node]:
            return []
        as_leaf = self._leaf_estimate(node)
        as_branch = as_leaf
        if self.nodes.children[heaviest_child]:
            # This rewrites the branch's figures. Nothing reads them again before they are written anew.
            as_branch = self._estimate(self.sender.send(heaviest_child, sample))
        if as_leaf <= min(as_subtree, as_branch) + PRUNING_SLACK + SLACK:
            self.nodes.children[node] = 0
            self.estimates[node] = as_leaf
            self.steps.append(Steps.of([node], Action.PESSIMISTIC, as_leaf, as_subtree))
        elif as_branch <= as_subtree + PRUNING_SLACK + SLACK:
            self._raise(heaviest_child, node)
            self.steps.append(Steps.of([node], Action.RAISE, as_branch, as_subtree, int(self.source[node])))
            # The raised subtree has more rows now, so it is pruned again.
            return [_Visit(node, sample)]
        return []

    def _raise(self, child: int, node: int) -> None:
        nodes = self.nodes
        for array in (self.source, nodes.first_child, nodes.children, nodes.first_test, nodes.tests, nodes.blank):
            array[node] = array[child]


def pessimistic(training_set: TrainingSet, grown: Tree) -> Steps:
    collapsed = collapses(grown)
    pruner = _Pruner(training_set, grown, collapsed.node)
    stack = [_Visit(0, training_set.everything)]
    with stage("Pruning", len(grown)) as progress:
        while stack:
            progress.advance(0.5)
            stack += reversed(pruner.visit(stack.pop()))
    return joined([collapsed, *pruner.steps])
