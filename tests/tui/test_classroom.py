import re

import pytest
from driving import workbench
from making import WEATHER, json_of, output_of, written

TABLE = (
    "size,colour,target\nbig,red,yes\nbig,red,yes\nbig,red,yes\nbig,blue,no\nsmall,red,no\nsmall,red,no\nsmall,red,no\n"
    "small,blue,no\nbig,blue,yes\nbig,red,yes\nsmall,red,no\n"
)


def test_gains_lists_every_candidate():
    text = output_of("gains", WEATHER, "--one-hot", "--all")
    assert re.search(r"outlook += overcast +0\.357 +0\.102 +★ wins", text)
    assert re.search(r"outlook += rainy +0\.457", text)
    listed = json_of("gains", WEATHER, "--one-hot", "--all")["all"]
    assert len(listed) == 3 + 3 + 1 + 1
    assert min(each["after"] for each in listed) == pytest.approx(5 / 14)


async def test_the_workbench_lists_every_candidate():
    async with workbench(WEATHER, one_hot=True) as screen:
        text = await screen.press("6")
        assert "Gini(D|A)" in text
        assert re.search(r"outlook += rainy +0\.457", text)
        assert re.search(r"temperature += mild +0\.458", text)


async def test_early_pruning_shows_what_each_split_does_to_the_validation_rows():
    async with workbench(written(TABLE), algorithm="id3", prune="early", validation_rows="9-11") as screen:
        text = await screen.press("n")
        assert re.search(r"with split +3/3 = 100\.0%.*without +1/3 = 33\.3%.*now right +rows 9, 10", text, re.DOTALL)
        text = await screen.press("down")
        assert "Not split. Validation accuracy: 2/3 = 66.7% with the split, 3/3 = 100.0% without." in text
        assert re.search("now wrong +row 9", text)


async def test_pruning_afterwards_shows_the_same():
    async with workbench(written(TABLE), algorithm="id3", prune="reduced-error", validation_rows="9-11") as screen:
        assert "Validation accuracy: 2/3 = 66.7% with the split" in await screen.press("n n")
        text = await screen.press("n")
        assert re.search(r"prune 1.*with split +2/3 = 66\.7%.*without +3/3.*now wrong +row 9", text, re.DOTALL)


async def test_rows_are_marked_for_validation_on_the_data_screen():
    async with workbench(written(TABLE), algorithm="id3", prune="early") as screen:
        text = await screen.press("d v end v up v up v up v v")
        assert re.findall(r"validation +(\d+)", text) == ["9", "10", "11"]
        assert re.search(r"with split +3/3 = 100\.0%", await screen.press("escape n"))
        assert screen.tree.root.rows == 8


async def test_a_narrow_screen_compares_two_trees_at_a_time():
    async with workbench(WEATHER, (80, 24)) as screen:
        assert re.search(r"─ ID3 ─+╮╭─ C4\.5 ─+╮\n", await screen.press("c"))
        assert re.search(r"─ C4\.5 \(textbook\) ─+╮╭─ CART, gini ─+╮\n", await screen.press("tab tab tab"))


async def test_the_open_tab_keeps_its_name_in_a_narrow_panel():
    async with workbench(WEATHER, (80, 24)) as screen:
        assert "1 Working  2 Curve" in screen.text
        assert "1  2  3  4  5 Map  6" in await screen.press("5")


async def test_a_candidate_that_is_ruled_out_says_so_in_full():
    rows = "x,y\n" + "".join(f"{place}.5,{target}\n" for place, target in enumerate("bbaaaaba"))
    async with workbench(written(rows), monotone={"x": "+"}, event="b") as screen:
        text = await screen.press("6")
        assert "ruled out by the monotone constraint" in text
        assert "ruled o…" not in text
