"""Fitting a random forest: a tree on each of many bootstrap samples."""

import threading
from collections.abc import Sequence
from copy import copy
from functools import partial
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..base.parallel import map_trees
from ..data.dataset import Dataset
from ..data.dealing import bootstrap
from ..growing.grower import Grower
from ..growing.samples import recounted
from ..growing.training_set import Sample, TrainingSet
from ..splitting.random import mix
from ..tree.routes import Routes
from ..tree.routing import Rows
from ..tree.tree import Tree
from .combining import out_of_bag_answer
from .single_tree import fit_tree

_per_thread = threading.local()


class _BaggedTree(NamedTuple):
    tree: Tree
    # A mark on each row that its sample never drew.
    left_out: Bools


def _seed(training_set: TrainingSet, number: int) -> int:
    return mix(training_set.settings.seed, number + 1)


def _random(seed: int) -> np.random.RandomState:
    """Making a generator takes ten times as long as seeding one, so each thread keeps its own."""
    if not hasattr(_per_thread, "random"):
        _per_thread.random = np.random.RandomState()
    random: np.random.RandomState = _per_thread.random
    random.seed(seed)
    return random


class _Bag(NamedTuple):
    sample: Sample
    # Each training case's weight.
    weight: Floats
    left_out: Bools


def leaves_rows_out(dataset: Dataset) -> bool:
    """Whether the rows that a tree never drew are a fair test of it.

    Under time, it has seen later ones. Where cases are drawn, only rows with few of them are ever left out.
    """
    return dataset.times is None and (dataset.counts is None or dataset.groups is not None)


def _bag(training_set: TrainingSet, seed: int) -> _Bag:
    dataset = training_set.dataset
    everything = training_set.everything
    times_drawn = bootstrap(dataset, everything.rows, _random(seed))
    sample = everything.take(np.flatnonzero(times_drawn > 0))
    draws = np.zeros(len(dataset))
    draws[everything.rows] = times_drawn
    left_out = draws == 0 if leaves_rows_out(dataset) else np.zeros(len(dataset), np.bool_)
    if dataset.counts is not None:
        return _Bag(Sample(sample.rows, sample.fraction * draws[sample.rows]), training_set.data.weight, left_out)
    # As in scikit-learn, a row that is drawn twice is one row of twice the weight.
    return _Bag(sample, draws * training_set.data.weight, left_out)


def left_out_by(training_set: TrainingSet, number: int) -> Ints:
    """The training rows that a forest's tree never drew."""
    return np.flatnonzero(_bag(training_set, _seed(training_set, number)).left_out)


def _bagged_tree(training_set: TrainingSet, number: int) -> _BaggedTree:
    seed = _seed(training_set, number)
    bag = _bag(training_set, seed)
    tree, _ = fit_tree(training_set, Grower(training_set, bag.sample, bag.weight), seed)
    return _BaggedTree(tree, bag.left_out)


def recounted_on_its_sample(training_set: TrainingSet, tree: Tree, number: int) -> Tree:
    """A forest's tree, with every node's figures taken anew from the rows that it drew."""
    bag = _bag(training_set, _seed(training_set, number))
    drawn = copy(training_set)
    drawn.data = training_set.data._replace(weight=bag.weight)
    return recounted(drawn, tree, bag.sample)


def out_of_bag_again(training_set: TrainingSet, trees: Sequence[Tree]) -> Floats:
    """For a forest that is back with its training rows. Its file keeps nothing of each row."""
    bags = (_bag(training_set, _seed(training_set, number)) for number in range(len(trees)))
    return _out_of_bag(training_set, trees, np.array([bag.left_out for bag in bags]))


def _out_of_bag(training_set: TrainingSet, trees: Sequence[Tree], left_out: Bools) -> Floats:
    dataset = training_set.dataset
    rows = Rows.of(trees, dataset.features, len(dataset))
    return out_of_bag_answer(Routes.of(trees), rows, left_out, training_set.settings.jobs)


def fit_forest(training_set: TrainingSet, size: int) -> tuple[list[Tree], Floats]:
    """The trees, and each training row's answer from those that never drew it."""
    jobs = training_set.settings.jobs
    bagged = map_trees("Growing the forest", partial(_bagged_tree, training_set), range(size), jobs)
    trees = [each.tree for each in bagged]
    return trees, _out_of_bag(training_set, trees, np.array([each.left_out for each in bagged]))
