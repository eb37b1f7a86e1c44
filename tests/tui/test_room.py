from itertools import combinations, product

import pytest
from driving import workbench
from making import IRIS, TITANIC
from textual.geometry import Size
from treelab.tui.widgets.floor_plan import Contents, floor_plan

SIZES = [Size(80, 22), Size(99, 40), Size(100, 22), Size(120, 34), Size(160, 34), Size(200, 48)]


@pytest.mark.parametrize("size", SIZES)
def test_the_panels_fill_the_room_and_do_not_overlap(size):
    for nodes, features, drawing, on_map in product((1, 500), (1, 500), (False, True), (False, True)):
        contents = Contents(nodes, features, 80, drawing_chosen=drawing, map_chosen=on_map, at_start=nodes == 1)
        regions = floor_plan(size, contents).regions.values()
        assert sum(region.area for region in regions) == size.area
        assert all(region.area and size.region.contains_region(region) for region in regions)
        assert not any(one.overlaps(other) for one, other in combinations(regions, 2))


@pytest.mark.parametrize("size", SIZES)
def test_a_growing_tree_moves_the_panels_once_at_most(size):
    plans = {tuple(floor_plan(size, Contents(nodes, 7, 80)).regions.values()) for nodes in range(1, 200)}
    assert len(plans) <= 2


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
async def test_the_first_screen_says_what_it_is_and_the_footer_follows_the_work(size):
    async with workbench(TITANIC, size, max_depth=2) as screen:
        assert "A decision tree predicts Survived" in screen.text
        assert "Sex would split it best. Press n to split it." in screen.text
        footer = screen.text.splitlines()[-1]
        assert "n step" in footer
        assert "? all keys" in footer
        assert "scores" not in footer
        assert "Start here" not in await screen.press("n")
        assert "v scores" in (await screen.press("r")).splitlines()[-1]
        assert "^s save" in (await screen.press("down x")).splitlines()[-1]


async def test_the_smallest_screen_draws_three_levels():
    async with workbench(IRIS, (80, 24)) as screen:
        assert "46 rows" in await screen.press("D n n")


async def test_a_wide_screen_has_the_drawing_or_the_map_beside_the_outline():
    async with workbench(IRIS, (200, 50)) as screen:
        main = screen.app.main
        text = await screen.press("n")
        assert "petal_length > 2.45" in text
        assert "petal_length ≤ 2.45?" in text
        assert "2.45?" not in await screen.press("5")
        assert main.details.region.x == main.tree_panel.region.right
        assert "petal_length ≤ 2.45?" in await screen.press("D")
        assert main.details.region.x == main.drawing.region.right
        assert main.details.size.height >= 30
        await screen.press("5")
        assert main.details.has_focus_within


async def test_the_panels_follow_a_resize():
    async with workbench(IRIS, (200, 50)) as screen:
        await screen.press("n")
        await screen.pilot.resize_terminal(80, 24)
        await screen.settle()
        assert "2.45?" not in screen.text
        assert screen.app.main.gains.region.width == 80
