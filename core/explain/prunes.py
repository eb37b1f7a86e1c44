"""The arithmetic behind a prune: the two figures that decided it."""

from dataclasses import dataclass

from ..base.text import amount, figure
from ..growing.training_set import TrainingSet
from ..pruning.pessimistic import PRUNING_SLACK
from ..pruning.steps import Action
from ..tree.node import Node
from ..tree.tree import Tree
from .working import Line


@dataclass(frozen=True)
class Prune:
    """One step of pruning, at a node of the tree as it stood just before."""

    action: Action
    figure: float
    against: float
    tree: Tree
    node: int

    @property
    def subtree(self) -> Node:
        return self.tree.node(self.node)

    @property
    def leaves(self) -> int:
        return self.subtree.leaves_below

    @property
    def summary(self) -> str:
        own, other = figure(self.figure), figure(self.against)
        own_count, other_count = amount(self.figure), amount(self.against)
        return {
            Action.COLLAPSE: f"Collapsed: {own_count} training errors as a leaf, {other_count} as a subtree.",
            Action.PESSIMISTIC: f"Pruned: {own} estimated errors as a leaf, {other} as a subtree.",
            Action.RAISE: f"Its heaviest branch was raised into its place: {own} estimated errors, against {other}.",
            Action.WEAKEST_LINK: f"Pruned: its subtree saved {own} for each extra leaf, and a leaf costs {other}.",
            Action.REDUCED_ERROR: f"Pruned: validation error {own_count} as a leaf, {other_count} as a subtree.",
        }[self.action]


def _weakest_link(training_set: TrainingSet, prune: Prune) -> list[Line]:
    tree, node, root = prune.tree, prune.subtree, prune.tree.root
    # scikit-learn's α prices a leaf in impurity, and rpart's cp in the root's error.
    if training_set.settings.cp is None:
        price = "α"
        risk = tree.weighted_impurities / root.weight
        formula = f"{amount(node.weight)}/{amount(root.weight)} × {training_set.criterion.noun} {figure(node.impurity)}"
    else:
        price = "cp"
        risk = tree.errors / (root.error or 1)
        formula = f"error {amount(node.error)} / the root's {amount(root.error)}"
    as_leaf = figure(risk[node.id], 4)
    as_subtree = figure(tree.sum_up(risk)[node.id], 4)
    return [
        Line("as a leaf", formula, as_leaf),
        Line("subtree", f"the same, summed over its {prune.leaves:,} leaves", as_subtree),
        Line("saving", f"({as_leaf} − {as_subtree}) / ({prune.leaves} − 1)", figure(prune.figure, 4), final=True),
        Line("pruned", f"The saving for each extra leaf is not above {price} = {figure(prune.against, 4)}."),
    ]


def _pessimistic(training_set: TrainingSet, prune: Prune) -> list[Line]:
    node = prune.subtree
    rows = f"{amount(node.weight)} rows"
    margin = f"the margin at confidence {training_set.settings.confidence:g}"
    if prune.action is Action.RAISE:
        smaller_tree = outcome = "raised"
        estimate = f"errors + {margin}, with all {rows} sent down the heaviest branch"
    else:
        smaller_tree = "as a leaf"
        outcome = "pruned"
        estimate = f"{amount(node.error)} errors in {rows} + {figure(prune.figure - node.error)}, {margin}"
    own, other = figure(prune.figure), figure(prune.against)
    return [
        Line(smaller_tree, estimate, own),
        Line("subtree", f"errors + margin, summed over its {prune.leaves:,} leaves", other),
        Line(outcome, f"{own} ≤ {other} + {PRUNING_SLACK}, so the smaller tree wins.", final=True),
    ]


def prune_working(training_set: TrainingSet, prune: Prune) -> list[Line]:
    if prune.action is Action.WEAKEST_LINK:
        return _weakest_link(training_set, prune)
    if prune.action in (Action.PESSIMISTIC, Action.RAISE):
        return _pessimistic(training_set, prune)
    rows = "training rows" if prune.action is Action.COLLAPSE else "validation rows"
    return [
        Line("as a leaf", f"error on the {rows} here", amount(prune.figure)),
        Line("subtree", f"error on the same rows, over its {prune.leaves:,} leaves", amount(prune.against)),
        Line("pruned", "The subtree does no better than a leaf.", final=True),
    ]
