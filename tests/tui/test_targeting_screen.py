import re

from driving import workbench
from making import IRIS, TITANIC
from treelab.core import load, read_table


async def test_the_adopted_threshold_selects_the_rows_that_were_shown():
    async with workbench(TITANIC, size=(80, 24), max_depth=2, prune="none", class_weight="balanced") as screen:
        assert "No threshold, as now" in await screen.press("r L G")
        text = await screen.press("right")
        assert "training rows" in text
        threshold, rows = re.search(r"Threshold (0\.\d\d?) selects (\d+) of 891", text).groups()
        assert f"Threshold {threshold}, as now, selects {rows} " in await screen.press("enter G")
        await screen.press("escape ctrl+s")
        await screen.enter("m.treelab")
    model = load("m.treelab")
    assert model.threshold == float(threshold)
    assert model.predict(read_table(TITANIC)).sum() == int(rows)


async def test_four_charts_are_of_held_out_rows_with_the_cost():
    async with workbench(TITANIC, size=(120, 36), max_depth=2, test_size=0.25, cost="1=5") as screen:
        text = await screen.press("r G c")
        assert all(part in text for part in ("Gains", "Lift", "ROC", "Calibration", "held-out rows", "Total cost"))
        assert "the least on" in text
        assert "of 668 rows" in await screen.press("t")
        await screen.press("equals_sign")
        assert "Type a number from 0 to 1" in await screen.enter("2")
        assert "Threshold 1 selects none" in await screen.enter("1")


async def test_three_classes_need_an_event():
    async with workbench(IRIS) as screen:
        assert "Name one with" in await screen.press("G right c t enter")
