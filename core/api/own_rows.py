"""Putting a fitted estimator back with its training rows, which it does not keep."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.utils import check_consistent_length

from ..base.errors import TreelabError
from ..base.notes import Part
from ..data.columns import Column
from ..experiment.experiment import Experiment
from ..experiment.model_file import ReopenedTable, Saved
from ..experiment.recounting import how_rows_differ, on_other_rows, on_own_rows
from ..experiment.reopening import experiment_on, usable_choices
from ..io.cells import Cells, Declared, Sheet
from ..io.column_names import distinct_names
from ..io.formats.frames import array_cells
from ..io.options import NO_COLUMN
from ..models.model import Model
from .fitted import Fitted
from .inputs import row_groups, row_weights, target_values


@dataclass(frozen=True, eq=False)
class GivenRows:
    """A model with the rows that were given as its own."""

    experiment: Experiment
    # To be used with the experiment. On other rows than its own, it keeps its splits and is counted anew.
    model: Model
    # In words, the first sign that these are not the model's training rows; None if they are.
    difference: str | None
    notes: list[Part]

    def require_own(self, subject: str) -> None:
        """Refuse other rows than the model's own. `subject` names what needs them, such as "A report"."""
        if self.difference is not None:
            raise TreelabError(
                f"The table of X and y is not what the model was trained on: {self.difference}. {subject} describes"
                " the fitted model, so it needs the X, y, sample_weight and groups that `fit` was given.",
                code="not-the-training-rows",
            )


def _cells_of(column: Column) -> Cells:
    """Categories are declared, so that none is read as a blank or merged with another."""
    if not column.field.categorical:
        return array_cells(column.values)
    levels = column.field.levels
    return Declared([*levels, ""], np.where(column.values < 0, len(levels), column.values))


def _with_column(sheet: Sheet, name: str, cells: Cells, saved: Saved) -> tuple[Sheet, str]:
    """The sheet with these cells under this name, and the name, which is numbered if a feature has it."""
    if any(field.name == name for field in saved.model.schema.features):
        names, _ = distinct_names([*sheet.names, name])
        name = names[-1]
    by_name = dict(zip(sheet.names, sheet.cells, strict=True)) | {name: cells}
    place = list(by_name).index(name)
    declared = sheet.declared | {place} if isinstance(cells, Declared) else sheet.declared - {place}
    return replace(sheet, names=list(by_name), cells=list(by_name.values()), declared=declared), name


def with_target_named(model: Model, name: str) -> Model:
    target = replace(model.schema.target, name=name)
    return replace(model, trees=[replace(tree, schema=replace(tree.schema, target=target)) for tree in model.trees])


def own_rows(estimator: Fitted, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> GivenRows:
    """The experiment on the arguments of `fit`, whose table holds y, the weights and the groups beside X.

    Other rows than the model's own are no error here: see `difference`, or call `require_own`.
    """
    if X is None or y is None:
        raise TreelabError("An estimator does not keep its training rows. Give both X and y.", code="needs-rows")
    table = estimator._table(X)
    saved = estimator._saved
    choices, notes = usable_choices(saved, "The model")
    values = target_values(y)
    check_consistent_length(table.sheet.lines, values)

    schema, options = saved.model.schema, choices.columns
    target, _ = estimator._target(schema.target.name, values)
    sheet, name = _with_column(table.sheet, target.name, _cells_of(target), saved)
    options = replace(options, target=name, task="regression" if schema.regression else "classification")
    model = with_target_named(saved.model, name)
    if (weights := row_weights(sample_weight, values)) is not None:
        name = "sample_weight" if options.weight in (None, NO_COLUMN) else str(options.weight)
        sheet, name = _with_column(sheet, name, array_cells(np.array(weights)), saved)
        options = replace(options, weight=name)
    elif options.weight and table.names.get(options.weight) is None:
        options = replace(options, weight=None)
    if group := row_groups(groups, values):
        name = group.name if options.group in (None, NO_COLUMN) else str(options.group)
        sheet, name = _with_column(sheet, name, _cells_of(group), saved)
        options = replace(options, group=name)
    elif saved.inputs and saved.nameless_width and options.group is None:
        # `fit` guesses nothing about an array's columns.
        options = replace(options, group=NO_COLUMN)

    choices = replace(choices, columns=options)
    saved = replace(saved, model=model, choices=choices)
    experiment = experiment_on(saved, ReopenedTable(sheet, table.options), choices)
    difference = how_rows_differ(model, experiment.training_set)
    counted = on_own_rows if difference is None else on_other_rows
    return GivenRows(experiment, counted(model, experiment.training_set), difference, notes)
