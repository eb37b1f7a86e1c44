from pathlib import Path

from driving import workbench
from making import WEATHER, written


async def test_the_workbench_derives_the_tree_as_it_stands():
    async with workbench(written(WEATHER.read_bytes(), "days.csv"), algorithm="id3") as screen:
        await screen.press("n e")
        await screen.find("markdown")
        shown = await screen.press("enter enter")
        assert "Wrote days.md" in shown
    text = Path("days.md").read_text("utf-8")
    assert "hot (no: 2, yes: 2)" in text
    assert "It has not been split yet." in text
