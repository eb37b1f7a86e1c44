"""What the estimators share: their parameters, fitting, reading new rows, saving and exporting."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import check_consistent_length, check_random_state
from sklearn.utils.validation import check_is_fitted

from ..analysis.distributions import distributions_of
from ..base.arrays import Array, Floats
from ..base.errors import TreelabError
from ..base.files import write_bytes
from ..base.options import declared, is_whole, updated
from ..data.columns import Column
from ..data.dataset import Dataset
from ..experiment import model_file
from ..experiment.experiment import require_fitting_classes
from ..experiment.importance import by_impurity
from ..experiment.metrics import score
from ..experiment.named_rows import part_named
from ..experiment.sign_off import OtherRows
from ..explain.leaf_reasons import why_one_leaf
from ..export import ExportRequest, export, format_for
from ..growing.training_set import TrainingSet
from ..io.exposure import rates
from ..io.formats.frames import as_pandas, cell_text, frame_sheet
from ..io.options import ColumnOptions, ReadOptions
from ..io.table import Table
from ..models.model import Model, fit
from ..settings.choices import Choices, Scoring, with_implied
from ..settings.model_settings import Settings, TreeSettings
from ..tree.routing import Rows
from .constraints import with_constraints
from .examples import LEFT_OUT, examples, pruning_folds
from .inputs import array_sheet, is_frame, name_of, orders_as_text, row_groups, row_weights, target_values
from .reviewing import drift_frame, other_rows, segment_frame

COLUMN_LISTS = ("features", "ignore", "categorical")
ROW_ROLES = ("exposure", "count", "group", "time")


def _out_of_bag_score(model: Model, dataset: Dataset) -> float | None:
    if (answers := model.out_of_bag) is None:
        return None
    seen = np.flatnonzero(~np.isnan(answers[:, 0]))
    figures = score(model, answers[seen], dataset.take(seen), dataset).figures if len(seen) else {}
    return figures.get("accuracy", figures.get("r2", np.nan))


def _mistake_by_name(mistake: Any) -> str | tuple[str, ...]:
    """A class, or a pair of them, as it stands in y."""
    if isinstance(mistake, tuple):
        return tuple(str(cell_text(label)) for label in mistake)
    return str(cell_text(mistake))


@dataclass(kw_only=True, eq=False, repr=False)
class Estimator(TreeSettings, BaseEstimator):  # type: ignore[misc]
    # A class as it stands in y, where the settings hold its name.
    event: Any = None
    features: Sequence[str] | None = None
    ignore: Sequence[str] | None = None
    categorical: Sequence[str] | None = None
    # For each column of ordered categories, its levels from the lowest to the highest.
    ordinal: Mapping[str, Sequence[Any]] | None = None
    # The column of X that y was counted over. `predict` then gives a rate for each unit of it.
    exposure: str | None = None
    count: str | None = None
    group: str | None = None
    time: str | None = None
    # The rows of X, counted from 1, that early and reduced-error pruning judge by, such as "4,5,8-11".
    validation_rows: str | None = None
    # As in scikit-learn: 1, 0 or -1 for each column of X, for the value or for the share of the second class.
    monotonic_cst: Any = None
    # The folds that choose the pruning strength, in any form that scikit-learn takes.
    cv: Any = None
    random_state: Any = 0
    n_jobs: int | None = None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _event_name(self) -> str | None:
        return None if self.event is None else str(cell_text(self.event))

    def _settings(self) -> Settings:
        seed = self.random_state
        if not is_whole(seed):
            seed = check_random_state(seed).randint(2**31)
        values = {each.name: getattr(self, each.name) for each in declared(TreeSettings)}
        if isinstance(self.class_weight, Mapping):
            values["class_weight"] = {cell_text(name): weight for name, weight in self.class_weight.items()}
        if isinstance(self.cost, Mapping):
            values["cost"] = {_mistake_by_name(mistake): cost for mistake, cost in self.cost.items()}
        values["event"] = self._event_name()
        return updated(
            Settings(), values | {"seed": int(seed), "jobs": self.n_jobs, "forest": getattr(self, "n_estimators", None)}
        )

    def _target(self, name: str, y: Array) -> tuple[Column, Array | None]:
        """The target as a column, and its classes as the user's own values."""
        raise NotImplementedError

    def _column_options(self) -> ColumnOptions:
        values = {option: getattr(self, option) for option in ROW_ROLES}
        values["ordinal"] = orders_as_text(self.ordinal)
        for option in COLUMN_LISTS:
            if (names := getattr(self, option)) is not None:
                values[option] = [names] if isinstance(names, str) else list(names)
        return updated(ColumnOptions(), values)

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Rows of one group stay on one side of every fold. A fit that fails leaves the estimator as it was."""
        if y is None:
            raise TreelabError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        X = as_pandas(X)
        options = self._column_options()
        settings = with_implied(self._settings(), options)
        table = Table(frame_sheet(X) if is_frame(X) else array_sheet(X, None), ReadOptions())
        values = target_values(y)
        check_consistent_length(table.sheet.lines, values)
        target, classes = self._target(name_of(y) or "target", values)
        weights = row_weights(sample_weight, values)
        group = row_groups(groups, values)
        given = examples(table, options, settings, target, weights=weights, groups=group, guess=is_frame(X))
        for note in given.notes:
            if note.code in LEFT_OUT:
                warnings.warn(str(note), stacklevel=2)
        require_fitting_classes(given.dataset, settings)
        settings = with_constraints(settings, self.monotonic_cst, table.sheet.names, given.dataset)
        scoring = updated(Scoring(), {"validation_rows": self.validation_rows})
        if scoring.validation_rows:
            rest, validation = part_named(given.dataset, scoring.validation_rows, len(values))
            given = replace(given, dataset=replace(rest, validation=validation))
        training_set = TrainingSet(given.dataset, settings, pruning_folds(self.cv, given, values, settings.seed))
        model = fit(training_set)
        if (weight := name_of(sample_weight)) not in (target.name, *table.sheet.names):
            # By this name the weights are found again when the model is reopened with its table.
            options = replace(options, weight=weight)
        saved = model_file.Saved(
            model,
            Choices(columns=options, settings=model.settings, scoring=scoring),
            nameless_width=0 if is_frame(X) else len(table.sheet.names),
            label_type=None if classes is None else model_file.LabelType.of(classes.tolist()),
            inputs=tuple(table.sheet.names),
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

    def _adopt(self, saved: model_file.Saved, **more: Any) -> None:
        """Replace all that an earlier fit left. An attribute that is given as None does not apply."""
        self._saved = saved
        self.model_ = saved.model
        self.n_features_in_ = len(saved.input_names)
        more["feature_names_in_"] = None if saved.nameless_width else np.array(saved.input_names, object)
        for name, value in more.items():
            if value is None:
                self.__dict__.pop(name, None)
            else:
                setattr(self, name, value)

    def _table(self, X: Any) -> Table:
        """A DataFrame's columns are matched by name, and an array's by position."""
        check_is_fitted(self)
        X = as_pandas(X)
        by_name = is_frame(X) and hasattr(self, "feature_names_in_")
        sheet = frame_sheet(X) if by_name else array_sheet(X, self._saved.input_names)
        if not by_name and len(sheet.names) != self.n_features_in_:
            raise TreelabError(
                f"X has {len(sheet.names)} features, but {type(self).__name__} is expecting {self.n_features_in_}"
                " features as input."
            )
        reading = ReadOptions(first_rules=self._saved.choices.reading.first_rules)
        return Table(sheet, reading)

    def _rows(self, X: Any) -> Rows:
        table = self._table(X)
        rows, columns = self.model_.read(table)
        for column in columns:
            for note in column.notes:
                warnings.warn(str(note.about(column.name)), stacklevel=3)
        return rows

    def _other_rows(self, X: Any, y: Any) -> OtherRows | None:
        check_is_fitted(self)
        if X is None:
            if y is not None:
                raise TreelabError("y needs the X that it labels.")
            return None
        table, target = self._table(X), None
        if y is not None:
            values = target_values(y)
            check_consistent_length(table.sheet.lines, values)
            field = self.model_.schema.target
            target, _ = self._target(field.name, values)
            if field.exposure:
                target = rates(target, table.exposure_for(field))
        return other_rows(self._saved, table, target)

    def segments(self, X: Any = None, y: Any = None) -> pd.DataFrame:
        """The leaves by the event's falling rate, or by value. X, and y if it is known, are set against them.

        The figures of all the leaves together, such as `psi`, `ks` and `auc`, are in the frame's `attrs`.
        """
        other = self._other_rows(X, y)
        return segment_frame(self._saved, self._event_name(), other)

    def drift(self, X: Any) -> pd.DataFrame:
        """Each used column's PSI between the training rows and X, and how it moved."""
        table = self._table(X)
        return drift_frame(self._saved, other_rows(self._saved, table, None))

    @property
    def feature_importances_(self) -> Floats:
        """Each column's share of the impurity that the splits remove."""
        check_is_fitted(self)
        own = dict(zip((field.name for field in self.model_.schema.features), by_impurity(self.model_), strict=True))
        return np.array([own.get(name, 0.0) for name in self._saved.input_names])

    def get_n_leaves(self) -> float:
        """For a forest, the mean over its trees."""
        check_is_fitted(self)
        return self.model_.leaves

    def get_depth(self) -> int:
        check_is_fitted(self)
        return max(tree.depth for tree in self.model_.trees)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a .treelab file, which the command line and `load` read."""
        check_is_fitted(self)
        model_file.save(self._saved, Path(path))

    def export(
        self, path: str | os.PathLike[str] | None = None, format: str | None = None, **options: Any
    ) -> str | None:
        """Write the model to a file, or with no path return it as text. The options are `table`, `renames`,
        `depth`, `tree`, `leaf`, `proba`, `dialect` and `segment`, as for `treelab export`."""
        check_is_fitted(self)
        target = None if path is None else Path(path)
        implies_sql = options.get("dialect") is not None or options.get("segment") is not None
        form = format_for(format, target, implies_sql)
        if form.binary and target is None:
            raise TreelabError(f"{form.name} is not text, so it needs a path.")
        result = export(ExportRequest(self.model_, label_type=self._saved.label_type, **options), form)
        for note in result.notes:
            warnings.warn(str(note), stacklevel=2)
        if target is None:
            return result.data.decode()
        write_bytes(target, result.data)
        return None
