"""The arithmetic behind a prune: the two figures that decided it."""

import operator
from dataclasses import dataclass

from ..base.text import amount, figure
from ..growing.training_set import TrainingSet
from ..pruning.pessimistic import PRUNING_SLACK
from ..pruning.plan import Merits
from ..pruning.record import Scale
from ..pruning.steps import Action
from ..pruning.weakest_link import risks
from ..tree.flat import FlatTree
from ..tree.node import Node
from ..tree.tree import Tree
from .lines import GAP, Equation, Line
from .sums import NOISE, Digits, Term, compared, equation

# A risk is a share of the whole tree's, and so is small.
RISK_DECIMALS = 4
LEGEND = "t: this node as a leaf, T: its subtree"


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
    def loss(self) -> str:
        """What pruning counts."""
        return "cost" if self.tree.decision.has_costs else "error"

    @property
    def summary(self) -> str:
        if self.ranking is not None:
            return (
                f"Pruned: by cross-validation, its subtree neither {_loses_less(self.tree)} nor ranks the rows better."
            )
        own, other = figure(self.figure), figure(self.against)
        own_count, other_count = amount(self.figure), amount(self.against)
        return {
            Action.COLLAPSE: f"Collapsed: {own_count} training errors as a leaf, {other_count} as a subtree.",
            Action.PESSIMISTIC: f"Pruned: {own} estimated errors as a leaf, {other} as a subtree.",
            Action.RAISE: f"Its heaviest branch was raised into its place: {own} estimated errors, against {other}.",
            Action.WEAKEST_LINK: f"Pruned: its subtree saved {own} for each extra leaf, and a leaf costs {other}.",
            Action.REDUCED_ERROR: f"Pruned: validation {self.loss} {own_count} as a leaf, {other_count} as a subtree.",
        }[self.action]


def _loses_less(tree: FlatTree) -> str:
    return "lowers the cost" if tree.decision.has_costs else "makes fewer errors"


def why_kept(merits: Merits, node: Node) -> str:
    """Which of the default pruning's reasons keeps a split; nothing, for one that is about to go."""
    if merits.fewer_errors[node.id] and merits.ranks_better[node.id]:
        return f"Pruning keeps it: it {_loses_less(node.tree)}, and ranks the rows better."
    if merits.fewer_errors[node.id]:
        return f"Pruning keeps it: it {_loses_less(node.tree)}."
    return "Pruning keeps it: it ranks the rows better." if merits.ranks_better[node.id] else ""


def _leaf_risk(training_set: TrainingSet, prune: Prune, scale: Scale, risk: float) -> Line:
    node, root = prune.subtree, prune.tree.root
    if scale is Scale.CP:
        written = equation("R(t)", risk, lambda digits: digits.share(node.error, root.error), decimals=RISK_DECIMALS)
        return Line.of(written, f"its {prune.loss} over the root's")
    noun = "log loss" if scale is Scale.LOG_LOSS else training_set.criterion.noun
    impurity = risk * root.weight / (node.weight or 1)

    def write(digits: Digits) -> Term:
        return digits.share(node.weight, root.weight) * digits.figure(impurity)

    return Line.of(equation("R(t)", risk, write, decimals=RISK_DECIMALS), f"share of rows × {noun}")


