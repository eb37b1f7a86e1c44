"""What the estimators share: fitting, and the figures of a fitted model."""

import warnings
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.utils import check_consistent_length
from sklearn.utils.validation import check_is_fitted

from ..analysis.distributions import distributions_of
from ..base.arrays import Array, Floats
from ..base.errors import TreelabError
from ..base.options import updated
from ..data.dataset import Dataset
from ..experiment import model_file
from ..experiment.experiment import require_fitting_classes
from ..experiment.importance import by_impurity
from ..experiment.metrics import score
from ..experiment.named_rows import part_named
from ..experiment.sign_off import OtherRows
from ..explain.leaf_reasons import why_one_leaf
from ..growing.training_set import TrainingSet
from ..io.exposure import rates
from ..io.formats.frames import as_pandas
from ..io.table import Table
from ..models.model import Model, fit
from ..settings.choices import Choices, Scoring, with_implied
from .constraints import with_constraints
from .examples import LEFT_OUT, examples
from .exporting import Exporting
from .given_folds import pruning_folds
from .inputs import (
    array_sheet,
    frame_names,
    is_frame,
    name_of,
    row_groups,
    row_weights,
    target_values,
    whole_frame_sheet,
)
from .reviewing import drift_frame, other_rows, segment_frame


def _out_of_bag_score(model: Model, dataset: Dataset) -> float | None:
    if (answers := model.out_of_bag) is None:
        return None
    seen = np.flatnonzero(~np.isnan(answers[:, 0]))
    figures = score(model, answers[seen], dataset.take(seen), dataset).figures if len(seen) else {}
    return figures.get("accuracy", figures.get("r2", np.nan))


