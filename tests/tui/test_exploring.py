import datetime
import os
import signal
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from driving import PATIENCE, Driver, wait_for
from making import WEATHER
from sklearn.base import clone
from treelab.core import ForestClassifier, TreeClassifier, TreelabError, TreeRegressor, load
from treelab.core.api.exploring import estimator_at, session_on
from treelab.core.base.notes import in_python
from treelab.tui import explore
from treelab.tui.exploring import Explorer


def weather():
    frame = pd.read_csv(WEATHER, dtype=str)
    return frame.set_axis(["outlook", "temperature", "humidity", "wind", "play"], axis=1)


def steps(labels):
    return pd.DataFrame({"x": range(12), "y": pd.Series(labels).repeat(6).reset_index(drop=True)})


@asynccontextmanager
async def exploring(frame, target=None, estimator=None, **options):
    app = Explorer(session_on(frame, target, estimator, options, in_python))
    async with app.run_test(size=(120, 36)) as pilot:
        driver = Driver(pilot)
        await driver.settle()
        yield driver


def grown(frame, target="y", estimator=None, then=None, **options):
    session = session_on(frame, target, estimator, options, in_python)
    table = session.state.experiment.table
    session.run()
    if then:
        session.change(then)
    return estimator_at(session.state, table)


@pytest.mark.parametrize("key", ["q", "ctrl+c"])
async def test_quitting_returns_the_edited_tree_without_asking(key):
    frame = weather()
    async with exploring(frame, "play", algorithm="id3") as screen:
        assert "Quitting hands Python the tree" in screen.text
        await screen.press("tab down enter")
        shown = screen.tree
        await screen.pilot.press(key)
    assert screen.app.left_on_purpose
    tree = screen.app.estimator
    assert tree.model_.edited
    assert tree.get_n_leaves() == shown.leaves
    assert tree.algorithm == "id3"
    assert "left at step 1" in tree.notes_[-1]
    tree.save("mine.treelab")
    assert load("mine.treelab").export(format="rules") == tree.export(format="rules")
    pd.testing.assert_frame_equal(frame, weather())


@pytest.mark.parametrize(("answer", "edited"), [("e", True), ("y", False)])
async def test_quitting_asks_about_edits_at_later_steps(answer, edited):
    async with exploring(weather(), "play") as screen:
        assert "Edits at later steps" in await screen.press("tab down enter 0 q")
        await screen.press(answer)
    assert screen.app.left_on_purpose
    assert screen.app.estimator.model_.edited == edited


async def test_a_saved_tree_writes_no_rows_and_reopens_on_the_frame():
    frame = steps([False, True])
    async with exploring(frame, "y", test_size=0.25) as screen:
        assert "estimator=load(" in await screen.press("r ctrl+s enter")
    assert [path.name for path in Path().iterdir()] == ["frame.treelab"]
    saved = load("frame.treelab")
    assert saved.classes_.dtype == bool
    async with exploring(frame, estimator=saved) as screen:
        assert "counted anew" not in screen.text
        assert screen.tree.leaves == 2


async def test_opening_a_file_asks_about_edits_and_returns_that_files_tree():
    async with exploring(steps([0, 1]), "y") as screen:
        await screen.press("tab enter o enter")
        assert "Unsaved edits" in await screen.enter(WEATHER)
        await screen.press("y r q")
    assert screen.app.estimator.classes_.tolist() == ["no", "yes"]


async def test_an_edited_table_gives_its_tree_and_leaves_the_frame():
    frame = steps([False, True])
    async with exploring(frame, "y") as screen:
        assert "Unsaved table" in await screen.press("r E R escape q")
        await screen.press("y")
    tree = screen.app.estimator
    assert tree.model_.trees[0].root.rows == 11
    assert tree.predict(frame).tolist() == frame["y"].tolist()
    assert len(frame) == 12


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas, pa.Table.from_pandas])
@pytest.mark.parametrize(
    "labels", [[True, False], [7, 3], [1.0, 0.0], ["1", "0"], ["None", "mild"], ["a", "A"]], ids=str
)
def test_labels_are_the_frames_own(labels, convert):
    frame = steps(labels)
    said = grown(convert(frame), event=labels[0]).predict(convert(frame)).tolist()
    assert said == frame["y"].tolist()
    assert type(said[0]) is type(labels[0])


def test_labels_may_be_of_a_type_that_no_file_has():
    frame = steps([datetime.date(2020, 1, 1), datetime.date(2021, 1, 1)])
    assert grown(frame, task="classification").predict(frame).tolist() == frame["y"].tolist()


@pytest.mark.filterwarnings("error")
def test_numbered_columns_are_matched_by_position():
    frame = steps([0, 1]).set_axis([0, 1], axis=1)
    assert grown(frame, 1).predict(frame[[0]]).tolist() == frame[1].tolist()


def test_a_threshold_and_settings_are_returned():
    frame = weather()
    tree = grown(frame, "play", max_depth=1, random_state=3, ignore="wind", then={"threshold": 0.01})
    assert (tree.threshold, tree.max_depth, tree.random_state, tree.ignore) == (0.01, 1, 3, ["wind"])
    again = clone(tree).fit(frame.drop(columns="play"), frame["play"])
    assert tree.predict(frame).tolist() == again.predict(frame).tolist()


def test_words_for_a_blank_hold_in_the_workbench_and_in_predictions():
    frame = pd.DataFrame({"x": ["1", "2", "3", "4", "5", "6", "99", "99"], "y": [*"aaabbbaa"]})
    tree = grown(frame, then={"na_values": ["99"]})
    assert tree.get_n_leaves() == 2
    assert tree.predict(frame).tolist() == frame["y"].tolist()


