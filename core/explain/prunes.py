"""The arithmetic behind a prune: the two figures that decided it."""

from dataclasses import dataclass

from ..base.text import amount, figure
from ..growing.training_set import TrainingSet
from ..pruning.pessimistic import PRUNING_SLACK
from ..pruning.plan import Merits
from ..pruning.record import Scale
from ..pruning.steps import Action
from ..pruning.weakest_link import risks
from ..tree.node import Node
from ..tree.tree import Tree
from .working import GAP, Line


@dataclass(frozen=True)
class Prune:
    """One step of pruning, at a node of the tree as it stood just before."""

    action: Action
    figure: float
    against: float
    tree: Tree
    node: int
    # The price of a leaf in log loss, where ranking better would also have kept the split.
    ranking: float | None = None

    @property
    def subtree(self) -> Node:
        return self.tree.node(self.node)

    @property
    def leaves(self) -> int:
        return self.subtree.leaves_below

    @property
    def summary(self) -> str:
        if self.ranking is not None:
            return "Pruned: by cross-validation, its subtree neither makes fewer errors nor ranks the rows better."
        own, other = figure(self.figure), figure(self.against)
        own_count, other_count = amount(self.figure), amount(self.against)
        return {
            Action.COLLAPSE: f"Collapsed: {own_count} training errors as a leaf, {other_count} as a subtree.",
            Action.PESSIMISTIC: f"Pruned: {own} estimated errors as a leaf, {other} as a subtree.",
            Action.RAISE: f"Its heaviest branch was raised into its place: {own} estimated errors, against {other}.",
            Action.WEAKEST_LINK: f"Pruned: its subtree saved {own} for each extra leaf, and a leaf costs {other}.",
            Action.REDUCED_ERROR: f"Pruned: validation error {own_count} as a leaf, {other_count} as a subtree.",
        }[self.action]


def why_kept(merits: Merits, node: int) -> str:
    """Which of the default pruning's reasons keeps a split; nothing, for one that is about to go."""
    if merits.fewer_errors[node] and merits.ranks_better[node]:
        return "Pruning keeps it: it makes fewer errors, and ranks the rows better."
    if merits.fewer_errors[node]:
        return "Pruning keeps it: it makes fewer errors."
    return "Pruning keeps it: it ranks the rows better." if merits.ranks_better[node] else ""


def _saving(training_set: TrainingSet, prune: Prune, scale: Scale, price: float) -> list[Line]:
    """What the subtree saves for each extra leaf, against the price of a leaf."""
    node = prune.subtree
    root = prune.tree.root
    risk = risks(prune.tree, scale)
    if scale is Scale.CP:
        formula = f"error {amount(node.error)} / the root's {amount(root.error)}"
    else:
        noun = "log loss" if scale is Scale.LOG_LOSS else training_set.criterion.noun
        impurity = risk[node.id] * root.weight / (node.weight or 1)
        formula = f"{amount(node.weight)}/{amount(root.weight)} × {noun} {figure(impurity)}"
    subtree_risk = prune.tree.sum_up(risk)[node.id]
    saving = max(risk[node.id] - subtree_risk, 0) / max(prune.leaves - 1, 1)
    as_leaf = figure(risk[node.id], 4)
    as_subtree = figure(subtree_risk, 4)
    limit = f"{'cp' if scale is Scale.CP else 'α'} = {figure(price, 4)}"
    if saving <= price * (1 + 1e-6):
        verdict = f"The saving for each extra leaf is not above {limit}."
    else:
        verdict = f"That is above {limit}, but too little to pay for the splits that lead here."
    return [
        Line("as a leaf", formula, as_leaf),
        Line("subtree", f"the same, summed over its {prune.leaves:,} leaves", as_subtree),
        Line("saving", f"({as_leaf} − {as_subtree}) / ({prune.leaves} − 1)", figure(saving, 4), final=True),
        Line("pruned", verdict),
    ]


def _weakest_link(training_set: TrainingSet, prune: Prune) -> list[Line]:
    # scikit-learn's α prices a leaf in impurity, and rpart's cp in the root's error.
    lines = _saving(training_set, prune, Scale.ALPHA if training_set.settings.cp is None else Scale.CP, prune.against)
    if prune.ranking is None:
        return lines
    return [
        Line("errors", "at the α that makes the fewest errors:", final=True),
        *lines,
        GAP,
        Line("ranking", "at the α that ranks the rows best:", final=True),
        *_saving(training_set, prune, Scale.LOG_LOSS, prune.ranking),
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
