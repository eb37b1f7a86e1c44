import asyncio
import re
from pathlib import Path

import pandas as pd
import pytest
from driving import Driver, workbench
from making import DIABETES, TITANIC, WEATHER, written
from treelab.core.experiment import model_file
from treelab.core.workbench.session import Session
from treelab.tui import app, running

BOTH = pytest.mark.parametrize("path", [TITANIC, DIABETES], ids=["classes", "regression"])


@BOTH
async def test_split_prune_grow_and_undo(path):
    async with workbench(path, max_depth=3) as screen:
        text = await screen.press("tab down enter")
        assert "Split by hand" in text
        assert "✎" in text
        assert "(unsaved)" in text
        await screen.press("shift+tab down g")
        assert screen.tree.leaves == 5
        assert "✎ pruned" in await screen.press("x")
        assert screen.tree.leaves == 2
        assert "(unsaved)" not in await screen.press("u u u")
        await screen.press("U U")
        assert screen.tree.leaves == 5


@pytest.mark.parametrize(("path", "name", "cut"), [(TITANIC, "Fare", 50), (DIABETES, "bmi", 30)])
async def test_moving_a_cut(path, name, cut):
    async with workbench(path) as screen:
        await screen.press("tab")
        await screen.find(name)
        gain = r": Δ\w+ ([\d.,]+) \(its best is ([\d.,]+)\)"
        now, best = re.search(gain, await screen.press("m")).groups()
        assert now == best
        assert re.search(gain, await screen.press("shift+right shift+right"))[1] != best
        await screen.press("equals_sign")
        assert "takes a number" in await screen.enter("lots")
        await screen.enter(cut)
        assert f"{name} > {cut}" in await screen.press("enter")


@pytest.mark.parametrize("target", ["Survived", "Fare"])
async def test_choosing_categories(target):
    async with workbench(TITANIC, target=target) as screen:
        await screen.press("tab")
        await screen.find("Embarked")
        assert "Embarked in {C, Q}: Δ" in await screen.press("m down left")
        assert "Embarked = S" in await screen.press("enter")


@BOTH
async def test_save_and_reopen(path):
    async with workbench(path) as screen:
        await screen.press("tab down enter ctrl+s")
        assert "Saved work.treelab" in await screen.enter("work")
        assert "(unsaved)" not in await screen.press("n x ctrl+s")
    async with workbench(Path("work.treelab")) as screen:
        assert screen.tree.by_hand.sum() == 2
        assert "Split by hand" in screen.text


async def test_changed_and_moved_data():
    data = written(WEATHER.read_bytes(), "days.csv")
    async with workbench(data) as screen:
        await screen.press("n ctrl+s enter")
    written(WEATHER.read_bytes() + b"sunny,hot,high,FALSE,no\n", "days.csv")
    async with workbench(Path("days.treelab")) as screen:
        assert "days.csv has changed" in screen.text
    data.rename("moved.csv")
    async with workbench(Path("days.treelab")) as screen:
        assert "find the data file" in screen.text
        await screen.press("f enter")
        assert "moved.csv · 15 rows" in await screen.enter("moved.csv")


async def test_quitting_asks_only_about_edits():
    async with workbench(WEATHER) as screen:
        assert "Unsaved edits" in await screen.press("n x q")
        await screen.press("escape q s")
        await screen.pilot.press("enter")
        while not screen.app.left_on_purpose:
            await asyncio.sleep(0.05)
    assert screen.app.left_on_purpose
    assert model_file.load(Path("weather.treelab")).model.edited
    async with workbench(WEATHER) as screen:
        await screen.press("n")
        await screen.pilot.press("q")
    assert screen.app.left_on_purpose


def test_a_crash_saves_the_work(monkeypatch, capsys):
    async def keys(pilot):
        screen = Driver(pilot)
        await screen.until("Gains at")
        await screen.press("n x")
        await pilot.press("g")

    run = app.Treelab.run
    monkeypatch.setattr(Session, "grow", lambda session: 1 / 0)
    monkeypatch.setattr(app.Treelab, "run", lambda self: run(self, headless=True, auto_pilot=keys))
    assert running.run(app.Request(WEATHER)) == 1
    assert "saved in weather-recovered.treelab" in capsys.readouterr().err
    assert model_file.load(Path("weather-recovered.treelab")).model.edited


async def test_opening_a_sample_a_path_and_by_browsing():
    written("x,y\n1,a\n1,a\n5,b\n", "mine.csv")
    async with workbench() as screen:
        assert "weather.csv · 14 rows" in await screen.press("down down down enter")
        await screen.press("o enter")
        assert "There is no file" in await screen.enter("nowhere.csv")
        assert "mine.csv · 3 rows" in await screen.enter("mine.csv")
        await screen.press("n o down enter")
        await screen.press("end enter")
        assert "step 0" in await screen.press("enter")


async def test_opening_a_folder_of_parquet_by_its_path_and_by_browsing():
    pd.read_csv(WEATHER).to_parquet("parts", partition_cols=["outlook"])
    async with workbench(TITANIC) as screen:
        await screen.press("o enter")
        assert "parts · 14 rows" in await screen.enter("parts")
    async with workbench(TITANIC) as screen:
        await screen.press("o end enter")
        await screen.press("end enter")
        await screen.pilot.click("#select")
        await screen.settle()
        assert "parts · 14 rows" in await screen.press("n")


async def test_a_bad_file_leaves_the_work_as_it_was():
    written("day,y\n03/04/2021,a\n05/06/2021,b\n", "dates.csv")
    async with workbench(TITANIC) as screen:
        before = await screen.press("n")
        await screen.press("o enter")
        assert "may have the day" in await screen.enter("dates.csv")
        assert await screen.press("escape") == before
        await screen.press("o enter")
        await screen.enter("dates.csv")
        await screen.press("r")
        await screen.find("dayfirst")
        assert "dates.csv · 2 rows" in await screen.press("left escape")


async def test_export_asks_before_replacing_and_never_writes_over_the_data():
    async with workbench(written(WEATHER.read_bytes(), "days.csv"), algorithm="id3") as screen:
        assert "Wrote days.png" in await screen.press("n e enter enter")
        assert Path("days.png").read_bytes().startswith(b"\x89PNG")
        assert "exists already" in await screen.press("e enter enter")
        await screen.press("escape e")
        await screen.find("rules")
        await screen.press("enter")
        assert "is an input" in await screen.enter("days.csv")
        await screen.enter("days.rules")
    assert Path("days.rules").read_text("utf-8").count("if outlook") == 3
