"""Steps on a tree: each opens a split or takes one away, and carries the two figures that decided it."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..base.arrays import Array, Bools, Floats, Ints
from ..growing.samples import recounted
from ..growing.training_set import Sample, TrainingSet
from ..tree.records import Stop
from ..tree.tree import Tree


class Action(IntEnum):
    SPLIT = 0
    LIMIT = 1  # the limit on leaves bars the split
    COLLAPSE = 2  # training errors: as a leaf, and as a subtree
    PESSIMISTIC = 3  # estimated errors: as a leaf, and as a subtree
    RAISE = 4  # estimated errors: with the heaviest branch raised, and as it stands
    WEAKEST_LINK = 5  # the subtree's worth for each leaf, and the price of a leaf
    REDUCED_ERROR = 6  # validation errors: as a leaf, and as a subtree


class Steps(NamedTuple):
    node: Ints
    action: Ints
    source: Ints  # the node whose split is raised, or -1
    figure: Floats
    against: Floats

    @classmethod
    def of(
        cls, nodes: Array | Sequence[int], action: Action, figure: Array | float = 0, against: Array | float = 0
    ) -> "Steps":
        count = len(nodes)
        figures = (np.broadcast_to(np.asarray(each, np.float64), count) for each in (figure, against))
        return cls(np.asarray(nodes, np.int64), np.full(count, action), np.full(count, -1), *figures)


NO_STEPS = Steps.of([], Action.SPLIT)
STOPS = np.array([Stop.SPLIT, Stop.LEAF_LIMIT, Stop.COLLAPSED, Stop.PRUNED, Stop.SPLIT, Stop.PRUNED, Stop.PRUNED])


def after(
    training_set: TrainingSet, tree: Tree, steps: Steps, shown: Bools | None = None, root: Sample | None = None
) -> tuple[Tree, Ints]:
    """The tree after the steps, starting with only the `shown` splits open; and each node's old number."""
    source, stop = np.arange(len(tree)), tree.nodes.stop.copy()
    if shown is not None:
        hidden = ~shown & ~tree.is_leaf
        hidden[steps.node[steps.action == Action.SPLIT]] = False
        source[hidden], stop[hidden] = -1, Stop.OPEN
    raised = steps.action == Action.RAISE
    source[steps.node[raised]] = steps.source[raised]
    cut = ~raised & (steps.action != Action.SPLIT)
    source[steps.node[cut]], stop[steps.node[cut]] = -1, STOPS[steps.action[cut]]
    result, origin = tree.relinked(source, stop)
    return recounted(training_set, result, root) if raised.any() else result, origin


def topmost(tree: Tree, marked: Bools) -> Ints:
    """The marked nodes that have no marked ancestor."""
    return np.flatnonzero(marked & ~tree.below(marked))
