"""The arithmetic behind a prune: the two figures that decided it."""

from dataclasses import dataclass

from ..base.text import amount, figure
from ..growing.training_set import TrainingSet
from ..pruning.pessimistic import PRUNING_SLACK
from ..pruning.steps import Action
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
    def leaves(self) -> int:
        return int(self.tree.leaves_below[self.node])

    @property
    def summary(self) -> str:
        own, other = figure(self.figure), figure(self.against)
        return {
            Action.COLLAPSE: (
                f"Collapsed: {amount(self.figure)} training errors as a leaf, {amount(self.against)} as a subtree."
            ),
            Action.PESSIMISTIC: f"Pruned: {own} estimated errors as a leaf, {other} as a subtree.",
            Action.RAISE: f"Its heaviest branch was raised into its place: {own} estimated errors, against {other}.",
            Action.WEAKEST_LINK: f"Pruned: its subtree saved {own} for each extra leaf, and a leaf costs {other}.",
            Action.REDUCED_ERROR: (
                f"Pruned: validation error {amount(self.figure)} as a leaf, {amount(self.against)} as a subtree."
            ),
        }[self.action]


def _weakest_link(training_set: TrainingSet, prune: Prune) -> list[Line]:
    tree, node, nodes = prune.tree, prune.node, prune.tree.nodes
    if training_set.settings.cp is None:
        risk, name = nodes.weight * nodes.impurity / nodes.weight[0], "α"
        own = (
            f"{amount(nodes.weight[node])}/{amount(nodes.weight[0])} × {training_set.criterion.noun}"
            f" {figure(nodes.impurity[node])}"
        )
    else:
        risk, name = tree.errors / (tree.errors[0] or 1), "cp"
        own = f"error {amount(tree.errors[node])} / the root's {amount(tree.errors[0])}"
    as_leaf, as_subtree = figure(risk[node], 4), figure(tree.sum_up(risk)[node], 4)
    return [
        Line("as a leaf", own, as_leaf),
        Line("subtree", f"the same, summed over its {prune.leaves:,} leaves", as_subtree),
        Line("saving", f"({as_leaf} − {as_subtree}) / ({prune.leaves} − 1)", figure(prune.figure, 4), True),
        Line("pruned", f"The saving for each extra leaf is not above {name} = {figure(prune.against, 4)}."),
    ]


def _pessimistic(training_set: TrainingSet, prune: Prune) -> list[Line]:
    errors, weight = float(prune.tree.errors[prune.node]), prune.tree.nodes.weight[prune.node]
    margin = f"the margin at confidence {training_set.settings.confidence:g}"
    if prune.action is Action.RAISE:
        first = Line(
            "raised",
            f"errors + {margin}, with all {amount(weight)} rows sent down the heaviest branch",
            figure(prune.figure),
        )
    else:
        first = Line(
            "as a leaf",
            f"{amount(errors)} errors in {amount(weight)} rows + {figure(prune.figure - errors)}, {margin}",
            figure(prune.figure),
        )
    return [
        first,
        Line("subtree", f"errors + margin, summed over its {prune.leaves:,} leaves", figure(prune.against)),
        Line(
            "raised" if prune.action is Action.RAISE else "pruned",
            f"{figure(prune.figure)} ≤ {figure(prune.against)} + {PRUNING_SLACK}, so the smaller tree wins.",
            final=True,
        ),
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
