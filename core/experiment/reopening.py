"""Putting a saved model back with its training rows."""

from dataclasses import replace
from pathlib import Path

from ...sample_data import FOLDER
from ..base.errors import TreelabError
from ..base.notes import Note, Part, Setting
from ..criteria.function import UnsavedFunction
from ..data.columns import Column, Field
from ..io.addresses import address_at, is_address, url_of
from ..io.folders import could_be_table
from ..io.roles import Roles, assign_roles
from ..io.sources import Source
from ..io.table import Table
from ..models.model import Model
from ..settings.choices import Choices
from .experiment import Experiment, with_thin_text_tried
from .model_file import ReopenedTable, Saved
from .recounting import how_rows_differ, on_other_rows, on_own_rows


class DataNotFound(TreelabError):
    """The model's data file is not where the model says."""


TEST_FILE_CHANGED = "test-file-changed"
NOT_CONNECTED = "treelab connects to no server on a model file's word."


def _is_server_not_given(path: str | Path | None) -> bool:
    """Anyone may have written the model file, and a server that it names would be sent the user's PGPASSWORD."""
    return path is not None and is_address(Path(path)) and address_at(Path(path)) is None


def _find_data(saved: Saved, model_path: Path) -> Path:
    """The file at the recorded place, changed or not; or else the very same file in a likely place."""
    if saved.origin is None:
        text = f"{model_path.name} does not record a data file. Name its training file with "
        raise DataNotFound(text, Setting("data"), ".", code="data-not-recorded")
    recorded = saved.origin.path
    if _is_server_not_given(recorded):
        text = (
            f"{model_path.name} was grown on {url_of(recorded)}. {NOT_CONNECTED} If you trust it, give that URL with "
        )
        raise DataNotFound(text, Setting("data"), ".", code="server-not-given")
    if could_be_table(recorded):
        return recorded
    for folder in (model_path.parent, Path(), FOLDER):
        path = folder / recorded.name
        if could_be_table(path) and Source.open(path).origin().sha256 == saved.origin.sha256:
            return path
    text = f"{model_path.name} was grown on {recorded}, which has moved or is gone. Name its new place with "
    raise DataNotFound(text, Setting("data"), ".", code="data-gone")


def _roles(saved: Saved, table: Table) -> Roles:
    """The saved target and features, whatever the table's contents would suggest today."""
    schema, options = saved.model.schema, saved.choices.columns
    if options.weight and saved.origin is None and table.names.get(options.weight) is None:
        # The name is that of an estimator's `sample_weight`, which need not have been a column of any table.
        options = replace(options, weight=None)
    names = tuple(field.name for field in schema.features)
    task = "regression" if schema.regression else "classification"
    try:
        roles = with_thin_text_tried(assign_roles(table, options), saved.choices)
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


def _reads_alike(today: Field, saved: Field) -> bool:
    """Whether the saved splits can be put to a column as it reads today. More categories do no harm."""
    if today.categorical and saved.categorical:
        return set(saved.levels) <= set(today.levels)
    return today == saved


def _experiment_as_saved(model: Model, roles: Roles, choices: Choices) -> Experiment:
    """The experiment with its features in the model's order, and those that splits test read as they were."""
    table = roles.table
    _, used_columns = model.read(table.with_numeric(choices.columns.numeric))
    columns = list(roles.columns)
    for column in used_columns:
        place = table.names.find(column.name)
        if not _reads_alike(columns[place].field, column.field):
            columns[place] = column.measured()
    experiment = Experiment.of(replace(roles, columns=columns), choices)

    train, test = experiment.train, experiment.test
    feature_at = {table.names.find(column.name): index for index, column in enumerate(train.features)}
    order = [feature_at[table.names.find(field.name)] for field in model.schema.features]
    features = [train.features[index] for index in order]
    notes = list(experiment.notes)
    for index, column in zip(model.used, used_columns, strict=True):
        if features[index].field != column.field:
            # The splits know a category by its saved code.
            features[index] = replace(column, values=column.values[train.rows]).measured()
            notes += [note.about(column.name) for note in column.notes]
    train = replace(train, features=features, target=_target_as_saved(model.schema.target, experiment))
    if test is not None:
        test = replace(test, features=[test.features[index] for index in order])
    return replace(experiment, train=train, test=test, notes=list(dict.fromkeys(notes)))


