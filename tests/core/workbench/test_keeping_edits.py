import os
from pathlib import Path

import pytest
from making import TITANIC
from treelab.core.experiment import model_file
from treelab.core.workbench.opening import Request, open_session, rescue, work_at_risk
from treelab.core.workbench.session import Session, WouldDropEdits

FILE = Path("work.treelab")
DROPPING = {
    "hold-out": lambda session: session.change({"test_size": 0.25}),
    "target": lambda session: session.change({"target": "Sex"}),
    "columns": lambda session: session.change({"features": ("Sex", "Fare")}),
    "reading": lambda session: session.change({"encoding": "latin-1"}),
}


@pytest.fixture
def session():
    session = open_session(Request(TITANIC, {"max_depth": 2}))
    names = [field.name for field in session.timeline.tree.schema.features]
    session.split_on(names.index("Pclass"))
    return session


@pytest.mark.parametrize("rewound", [False, True])
@pytest.mark.parametrize("route", DROPPING)
def test_edits_are_dropped_only_with_leave_and_are_not_forgotten(session, route, rewound):
    if rewound:
        session.rewind()
    before = session.state
    with pytest.raises(WouldDropEdits):
        DROPPING[route](session)
    assert session.state is before
    session.dropping_edits(DROPPING[route])
    session.step()
    assert not session.timeline.tree.edited
    assert [state.edition for state in session.dropped_unsaved] == [before.edition]
    session.bring_back_edits()
    assert (session.unsaved, session.dropped_unsaved, session.timeline.arena.edited) == (True, [], True)


@pytest.mark.parametrize("act", [Session.rewind, Session.prune, Session.grow, lambda session: session.split_on(1)])
def test_acts_that_would_drop_the_edits_ahead_are_refused(session, act):
    session.rewind()
    with pytest.raises(WouldDropEdits):
        act(session)


def test_the_edits_ahead_outlive_a_change_of_settings(session):
    session.rewind()
    session.change({"max_depth": 3})
    assert session.timeline.tree.nodes.manual[0]


@pytest.mark.parametrize("reopened", [False, True])
def test_a_file_is_not_saved_over_once_its_edits_are_dropped(session, reopened):
    session.save(FILE)
    if reopened:
        session = open_session(Request(FILE))
    assert (work_at_risk(session), session.saves.path_for(session.state)) == ([], FILE)
    session.dropping_edits(DROPPING["hold-out"])
    assert (session.dropped_unsaved, session.saves.path_for(session.state)) == ([], None)
    session.undo()
    assert session.saves.path_for(session.state) == FILE


def test_a_file_that_another_program_wrote_is_not_saved_over(session):
    session.save(FILE)
    os.utime(FILE, (1, 1))
    assert session.saves.path_for(session.state) is None


def test_settings_and_dropped_edits_are_rescued(session):
    session.dropping_edits(DROPPING["hold-out"])
    latest, dropped = (model_file.load(rescue(session, state)) for state in work_at_risk(session))
    assert (latest.choices.scoring.test_size, latest.model.edited, dropped.model.edited) == (0.25, False, True)
