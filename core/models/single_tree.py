"""Fitting one tree: grow it, then prune it."""

from ..growing.grower import Grower
from ..growing.order import grown
from ..growing.training_set import TrainingSet
from ..pruning.plan import grower_for, plan_pruning, root_for
from ..pruning.record import PruningRecord
from ..pruning.steps import after
from ..tree.tree import Tree


def fit_tree(
    training_set: TrainingSet, grower: Grower | None = None, seed: int | None = None
) -> tuple[Tree, PruningRecord]:
    """The tree, and how it was pruned. A forest gives each of its trees a grower and a seed."""
    grower = grower or grower_for(training_set)
    start = root_for(training_set, seed)
    tree = grown(grower, start)
    plan = plan_pruning(training_set, tree, start)
    if len(plan.steps.node):
        tree, _ = after(training_set, tree, plan.steps)
    return tree, plan.record
