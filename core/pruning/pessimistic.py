"""C4.5's pruning: collapse, then pessimistic estimates with subtree raising."""

import math
from statistics import NormalDist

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
    whole = max(errors, 1.0)
    if whole + 0.5 >= weight:
        added = max(weight - whole, 0.0)
    else:
        rate = (whole + 0.5) / weight
        spread = z * math.sqrt(rate * (1 - rate) / weight + z * z / (4 * weight * weight))
        added = weight * (rate + z * z / (2 * weight) + spread) / (1 + z * z / weight) - whole
    if errors >= 1.0:
        return added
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


def pessimistic(training_set: TrainingSet, grown: Tree, root: Sample | None = None) -> Steps:
    collapsed = collapses(grown)
    tree = grown.editable()
    nodes, sender = tree.nodes, Sender(training_set, tree)
    nodes.children[collapsed.node] = 0
    confidence = training_set.settings.confidence
    z = z_score(confidence)

    def estimate(leaves: Ints) -> float:
        return jit.call(len(leaves), estimated_errors, nodes.weight, nodes.value, leaves, confidence, z)

    def heaviest(node: int) -> int:
        children = tree.children(node)
        weights = nodes.weight[children.start : children.stop].tolist()
        return max(child for child, weight in zip(children, weights, strict=True) if weight >= max(weights) - SLACK)

    steps: list[tuple[int, Action, int, float, float]] = []
    estimates, source = np.zeros(len(tree)), np.arange(len(tree))
    # Each entry: a node, its rows, and the child to raise once its children have been pruned.
    stack: list[tuple[int, Sample, int | None]] = [(0, root or training_set.everything, None)]
    with stage("Pruning", len(tree)) as progress:
        while stack:
            progress.advance(0.5)
            node, sample, branch = stack.pop()
            if not nodes.children[node]:
                estimates[node] = estimate(np.array([node]))
                continue
            if branch is None:
                stack.append((node, sample, heaviest(node)))
                parts = zip(tree.children(node), sender.divide(node, sample), strict=True)
                stack += [(child, part, None) for child, part in parts][::-1]
                continue
            children = tree.children(node)
            estimates[node] = as_subtree = float(estimates[children.start : children.stop].sum())
            if grown.protected[node]:
                continue
            as_leaf = estimate(np.array([node]))
            # This rewrites the branch's figures. Nothing reads them again before they are written anew.
            as_branch = estimate(sender.send(branch, sample)) if nodes.children[branch] else as_leaf
            if as_leaf <= min(as_subtree, as_branch) + PRUNING_SLACK + SLACK:
                nodes.children[node], estimates[node] = 0, as_leaf
                steps.append((node, Action.PESSIMISTIC, -1, as_leaf, as_subtree))
            elif as_branch <= as_subtree + PRUNING_SLACK + SLACK:
                for links in (source, nodes.first_child, nodes.children, nodes.first_test, nodes.tests, nodes.blank):
                    links[node] = links[branch]
                steps.append((node, Action.RAISE, int(source[node]), as_branch, as_subtree))
                stack.append((node, sample, None))
    return joined([collapsed, Steps._make(map(np.array, zip(*steps, strict=True)))]) if steps else collapsed
