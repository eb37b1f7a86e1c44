"""Fitting a random forest: a tree on each of many bootstrap samples."""

from copy import copy
from functools import partial
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.parallel import map_trees
from ..growing.grower import Grower
from ..growing.samples import recounted
from ..growing.training_set import Sample, TrainingSet
from ..splitting.random import mix
from ..tree.routing import Rows, answer
from ..tree.tree import Tree
from .combining import CombinedAnswers
from .single_tree import fit_tree


class _BaggedTree(NamedTuple):
    tree: Tree
    # The rows that its sample never drew, and its answers for them.
    left_out: Ints
    answers: Floats


def _seed(training_set: TrainingSet, number: int) -> int:
    return mix(training_set.settings.seed, number + 1)


def _bootstrap(training_set: TrainingSet, seed: int) -> Floats:
    """How often each row is drawn. A row that weighs nothing never is."""
    rows = training_set.everything.rows
    drawn = np.random.RandomState(seed).randint(0, len(rows), len(rows))
    draws = np.zeros(len(training_set.dataset))
    draws[rows] = np.bincount(drawn, minlength=len(rows))
    return draws


def _bagged_tree(training_set: TrainingSet, number: int) -> _BaggedTree:
    seed = _seed(training_set, number)
    draws = _bootstrap(training_set, seed)
    grower = Grower(training_set, Sample.whole(np.flatnonzero(draws)), draws * training_set.data.weight)
    tree, _ = fit_tree(training_set, grower, seed)
    left_out = np.flatnonzero(draws == 0)
    rows = Rows.of([tree], training_set.dataset.features, len(draws)).take(left_out)
    return _BaggedTree(tree, left_out, answer(tree, rows, 1))


def recounted_on_its_sample(training_set: TrainingSet, tree: Tree, number: int) -> Tree:
    """A forest's tree, with every node's figures taken anew from the rows that it drew."""
    draws = _bootstrap(training_set, _seed(training_set, number))
    drawn = copy(training_set)
    drawn.data = training_set.data._replace(weight=draws * training_set.data.weight)
    return recounted(drawn, tree, Sample.whole(np.flatnonzero(draws)))


def fit_forest(training_set: TrainingSet, size: int) -> tuple[list[Tree], Floats]:
    """The trees, and each training row's answer from those that never drew it."""
    grow = partial(_bagged_tree, training_set)
    trees = []
    out_of_bag = CombinedAnswers(len(training_set.dataset), max(1, len(training_set.schema.classes)))
    for bagged in map_trees("Growing the forest", grow, range(size), training_set.settings.jobs):
        trees.append(bagged.tree)
        out_of_bag.add(bagged.answers, bagged.left_out)
    return trees, out_of_bag.result()