def usable_choices(saved: Saved, model_name: str) -> tuple[Choices, list[Part]]:
    """The saved choices, less a test file that cannot or may not be read."""
    choices = saved.choices
    notes: list[Part] = []
    if _is_server_not_given(choices.scoring.test):
        text = f"The test rows at {choices.scoring.test} are left out: {NOT_CONNECTED} In the workbench, give "
        notes.append(Note(text, Setting("test"), " again.", code="server-not-given"))
        choices = choices.changed({"test": None})
    if _is_server_not_given(choices.scoring.validation):
        text = f"{model_name} was pruned by the rows at {choices.scoring.validation}. {NOT_CONNECTED} "
        advice = "If you trust it, open the workbench with that URL as "
        raise TreelabError(text, advice, Setting("validation"), ".", code="server-not-given")
    if choices.scoring.test and not could_be_table(Path(choices.scoring.test)):
        notes.append(Note(f"The test file {choices.scoring.test} has moved or is gone.", code="test-file-gone"))
        choices = choices.changed({"test": None})
    if choices.scoring.validation and not could_be_table(Path(choices.scoring.validation)):
        text = f"{model_name} was pruned by the rows of {choices.scoring.validation}, which has moved or is gone."
        raise TreelabError(text, code="validation-file-gone")
    return choices, notes


def experiment_on(saved: Saved, table: Table, choices: Choices) -> Experiment:
    """The table's rows with the saved target and features. They may or may not be the model's own."""
    if isinstance(table, ReopenedTable):
        table.saved = saved
    return _experiment_as_saved(saved.model, _roles(saved, table), choices)


def _with_rows(saved: Saved, model_path: Path, data: Path | None) -> tuple[Experiment, list[Part]]:
    if isinstance(saved.model.settings.criterion, UnsavedFunction):
        raise saved.model.settings.criterion.refusal()
    path = data or _find_data(saved, model_path)
    choices, notes = usable_choices(saved, model_path.name)
    if saved.origin and data is None and path != saved.origin.path:
        text = f"The data file has moved from {saved.origin.path} to {path.resolve()}."
        notes.append(Note(text, code="data-moved"))
    table = ReopenedTable.read(Source.open(path), choices.reading)
    experiment = experiment_on(saved, table, choices)
    test = experiment.test_origin
    if test and saved.test_sha256 not in (None, test.sha256):
        text = (
            f"{test.name} has changed since the tree was saved. The held-out figures are of its rows as they are now."
        )
        experiment = replace(experiment, notes=[*experiment.notes, Note(text, code=TEST_FILE_CHANGED)])
        notes.append(experiment.notes[-1])
    return experiment, notes


def _is_same_file(saved: Saved, table: Table) -> bool:
    return saved.origin is not None and table.origin is not None and table.origin.sha256 == saved.origin.sha256


def _why_other_rows(saved: Saved, experiment: Experiment) -> str | None:
    """In words, how the experiment's training rows are not the model's; None if they are."""
    table = experiment.table
    if _is_same_file(saved, table):
        return None
    difference = how_rows_differ(saved.model, experiment.training_set)
    if difference is None:
        return None
    if saved.origin:
        return f"{table.name} has changed since the tree was saved: {difference}."
    return f"{table.name} is not what the model was trained on: {difference}."


def _unharmed(saved: Saved, table: Table) -> list[Note]:
    """The note on a file that has changed, though not in anything that the model counted."""
    if saved.origin is None or _is_same_file(saved, table):
        return []
    text = f"{table.name} has changed since the tree was saved, but every count in the tree is still right."
    return [Note(text, code="data-changed-harmlessly")]


def reopen(saved: Saved, model_path: Path, data: Path | None = None) -> tuple[Experiment, Model, list[Part]]:
    """For working on: the experiment, the model on its rows, and what the user should know of the data file.

    On other rows than it was trained on, the model keeps its splits and is counted anew.
    """
    experiment, notes = _with_rows(saved, model_path, data)
    if why := _why_other_rows(saved, experiment):
        outcome = (
            f" The splits are kept, and every count is taken anew, so predictions may differ from {model_path.name}'s."
        )
        notes.append(Note(why, outcome, code="data-changed"))
        return experiment, on_other_rows(saved.model, experiment.training_set), notes
    return experiment, on_own_rows(saved.model, experiment.training_set), [*notes, *_unharmed(saved, experiment.table)]


def reopen_unaltered(saved: Saved, model_path: Path, data: Path | None = None) -> tuple[Experiment, Model, list[Part]]:
    """As `reopen`, for describing the very model that the file holds. Other rows than its own are refused."""
    experiment, notes = _with_rows(saved, model_path, data)
    if why := _why_other_rows(saved, experiment):
        advice = " A report describes the saved model, so it needs that model's own training rows. Name them with "
        raise TreelabError(why, advice, Setting("data"), ", or fit again.", code="not-the-training-rows")
    return experiment, on_own_rows(saved.model, experiment.training_set), [*notes, *_unharmed(saved, experiment.table)]
