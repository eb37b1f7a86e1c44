"""The pruning curve: choosing the tree's size."""

from collections.abc import Callable, Iterable
from typing import Any, ClassVar

import numpy as np
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Static

from ...core.base.arrays import Floats
from ...core.base.errors import counted
from ...core.base.text import figure
from ...core.export.colours import PALETTE
from ...core.workbench.sizes import Sizes, Trace
from ...core.workbench.view import View
from ..styled_text import BOLD, plain, spaced, theme_styles
from ..widgets.chart import Band, Chart, Point, Series, Stroke
from ..widgets.outline import Marks
from ..widgets.plot import Plot
from ..widgets.tree import TreePanel
from .full_screen import FullScreen, titled
from .prompt import Prompt, typed_whole

MOST_POINTS = 300
TRAINING_COLOUR, VALIDATED_COLOUR, HELD_OUT_COLOUR = PALETTE[:3]


def _chart(trace: Trace, place: int) -> Chart:
    """Leaves run along a scale of powers of two. The legend has each line's figure at the size in hand."""
    x = np.log2(trace.leaves)
    # The path ends with the smallest trees. All of those are drawn, and ever fewer of the larger ones.
    from_the_end = np.geomspace(1, len(x), MOST_POINTS).round().astype(np.int64)
    shown = np.union1d(len(x) - from_the_end, [place])[::-1]

    def line(name: str, y: Floats, colour: str, stroke: Stroke, band: Band | None = None) -> Series:
        return Series(x[shown], y[shown], colour, stroke, f"{name} {figure(y[place])}", band)

    band = Band("± 1 std. error", trace.low[shown], trace.high[shown])
    series = [
        line("training", trace.training, TRAINING_COLOUR, Stroke.DASHED),
        line("validated", trace.validated, VALIDATED_COLOUR, Stroke.HEAVY, band),
    ]
    if trace.held_out is not None:
        series.append(line("held-out", trace.held_out, HELD_OUT_COLOUR, Stroke.DOTTED))
    powers = np.arange(np.ceil(x.min()), x.max() + 0.01, 1 + x.max() // 10).tolist()
    ticks = {power: f"{2**power:,.0f}" for power in powers} or {float(x[place]): f"{trace.leaves[place]:,}"}
    return Chart(series, Point(x[place], trace.validated[place]), ticks, "leaves, log scale", trace.unit)


class CurvePlot(Plot):
    def show(self, trace: Trace, leaves: int) -> None:
        self.display = True
        self.border_title = plain(f"{trace.unit[0].upper()}{trace.unit[1:]} against leaves")
        self.border_subtitle = plain(f"keeps {counted(trace.leaves[trace.best], 'leaf', 'leaves')}")
        self.draw(_chart(trace, trace.nearest(leaves)))


class SizeChooser(FullScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "move(1)", show=False, priority=True),
        Binding("right,l", "move(-1)", show=False, priority=True),
        Binding("enter", "adopt", show=False, priority=True),
        Binding("equals_sign", "type", show=False),
        Binding("z", "close", show=False),
    ]
    DEFAULT_CSS = """
    SizeChooser #curves { height: 60%; min-height: 15; }
    """
    heading = "Pruning curve"
    keys = (("← →", "fewer or more leaves"), ("=", "type a size"), ("enter", "adopt"), ("↑ ↓", "tree"))

    def __init__(self, view: View, adopt: Callable[[dict[str, Any]], object]) -> None:
        super().__init__()
        self._view, self._adopt = view, adopt
        self._sizes: Sizes | None = None
        self._place = 0
        self._tree = TreePanel()
        self._errors = CurvePlot()
        self._ranking = CurvePlot()
        self._ranking.display = False
        self._verdict = Static(classes="reading")

    def body(self) -> Iterable[Widget]:
        yield Horizontal(titled(self._errors, "Error against leaves"), titled(self._ranking, ""), id="curves")
        yield self._verdict
        yield titled(self._tree, "The tree at this size")

    def on_mount(self) -> None:
        view = self._view
        self.wait_for(
            "The pruning curve needs the whole tree, and another for each fold.",
            lambda: Sizes.of(view.timeline.training_set, view.tree, view.experiment.test),
            self._ready,
        )

    def _ready(self, sizes: Sizes) -> None:
        self._sizes = sizes
        self._go_to(sizes.nearest(self._view.tree.leaves) if self._view.timeline.finished else sizes.suggested)

    def _go_to(self, place: int) -> None:
        if (sizes := self._sizes) is None:
            return
        self._place = place = max(0, min(place, len(sizes) - 1))
        for box, trace in zip((self._errors, self._ranking), sizes.traces, strict=False):
            box.show(trace, int(sizes.leaves[place]))
        self._verdict.update(self._advice(sizes, place))
        words, marks = self._view.words, Marks(event=self._view.event)
        self.runner.replace(lambda: sizes.tree(place), lambda tree: self._tree.show(tree, words, marks=marks))

    def _advice(self, sizes: Sizes, place: int) -> Text:
        styles = theme_styles(self)
        advice = "suggested" if place == sizes.suggested else f"{sizes.leaves[sizes.suggested]:,} suggested"
        basis = f"by {sizes.curves.strength.validation}"
        if self._view.tree.edited:
            basis = "edits by hand saw every fold, which flatters the curves"
        elif sizes.curves.ranking:
            basis = f"what either curve keeps, {basis}"
        size = plain(f"◆ {counted(sizes.leaves[place], 'leaf', 'leaves')}", styles.accent)
        return spaced(size, Text(f"({advice})", BOLD), plain(basis, styles.muted))

    def action_move(self, by: int) -> None:
        self._go_to(self._place + by)

    def action_type(self) -> None:
        if sizes := self._sizes:
            self.app.push_screen(
                Prompt(
                    "How many leaves?",
                    "The nearest size on the curve is shown.",
                    lambda text: self._go_to(sizes.nearest(typed_whole(text))),
                )
            )

    def action_adopt(self) -> None:
        if self._sizes and self.is_active:
            self.action_close()
            self._adopt(self._sizes.settings(self._place))
