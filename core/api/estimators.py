"""scikit-learn estimators. They take DataFrames with text and blanks as they are."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import check_array, check_consistent_length
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from ..base.arrays import Array, Floats
from ..base.options import declared
from ..data.columns import Column, ColumnKind, Field
from ..experiment import model_file
from ..io.exposure import rates
from ..io.formats.frames import cell_text
from ..settings.costs import Costs, by_mistake
from ..settings.model_settings import TreeSettings
from .base_estimator import Estimator
from .inputs import row_weights, target_values
from .many_trees import ManyTrees
from .notebook import NotebookMixin
from .one_tree import OneTree
from .parameters import COLUMN_LISTS, ROW_ROLES
from .reviewing import threshold_frame


class Classifier(ClassifierMixin, NotebookMixin, Estimator):  # type: ignore[misc]
    classes_: Array

    def _target(self, name: str, y: Array) -> tuple[Column, Array]:
        codes, distinct = pd.factorize(y, sort=True)
        classes = np.asarray(distinct, y.dtype)
        if y.dtype.kind not in "iub":
            # Repeated, or scikit-learn warns that nearly every row has a class of its own.
            check_classification_targets(np.repeat(classes, 2))
        field = Field(name, ColumnKind.CATEGORICAL, tuple(str(cell_text(label)) for label in classes))
        return Column(field, codes.astype(np.int32)), classes

    def predict(self, X: Any) -> Array:
        rows = self._rows(X)
        return np.asarray(self.classes_[self.model_.predict(rows)])

    def predict_proba(self, X: Any) -> Floats:
        """Class shares, in the order of `classes_`."""
        rows = self._rows(X)
        return self.model_.answer(rows)

    def thresholds(self, X: Any = None, y: Any = None) -> pd.DataFrame:
        """Whom each threshold on the event's share selects, among these rows or else the training rows."""
        other = self._other_rows(X, y)
        return threshold_frame(self._saved, self._event_name(), other)


class Regressor(RegressorMixin, NotebookMixin, Estimator):  # type: ignore[misc]
    def _target(self, name: str, y: Array) -> tuple[Column, None]:
        values = check_array(y, ensure_2d=False, dtype=np.float64, input_name="y")
        return Column(Field(name, ColumnKind.NUMERIC), values), None

    def predict(self, X: Any) -> Floats:
        rows = self._rows(X)
        return self.model_.predict(rows)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R². With an exposure, y holds counts, as in `fit`; their rates are scored, weighted by the exposure."""
        check_is_fitted(self)
        target = self.model_.schema.target
        if target.exposure:
            check_consistent_length(X, y)
            exposure = self._table(X).exposure_for(target)
            counts, _ = self._target(target.name, target_values(y))
            y = rates(counts, exposure).values
            weights = row_weights(sample_weight, y)
            sample_weight = exposure.values if weights is None else exposure.values * weights
        return float(super().score(X, y, sample_weight))


class TreeClassifier(Classifier, OneTree):
    """One decision tree for classes. The parameters are the command line's flags, with underscores."""


class TreeRegressor(Regressor, OneTree):
    """One regression tree. The parameters are the command line's flags, with underscores."""


class ForestClassifier(Classifier, ManyTrees):
    """A random forest for classes. `oob_score_` is its out-of-bag accuracy."""


class ForestRegressor(Regressor, ManyTrees):
    """A random forest for regression. `oob_score_` is its out-of-bag R²."""


AnyEstimator = TreeClassifier | TreeRegressor | ForestClassifier | ForestRegressor


def _costs_by_label(costs: Costs, saved: model_file.Saved) -> dict[Any, float]:
    """With the classes as they stand in y."""
    label = saved.resolved_label_type.label
    given = by_mistake(costs, saved.model.schema.classes)
    return {label(key) if isinstance(key, str) else tuple(map(label, key)): cost for key, cost in given.items()}


def load(path: str | os.PathLike[str]) -> AnyEstimator:
    """The fitted estimator in a .treelab file."""
    return estimator_of(model_file.load(Path(path)))


def estimator_of(saved: model_file.Saved) -> TreeClassifier | TreeRegressor:
    """The fitted estimator whose parameters are the saved choices."""
    schema, settings = saved.model.schema, saved.model.settings
    values = {each.name: getattr(settings, each.name) for each in declared(TreeSettings)}
    values |= {option: getattr(saved.choices.columns, option) for option in ROW_ROLES}
    values["validation_rows"] = saved.choices.scoring.validation_rows
    orders = saved.choices.columns.ordinal or {}
    values["ordinal"] = {name: order for name, order in orders.items() if name != schema.target.name} or None
    for option in COLUMN_LISTS:
        # On the command line these may name the target, which is no column of X.
        values[option] = [name for name in getattr(saved.choices.columns, option) if name != schema.target.name] or None
    estimator: AnyEstimator
    if settings.forest:
        forest = ForestRegressor if schema.regression else ForestClassifier
        estimator = forest(**values, n_estimators=settings.forest, random_state=settings.seed)
    else:
        tree = TreeRegressor if schema.regression else TreeClassifier
        estimator = tree(**values, random_state=settings.seed)
    classes = None
    if not schema.regression:
        classes = np.array(saved.labels, object if saved.resolved_label_type is model_file.LabelType.TEXT else None)
    if settings.event in schema.classes:
        estimator.event = saved.resolved_label_type.label(str(settings.event))
    if settings.cost:
        estimator.cost = _costs_by_label(settings.cost, saved)
    estimator._adopt(saved, classes_=classes)
    return estimator
