import re

import pytest
from driving import workbench
from making import DIABETES, IRIS, TITANIC, WEATHER
from treelab.tui.screens.what_if import WhatIfScreen

BOTH = pytest.mark.parametrize(
    ("path", "measure"), [(TITANIC, "accuracy"), (DIABETES, "RMSE")], ids=["classes", "regression"]
)


@BOTH
async def test_scores(path, measure):
    async with workbench(path, (120, 50), max_depth=2) as screen:
        text = await screen.press("r v")
        assert re.search(r"training +cross-validated", text)
        assert ("Confusion matrix" if measure == "accuracy" else "Residuals") in text
        assert "by shuffling" in text
        assert re.search(r"training +held-out", await screen.press("t"))
        text = await screen.press("escape")
        assert f"held-out {measure}" in text
        assert re.search(r"all rows +(668 .* 223|331 .* 111)", text)


@BOTH
async def test_an_edited_tree_is_scored_only_on_held_out_rows(path, measure):
    async with workbench(path) as screen:
        text = await screen.press("tab down enter v")
        assert "scored only on held-out rows" in text
        assert "cross-validated" not in text


@BOTH
async def test_the_pruning_curve(path, measure):
    async with workbench(path, max_depth=3) as screen:
        await screen.press("z equals_sign")
        assert "by 10-fold cross-validation" in await screen.enter(2)
        assert ("ROC AUC against leaves" in screen.text) == (path == TITANIC)
        assert "◆ 2 leaves" in screen.text
        assert "◆ 3 leaves" in await screen.press("right")
        assert screen.text.partition("The tree at this size")[2].count("→ ") == 3 + 1
        assert "finished · 3 leaves" in await screen.press("enter")


async def test_what_if():
    async with workbench(TITANIC, max_depth=2) as screen:
        text = await screen.press("r w")
        assert re.search(r"Age > 6\.5 or blank .*◀ this row", text)
        assert "truly 0" in text
        await screen.press("down down enter")
        assert "Survived → 1 67%" in await screen.enter(3)
        await screen.press("number_sign")
        assert "Survived → 1 95%" in await screen.enter(2)
        assert "Row 3" in await screen.press("escape 3 tab tab down down enter")


@pytest.mark.parametrize(("keys", "most"), [("w number_sign", "14"), ("z equals_sign", "1,000,000,000")])
async def test_a_bad_whole_number_is_refused_in_the_prompts_own_terms(keys, most):
    async with workbench(WEATHER) as screen:
        await screen.press(keys)
        for typed in ("lots", "0"):
            assert f"Type a whole number from 1 to {most}." in await screen.enter(typed)


async def test_what_if_with_a_blank_in_a_regression_tree():
    async with workbench(DIABETES, max_depth=1, missing="fractional") as screen:
        await screen.press("r w enter")
        text = await screen.enter("")
        assert "◀ 49% of it" in text
        assert "progression → 152.133" in text


@BOTH
async def test_the_forest(path, measure):
    async with workbench(path, max_depth=2, forest=4) as screen:
        text = await screen.press("r f")
        assert re.search(rf"{measure} +[\d.]+ +[\d.]+", text)
        assert "out-of-bag" in text
        assert re.search(r"feature +forest +tree", text)
        assert "Tree 4 of 4" in await screen.press("p")


async def test_compare():
    async with workbench(TITANIC, max_depth=3) as screen:
        text = await screen.press("c")
        assert len(re.findall(r"cross-validated accuracy 0\.\d+, \d leaves", text)) == 4
        assert "at Sex = male" in text
        assert (await screen.press("d")).count("◀") == 4
        assert "891 rows · C4.5" in await screen.press("tab a")


async def test_compare_for_regression():
    async with workbench(DIABETES, max_depth=2, test_size=0.3) as screen:
        assert re.search(r"CART, absolute error +held-out RMSE", await screen.press("c"))


@pytest.mark.parametrize("values", [{}, {"target": "sepal_width"}], ids=["classes", "regression"])
async def test_how_sure(values):
    async with workbench(IRIS, **values) as screen:
        text = await screen.press("b")
        assert "share of 200 bootstrap resamples" in text
        assert re.search(r"★ .* \d+%", text)
        assert "bootstrap" not in await screen.press("b")


async def test_why():
    async with workbench(TITANIC, algorithm="c45", max_depth=1) as screen:
        assert "below the average" in await screen.press("tab end")
        assert "depth limit of 1. Raise “Depth limit” [press a]." in await screen.press("r shift+tab down")


async def test_the_screen_names_its_own_forms_and_no_flag():
    async with workbench(WEATHER, (160, 70), algorithm="id3") as screen:
        assert "[press a]" in await screen.press("n x v")
        for keys in ("", "escape d", "r", "escape escape question_mark", "escape a"):
            assert not re.search(r"--[a-z]", await screen.press(keys))
        await screen.find("blank values")
        await screen.press("right")
        assert screen.notices.startswith("“Blank values: learned side” needs CART")


async def test_what_if_takes_a_key_that_comes_before_its_first_row(monkeypatch):
    monkeypatch.setattr(WhatIfScreen, "on_mount", lambda screen: None)
    async with workbench(WEATHER, algorithm="id3") as screen:
        assert "Row 2" in await screen.press("r w n")
