"""The pruning curves, and the strength that cross-validation chooses from each.

A split can earn its place by making fewer errors, or by ranking the rows better. Each reason has a path of subtrees
and a curve along it, and both are judged on the same folds and the same grown trees.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import partial
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.parallel import map_trees
from ..data.dataset import Cases
from ..data.dealing import Fold, deal
from ..growing.grower import Grower
from ..growing.order import grown
from ..growing.pieces import work_to_grow
from ..growing.samples import recounted
from ..growing.training_set import Sample, TrainingSet
from ..tree.tree import Tree
from .ranking import log_loss, roc_auc
from .record import Scale, Strength
from .validation import JudgingRows, Validated, given_folds, one_fold, validate
from .weakest_link import PruningPath

FOLDS = 10
# With more rows than this, a few folds choose as well as ten, in a third of the time.
MIDDLING = 20_000
FEW_FOLDS = 3
# With more rows than this, one validation part of a fifth tells as much as ten folds do on fewer.
LARGE = 100_000
# The smallest tree within this many standard errors of the best is chosen.
STANDARD_ERRORS = 0.5
# Chance alone ranks some subtree above the root. One that does not lead it by this many standard errors is no reason.
LEAD_OVER_ROOT = 3.0


class Judge(Enum):
    """What a curve measures."""

    ERROR = "error"
    ROC_AUC = "ROC AUC"
    LOG_LOSS = "log loss"

    @property
    def scale(self) -> Scale:
        return Scale.ALPHA if self is Judge.ERROR else Scale.LOG_LOSS

    def figures(self, path: PruningPath, rows: Validated, weight: float, strengths: Floats) -> Floats:
        """At each strength, for some rows of this weight."""
        if self is Judge.ERROR:
            return np.maximum(path.totals(rows.losses, strengths), 0) / weight
        measure: Callable[[PruningPath, Floats, Floats], Floats] = roc_auc if self is Judge.ROC_AUC else log_loss
        return measure(path, rows.classes, strengths)


@dataclass(frozen=True)
class Curve:
    """For each subtree on a path, from the largest to the smallest."""

    judge: Judge
    strengths: Floats
    leaves: Ints
    training: Floats
    validated: Floats
    # Of `validated`, from the spread of the checks.
    standard_error: Floats
    chosen: int

    @property
    def strength(self) -> float:
        return float(self.strengths[self.chosen])


@dataclass(frozen=True)
class Curves:
    errors: Curve
    # For classes only.
    ranking: Curve | None
    folds: int

    @property
    def strength(self) -> Strength:
        return Strength.validated(self.errors.strength, self.folds)


class _Trial(NamedTuple):
    """A tree to grow, and the sets of rows to check it by. The checks are the units of chance."""

    training: Cases
    checks: list[Cases]
    # A strength is a price for each unit of weight, so on fewer rows the same price for a leaf is a greater strength.
    strength_factor: float = 1.0


def _in_slices(training_set: TrainingSet, cases: Cases, count: int) -> list[Cases]:
    return [fold.validation for fold in deal(training_set.dataset, cases, count, training_set.settings.seed)]


def _few_trials(training_set: TrainingSet) -> list[_Trial]:
    """Each validates on several slices, and is pruned as hard for its rows as one of ten folds is."""
    slices = math.ceil(FOLDS / FEW_FOLDS)
    factor = (1 - 1 / FOLDS) / (1 - 1 / FEW_FOLDS)
    folds = deal(training_set.dataset, training_set.cases, FEW_FOLDS, training_set.settings.seed)
    return [_Trial(fold.training, _in_slices(training_set, fold.validation, slices), factor) for fold in folds]


def _is_large(training_set: TrainingSet) -> bool:
    return len(training_set.everything.rows) > LARGE


def _needs_few_folds(training_set: TrainingSet) -> bool:
    return len(training_set.everything.rows) > MIDDLING and training_set.dataset.rows_are_independent


def folds_to_grow(training_set: TrainingSet) -> int:
    """How many trees the cross-validation grows, unless the rows cannot be parted so."""
    if training_set.folds:
        return len(training_set.folds)
    if _is_large(training_set):
        return 1
    return FEW_FOLDS if _needs_few_folds(training_set) else FOLDS


def _trials(training_set: TrainingSet) -> list[_Trial]:
    dataset = training_set.dataset
    seed = training_set.settings.seed
    folds: list[Fold] = given_folds(training_set)
    if not folds and _is_large(training_set):
        fifth = one_fold(training_set, 5, 0)
        slices = _in_slices(training_set, fifth.validation, FOLDS) if fifth.is_usable else []
        if len(slices) > 1:
            return [_Trial(fifth.training, slices)]
    if not folds and _needs_few_folds(training_set):
        return _few_trials(training_set)
    folds = folds or list(deal(dataset, training_set.cases, FOLDS, seed))
    return [_Trial(fold.training, [fold.validation]) for fold in folds]


def _weight_of(training_set: TrainingSet, cases: Cases, power: int = 1) -> float:
    return float(training_set.data.weight[cases.rows] ** power @ cases.counts)


def _run_trial(
    training_set: TrainingSet, start: Tree, strengths: Mapping[Judge, Floats], trial: _Trial
) -> dict[Judge, list[Floats]]:
    """Each judge's figures at each of its strengths, for each check."""
    sample = Sample.of(trial.training)
    if len(start) > 1:
        start = recounted(training_set, start, sample)
    tree = grown(Grower(training_set, sample), start)
    paths = {judge: PruningPath.of(tree, judge.scale) for judge in strengths}
    figures: dict[Judge, list[Floats]] = {judge: [] for judge in strengths}
    for check in trial.checks:
        rows = validate(training_set, tree, JudgingRows.of_training(training_set, check))
        for judge, path in paths.items():
            own_strengths = strengths[judge] * trial.strength_factor
            figures[judge].append(judge.figures(path, rows, _weight_of(training_set, check), own_strengths))
    return figures


