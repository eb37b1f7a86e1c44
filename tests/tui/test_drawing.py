import re
from itertools import pairwise

import pytest
from driving import workbench
from making import CHINESE, DIABETES, IRIS, TITANIC, WEATHER, model_of, written
from rich.cells import cell_len
from treelab.tui.widgets.drawing.arrangement import MOST_BRANCHES, arrange, in_sight

LARGE = (150, 50)


def drawn(screen):
    panel = screen.app.main.drawing
    return "\n".join(panel.picture.canvas.line(y).plain for y in range(panel.size.height))


async def test_each_step_adds_its_boxes_and_is_lit():
    async with workbench(IRIS, LARGE) as screen:
        await screen.press("D")
        assert "150 rows" in drawn(screen)
        assert "?" not in drawn(screen)
        await screen.press("n")
        assert re.search(r"≤ 2\.45\?.*step 1.* yes .* no .*setosa.*50 rows.*100 rows.*next", drawn(screen), re.DOTALL)
        await screen.press("n")
        assert re.search(r"≤ 1\.75\?.*step 2.*54 rows.*46 rows", drawn(screen), re.DOTALL)
        assert "step 1" not in drawn(screen)
        await screen.press("p")
        assert "1.75" not in drawn(screen)
        assert "╔" not in await screen.press("D")


async def test_an_edge_is_heavier_for_more_rows():
    async with workbench(TITANIC, LARGE) as screen:
        await screen.press("D n n n")
        # 24 boys against 553 other men.
        assert re.search("╭┄+┺━+┓", drawn(screen))


async def test_it_has_the_outlines_cursor_folds_and_edits():
    async with workbench(WEATHER, LARGE, algorithm="id3") as screen:
        await screen.press("r D down down")
        assert re.search(r"═ rainy ═.*windy\?", drawn(screen), re.DOTALL)
        await screen.press("left")
        assert "▸ 2 leaves" in drawn(screen)
        assert "false" not in drawn(screen)
        await screen.press("D")
        assert "windy = false" not in screen.text
        await screen.press("D right x")
        assert screen.tree.leaves == 4
        assert "windy?" not in drawn(screen)


async def test_a_click_puts_the_cursor_on_a_box():
    async with workbench(WEATHER, LARGE, algorithm="id3") as screen:
        await screen.press("r D")
        y, line = next((y, line) for y, line in enumerate(screen.text.splitlines()) if "humidity?" in line)
        await screen.pilot.click(offset=(line.index("humidity?"), y))
        await screen.settle()
        assert screen.app.main.view.node.path == (2,)


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
async def test_it_follows_the_cursor_down_a_large_tree_and_pans(size):
    async with workbench(DIABETES, size, max_depth=7) as screen:
        await screen.press("r D end")
        assert "╔" in drawn(screen)
        assert "⋯" in drawn(screen)
        await screen.press("home plus")
        before = drawn(screen)
        assert "more" in before
        await screen.press("shift+right")
        assert drawn(screen) != before


async def test_chinese_boxes_keep_their_shape():
    async with workbench(written(CHINESE), LARGE, algorithm="id3") as screen:
        await screen.press("r D")
        assert "根蒂?" in drawn(screen)
        assert {cell_len(line) for line in drawn(screen).splitlines()} == {screen.app.main.drawing.size.width}


def test_no_two_boxes_touch_and_a_parent_stands_over_its_children():
    top = in_sight(model_of(TITANIC, prune="none").trees[0].root, 7, ())
    arrange(top, lambda spot: 5 + spot.node.id % 9)
    for level in range(7):
        row = [spot for spot in top.walk() if spot.level == level]
        assert all(before.right + 1 < after.left for before, after in pairwise(row))
    assert all(spot.children[0].x <= spot.x <= spot.children[-1].x for spot in top.walk() if spot.children)


def test_of_hundreds_of_branches_only_those_near_the_cursor_are_laid_out():
    cursor = model_of(TITANIC, algorithm="id3", features=["Name"]).trees[0].root.children[500]
    shown = [spot.node for spot in in_sight(cursor, 3, ()).children]
    assert len(shown) == MOST_BRANCHES
    assert cursor in shown
