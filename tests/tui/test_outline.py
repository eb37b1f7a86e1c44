import re

import pytest
from driving import workbench
from making import DIABETES, IRIS, TITANIC, WEATHER, written


async def test_each_figure_has_a_heading_and_a_coded_class_has_its_column():
    async with workbench(TITANIC) as screen:
        assert re.search(r"branch +rows classes +predicts +share", screen.text)
        assert re.search(r"891 \S+ → Survived = 0 +62% ◁ splits next", screen.text)
    async with workbench(IRIS) as screen:
        assert "→ setosa" in screen.text


async def test_the_coming_prune_is_named():
    async with workbench(TITANIC, (200, 100), algorithm="c45") as screen:
        assert "◁ pruned next" in await screen.press("r p")


async def test_siblings_are_worded_alike():
    name = "a_rather_long_name"
    rows = [f"{name},y", *["a,p", "b,q", "c,q"] * 5]
    async with workbench(written("\n".join(rows)), (66, 30)) as screen:
        text = await screen.press("n")
        assert "├── = a " in text
        assert "└── in {b, c} " in text


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
async def test_only_the_finished_tree_has_a_training_score(size):
    async with workbench(WEATHER, size, algorithm="id3") as screen:
        assert "accuracy" not in await screen.press("n")
        text = await screen.press("r")
        assert "training accuracy 100.0%" in text
        assert "The tree is finished, with 5 leaves. It was not pruned." in text


async def test_a_held_out_score_comes_before_the_training_score():
    async with workbench(DIABETES, max_depth=2, test_size=0.25) as screen:
        assert re.search(r"held-out RMSE [\d.]+ · training RMSE [\d.]+", await screen.press("r"))
