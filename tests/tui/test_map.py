from driving import workbench
from making import IRIS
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