class Estimator(Exporting):
    # With metadata routing, a search's groups reach `fit` unasked, as they reach GroupKFold. Else its folds would leak.
    __metadata_request__fit: ClassVar = {"groups": True}

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Grow the model, and return the estimator. A fit that fails leaves the estimator as it was.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            A pandas, Polars or Arrow frame, or an array. Text, dates and blanks need no encoding.
            A frame's identifiers and free text are set aside with a warning, unless `features` names them.
        y : array of shape (rows,)
            Each row's class or number, with no blanks.
        sample_weight : array of shape (rows,), optional
            What each row weighs.
        groups : array of shape (rows,), optional
            Rows that share a value stay on one side of every fold that chooses the pruning.

        Examples
        --------
        >>> X = read_table("sample:weather")
        >>> y = X.pop("play")
        >>> TreeClassifier(algorithm="id3").fit(X, y).score(X, y)
        1.0
        """
        if y is None:
            raise TreelabError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        X = as_pandas(X)
        has_names = is_frame(X)
        options = self._column_options()
        settings = with_implied(self._settings(), options)
        table = Table(whole_frame_sheet(X) if has_names else array_sheet(X), self._read_options())
        values = target_values(y)
        if len(values) != len(table):
            check_consistent_length(table.sheet.lines, values)
        target, classes = self._target(name_of(y) or "target", values)
        weights = row_weights(sample_weight, values)
        group = row_groups(groups, values)
        given = examples(table, options, settings, target, weights=weights, groups=group, guess=has_names)
        for note in given.notes:
            if note.code in LEFT_OUT:
                warnings.warn(str(note), stacklevel=2)
        require_fitting_classes(given.dataset, settings)
        settings = with_constraints(settings, self.monotonic_cst, table.sheet.names, given.dataset)
        scoring = updated(Scoring(), {"validation_rows": self.validation_rows})
        if scoring.validation_rows:
            rest, validation = part_named(given.dataset, scoring.validation_rows, len(values))
            given = replace(given, dataset=replace(rest, validation=validation))
        folds = pruning_folds(self.cv, given, X, values, groups, settings.seed)
        training_set = TrainingSet(given.dataset, settings, folds)
        model = fit(training_set)
        if (weight := name_of(sample_weight)) not in (target.name, *table.sheet.names):
            # By this name the weights are found again when the model is reopened with its table.
            options = replace(options, weight=weight)
        saved = model_file.Saved(
            model,
            Choices(reading=table.options, columns=options, settings=model.settings, scoring=scoring),
            nameless_width=0 if has_names else len(table.sheet.names),
            label_type=None if classes is None else model_file.LabelType.of(classes.tolist()),
            inputs=tuple(table.sheet.names),
            frame_names=frame_names(X, table.sheet) if has_names else None,
            distributions=distributions_of(model, given.dataset),
        )
        self._adopt(
            saved,
            classes_=classes,
            oob_score_=_out_of_bag_score(model, given.dataset),
            set_aside_={name: str(role.note) for name, role in given.set_aside.items()},
            notes_=[str(note) for note in (*given.notes, why_one_leaf(training_set, model)) if note],
        )
        return self

    def _spelt_as_in_training(self, y: Array) -> Array:
        """1 and 0 stand for True and False, or the reverse."""
        classes = getattr(self, "classes_", None)
        if classes is None or not {classes.dtype.kind, y.dtype.kind} <= set("biuf"):
            return y
        return y.astype(classes.dtype) if np.isin(y, classes).all() else y

    def _other_rows(self, X: Any, y: Any, sample_weight: Any = None) -> OtherRows | None:
        check_is_fitted(self)
        if X is None:
            if y is not None:
                raise TreelabError("y needs the X that it labels.")
            return None
        table, target, weights = self._table(X), None, None
        if y is not None:
            values = self._spelt_as_in_training(target_values(y))
            weights = row_weights(sample_weight, values)
            check_consistent_length(table.sheet.lines, values)
            field = self.model_.schema.target
            target, _ = self._target(field.name, values)
            if field.exposure:
                target = rates(target, table.exposure_for(field))
        return other_rows(self._saved, table, target, weights)

    def segments(self, X: Any = None, y: Any = None, sample_weight: Any = None) -> pd.DataFrame:
        """The leaves by the event's falling rate, or by value. X, and y if it is known, are set against them.

        The figures of all the leaves together, such as `psi`, `ks` and `auc`, are in the frame's `attrs`.

        Parameters
        ----------
        X, y : optional
            Other rows than the training rows, and their true classes or values.
        sample_weight : optional
            What those rows weigh in a regression's means. An event's figures are always of true rows.

        Examples
        --------
        >>> TreeClassifier(algorithm="id3", max_depth=1).fit(X, y).segments()[["rule", "rate"]]
                         rule  rate
        0     outlook = sunny   0.6
        1     outlook = rainy   0.4
        2  outlook = overcast   0.0
        """
        other = self._other_rows(X, y, sample_weight)
        return segment_frame(self._saved, self._event_name(), other)

    def drift(self, X: Any) -> pd.DataFrame:
        """Each used column's PSI between the training rows and X, and how it moved.

        Parameters
        ----------
        X : frame or array
            The new rows, as for `predict`.

        Examples
        --------
        >>> TreeClassifier(algorithm="id3").fit(X, y).drift(X).psi.tolist()
        [0.0, 0.0, 0.0]
        """
        table = self._table(X)
        return drift_frame(self._saved, other_rows(self._saved, table, None))

    @property
    def feature_importances_(self) -> Floats:
        """Each column's share of the impurity that the splits remove, in the order of X.

        Examples
        --------
        >>> TreeClassifier(algorithm="id3").fit(X, y).feature_importances_.round(2)
        array([0.26, 0.  , 0.37, 0.37])
        """
        check_is_fitted(self)
        own = dict(zip((field.name for field in self.model_.schema.features), by_impurity(self.model_), strict=True))
        return np.array([own.get(name, 0.0) for name in self._saved.input_names])

    def get_n_leaves(self) -> float:
        """How many leaves the tree has. For a forest, the mean over its trees.

        Examples
        --------
        >>> TreeClassifier(algorithm="id3").fit(X, y).get_n_leaves()
        5
        """
        check_is_fitted(self)
        return self.model_.leaves

    def get_depth(self) -> int:
        """The most splits between the root and a leaf, in any tree.

        Examples
        --------
        >>> TreeClassifier(algorithm="id3").fit(X, y).get_depth()
        2
        """
        check_is_fitted(self)
        return max(tree.depth for tree in self.model_.trees)