def _saving(training_set: TrainingSet, prune: Prune, scale: Scale, price: float) -> list[Line]:
    """What the subtree saves for each extra leaf, against the price of a leaf."""
    risk = risks(prune.tree, scale)
    as_leaf = float(risk[prune.node])
    as_subtree = float(prune.tree.sum_up(risk)[prune.node])
    saves_nothing = as_leaf - as_subtree <= NOISE * as_leaf
    saving = 0.0 if saves_nothing else (as_leaf - as_subtree) / max(prune.leaves - 1, 1)

    def write(digits: Digits) -> Term:
        saved = digits.figure(as_leaf, RISK_DECIMALS) - digits.figure(as_subtree, RISK_DECIMALS)
        return saved.bracketed / (digits.count(prune.leaves) - digits.count(1)).bracketed

    limit = "cp" if scale is Scale.CP else "α"
    if saving <= price * (1 + 1e-6):
        own, bar = compared(min(saving, price), price, operator.le, RISK_DECIMALS)
        verdict = f"{own} ≤ {limit} = {bar}: a leaf saves no more than it costs."
    else:
        own, bar = compared(saving, price, operator.gt, RISK_DECIMALS)
        verdict = f"{own} > {limit} = {bar}, but too little to pay for the splits that lead here."
    return [
        Line.of(equation("g(t)", saving, write, "(R(t) − R(T))/(|T| − 1)", RISK_DECIMALS), final=True),
        _leaf_risk(training_set, prune, scale, as_leaf),
        _over_leaves("R(T)", figure(as_subtree, RISK_DECIMALS), prune),
        Line("pruned", verdict),
    ]


def _over_leaves(symbol: str, result: str, prune: Prune) -> Line:
    return Line.of(Equation(symbol=symbol, result=result), f"the same, summed over its {prune.leaves:,} leaves")


def _weakest_link(training_set: TrainingSet, prune: Prune) -> list[Line]:
    # scikit-learn's α prices a leaf in impurity, and rpart's cp in the root's error.
    lines = _saving(training_set, prune, Scale.ALPHA if training_set.settings.cp is None else Scale.CP, prune.against)
    if prune.ranking is None:
        return [Line.heading("Saving per leaf", LEGEND), *lines]
    aim = "costs the least" if prune.tree.decision.has_costs else "makes the fewest errors"
    return [
        Line.heading("Saving per leaf", f"at the α that {aim}; {LEGEND}"),
        *lines,
        GAP,
        Line.heading("Saving per leaf", "at the α that ranks the rows best"),
        *_saving(training_set, prune, Scale.LOG_LOSS, prune.ranking),
    ]


def _pessimistic(training_set: TrainingSet, prune: Prune) -> list[Line]:
    node = prune.subtree
    rows = f"{amount(node.weight)} rows"
    margin = f"the margin at confidence {training_set.settings.confidence:g}"
    if prune.action is Action.RAISE:
        outcome = "raised"
        legend = "B: the heaviest branch, T: the whole subtree"
        remark = f"errors + {margin}, with all {rows} sent down B"
        smaller_tree = Equation(symbol="E(B)", result=figure(prune.figure))
    else:
        outcome = "pruned"
        legend = LEGEND
        remark = f"errors in {rows} + {margin}"
        added = prune.figure - node.error
        smaller_tree = equation("E(t)", prune.figure, lambda digits: digits.count(node.error) + digits.figure(added))
    own, other = compared(prune.figure, prune.against, lambda left, right: left <= right + PRUNING_SLACK)
    return [
        Line.heading("Estimated errors", legend),
        Line.of(smaller_tree, remark),
        _over_leaves("E(T)", figure(prune.against), prune),
        Line(outcome, f"{own} ≤ {other} + {PRUNING_SLACK}, so the smaller tree wins.", final=True),
    ]


def prune_working(training_set: TrainingSet, prune: Prune) -> list[Line]:
    if prune.action is Action.WEAKEST_LINK:
        return _weakest_link(training_set, prune)
    if prune.action in (Action.PESSIMISTIC, Action.RAISE):
        return _pessimistic(training_set, prune)
    rows = "training" if prune.action is Action.COLLAPSE else "validation"
    return [
        Line.heading(f"{rows.capitalize()} {prune.loss}", LEGEND),
        Line.of(Equation(symbol="E(t)", result=amount(prune.figure)), f"on the {rows} rows here"),
        _over_leaves("E(T)", amount(prune.against), prune),
        Line("pruned", "The subtree does no better than a leaf.", final=True),
    ]
