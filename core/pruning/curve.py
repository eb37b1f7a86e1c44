"""The pruning curve, and the strength that cross-validation chooses from it."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..base import jit
from ..base.arrays import Floats, Ints
from ..base.parallel import map_trees
from ..growing.grower import Grower, work_to_grow
from ..growing.order import grown
from ..growing.samples import recounted
from ..growing.training_set import Sample, TrainingSet
from ..tree.tree import Tree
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
    def method(self) -> str:
        return f"{self.folds}-fold cross-validation" if self.folds > 1 else "a validation fifth of the training rows"


def _fold_losses(training_set: TrainingSet, start: Tree, strengths: Floats, part: tuple[Sample, Ints]) -> Floats:
    tree = grown(Grower(training_set, part[0]), recounted(training_set, start, part[0]) if len(start) > 1 else start)
    path = PruningPath.of(tree)
    return np.array([path.totals(losses, strengths) for losses in node_losses(training_set, tree, part[1])])


def pruning_curve(training_set: TrainingSet, path: PruningPath, start: Tree) -> Curve:
    """Each fold's tree grows from `start`: a bare root, or the splits made by hand."""
    tree, strengths = path.tree, path.strengths()
    leaves = np.rint(path.totals(np.ones(len(tree)), strengths)).astype(np.int64)
    training = np.maximum(path.totals(tree.errors, strengths), 0) / tree.nodes.weight[0]
    rows = len(training_set.everything.rows)
    if rows < 2 or len(tree) == 1:
        return Curve(strengths, leaves, training, training, np.zeros(len(leaves)), min(FOLDS, rows), 0)
    parts = given_folds(training_set) or (
        deal(training_set, 5, slice(1)) if rows > LARGE else deal(training_set, min(FOLDS, rows))
    )
    # Each subtree stands for the geometric middle of its range of strengths, as in CART.
    middles = np.append(np.sqrt(strengths[:-1]) * np.sqrt(strengths[1:]), np.finfo(np.float64).max / 2)
    compiled = jit.expect(len(parts) * work_to_grow(training_set, rows))
    fold = partial(_fold_losses, training_set, start, middles)
    losses = np.array(map_trees("Cross-validating", fold, parts, training_set.settings.jobs if compiled else 1))
    weights = [training_set.data.weight[part[1]] for part in parts]
    totals = np.array([each.sum() for each in weights])
    mean, squares = np.maximum(losses.sum(axis=0), 0) / totals.sum()
    if training_set.folds:
        # The user's folds may hold groups of related rows, so a fold, and not a row, is the unit of chance.
        error = np.std(losses[:, 0] / totals[:, None], axis=0) / math.sqrt(max(1, len(parts) - 1))
    else:
        error = np.sqrt(np.maximum(squares - mean**2, 0) * np.sum((np.concatenate(weights) / totals.sum()) ** 2))
    best = int(np.argmin(mean))
    chosen = int(np.flatnonzero(mean <= (mean[best] + STANDARD_ERRORS * error[best]) * (1 + 1e-9))[-1])
    if (
        rows < TINY
        and not training_set.folds
        and leaves[chosen] == 1
        and math.isclose(training[0], 0, abs_tol=1e-12 * training[-1])
    ):
        # The rows separate cleanly, and too few folds saw that to outvote chance.
        chosen = 0
    return Curve(strengths, leaves, training, mean, error, len(parts), chosen)
