"""A fitted tree or forest."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..base.arrays import Array, Floats
from ..criteria import criterion_for
from ..criteria.base import Criterion
from ..data.columns import Column
from ..data.dataset import Dataset, Schema
from ..growing.pieces import work_to_grow
from ..growing.training_set import TrainingSet
from ..io.table import Table
from ..pruning.curve import folds_to_grow
from ..pruning.plan import given_strength
from ..pruning.record import UNPRUNED, Method, PruningRecord
from ..settings.model_settings import Settings
from ..tree.decision import Decision
from ..tree.routes import Routes
from ..tree.routing import Rows, answer, predictions
from ..tree.tree import Tree
from .combining import forest_answer
from .forest import fit_forest
from .single_tree import fit_tree


@dataclass(frozen=True, eq=False)
class Model:
    trees: Sequence[Tree]
    # As the user gave them, with defaults left open.
    settings: Settings
    pruning: PruningRecord
    # A forest's answer for each training row from the trees that never drew it; NaN if all did.
    out_of_bag: Floats | None = field(default=None, repr=False)
    # Version 1 of the model file kept only the weights of a C4.5 tree's nodes, which then stand in for their `rows`.
    rows_are_weights: bool = False

    @property
    def schema(self) -> Schema:
        return self.trees[0].schema

    @property
    def decision(self) -> Decision:
        """All of a forest's trees have the same."""
        return self.trees[0].decision

    def decided(self, answers: Floats) -> Array:
        """The class code, or value, that the model says for each row of answers."""
        return self.trees[0].decided(answers)

    @cached_property
    def used(self) -> list[int]:
        return sorted({feature for tree in self.trees for feature in tree.used})

    @property
    def leaves(self) -> float:
        """For a forest, the mean over its trees."""
        if len(self.trees) == 1:
            return self.trees[0].leaves
        return float(np.mean([tree.leaves for tree in self.trees]))

    @cached_property
    def criterion(self) -> Criterion:
        return criterion_for(self.settings.resolved(self.schema.regression).criterion)

    @property
    def edited(self) -> bool:
        return any(tree.edited for tree in self.trees)

    @property
    def counts_known(self) -> bool:
        """False for some weighted models from version 1 files. Their nodes' `counts` are NaN."""
        return not self.rows_are_weights and not any(np.isnan(tree.nodes.counts).any() for tree in self.trees)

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
        values = {feature: column.values for feature, column in zip(self.used, columns, strict=True)}
        return Rows(values, len(table)), columns

    @cached_property
    def _routes(self) -> Routes:
        return Routes.of(self.trees)

    def __getstate__(self) -> dict[str, Any]:
        """Predicting does not add to a pickle."""
        return {name: value for name, value in vars(self).items() if name != "_routes"}

    def answer(self, rows: Rows) -> Floats:
        """Each row's class shares, or its value, as a matrix."""
        if len(self.trees) == 1:
            return answer(self.trees[0], rows, self.settings.jobs)
        return forest_answer(self._routes, rows, self.settings.jobs)

    def predict(self, rows: Rows) -> Array:
        """Each row's class code, or its value."""
        if len(self.trees) == 1:
            return predictions(self.trees[0], rows, self.settings.jobs)
        return self.decided(self.answer(rows))


def expect_fit(training_set: TrainingSet) -> None:
    """Say how much work a whole fit is, so that the choice between interpreter and compiler is made once."""
    settings = training_set.settings
    trees = 1
    if settings.forest:
        trees = settings.forest
    elif settings.prune == Method.COST_COMPLEXITY and not settings.strength_is_given:
        trees += folds_to_grow(training_set)
    training_set.expect(trees * work_to_grow(training_set, len(training_set.dataset)))


def fit(training_set: TrainingSet) -> Model:
    settings = training_set.settings
    expect_fit(training_set)
    if settings.forest:
        trees, out_of_bag = fit_forest(training_set, settings.forest)
        pruning = UNPRUNED
        if strength := given_strength(settings):
            pruning = PruningRecord(Method.COST_COMPLEXITY, strength=strength, in_each_tree=True)
        return Model(trees, training_set.given, pruning, out_of_bag)
    tree, pruning = fit_tree(training_set)
    return Model([tree], training_set.given, pruning)