def _middles(strengths: Floats) -> Floats:
    """Each subtree stands for the geometric middle of its range of strengths, as in CART."""
    return np.append(np.sqrt(strengths[:-1]) * np.sqrt(strengths[1:]), np.finfo(np.float64).max / 2)


def _standard_error(by_check: Floats) -> Floats:
    return np.asarray(np.std(by_check, axis=0) / math.sqrt(max(1, len(by_check) - 1)))


def _smallest_within(mean: Floats, margin: Floats | float) -> int:
    return int(np.flatnonzero(mean <= mean.min() + margin + 1e-9 * abs(mean.min()))[-1])


def _choose_by_error_rate(training_set: TrainingSet, checks: list[Cases], rates: Floats, mean: Floats) -> int:
    """With costs, the rates are mean costs."""
    best = int(np.argmin(mean))
    dataset = training_set.dataset
    are_related = training_set.folds or dataset.groups is not None or dataset.times is not None
    if are_related or training_set.settings.cost:
        # Related rows err together, and costs are not binomial, so a fold, and not a row, is the unit of chance.
        error = float(_standard_error(rates)[best])
    else:
        total = sum(_weight_of(training_set, check) for check in checks)
        squares = sum(_weight_of(training_set, check, 2) for check in checks)
        error = math.sqrt(max(mean[best] * (1 - mean[best]), 0) * squares) / total
    return _smallest_within(mean, STANDARD_ERRORS * error)


def _choose_by_differences(losses: Floats, mean: Floats, lead_over_root: float) -> int:
    """The noise that no tree can explain is the same for all, and drops out of their differences from the best."""
    best = int(np.argmin(mean))
    error = _standard_error(losses - losses[:, [best]])
    root = len(mean) - 1
    if mean[root] - mean[best] <= lead_over_root * error[root]:
        return root
    return _smallest_within(mean, STANDARD_ERRORS * error)


def _ranking_judge(training_set: TrainingSet, checks: list[Cases]) -> Judge:
    """ROC AUC needs two classes, and both of them in each of a few checks."""
    with_both = sum(np.ptp(training_set.data.target[check.rows]) > 0 for check in checks)
    return Judge.ROC_AUC if training_set.params.classes == 2 and with_both >= 3 else Judge.LOG_LOSS


def _curve(training_set: TrainingSet, judge: Judge, path: PruningPath, checks: list[Cases], figures: Floats) -> Curve:
    """`figures` is [check, subtree]."""
    tree = path.tree
    strengths = path.strengths()
    if judge is Judge.ROC_AUC:
        figures = figures[~np.isnan(figures[:, 0])]
        mean = figures.mean(axis=0)
        chosen = _choose_by_differences(-figures, -mean, LEAD_OVER_ROOT)
    else:
        mean = np.average(figures, axis=0, weights=[_weight_of(training_set, check) for check in checks])
        if judge is Judge.LOG_LOSS or tree.schema.regression:
            chosen = _choose_by_differences(figures, mean, 0)
        else:
            chosen = _choose_by_error_rate(training_set, checks, figures, mean)
    leaves = np.rint(path.totals(np.ones(len(tree)), strengths)).astype(np.int64)
    training = judge.figures(path, Validated(tree.errors, tree.nodes.value), tree.root.weight, strengths)
    return Curve(judge, strengths, leaves, training, mean, _standard_error(figures), chosen)


def pruning_curves(training_set: TrainingSet, tree: Tree, start: Tree) -> Curves | None:
    """None if the rows cannot be parted into folds. Each fold's tree grows from `start`, as the tree did."""
    trials = _trials(training_set)
    if not trials:
        return None
    checks = [check for trial in trials for check in trial.checks]
    judges = [Judge.ERROR] if tree.schema.regression else [Judge.ERROR, _ranking_judge(training_set, checks)]
    paths = {judge: PruningPath.of(tree, judge.scale) for judge in judges}
    middles = {judge: _middles(path.strengths()) for judge, path in paths.items()}
    compiled = training_set.expect(len(trials) * work_to_grow(training_set, len(training_set.everything.rows)))
    run = partial(_run_trial, training_set, start, middles)
    results = map_trees("Cross-validating", run, trials, training_set.settings.jobs if compiled else 1)
    curves = []
    for judge, path in paths.items():
        figures = np.array([by_check for result in results for by_check in result[judge]])
        curves.append(_curve(training_set, judge, path, checks, figures))
    return Curves(errors=curves[0], ranking=curves[1] if len(curves) > 1 else None, folds=len(trials))
