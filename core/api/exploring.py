"""From a DataFrame to a session of the workbench, and from that session's tree to an estimator."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd
from sklearn.utils.validation import check_is_fitted

from ..base.errors import TreelabError, unknown
from ..base.notes import Naming, Note
from ..base.options import NAMES
from ..experiment.experiment import Experiment
from ..experiment.model_file import Saved
from ..experiment.recounting import how_rows_differ, on_other_rows, on_own_rows
from ..experiment.reopening import experiment_on, usable_choices
from ..io.edited_table import EditedTable
from ..io.formats.frames import as_pandas, frame_sheet
from ..io.frame_table import FrameTable, without_layout
from ..settings.choices import FILE_OPTIONS, OPTIONS, Choices
from ..workbench.opening import change_on_opening
from ..workbench.saving import State
from ..workbench.session import Session
from ..workbench.timeline import Timeline
from .estimators import TreeClassifier, TreeRegressor, estimator_of
from .inputs import is_frame, orders_as_text, target_values
from .own_rows import with_target_named

# scikit-learn's names, which the estimators go by.
OPTION_OF_PARAMETER = {"random_state": "seed", "n_jobs": "jobs"}
NAME_CLASSES = ("event", "cost", "class_weight")


def _given(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options as the workbench holds them, where classes, levels and paths are text."""
    given = {OPTION_OF_PARAMETER.get(name, name): value for name, value in options.items()}
    for name, value in given.items():
        if name not in OPTIONS:
            raise unknown("option", name, OPTIONS)
        if name in FILE_OPTIONS and isinstance(value, os.PathLike):
            given[name] = os.fspath(value)
        elif OPTIONS[name].domain is NAMES and value is not None:
            given[name] = list(map(str, value)) if pd.api.types.is_list_like(value) else [str(value)]
    if "ordinal" in given:
        given["ordinal"] = orders_as_text(given["ordinal"])
    by_label = {name: given[name] for name in NAME_CLASSES if name in given}
    by_name = TreeClassifier(**by_label)._settings()
    return given | {name: getattr(by_name, name) for name in by_label}


def _frame_table(data: Any, choices: Choices) -> FrameTable:
    frame = as_pandas(data)
    if not isinstance(frame, pd.DataFrame):
        raise TreelabError(f"explore needs a DataFrame that holds the target too, not a {type(data).__name__}.")
    if frame.empty:
        raise TreelabError("The frame is empty.")
    table = FrameTable(frame, frame_sheet(frame), choices.reading)
    if choices.columns.target is None or choices.columns.task == "regression":
        return table
    place = table.names.find(choices.columns.target)
    target = frame.iloc[:, place]
    if pd.api.types.infer_dtype(target) != "string" or choices.reading.na_values:
        return table
    # As in `fit`, each text is a class: "None" is no blank, and "a" is not "A".
    declared = frame.copy(deep=False)
    declared.isetitem(place, pd.Categorical(target))
    return FrameTable(frame, frame_sheet(declared), choices.reading)


def _session_on_tree(frame: Any, target: str | None, estimator: Any, naming: Naming) -> Session:
    if not isinstance(estimator, TreeClassifier | TreeRegressor):
        raise TreelabError(f"estimator must be one of treelab's single trees, not a {type(estimator).__name__}.")
    check_is_fitted(estimator)
    saved = estimator._saved
    choices, notes = usable_choices(saved, "The estimator")
    schema = saved.model.schema
    task = "regression" if schema.regression else "classification"
    columns = replace(choices.columns, target=target or schema.target.name, task=task)
    choices = replace(choices, reading=without_layout(choices.reading), columns=columns)
    table = _frame_table(frame, choices)
    model = with_target_named(saved.model, table.sheet.names[table.names.find(str(columns.target))])
    experiment = experiment_on(replace(saved, model=model, choices=choices, origin=None), table, choices)
    if difference := how_rows_differ(model, experiment.training_set):
        text = f"The frame is not what the tree was fitted on: {difference}. The splits are kept, and counted anew."
        notes.append(Note(text, code="data-changed"))
        model = on_other_rows(model, experiment.training_set)
    else:
        model = on_own_rows(model, experiment.training_set)
    session = Session(experiment, Timeline.of(experiment.training_set, model), naming=naming)
    session.saves.note_held_elsewhere(session.state)
    session.tell(*notes)
    return session


def session_on(frame: Any, target: Any, estimator: Any, options: Mapping[str, Any], naming: Naming) -> Session:
    """At the root of a new tree, or at the last step of the estimator's."""
    given = _given(options)
    target = None if target is None else str(target)
    if estimator is not None:
        session = _session_on_tree(frame, target, estimator, naming)
        change_on_opening(session, given)
        return session
    choices = Choices().changed(given | {"target": target})
    return Session(Experiment.on(_frame_table(frame, choices), choices), naming=naming)


def estimator_at(state: State, table: FrameTable) -> TreeClassifier | TreeRegressor:
    """The tree at the state's step, for callers who hold the frame, even if its table was edited since."""
    experiment, timeline = state.experiment, state.timeline
    saved = Saved.of(timeline.model, experiment).called_like_frame(table)
    if isinstance(experiment.table, EditedTable):
        # Its rows may be in no file.
        choices = replace(saved.choices, reading=without_layout(saved.choices.reading))
        saved = replace(saved, choices=choices, origin=None)
    estimator = estimator_of(saved)
    # A session grows a single tree, even where a forest is asked for too.
    assert isinstance(estimator, TreeClassifier | TreeRegressor)
    labels = table.labels_of(saved.model.schema.target)
    if labels is not None and isinstance(estimator, TreeClassifier):
        # A model file has four types of label, and a frame has more.
        estimator.classes_ = target_values(labels)
    if isinstance(experiment.table, FrameTable) and not is_frame(table.frame):
        # Columns that are only numbered are matched by position, as after `fit`.
        del estimator.feature_names_in_
    estimator.set_aside_ = {name: str(role.note) for name, role in experiment.roles.set_aside.items()}
    estimator.notes_ = [str(note) for note in experiment.notes]
    if not timeline.finished:
        estimator.notes_.append(f"The tree was left at step {timeline.position:,}, before it was finished.")
    return estimator
