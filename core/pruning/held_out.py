"""How the subtrees along a pruning curve fare on held-out rows. This is only shown: no choice rests on it."""

import numpy as np

from ..base.arrays import Floats
from ..data.dataset import Cases, Dataset
from ..growing.training_set import TrainingSet
from ..tree.tree import Tree
from .curve import Curve, Judge
from .validation import JudgingRows, validate
from .weakest_link import PruningPath


def _own_weights(dataset: Dataset) -> Floats:
    return np.ones(len(dataset)) if dataset.weights is None else dataset.weights


def _class_factors(training_set: TrainingSet) -> Floats:
    """What the settings multiply each class's weights by."""
    codes = training_set.data.target.astype(np.int64)
    classes = training_set.params.classes
    own = np.bincount(codes, _own_weights(training_set.dataset), classes)
    used = np.bincount(codes, training_set.data.weight, classes) / training_set.weight_scale
    return np.divide(used, own, out=np.ones(classes), where=own > 0)


def held_out_figures(training_set: TrainingSet, tree: Tree, curve: Curve, test: Dataset) -> Floats:
    """The curve's measure for each of its subtrees, with classes weighed as in training. NaN where it is undefined."""
    truth = test.target.coded_as(tree.schema.target).astype(training_set.data.target.dtype)
    weight = _own_weights(test) * training_set.weight_scale
    is_known = np.ones(len(test), bool) if tree.schema.regression else truth >= 0
    if not tree.schema.regression:
        weight[is_known] *= _class_factors(training_set)[truth[is_known].astype(np.int64)]

    def weight_of(cases: Cases) -> float:
        return float(weight[cases.rows] @ cases.counts)

    known = test.cases.where(is_known[test.cases.rows])
    if not weight_of(known):
        return np.full(len(curve.strengths), np.nan)
    judging = JudgingRows(test, known, truth, weight)
    path = PruningPath.of(tree, curve.judge.scale)
    figures = curve.judge.figures(path, validate(training_set, tree, judging), weight_of(known), curve.strengths)
    if curve.judge is not Judge.ERROR:
        return figures
    # Every subtree is wrong about a class that training never saw.
    known_share = weight_of(known) / weight_of(test.cases)
    return figures * known_share + (1 - known_share)
