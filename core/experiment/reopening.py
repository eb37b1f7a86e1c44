"""Putting a saved model back with its training rows."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ...sample_data import FOLDER
from ..base.errors import TreelabError
from ..growing.samples import recounted
from ..io.roles import Roles, assign_roles
from ..io.sources import Source
from ..io.table import Table
from ..models.model import Model
from ..pruning.plan import growing_rows
from ..tree.tree import Tree
from .experiment import Experiment
from .model_file import Saved


class DataNotFound(TreelabError):
    """The model's data file is not where the model says."""


def _find_data(saved: Saved, model_path: Path) -> Path:
    if saved.origin is None:
        raise DataNotFound(f"{model_path.name} does not record a data file. Name its training file with --data.")
    was = saved.origin.path
    for path in (was, model_path.parent / was.name, Path(was.name), FOLDER / was.name):
        if path.is_file() and (path is was or Source.open(path).origin().sha256 == saved.origin.sha256):
            return path
    raise DataNotFound(
        f"{model_path.name} was grown on {was}, which has moved or is gone. Name its new place with --data."
    )


def _roles(saved: Saved, table: Table) -> Roles:
    """The saved target and features, whatever the table's contents would suggest today."""
    schema, options = saved.model.schema, saved.choices.columns
    names = tuple(field.name for field in schema.features)
    task = "regression" if schema.regression else "classification"
    try:
        roles = assign_roles(table, options)
        if (
            roles.dataset.schema.target.name == schema.target.name
            and roles.task == task
            and tuple(c.name for c in roles.dataset.features) == names
        ):
            return roles
    except TreelabError:
        pass
    return assign_roles(table, replace(options, target=schema.target.name, task=task, features=names, ignore=()))


def _read_as_saved(saved: Saved, experiment: Experiment) -> Experiment:
    """The study with its columns in the model's order, and those that splits test read with the model's categories."""
    schema, table, train = saved.model.schema, experiment.table, experiment.train
    fresh = {table.names.find(column.name): column for column in train.features}
    features = [fresh[table.names.find(field.name)] for field in schema.features]
    notes = []
    for index, column in zip(saved.model.used, saved.model.read(table)[1], strict=True):
        if features[index].field != column.field:
            features[index] = replace(column, values=column.values[train.rows])
            notes += [f"{column.name}: {note}" for note in column.notes]
    target = train.target
    if target.field != schema.target:
        whole = table.target_like(schema.target)
        values = whole.values[train.rows]
        target = replace(
            whole,
            values=values,
            field=replace(
                whole.field,
                levels=whole.field.levels[: max(len(schema.classes), int(values.max()) + 1)]
                if whole.field.categorical
                else (),
            ),
        )
    test = experiment.test
    if test is not None:
        own = {column.name: column for column in test.features}
        test = replace(test, features=[own[fresh[table.names.find(field.name)].name] for field in schema.features])
    return replace(
        experiment, train=replace(train, features=features, target=target), test=test, notes=experiment.notes + notes
    )


def _refitted(tree: Tree, experiment: Experiment) -> Tree:
    """The tree's splits, with every node counted on the study's rows."""
    schema = experiment.training_set.schema
    value = np.zeros((len(tree), max(1, len(schema.classes))))
    return recounted(
        experiment.training_set,
        replace(
            tree,
            schema=schema,
            nodes=tree.nodes._replace(value=value, counts=np.zeros((len(tree), len(schema.classes)))),
        ),
        growing_rows(experiment.training_set),
    )


def reopen(saved: Saved, model_path: Path, data: Path | None = None) -> tuple[Experiment, Model, list[str]]:
    """The study, the model on its rows, and what the user should know of the data file."""
    path, model, notes = data or _find_data(saved, model_path), saved.model, []
    choices = saved.choices
    if choices.scoring.test and not Path(choices.scoring.test).is_file():
        notes.append(f"The test file {choices.scoring.test} has moved or is gone.")
        choices = choices.changed({"test": None})
    table = Table.read(Source.open(path), choices.reading)
    experiment = _read_as_saved(saved, Experiment.of(_roles(saved, table), choices))
    same = saved.origin is not None and table.origin is not None and table.origin.sha256 == saved.origin.sha256
    if saved.origin and data is None and path != saved.origin.path:
        notes.append(f"The data file has moved from {saved.origin.path} to {path.resolve()}.")
    if not same and saved.origin:
        notes.append(
            f"{path.name} has changed since the tree was saved. The splits are kept, and every count is taken anew."
        )
    trees = [
        replace(tree, schema=experiment.training_set.schema) if same else _refitted(tree, experiment)
        for tree in model.trees
    ]
    return experiment, replace(model, trees=trees), notes