def test_a_fitted_tree_opens_whole_and_is_not_changed():
    frame = steps([0.5, 2.5])
    fitted = TreeRegressor().fit(frame[["x"]], frame["y"].to_numpy())
    assert grown(frame, estimator=fitted).predict(frame).tolist() == frame["y"].tolist()
    assert grown(frame, estimator=fitted, min_samples_leaf=7).get_n_leaves() == 1
    assert fitted.get_n_leaves() == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"max_dept": 2}, "max_depth"),
        ({"target": "z"}, "'z'"),
        ({"sep": ";"}, "is for reading a file"),
        ({"then": {"query": "select 1"}}, "is for reading a file"),
        ({"frame": [[1, 2]]}, "needs a DataFrame"),
        ({"frame": pd.DataFrame()}, "empty"),
        ({"estimator": "tree.treelab"}, "not a str"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(TreelabError, match=message):
        grown(**{"frame": steps([0, 1])} | arguments)


def test_a_forest_is_refused():
    frame = steps([0, 1])
    with pytest.raises(TreelabError, match="single trees, not a ForestClassifier"):
        grown(frame, estimator=ForestClassifier(2).fit(frame[["x"]], frame["y"]))
    assert isinstance(grown(frame, forest=2), TreeClassifier)


def test_without_a_terminal_it_names_the_step_through():
    with pytest.raises(TreelabError, match=r"needs a terminal.*tree\.step_through\(X, y\)"):
        explore(weather(), target="play")


def test_importing_the_package_loads_no_heavy_library():
    code = "import sys, treelab.tui; assert not {'textual', 'pandas', 'sklearn'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


SCRIPT = """
import gc, signal, sys, termios
import pandas as pd
from treelab.core.workbench.session import Session
from treelab.tui import explore

def surroundings():
    handlers = [signal.getsignal(number) for number in signal.valid_signals()]
    return handlers, termios.tcgetattr(0), gc.isenabled(), gc.get_freeze_count(), sys.getswitchinterval(), sys.stdout

Session.redo = lambda session: 1 / 0
signal.signal(signal.SIGWINCH, lambda *_: None)
frame, before = pd.read_csv(sys.argv[1]), surroundings()
try:
    first = explore(frame)
    print("came back")
    second = explore(frame, estimator=first)
    print("leaves", first.get_n_leaves() > 2, second.get_n_leaves())
except BaseException as error:
    print("raised", type(error).__name__)
print("unchanged", surroundings() == before)
"""


def in_terminal(steps):
    """Each step is a text to wait for, and the keys or the signal to send then. Returns the exit status."""
    terminal, theirs = os.openpty()
    environment = os.environ | {"COLUMNS": "120", "LINES": "36"}
    command = [sys.executable, "-c", SCRIPT, str(WEATHER)]
    process = subprocess.Popen(
        command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment, start_new_session=True
    )
    try:
        for text, answer in steps:
            wait_for(terminal, text)
            if isinstance(answer, str):
                process.send_signal(getattr(signal, answer))
            else:
                os.write(terminal, answer)
        return process.wait(PATIENCE)
    finally:
        process.kill()
        os.close(terminal)
        os.close(theirs)


needs_terminal = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
HOLD_OUT = [(b"Gains", b"v"), (b"a quarter", b"t")]


@needs_terminal
def test_it_runs_twice_and_leaves_the_process_as_it_was():
    script = [(b"Gains", b"rq"), (b"came back", b""), (b"Gains", b"xq"), (b"leaves True 1\r\nunchanged True", b"")]
    assert in_terminal(script) == 0
    assert not list(Path().iterdir())


@needs_terminal
@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ([(b"held-out", "SIGINT"), (b"raised KeyboardInterrupt\r\nunchanged True", b"")], 0),
        ([(b"held-out", "SIGTERM"), (b"saved in", b"")], -signal.SIGTERM),
    ],
    ids=["interrupt", "terminate"],
)
def test_work_is_rescued(ending, status):
    assert in_terminal(HOLD_OUT + ending) == status
    assert load("frame-recovered.treelab")._saved.choices.scoring.test_size == 0.25


@needs_terminal
def test_a_crash_raises_and_rescues_the_tree():
    script = [(b"Gains", b"r"), (b"finished", b"U"), (b"raised TreelabError\r\nunchanged True", b"")]
    assert in_terminal(script) == 0
    assert load("frame-recovered.treelab").get_n_leaves() > 2


def test_the_returned_tree_keeps_the_folds_of_the_one_that_was_given(monkeypatch):
    async def keys(pilot):
        await Driver(pilot).until("Gains at")
        await pilot.press("q")

    run = Explorer.run_async
    monkeypatch.setattr(Explorer, "run_async", lambda app: run(app, headless=True, auto_pilot=keys))
    monkeypatch.setattr("treelab.tui.exploring._require_terminal", lambda: None)
    frame = steps(["a", "b"])
    assert explore(frame, estimator=TreeClassifier(cv=3).fit(frame[["x"]], frame.y)).cv == 3


def test_the_returned_tree_knows_the_columns_by_the_frames_own_names():
    frame = steps(["a", "b"]).rename(columns={"x": " x "})
    tree = grown(frame)
    assert tree.feature_names_in_.tolist() == [" x "]
    assert tree.predict(frame).tolist() == frame.y.tolist()
