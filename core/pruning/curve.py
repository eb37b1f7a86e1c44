"""The pruning curve, and the strength that cross-validation chooses from it."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..base import jit
from ..base.arrays import Floats, Ints
from ..base.parallel import map_trees
from ..growing.grower import Grower
from ..growing.order import grown
from ..growing.pieces import work_to_grow
from ..growing.samples import recounted
from ..growing.training_set import Sample, TrainingSet
from ..tree.tree import Tree
from .record import Strength
from .validation import deal, given_folds, node_losses
from .weakest_link import PruningPath

FOLDS = 10
# With more rows than this, one validation part of a fifth tells as much as ten folds do on fewer.
LARGE = 100_000
# With fewer, the folds' errors are mostly chance.
TINY = 30
# The smallest tree within this many standard errors of the best is chosen.
STANDARD_ERRORS = 0.5


@dataclass(frozen=True)
class Curve:
    """For each subtree on the path, from the largest to the smallest: error rates, or mean errors."""

    strengths: Floats
    leaves: Ints
    training: Floats
    validated: Floats
    standard_error: Floats
    folds: int
    chosen: int

    @property
    def strength(self) -> Strength:
        """The chosen subtree's."""
        return Strength.validated(float(self.strengths[self.chosen]), self.folds)

    @property
    def method(self) -> str:
        return self.strength.validation


def _parts(training_set: TrainingSet) -> list[tuple[Sample, Ints]]:
    """Each fold's rows to grow on, and its rows to validate by."""
    if given := given_folds(training_set):
        return given
    rows = len(training_set.everything.rows)
    if rows > LARGE:
        return deal(training_set, 5, slice(1))
    return deal(training_set, min(FOLDS, rows))


def _fold_losses(training_set: TrainingSet, start: Tree, strengths: Floats, part: tuple[Sample, Ints]) -> Floats:
    """The fold's summed losses at each strength, and under them its summed squared losses."""
    growing, validation = part
    if len(start) > 1:
        start = recounted(training_set, start, growing)
    tree = grown(Grower(training_set, growing), start)
    path = PruningPath.of(tree)
    return np.array([path.totals(losses, strengths) for losses in node_losses(training_set, tree, validation)])


def _cross_validated(
    training_set: TrainingSet, start: Tree, strengths: Floats, parts: list[tuple[Sample, Ints]]
) -> tuple[Floats, Floats]:
    """Each subtree's mean loss on the validation rows, and that mean's standard error."""
    # Each subtree stands for the geometric middle of its range of strengths, as in CART.
    middles = np.append(np.sqrt(strengths[:-1]) * np.sqrt(strengths[1:]), np.finfo(np.float64).max / 2)
    compiled = jit.expect(len(parts) * work_to_grow(training_set, len(training_set.everything.rows)))
    jobs = training_set.settings.jobs if compiled else 1
    by_fold = map_trees("Cross-validating", partial(_fold_losses, training_set, start, middles), parts, jobs)
    losses, squared_losses = np.stack(list(by_fold), axis=1)
    row_weights = [training_set.data.weight[validation] for _, validation in parts]
    fold_weights = np.array([weights.sum() for weights in row_weights])
    total = fold_weights.sum()
    mean = np.maximum(losses.sum(axis=0), 0) / total
    if training_set.folds:
        # The user's folds may hold groups of related rows, so a fold, and not a row, is the unit of chance.
        return mean, np.std(losses / fold_weights[:, None], axis=0) / math.sqrt(max(1, len(parts) - 1))
    variance = np.maximum(squared_losses.sum(axis=0) / total - mean**2, 0)
    shares = np.concatenate(row_weights) / total
    return mean, np.sqrt(variance * np.sum(shares**2))


def _smallest_near_best(mean: Floats, standard_error: Floats) -> int:
    best = int(np.argmin(mean))
    limit = mean[best] + STANDARD_ERRORS * standard_error[best]
    return int(np.flatnonzero(mean <= limit * (1 + 1e-9))[-1])


def pruning_curve(training_set: TrainingSet, path: PruningPath, start: Tree) -> Curve:
    """Each fold's tree grows from `start`: a bare root, or the splits made by hand."""
    tree = path.tree
    strengths = path.strengths()
    leaves = np.rint(path.totals(np.ones(len(tree)), strengths)).astype(np.int64)
    training = np.maximum(path.totals(tree.errors, strengths), 0) / tree.nodes.weight[0]
    rows = len(training_set.everything.rows)
    if rows < 2 or len(tree) == 1:
        return Curve(strengths, leaves, training, training, np.zeros(len(leaves)), min(FOLDS, rows), 0)
    parts = _parts(training_set)
    mean, standard_error = _cross_validated(training_set, start, strengths, parts)
    chosen = _smallest_near_best(mean, standard_error)
    separable = math.isclose(training[0], 0, abs_tol=1e-12 * training[-1])
    if rows < TINY and not training_set.folds and leaves[chosen] == 1 and separable:
        # The rows separate cleanly, and too few folds saw that to outvote chance.
        chosen = 0
    return Curve(strengths, leaves, training, mean, standard_error, len(parts), chosen)
