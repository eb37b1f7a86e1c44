"""What a fit leaves in an estimator, and how it reads new rows."""

import warnings
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from ..base.arrays import Array
from ..base.errors import TreelabError
from ..data.columns import Column
from ..experiment import model_file
from ..io.cells import Sheet
from ..io.column_names import Names
from ..io.formats.frames import as_pandas
from ..io.options import ReadOptions
from ..io.table import Table
from ..models.model import Model
from ..tree.routing import Rows
from .inputs import as_matrix, is_frame, matrix_sheet, whole_frame_sheet
from .parameters import CELL_OPTIONS, Parameters
from .pickling import blank_estimator, treelab_version


@dataclass(frozen=True, eq=False)
class _Reading:
    """What reading X takes from the model. It is worked out once, since X may be one row of thousands of columns."""

    options: ReadOptions
    input_names: list[str]
    places: Names

    @classmethod
    def of(cls, saved: model_file.Saved) -> "_Reading":
        trained = saved.choices.reading
        options = ReadOptions(**{option: getattr(trained, option) for option in (*CELL_OPTIONS, "first_rules")})
        names = list(saved.input_names)
        return cls(options, names, Names(names))


class Fitted(Parameters, BaseEstimator):  # type: ignore[misc]
    model_: Model
    _saved: model_file.Saved
    _reading: _Reading
    feature_names_in_: Array
    set_aside_: dict[str, str]
    notes_: list[str]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        return tags

    def __reduce__(self) -> tuple[Any, ...]:
        return blank_estimator, (type(self), treelab_version()), self.__getstate__()

    def set_params(self, **params: Any) -> Self:
        """Set parameters for the next fit. `n_jobs` also holds at once, for predicting.

        Examples
        --------
        >>> TreeClassifier().set_params(max_depth=3)
        TreeClassifier(max_depth=3)
        """
        super().set_params(**params)
        if "n_jobs" in params and hasattr(self, "model_"):
            model = self._saved.model
            self.model_ = replace(model, settings=replace(model.settings, jobs=self.n_jobs))
            self._saved = replace(self._saved, model=self.model_)
        return self

    def _target(self, name: str, y: Array) -> tuple[Column, Array | None]:
        """The target as a column, and its classes as the user's own values."""
        raise NotImplementedError

    def _adopt(self, saved: model_file.Saved, **more: Any) -> None:
        """Replace all that an earlier fit left. An attribute that is given as None does not apply."""
        self._saved = saved
        self.model_ = saved.model
        self._reading = _Reading.of(saved)
        self.n_features_in_ = len(saved.input_names)
        names = saved.frame_names or saved.input_names
        more["feature_names_in_"] = None if saved.nameless_width else np.array(names, object)
        for name, value in more.items():
            if value is None:
                self.__dict__.pop(name, None)
            else:
                setattr(self, name, value)

    def _refuse_used_names_twice(self, X: pd.DataFrame) -> None:
        """Names that stood as often in training are told apart by their order."""
        in_training, now = Counter(self.feature_names_in_), Counter(map(str, X.columns))
        for feature in self.model_.used:
            name = self.feature_names_in_[self._reading.places.find(self.model_.schema.features[feature].name)]
            if now[name] > max(1, in_training[name]):
                raise TreelabError(f"X has {now[name]} columns named '{name}', which the model uses. Keep one.")

    def _sheet_by_name(self, X: pd.DataFrame) -> Sheet:
        own = self._saved.frame_names
        if not X.columns.is_unique:
            self._refuse_used_names_twice(X)
        if own and len(set(own)) == len(own):
            # Names that differ only by their padding were numbered in the order that they had in training.
            X = X.rename(columns=dict(zip(own, self._saved.input_names, strict=True)))
        return whole_frame_sheet(X, lazily=True)

    def _sheet_by_position(self, X: Any) -> Sheet:
        """The warnings are worded as scikit-learn's are, so that its users' filters find them."""
        name = type(self).__name__
        matrix = as_matrix(X)
        if matrix.shape[1] != self.n_features_in_:
            raise TreelabError(
                f"X has {matrix.shape[1]} features, but {name} is expecting {self.n_features_in_} features as input."
            )
        sheet = matrix_sheet(matrix, self._reading.input_names, lazily=True)
        if hasattr(self, "feature_names_in_"):
            warnings.warn(
                f"X does not have valid feature names, but {name} was fitted with feature names", stacklevel=5
            )
        elif is_frame(X) and list(X.columns) != sheet.names:
            warnings.warn(f"X has feature names, but {name} was fitted without feature names", stacklevel=5)
        return sheet

    def _table(self, X: Any) -> Table:
        """A DataFrame's columns are matched by name, and an array's by position."""
        if not hasattr(self, "model_"):
            check_is_fitted(self)
        X = as_pandas(X)
        reading = self._reading
        if is_frame(X) and hasattr(self, "feature_names_in_"):
            table = Table(self._sheet_by_name(X), reading.options)
        else:
            table = Table(self._sheet_by_position(X), reading.options, names=reading.places)
        return table.with_numeric(self._saved.choices.columns.numeric)

    def _rows(self, X: Any) -> Rows:
        table = self._table(X)
        rows, columns = self.model_.read(table)
        for column in columns:
            for note in column.notes:
                warnings.warn(str(note.about(column.name)), stacklevel=3)
        return rows
