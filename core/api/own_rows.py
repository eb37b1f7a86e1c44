"""Putting a fitted estimator back with its training rows, which it does not keep."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.utils import check_consistent_length

from ..base.errors import TreelabError
from ..base.notes import Part
from ..base.options import updated
from ..data.columns import Column, ColumnKind, Field
from ..experiment.experiment import Experiment
from ..experiment.model_file import ReopenedTable
from ..experiment.recounting import how_rows_differ, on_other_rows, on_own_rows
from ..experiment.reopening import experiment_on, usable_choices
from ..io.cells import Cells, Verbatim
from ..io.column_names import distinct_names
from ..io.formats.frames import array_cells
from ..io.options import NO_COLUMN, ColumnOptions
from ..io.table import Table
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


class _GivenTable(ReopenedTable):
    """X with y, the weights and the groups. As in `fit`, the reading options bear on X alone."""

    beside_x: Mapping[str, Column]

    def column(self, index: int, kind: ColumnKind | None = None) -> Column:
        given = self.beside_x.get(self.sheet.names[index])
        if given is not None and kind in (None, given.field.kind):
            return given
        return super().column(index, kind)


def _cells_of(column: Column) -> Cells:
    if not column.field.categorical:
        return array_cells(column.values)
    levels = column.field.levels
    return Verbatim([*levels, ""], np.where(column.values < 0, len(levels), column.values))


def _table_with(table: Table, columns: Iterable[Column]) -> _GivenTable:
    """Each column takes the place of its namesake, or else follows the others."""
    beside_x = {column.name: column for column in columns}
    cells = dict(zip(table.sheet.names, table.sheet.cells, strict=True))
    cells |= {name: _cells_of(column) for name, column in beside_x.items()}
    declared = table.sheet.declared - {table.names.exact.get(name) for name in beside_x}
    sheet = replace(table.sheet, names=list(cells), cells=list(cells.values()), declared=declared)
    whole = _GivenTable(sheet, table.options)
    whole.beside_x = beside_x
    return whole


def _named_apart(given: dict[str, Column], options: ColumnOptions, features: list[str]) -> dict[str, Column]:
    """Each role's column under the name that the options know it by, which is numbered if a feature has it."""
    wanted = []
    for role, column in given.items():
        name = getattr(options, role)
        wanted.append(column.name if role == "target" or name in (None, NO_COLUMN) else name)
    names, _ = distinct_names([*features, *wanted])
    pairs = zip(given.items(), names[len(features) :], strict=True)
    return {role: replace(column, field=replace(column.field, name=name)) for (role, column), name in pairs}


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
    given = {"target": target}
    if (weights := row_weights(sample_weight, values)) is not None:
        given["weight"] = Column(Field("sample_weight", ColumnKind.NUMERIC), np.array(weights))
    elif options.weight and table.names.get(options.weight) is None:
        options = replace(options, weight=None)
    if group := row_groups(groups, values):
        given["group"] = group
    elif saved.inputs and saved.nameless_width and options.group is None:
        # `fit` guesses nothing about an array's columns.
        options = replace(options, group=NO_COLUMN)
    given = _named_apart(given, options, [field.name for field in schema.features])
    task = "regression" if schema.regression else "classification"
    options = updated(options, {role: column.name for role, column in given.items()} | {"task": task})
    model = with_target_named(saved.model, given["target"].name)

    choices = replace(choices, columns=options)
    saved = replace(saved, model=model, choices=choices)
    experiment = experiment_on(saved, _table_with(table, given.values()), choices)
    difference = how_rows_differ(model, experiment.training_set)
    counted = on_own_rows if difference is None else on_other_rows
    return GivenRows(experiment, counted(model, experiment.training_set), difference, notes)
