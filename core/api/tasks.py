"""What an estimator does as a classifier or as a regressor, whether it has one tree or many."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import check_consistent_length
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from ..base.arrays import Array, Floats
from ..data.columns import Column, ColumnKind, Field
from ..io.exposure import rates
from ..io.formats.frames import cell_text
from .base_estimator import Estimator
from .inputs import row_weights, target_numbers, target_values
from .notebook import NotebookMixin
from .reviewing import threshold_frame


class Classifier(ClassifierMixin, NotebookMixin, Estimator):  # type: ignore[misc]
    classes_: Array

    def _target(self, name: str, y: Array) -> tuple[Column, Array]:
        codes, distinct = pd.factorize(y, sort=True)
        classes = np.asarray(distinct, y.dtype)
        if y.dtype.kind not in "iub" and not all(isinstance(label, str) for label in classes):
            # Repeated, or scikit-learn warns that nearly every row has a class of its own.
            check_classification_targets(np.repeat(classes, 2))
        field = Field(name, ColumnKind.CATEGORICAL, tuple(str(cell_text(label)) for label in classes))
        return Column(field, codes.astype(np.int32)), classes

    def predict(self, X: Any) -> Array:
        """Each row's class, as it stands in y, under any `cost` and `threshold`.

        Parameters
        ----------
        X : frame or array
            The rows. A frame's columns are matched by name, and an array's by position.

        Examples
        --------
        >>> TreeClassifier(algorithm="id3").fit(X, y).predict(X.head(3)).tolist()
        ['no', 'no', 'yes']
        """
        rows = self._rows(X)
        return np.asarray(self.classes_[self.model_.predict(rows)])

    def predict_proba(self, X: Any) -> Floats:
        """Each row's class shares, in the order of `classes_`.

        Parameters
        ----------
        X : frame or array
            The rows. A frame's columns are matched by name, and an array's by position.

        Examples
        --------
        >>> TreeClassifier(algorithm="id3", max_depth=1).fit(X, y).predict_proba(X.head(1))
        array([[0.6, 0.4]])
        """
        rows = self._rows(X)
        return self.model_.answer(rows)

    def predict_log_proba(self, X: Any) -> Floats:
        """The logarithms of `predict_proba`, with -inf for a share of 0.

        Parameters
        ----------
        X : frame or array
            The rows, as for `predict`.

        Examples
        --------
        >>> TreeClassifier(algorithm="id3").fit(X, y).predict_log_proba(X.head(1))
        array([[  0., -inf]])
        """
        with np.errstate(divide="ignore"):
            logarithms: Floats = np.log(self.predict_proba(X))
        return logarithms

    def thresholds(self, X: Any = None, y: Any = None) -> pd.DataFrame:
        """Whom each threshold on the event's share selects, among these rows or else the training rows.

        Parameters
        ----------
        X, y : optional
            Rows and their classes. A forest needs them, and so does a tree with fractional blanks.

        Returns
        -------
        DataFrame
            A row for each threshold. Its `attrs` hold the `event`, `auc` and `ks`.

        Examples
        --------
        >>> tree = TreeClassifier(algorithm="id3", max_depth=1).fit(X, y)
        >>> tree.thresholds().threshold.tolist()
        [1.0, 0.5, 0.2, 0.0]
        """
        other = self._other_rows(X, y)
        return threshold_frame(self._saved, self._event_name(), other)


class Regressor(RegressorMixin, NotebookMixin, Estimator):  # type: ignore[misc]
    def _target(self, name: str, y: Array) -> tuple[Column, None]:
        return Column(Field(name, ColumnKind.NUMERIC), target_numbers(y)), None

    def predict(self, X: Any) -> Floats:
        """Each row's value. With an `exposure`, that is a rate for each unit of it.

        Parameters
        ----------
        X : frame or array
            The rows. A frame's columns are matched by name, and an array's by position.

        Examples
        --------
        >>> TreeRegressor(max_depth=1).fit([[1], [2], [3], [4]], [10, 12, 30, 32]).predict([[0], [9]])
        array([11., 31.])
        """
        rows = self._rows(X)
        return self.model_.predict(rows)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R². With an exposure, y holds counts, as in `fit`; their rates are scored, weighted by the exposure.

        Parameters
        ----------
        X, y, sample_weight
            The rows to score on, their true values, and optionally what each weighs.

        Examples
        --------
        >>> rows, values = [[1], [2], [3], [4]], [10, 12, 30, 32]
        >>> round(TreeRegressor(max_depth=1).fit(rows, values).score(rows, values), 2)
        0.99
        """
        check_is_fitted(self)
        target = self.model_.schema.target
        if target.exposure:
            check_consistent_length(X, y)
            exposure = self._table(X).exposure_for(target)
            counts, _ = self._target(target.name, target_values(y))
            y = rates(counts, exposure).values
            weights = row_weights(sample_weight, y)
            sample_weight = exposure.values if weights is None else exposure.values * weights
        return float(super().score(X, target_numbers(target_values(y)), sample_weight))
