import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from driving import PATIENCE, wait_for, workbench
from making import WEATHER
from treelab.core.experiment import model_file
from treelab.core.workbench.session import Session


async def test_dropping_edits_and_then_quitting_both_ask():
    async with workbench(WEATHER) as screen:
        assert "Drop edits by hand?" in await screen.press("tab down enter v t")
        await screen.press("escape")
        assert screen.tree.edited
        assert "Scores" in await screen.press("v t y")
        assert "dropped earlier" in await screen.press("escape q")
        assert "(unsaved)" in await screen.press("u")
        assert screen.tree.edited


async def test_saving_asks_before_it_replaces_dropped_edits():
    async with workbench(WEATHER) as screen:
        assert "Save the tree" in await screen.press("tab down enter ctrl+s enter 0 0 y ctrl+s")
        assert "exists already" in await screen.press("enter")
    assert model_file.load(Path("weather.treelab")).model.edited


async def test_escape_just_after_holding_out_leaves_only_the_scores(monkeypatch):
    escaped, change = threading.Event(), Session.change
    monkeypatch.setattr(Session, "change", lambda *arguments: escaped.wait(PATIENCE) and change(*arguments))
    async with workbench(WEATHER) as screen:
        await screen.press("r v")
        await screen.pilot.press("t", "escape")
        escaped.set()
        await screen.settle()
        assert screen.app.main.is_active
        assert "held out" in screen.text
        assert "Stopped" not in screen.text


def lose_terminal(steps, endings):
    """Each step is a text to wait for, and the key to press then."""
    terminal, theirs = os.openpty()
    command = [sys.executable, "-m", "treelab.tui.cli", str(WEATHER)]
    environment = os.environ | {"COLUMNS": "120", "LINES": "36"}
    process = subprocess.Popen(
        command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment, start_new_session=True
    )
    os.close(theirs)
    try:
        for text, key in steps:
            wait_for(terminal, text)
            os.write(terminal, key)
        for ending in endings:
            process.send_signal(getattr(signal, ending))
        os.close(terminal)
        process.wait(PATIENCE)
    finally:
        process.kill()


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("endings", [["SIGTERM"], ["SIGHUP", "SIGHUP", "SIGTERM"], []], ids=str)
def test_a_lost_terminal_rescues_the_settings(endings):
    lose_terminal([(b"Gains", b"v"), (b"a quarter", b"t"), (b"held-out", b"")], endings)
    assert [path.name for path in Path().iterdir()] == ["weather-recovered.treelab"]
    assert model_file.load(Path("weather-recovered.treelab")).choices.scoring.test_size == 0.25


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_lost_terminal_rescues_the_edited_table():
    lose_terminal([(b"Gains", b"E"), (b"drop row", b"R"), (b"13 rows", b"")], [])
    names, _, *rest = WEATHER.read_text("utf-8").splitlines()
    assert Path("weather-recovered.csv").read_text("utf-8").splitlines() == [names, *rest]
