"""Putting a saved model back with its training rows."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ...sample_data import FOLDER
from ..base.errors import TreelabError
from ..base.notes import Note, Part, Setting
from ..data.columns import Column, Field
from ..growing.samples import recounted
from ..growing.training_set import TrainingSet
from ..io.roles import Roles, assign_roles
from ..io.sources import Source
from ..io.table import Table
from ..models.forest import recounted_on_its_sample
from ..models.model import Model
from ..pruning.plan import growing_rows
from ..tree.tree import Tree
from .experiment import Experiment
from .model_file import Saved


class DataNotFound(TreelabError):
    """The model's data file is not where the model says."""


def _find_data(saved: Saved, model_path: Path) -> Path:
    """The file at the recorded place, changed or not; or else the very same file in a likely place."""
    if saved.origin is None:
        text = f"{model_path.name} does not record a data file. Name its training file with "
        raise DataNotFound(text, Setting("data"), ".", code="data-not-recorded")
    recorded = saved.origin.path
    if recorded.is_file():
        return recorded
    for folder in (model_path.parent, Path(), FOLDER):
        path = folder / recorded.name
        if path.is_file() and Source.open(path).origin().sha256 == saved.origin.sha256:
            return path
    text = f"{model_path.name} was grown on {recorded}, which has moved or is gone. Name its new place with "
    raise DataNotFound(text, Setting("data"), ".", code="data-gone")


def _roles(saved: Saved, table: Table) -> Roles:
    """The saved target and features, whatever the table's contents would suggest today."""
    schema, options = saved.model.schema, saved.choices.columns
    names = tuple(field.name for field in schema.features)
    task = "regression" if schema.regression else "classification"
    try:
        roles = assign_roles(table, options)
        same_target = roles.dataset.target.name == schema.target.name and roles.task == task
        if same_target and tuple(column.name for column in roles.dataset.features) == names:
            return roles
    except TreelabError:
        # Today's guesses fail on this table, but the saved roles need none.
        pass
    return assign_roles(table, replace(options, target=schema.target.name, task=task, features=names, ignore=()))


def _target_as_saved(field: Field, experiment: Experiment) -> Column:
    """The training rows' target with the saved classes, and after them the new ones that those rows hold."""
    if experiment.train.target.field == field:
        return experiment.train.target
    whole = experiment.table.target_like(field)
    values = whole.values[experiment.train.rows]
    if not field.categorical:
        return replace(whole, values=values)
    classes = max(len(field.levels), int(values.max()) + 1)
    return replace(whole, values=values, field=replace(whole.field, levels=whole.field.levels[:classes]))


def _read_as_saved(model: Model, experiment: Experiment) -> Experiment:
    """The experiment with its features in the model's order, and those that splits test read as they were."""
    table, train, test = experiment.table, experiment.train, experiment.test
    feature_at = {table.names.find(column.name): index for index, column in enumerate(train.features)}
    order = [feature_at[table.names.find(field.name)] for field in model.schema.features]
    features = [train.features[index] for index in order]
    notes = list(experiment.notes)
    _, used_columns = model.read(table)
    for index, column in zip(model.used, used_columns, strict=True):
        if features[index].field != column.field:
            features[index] = replace(column, values=column.values[train.rows])
            notes += [note.about(column.name) for note in column.notes]
    train = replace(train, features=features, target=_target_as_saved(model.schema.target, experiment))
    if test is not None:
        test = replace(test, features=[test.features[index] for index in order])
    return replace(experiment, train=train, test=test, notes=notes)


def _counted_anew(tree: Tree, training_set: TrainingSet) -> Tree:
    """The tree's splits, with every figure taken from other rows, which may hold more classes."""
    classes = len(training_set.schema.classes)
    nodes = tree.nodes._replace(value=np.zeros((len(tree), max(1, classes))), counts=np.zeros((len(tree), classes)))
    return recounted(training_set, replace(tree, nodes=nodes), growing_rows(training_set))


def _with_true_counts(model: Model, training_set: TrainingSet) -> list[Tree]:
    """The trees as they are, but for the true counts that their file lacked."""
    trees = []
    for number, tree in enumerate(model.trees):
        if model.settings.forest:
            counted = recounted_on_its_sample(training_set, tree, number)
        else:
            counted = recounted(training_set, tree, growing_rows(training_set))
        trees.append(replace(tree, nodes=tree.nodes._replace(rows=counted.nodes.rows, counts=counted.nodes.counts)))
    return trees


def _on_rows(model: Model, training_set: TrainingSet, same_data: bool) -> Model:
    model = replace(model, trees=[replace(tree, schema=training_set.schema) for tree in model.trees])
    if not same_data:
        trees = [_counted_anew(tree, training_set) for tree in model.trees]
    elif not model.counts_known:
        trees = _with_true_counts(model, training_set)
    else:
        return model
    return replace(model, trees=trees, rows_are_weights=False)


def reopen(saved: Saved, model_path: Path, data: Path | None = None) -> tuple[Experiment, Model, list[Part]]:
    """The experiment, the model on its rows, and what the user should know of the data file."""
    path = data or _find_data(saved, model_path)
    choices = saved.choices
    notes: list[Part] = []
    if choices.scoring.test and not Path(choices.scoring.test).is_file():
        notes.append(Note(f"The test file {choices.scoring.test} has moved or is gone.", code="test-file-gone"))
        choices = choices.changed({"test": None})
    table = Table.read(Source.open(path), choices.reading)
    experiment = _read_as_saved(saved.model, Experiment.of(_roles(saved, table), choices))
    same_data = False
    if saved.origin:
        same_data = table.origin is not None and table.origin.sha256 == saved.origin.sha256
        if data is None and path != saved.origin.path:
            text = f"The data file has moved from {saved.origin.path} to {path.resolve()}."
            notes.append(Note(text, code="data-moved"))
        if not same_data:
            text = f"{path.name} has changed since the tree was saved."
            notes.append(Note(text, " The splits are kept, and every count is taken anew.", code="data-changed"))
    return experiment, _on_rows(saved.model, experiment.training_set, same_data), notes
