import re
import threading

import numpy as np
import pytest
from driving import PATIENCE, workbench
from making import DIABETES, IRIS, TITANIC
from treelab.core import TreelabError
from treelab.core.base.progress import stage
from treelab.core.workbench.sizes import Sizes
from treelab.tui.widgets.chart import Chart, Point, Scale, Series


@pytest.mark.parametrize(
    ("low", "high"), [(0, 0.14), (0.17, 0.41), (0, 0), (3, 3), (-5, 7), (1e-9, 3e-9), (0, 2e15), (999.99, 1000.01)]
)
def test_a_scale_holds_every_value_and_each_label_is_true(low, high):
    for rows in range(2, 60):
        scale = Scale.fitting(low, high, rows)
        assert -1e-6 <= scale.up(low) <= scale.up(high) <= rows - 0.5 + 1e-6
        assert len(scale.labels) > 1
        for row, label in scale.labels.items():
            assert scale.up(float(label.replace(",", "").replace("−", "-"))) == pytest.approx(row, abs=0.01)


def test_a_peak_narrower_than_a_column_is_drawn():
    x, y = np.arange(1000.0), np.zeros(1000)
    y[333] = 5
    assert Chart([Series(x, y, "red")], Point(0, 0), {}, "x", "y").by_column(x, y, 20).max() == 5


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
async def test_the_split_curve_names_its_axes_and_its_scale(size):
    async with workbench(IRIS, size) as screen:
        text = await screen.press("m")
        assert "petal_length, cuts evenly spaced →" in text
        assert all(mark in text for mark in "↑┤┬◆█")


@pytest.mark.parametrize(("path", "curves"), [(TITANIC, 2), (DIABETES, 1)])
async def test_the_pruning_curves_have_a_band_and_a_held_out_line(path, curves, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with workbench(path, (80, 24), max_depth=2, test_size=0.25) as screen:
        text = await screen.press("z")
        for words in (r"leaves, log scale", r"░░ ± 1 std\. error", r"•• held-out \d", r"━━ validated \d"):
            assert len(re.findall(words, text)) == curves


async def test_progress_stands_in_for_the_curve_and_a_failure_stays_in_sight(monkeypatch):
    go_on = threading.Event()

    def slow(*arguments):
        with stage("Cross-validating", 10) as progress:
            progress.advance(4)
            go_on.wait(PATIENCE)
        raise TreelabError("There are too few rows.")

    monkeypatch.setattr(Sizes, "of", slow)
    async with workbench(IRIS) as screen:
        await screen.pilot.press("z")
        text = await screen.until("Cross-validating 40%")
        go_on.set()
        assert "Pruning curve" in text
        assert "esc back" in text
        assert "╭" not in text
        await screen.settle()
        assert "There are too few rows." in screen.text
