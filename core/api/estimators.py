"""scikit-learn estimators. They take DataFrames with text and blanks as they are."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.model_selection import check_cv
from sklearn.utils import check_array, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from ..base.arrays import Array, Floats
from ..base.errors import TreelabError
from ..base.files import write_bytes
from ..base.options import declared, is_whole, updated
from ..data.columns import Column, ColumnKind, Field
from ..data.dataset import Dataset
from ..experiment import model_file
from ..experiment.importance import by_impurity
from ..experiment.metrics import score
from ..export import ExportRequest, export, format_for
from ..growing.training_set import TrainingSet
from ..io.formats.frames import cell_text, frame_sheet
from ..io.options import ColumnOptions, ReadOptions
from ..io.role_guesses import Role
from ..io.roles import choose_features, set_aside_note
from ..io.table import Table
from ..models.model import Model, fit
from ..settings.choices import Choices
from ..settings.model_settings import Settings, TreeSettings
from ..tree.routing import Rows
from .inputs import array_sheet, is_frame, names_by_place, row_weights


@dataclass(kw_only=True, eq=False, repr=False)
class _Estimator(TreeSettings, BaseEstimator):  # type: ignore[misc]
    features: Sequence[str] | None = None
    ignore: Sequence[str] | None = None
    categorical: Sequence[str] | None = None
    # The folds that choose the pruning strength, in any form that scikit-learn takes.
    cv: Any = None
    random_state: Any = 0
    n_jobs: int | None = None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _settings(self) -> Settings:
        seed = self.random_state
        if not is_whole(seed):
            seed = check_random_state(seed).randint(2**31)
        values = {each.name: getattr(self, each.name) for each in declared(TreeSettings)}
        if isinstance(self.class_weight, Mapping):
            values["class_weight"] = {cell_text(name): weight for name, weight in self.class_weight.items()}
        return updated(
            Settings(), values | {"seed": int(seed), "jobs": self.n_jobs, "forest": getattr(self, "n_estimators", None)}
        )

    def _target(self, name: str, y: Array) -> Column:
        raise NotImplementedError

    def _column_options(self) -> ColumnOptions:
        given = {"features": self.features, "ignore": self.ignore, "categorical": self.categorical}
        lists = {}
        for option, names in given.items():
            if names is not None:
                lists[option] = [names] if isinstance(names, str) else list(names)
        return updated(ColumnOptions(), lists)

    def _features(self, X: Any) -> tuple[list[Column], list[int]]:
        """X's columns, and the places of those to use. A DataFrame's identifiers and free text are set aside."""
        table = Table(frame_sheet(X) if is_frame(X) else array_sheet(X, None), ReadOptions())
        columns, roles = choose_features(table, self._column_options(), guess=is_frame(X), jobs=self.n_jobs)
        set_aside = {column.name: role for column, role in zip(columns, roles, strict=True) if not role.is_used}
        self.set_aside_ = {name: str(role.note) for name, role in set_aside.items()}
        self.notes_ = [str(note) for note in table.notes(columns)]
        if guessed := {name: role for name, role in set_aside.items() if role.is_set_aside_by_guess}:
            warnings.warn(f"{set_aside_note(guessed).text()}. The `features` parameter overrules.", stacklevel=3)
        return columns, [index for index, role in enumerate(roles) if role is Role.FEATURE]

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        if y is None:
            raise TreelabError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        columns, used = self._features(X)
        name = y.name if isinstance(getattr(y, "name", None), str) else "target"
        y = column_or_1d(y, warn=True)
        check_consistent_length(columns[0].values, y)
        if pd.isna(y).any():
            raise TreelabError(
                f"Input y contains NaN in row {int(np.argmax(pd.isna(y))) + 1}. Leave out rows with a blank target."
            )
        weights = row_weights(sample_weight, y)
        features = [columns[index] for index in used]
        dataset = Dataset(features, self._target(name, y), weights, np.arange(len(y), dtype=np.int32)).checked()
        folds = () if self.cv is None else check_cv(self.cv, y, classifier=not dataset.schema.regression).split(y, y)
        training_set = TrainingSet(
            dataset, self._settings(), [(np.asarray(grow), np.asarray(check)) for grow, check in folds]
        )
        self._adopt(fit(training_set), [column.name for column in columns], is_frame(X))
        if (answers := self.model_.out_of_bag) is not None:
            seen = np.flatnonzero(~np.isnan(answers[:, 0]))
            figures = score(answers[seen], dataset.take(seen), dataset).figures if len(seen) else {}
            self.oob_score_ = figures.get("accuracy", figures.get("r2", np.nan))
        return self

    def _adopt(self, model: Model, names: Sequence[str], named: bool) -> None:
        self.model_ = model
        self._names = list(names)
        self.n_features_in_ = len(names)
        if named:
            self.feature_names_in_ = np.array(names, object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_

    def _rows(self, X: Any) -> Rows:
        """A DataFrame's columns are matched by name, and an array's by position."""
        check_is_fitted(self)
        by_name = is_frame(X) and hasattr(self, "feature_names_in_")
        sheet = frame_sheet(X) if by_name else array_sheet(X, self._names)
        if not by_name and len(sheet.names) != self.n_features_in_:
            raise TreelabError(
                f"X has {len(sheet.names)} features, but {type(self).__name__} is expecting {self.n_features_in_}"
                " features as input."
            )
        rows, columns = self.model_.read(Table(sheet, ReadOptions()))
        for column in columns:
            for note in column.notes:
                warnings.warn(str(note.about(column.name)), stacklevel=3)
        return rows

    @property
    def feature_importances_(self) -> Floats:
        """Each column's share of the impurity that the splits remove."""
        check_is_fitted(self)
        own = dict(zip((field.name for field in self.model_.schema.features), by_impurity(self.model_), strict=True))
        return np.array([own.get(name, 0.0) for name in self._names])

    def get_n_leaves(self) -> float:
        """For a forest, the mean over its trees."""
        check_is_fitted(self)
        return self.model_.leaves

    def get_depth(self) -> int:
        check_is_fitted(self)
        return max(tree.depth for tree in self.model_.trees)

    def _saved(self) -> model_file.Saved:
        check_is_fitted(self)
        return model_file.Saved(
            self.model_,
            Choices(settings=self.model_.settings),
            nameless_width=0 if hasattr(self, "feature_names_in_") else self.n_features_in_,
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a .treelab file, which the command line and `load` read."""
        model_file.save(self._saved(), Path(path))

    def export(
        self, path: str | os.PathLike[str] | None = None, format: str | None = None, **options: Any
    ) -> str | None:
        """Write the model to a file, or with no path return it as text. The options are `table`, `renames`,
        `depth` and `tree`, as for `treelab export`."""
        target = None if path is None else Path(path)
        form = format_for(format, target)
        if form.binary and target is None:
            raise TreelabError(f"{form.name} is not text, so it needs a path.")
        result = export(ExportRequest(self._saved().model, **options), form)
        for note in result.notes:
            warnings.warn(str(note), stacklevel=2)
        if target is None:
            return result.data.decode()
        write_bytes(target, result.data)
        return None


class TreeClassifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """One decision tree for classes. The parameters are the command line's flags, with underscores."""

    def _target(self, name: str, y: Array) -> Column:
        codes, classes = pd.factorize(y, sort=True)
        self.classes_ = np.asarray(classes, y.dtype)
        if y.dtype.kind not in "iub":
            # Repeated, or scikit-learn warns that nearly every row has a class of its own.
            check_classification_targets(np.repeat(self.classes_, 2))
        return Column(
            Field(name, ColumnKind.CATEGORICAL, tuple(str(cell_text(c)) for c in self.classes_)), codes.astype(np.int32)
        )

    def predict(self, X: Any) -> Array:
        rows = self._rows(X)
        return np.asarray(self.classes_[self.model_.predict(rows)])

    def predict_proba(self, X: Any) -> Floats:
        """Class shares, in the order of `classes_`."""
        rows = self._rows(X)
        return self.model_.answer(rows)


class TreeRegressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    """One regression tree. The parameters are the command line's flags, with underscores."""

    def _target(self, name: str, y: Array) -> Column:
        return Column(
            Field(name, ColumnKind.NUMERIC), check_array(y, ensure_2d=False, dtype=np.float64, input_name="y")
        )

    def predict(self, X: Any) -> Floats:
        rows = self._rows(X)
        return self.model_.predict(rows)


@dataclass(eq=False, repr=False)
class ForestClassifier(TreeClassifier):
    """A random forest for classes. `oob_score_` is its out-of-bag accuracy."""

    n_estimators: int = 100


@dataclass(eq=False, repr=False)
class ForestRegressor(TreeRegressor):
    """A random forest for regression. `oob_score_` is its out-of-bag R²."""

    n_estimators: int = 100


def load(path: str | os.PathLike[str]) -> TreeClassifier | TreeRegressor:
    """The fitted estimator in a .treelab file."""
    saved = model_file.load(Path(path))
    model, settings = saved.model, saved.model.settings
    values = {each.name: getattr(settings, each.name) for each in declared(TreeSettings)}
    estimator: TreeClassifier | TreeRegressor
    if settings.forest:
        forest = ForestRegressor if model.schema.regression else ForestClassifier
        estimator = forest(**values, n_estimators=settings.forest, random_state=settings.seed)
    else:
        tree = TreeRegressor if model.schema.regression else TreeClassifier
        estimator = tree(**values, random_state=settings.seed)
    names = [field.name for field in model.schema.features]
    if saved.nameless_width:
        # An array has the training table's columns, less the target.
        names = [name for name in names_by_place(saved.nameless_width) if name != model.schema.target.name]
    estimator._adopt(model, names, not saved.nameless_width)
    if isinstance(estimator, TreeClassifier):
        labels = model.schema.labels
        estimator.classes_ = np.array(labels, object if isinstance(labels[0], str) else None)
    return estimator
