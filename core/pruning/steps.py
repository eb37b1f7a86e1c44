"""Steps on a tree: each opens a split or takes one away, and carries the two figures that decided it."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..base.arrays import Array, Bools, Floats, Ints
from ..growing.training_set import Sample, TrainingSet
from ..tree.records import Stop
from ..tree.tree import Tree
from .raising import after_raising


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
        cls,
        nodes: Array | Sequence[int],
        action: Action,
        figure: Array | float = 0,
        against: Array | float = 0,
        source: int = -1,
    ) -> "Steps":
        """The same action at each node. A single figure stands for all of them."""
        count = len(nodes)
        return cls(
            node=np.asarray(nodes, np.int64),
            action=np.full(count, action.value),
            source=np.full(count, source),
            figure=np.full(count, figure, np.float64),
            against=np.full(count, against, np.float64),
        )


NO_STEPS = Steps.of([], Action.SPLIT)
# The actions that make a leaf, and the reason that the leaf then gives.
STOP_AFTER = {
    Action.LIMIT: Stop.LEAF_LIMIT,
    Action.COLLAPSE: Stop.COLLAPSED,
    Action.PESSIMISTIC: Stop.PRUNED,
    Action.WEAKEST_LINK: Stop.PRUNED,
    Action.REDUCED_ERROR: Stop.PRUNED,
}


def after(
    training_set: TrainingSet, tree: Tree, steps: Steps, shown: Bools | None = None, root: Sample | None = None
) -> tuple[Tree, Ints]:
    """The tree after the steps, starting with only the `shown` splits open; and each node's old number."""
    source = np.arange(len(tree))
    stop = tree.nodes.stop.copy()
    if shown is not None:
        hidden = ~shown & ~tree.is_leaf
        hidden[steps.node[steps.action == Action.SPLIT]] = False
        source[hidden] = -1
        stop[hidden] = Stop.OPEN
    raised = steps.action == Action.RAISE
    source[steps.node[raised]] = steps.source[raised]
    for action, why in STOP_AFTER.items():
        leaves = steps.node[steps.action == action]
        source[leaves] = -1
        stop[leaves] = why
    result, origin = tree.relinked(source, stop)
    if raised.any():
        result = after_raising(training_set, result, np.isin(origin, steps.node[raised]), root)
    return result, origin


def topmost(tree: Tree, marked: Bools) -> Ints:
    """The marked nodes that have no marked ancestor."""
    return np.flatnonzero(marked & ~tree.below(marked))
