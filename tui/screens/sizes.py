"""The pruning curve: choosing the tree's size."""

from collections.abc import Callable, Iterable
from typing import Any, ClassVar

import numpy as np
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widget import Widget
from textual.widgets import Static

from ...core.base.errors import counted
from ...core.base.text import figure
from ...core.export.colours import PALETTE
from ...core.workbench.sizes import Sizes
from ...core.workbench.view import View
from ..styled_text import BOLD, plain, spaced, theme_styles
from ..widgets.plot import Chart, Plot, Point, Series
from ..widgets.tree import TreePanel
from .full_screen import FullScreen, titled
from .prompt import Prompt, typed_whole

MOST_POINTS = 300
TRAINING_COLOUR, VALIDATED_COLOUR = PALETTE[:2]


def _chart(sizes: Sizes, place: int) -> Chart:
    """Leaves run along a scale of powers of two."""
    x = np.log2(sizes.curve.leaves)
    training, validated = sizes.errors(validated=False), sizes.errors(validated=True)
    # The path ends with the smallest trees. All of those are drawn, and ever fewer of the larger ones.
    from_the_end = np.geomspace(1, len(sizes), MOST_POINTS).round().astype(np.int64)
    shown = np.union1d(len(sizes) - from_the_end, [place])[::-1]
    series = [
        Series(x[shown], training[shown], TRAINING_COLOUR, dashed=True),
        Series(x[shown], validated[shown], VALIDATED_COLOUR),
    ]
    powers = np.arange(np.ceil(x.min()), x.max() + 0.01, 1 + x.max() // 10).tolist()
    ticks = {power: f"{2**power:,.0f}" for power in powers}
    return Chart(series, Point(x[place], validated[place]), ticks, bottom=float(min(training.min(), validated.min())))


class SizeChooser(FullScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "move(1)", show=False, priority=True),
        Binding("right,l", "move(-1)", show=False, priority=True),
        Binding("enter", "adopt", show=False, priority=True),
        Binding("equals_sign", "type", show=False),
        Binding("z", "close", show=False),
    ]
    heading = "Pruning curve"
    keys = (("← →", "fewer or more leaves"), ("=", "type a size"), ("enter", "adopt"), ("↑ ↓", "tree"))

    def __init__(self, view: View, adopt: Callable[[dict[str, Any]], object]) -> None:
        super().__init__()
        self._view, self._adopt = view, adopt
        self._sizes: Sizes | None = None
        self._place = 0
        self._plot = Plot()
        self._reading = Static(id="reading")
        self._tree = TreePanel()
        self._box = Vertical(self._plot, self._reading)

    def body(self) -> Iterable[Widget]:
        yield titled(self._box, "Error against leaves")
        yield titled(self._tree, "The tree at this size")

    def on_mount(self) -> None:
        self.runner.submit(lambda: Sizes.of(self._view.timeline.training_set, self._view.tree), self._ready)

    def _ready(self, sizes: Sizes) -> None:
        self._sizes = sizes
        self._box.border_title = plain(
            f"{sizes.unit[0].upper()}{sizes.unit[1:]} against leaves, by {sizes.curve.method}"
        )
        if self._view.tree.edited:
            self._box.border_subtitle = plain("edits by hand saw every fold, which flatters the curve")
        self._go_to(sizes.nearest(self._view.tree.leaves) if self._view.timeline.finished else sizes.curve.chosen)

    def _go_to(self, place: int) -> None:
        if (sizes := self._sizes) is None:
            return
        self._place = place = max(0, min(place, len(sizes) - 1))
        self._plot.draw(_chart(sizes, place))
        self._reading.update(self._figures(sizes, place))
        self.runner.replace(lambda: sizes.tree(place), lambda tree: self._tree.show(tree, self._view.words))

    def _figures(self, sizes: Sizes, place: int) -> Text:
        leaves, chosen = sizes.curve.leaves, sizes.curve.chosen
        advice = "suggested" if place == chosen else f"{leaves[chosen]:,} suggested"
        return spaced(
            plain(f"◆ {counted(leaves[place], 'leaf', 'leaves')} ", theme_styles(self).accent),
            plain(f"⠂ ⠂ training {figure(sizes.errors(validated=False)[place])} ", TRAINING_COLOUR),
            plain(f"⠒⠒⠒ cross-validated {figure(sizes.errors(validated=True)[place])} ", VALIDATED_COLOUR),
            Text(f"({advice})", BOLD),
        )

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
