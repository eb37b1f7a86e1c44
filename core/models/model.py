"""A fitted tree or forest, and how it is made."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from ..base import jit
from ..base.arrays import Array, Floats
from ..base.parallel import map_threads, map_trees, threads
from ..criteria import CRITERIA
from ..criteria.base import Criterion
from ..data.columns import Column
from ..data.dataset import Dataset, Schema
from ..growing.grower import Grower, bare_root, work_to_grow
from ..growing.order import grown
from ..growing.training_set import Sample, TrainingSet
from ..io.table import Table
from ..pruning.curve import FOLDS
from ..pruning.plan import growing_rows, plan_pruning
from ..pruning.steps import after
from ..settings.model_settings import Settings
from ..splitting.random import mix
from ..tree.routing import Rows, answer, predictions
from ..tree.tree import Tree, decided


@dataclass(frozen=True, eq=False)
class Model:
    trees: Sequence[Tree]
    # As the user gave them, with defaults left open.
    settings: Settings
    pruning: str
    # A forest's answer for each training row from the trees that never drew it; NaN if all did.
    out_of_bag: Floats | None = field(default=None, repr=False)

    @property
    def schema(self) -> Schema:
        return self.trees[0].schema

    @cached_property
    def used(self) -> list[int]:
        return sorted({feature for tree in self.trees for feature in tree.used})

    @property
    def leaves(self) -> float:
        """For a forest, the mean over its trees."""
        return self.trees[0].leaves if len(self.trees) == 1 else float(np.mean([tree.leaves for tree in self.trees]))

    @cached_property
    def criterion(self) -> Criterion:
        return CRITERIA[str(self.settings.resolved(self.schema.regression).criterion)]

    @property
    def edited(self) -> bool:
        return any(tree.edited for tree in self.trees)

    @property
    def title(self) -> str:
        """Such as 'CART, gini'."""
        own = self.settings.title(self.schema.regression)
        return own if len(self.trees) == 1 else f"forest of {len(self.trees):,} trees, {own}"

    def rows_of(self, dataset: Dataset) -> Rows:
        return Rows.of(self.trees, dataset.features, len(dataset))

    def read(self, table: Table) -> tuple[Rows, list[Column]]:
        """The table's columns that the model needs, found by name and read as they were in training."""
        columns = table.like([self.schema.features[feature] for feature in self.used])
        return Rows({f: column.values for f, column in zip(self.used, columns, strict=True)}, len(table)), columns

    def answer(self, rows: Rows) -> Floats:
        """Each row's class shares, or its value, as a matrix."""
        jobs = self.settings.jobs
        if len(self.trees) == 1:
            return answer(self.trees[0], rows, jobs)
        count = threads(jobs) if jit.expect(10 * rows.size * len(self.trees)) else 1
        total = np.zeros((rows.size, self.trees[0].nodes.value.shape[1]))
        # Summed in the trees' order, so that the threads cannot change the last digit.
        for start in range(0, len(self.trees), 4 * count):
            for part in map_threads(lambda tree: answer(tree, rows, 1), self.trees[start : start + 4 * count], count):
                total += part
        return total / len(self.trees)

    def predict(self, rows: Rows) -> Array:
        """Each row's class code, or its value."""
        if len(self.trees) == 1:
            return predictions(self.trees[0], rows, self.settings.jobs)
        return decided(self.schema, self.answer(rows))


def fit_tree(training_set: TrainingSet, grower: Grower | None = None, seed: int | None = None) -> tuple[Tree, str]:
    """A grown and pruned tree, and the words for its pruning."""
    start = bare_root(training_set, seed)
    tree = grown(grower or Grower(training_set, growing_rows(training_set)), start)
    pruning = plan_pruning(training_set, tree, start)
    return after(training_set, tree, pruning.steps)[0] if len(pruning.steps.node) else tree, pruning.words


def _forest_tree(training_set: TrainingSet, number: int) -> tuple[Tree, Array, Floats]:
    """A tree on a bootstrap sample, the rows that it left out, and its answers for them."""
    seed, rows = mix(training_set.settings.seed, number + 1), training_set.everything.rows
    draws = np.zeros(len(training_set.dataset))
    draws[rows] = np.bincount(np.random.RandomState(seed).randint(0, len(rows), len(rows)), minlength=len(rows))
    grower = Grower(training_set, Sample.whole(np.flatnonzero(draws)), draws * training_set.data.weight)
    tree, left_out = fit_tree(training_set, grower, seed)[0], np.flatnonzero(draws == 0)
    return (tree, left_out, answer(tree, Rows.of([tree], training_set.dataset.features, len(draws)).take(left_out), 1))


def _fit_forest(training_set: TrainingSet, size: int) -> Model:
    total = np.zeros((len(training_set.dataset), max(1, training_set.params.classes)))
    votes, trees = np.zeros(len(total)), []
    for tree, left_out, answers in map_trees(
        "Growing the forest", partial(_forest_tree, training_set), range(size), training_set.settings.jobs
    ):
        trees.append(tree)
        total[left_out] += answers
        votes[left_out] += 1
    pruning = "cost-complexity, in each tree" if training_set.settings.strength_is_given else "none"
    return Model(trees, training_set.given, pruning, total / np.where(votes > 0, votes, np.nan)[:, None])


def expect_fit(training_set: TrainingSet) -> None:
    """Say how much work a whole fit is, so that the choice between interpreter and compiler is made once."""
    settings = training_set.settings
    validated = settings.prune == "cost-complexity" and not settings.strength_is_given
    jit.expect(work_to_grow(training_set, len(training_set.dataset)) * (settings.forest or 1 + FOLDS * validated))


def fit(training_set: TrainingSet) -> Model:
    settings = training_set.settings
    expect_fit(training_set)
    if settings.forest:
        return _fit_forest(training_set, settings.forest)
    tree, pruning = fit_tree(training_set)
    return Model([tree], training_set.given, pruning)
