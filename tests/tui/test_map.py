import re

import numpy as np
import pytest
from driving import Driver, workbench
from making import CHINESE, IRIS, TITANIC, experiment_of, model_of, written
from textual.app import App
from treelab.core.workbench.columns import as_target
from treelab.core.workbench.map.dots import MOST_DOTS
from treelab.tui.widgets.map.panel import MapPanel


async def opened(screen):
    """The map's tab, enlarged and with the focus."""
    await screen.press("5")
    panel = screen.app.main.details.query_one(MapPanel)
    panel.focus()
    await screen.settle()
    await screen.press("plus")
    return panel


def drawn(panel):
    return "\n".join(line.plain for line in panel.lines)


def plane_of(panel):
    """Without the legend."""
    return drawn(panel).split("\n", 1)[1]


async def test_each_step_draws_its_cut_on_axes_that_keep_still():
    async with workbench(IRIS) as screen:
        panel = await opened(screen)
        assert all(text in screen.text for text in ("→ petal_length", "↑ petal_width", "▲ versicolor", "the axes"))
        assert set("●▲■") <= set(plane_of(panel))
        assert not set("▍▂▏▁") & set(drawn(panel))
        axes = panel.axes
        await screen.press("n")
        first = drawn(panel)
        assert all(text in plane_of(panel) for text in ("▍", "2.45", "setosa"))
        assert "virginica" not in plane_of(panel)
        await screen.press("n")
        assert all(text in plane_of(panel) for text in ("▂", "1.75", "▏", "virginica"))
        assert "▍" not in drawn(panel)
        await screen.press("p")
        assert drawn(panel) == first
        for _ in range(9):
            await screen.press("n")
            assert panel.axes == axes


async def test_a_prune_takes_its_regions_away():
    async with workbench(IRIS) as screen:
        panel = await opened(screen)
        await screen.press("n n x")
        assert "virginica" not in plane_of(panel)
        assert not set("▂▁") & set(drawn(panel))
        await screen.press("u")
        assert "virginica" in plane_of(panel)


async def test_keys_change_the_axes_and_steps_keep_them():
    async with workbench(IRIS) as screen:
        assert "tab here to change the axes" in await screen.press("5")
        panel = await opened(screen)
        assert "←→ ↑↓ change the axes" in screen.text
        text = await screen.press("left down n")
        assert all(part in text for part in ("→ sepal_width", "↑ sepal_length", "held at petal_length = 4.3"))
        assert "petal_length ≤ 2.45 is off these axes" in text
        await screen.press("r")
        assert "→ sepal_width" in drawn(panel)
        assert "→ petal_length" in await screen.press("enter")


async def test_the_map_follows_a_new_target():
    async with workbench(IRIS) as screen:
        panel = await opened(screen)
        await screen.press("right")
        screen.app.main.change_columns(lambda experiment: as_target(experiment, 3))
        await screen.settle()
        assert re.search(r"petal_width: 0\.100 ▼+●+▲+ 2\.500", drawn(panel))


async def test_without_colour_the_cursors_region_is_stippled(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with workbench(IRIS) as screen:
        panel = await opened(screen)
        await screen.press("n")
        assert "░" not in drawn(panel)
        await screen.press("n")
        assert re.search(r"setosa +▏░", drawn(panel))


@pytest.mark.parametrize("size", [(80, 24), (120, 36), (200, 50)])
async def test_chinese_bands_keep_their_width(size):
    async with workbench(written(CHINESE), size, algorithm="id3") as screen:
        panel = await opened(screen)
        await screen.press("r T")
        assert all(word in screen.text for word in ("根蒂", "蜷缩", "硬挺", "青绿", "是"))
        assert {line.cell_len for line in panel.lines} == {panel.size.width}


async def shown(source, size=(90, 30), **values):
    """The map of a fitted model, in an app of its own."""
    app = App()
    async with app.run_test(size=size) as pilot:
        panel = MapPanel()
        await app.mount(panel)
        panel.show_model(experiment_of(source, **values), model_of(source, **values))
        await Driver(pilot).settle()
        return drawn(panel)


async def test_a_forest_has_named_regions_and_no_borders():
    text = await shown(IRIS, forest=5)
    assert text.count("versicolor") == 2
    assert not set("▏▁") & set(text)


async def test_one_feature_has_the_target_up_the_side():
    text = await shown("x,y\n" + "".join(f"{x},{x * x}.5\n" for x in range(30)), max_depth=2, task="regression")
    assert all(part in text for part in ("↑ y", "→ x", "━"))


async def test_a_large_table_is_shown_by_density():
    points = np.random.default_rng(0).normal(size=(MOST_DOTS + 1, 2))
    text = await shown("a,b,y\n" + "".join(f"{a:.2f},{b:.2f},{a > 0}\n" for a, b in points), (50, 18), max_depth=1)
    assert re.search(r"rows in a cell: · 1\+  ○ \d+\+  ● \d+\+", text)


@pytest.mark.parametrize("size", [(5, 2), (20, 4), (30, 8), (21, 16)])
async def test_any_size_is_drawn_or_refused(size):
    text = await shown(TITANIC, size, max_depth=2)
    assert ("needs more room" if size == (5, 2) else "↑ Pclass") in text
