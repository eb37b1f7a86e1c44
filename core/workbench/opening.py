"""Starting a session on a table or a saved tree, and saving one that is about to be lost."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..base.notes import Naming, Note, in_python
from ..base.rescuing import write_recovered
from ..experiment import model_file
from ..experiment.experiment import Experiment
from ..experiment.reopening import reopen
from ..settings.choices import Choices
from .saving import State
from .session import FOREST_HINT, Session
from .timeline import Timeline


@dataclass(frozen=True)
class Request:
    path: Path
    given: Mapping[str, Any] = field(default_factory=dict)
    # Where a saved tree's data file is now.
    data: Path | None = None


def change_on_opening(session: Session, given: Mapping[str, Any]) -> None:
    """The file or the estimator keeps any edits that this drops, and there is no screen to ask on yet."""
    if given:
        session.dropping_edits(lambda session: session.change(given))


def open_session(request: Request, naming: Naming = in_python) -> Session:
    if not model_file.is_model(request.path):
        session = Session(Experiment.open(request.path, Choices().changed(request.given)), naming=naming)
        if request.given.get("forest"):
            session.tell(FOREST_HINT)
        return session
    experiment, model, notices = reopen(model_file.load(request.path), request.path, request.data)
    if len(model.trees) > 1:
        # The session has no path, so that saving its single tree cannot replace the forest.
        session = Session(experiment, naming=naming)
        session.forest = model
    else:
        session = Session(experiment, Timeline.of(experiment.training_set, model), request.path, naming)
    change_on_opening(session, request.given)
    session.tell(*notices)
    if session.forest:
        session.tell(Note("The file holds a forest. ", FOREST_HINT, code="file-holds-forest"))
    return session


def work_at_risk(session: Session) -> list[State]:
    """The states that no file holds, the latest first: edits by hand, and settings such as a chosen size."""
    states = session.dropped_unsaved
    if session.unsaved or session.saves.lack_choices(session.state):
        states.append(session.state)
    return states[::-1]


def rescue(session: Session, state: State) -> Path | None:
    stem = Path(state.experiment.table.name).stem
    return write_recovered(stem, model_file.ENDING, lambda path: session.saves.write(state, path))
