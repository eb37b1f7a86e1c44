"""A small chart with a marked position."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from textual_plot import HiResMode, NumericAxisFormatter, PlotWidget

from ...core.arrays import Floats
from ...core.text import figure
from ..ink import ink_of


@dataclass(frozen=True)
class Series:
    x: Floats
    y: Floats
    colour: str
    # Dots in place of a line, so that two series differ by more than colour.
    dotted: bool = False


class _Labels(NumericAxisFormatter):
    def __init__(self, label: Callable[[float], str]) -> None:
        self._label = label

    def get_labels_for_ticks(self, ticks: Sequence[float]) -> list[str]:
        return [self._label(tick) for tick in ticks]


class Plot(PlotWidget, can_focus=False):
    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id, allow_pan_and_zoom=False)

    def draw(
        self, series: Sequence[Series], mark: tuple[float, float], ticks: Sequence[float], label: Callable[[float], str]
    ) -> None:
        top = max(float(each.y.max()) for each in series) or 1.0
        low, high = min(float(each.x.min()) for each in series), max(float(each.x.max()) for each in series)
        pad = (high - low) * 0.04 or 1.0
        self.margin_top, self.margin_bottom, self.margin_left = 0, 1, len(figure(top)) + 2
        self.clear()
        self.set_xlimits(low - pad, high + pad)
        self.set_ylimits(0, top * 1.05)
        self.set_x_formatter(_Labels(label))
        self.set_y_formatter(_Labels(figure))
        self.set_xticks(list(ticks))
        self.set_yticks([0, top / 2, top] if self.size.height > 8 else [0, top])
        ink = ink_of(self)
        self.add_v_line(mark[0], line_style=str(ink.muted))
        for each in series:
            if each.dotted or len(each.x) == 1:
                self.scatter(each.x, each.y, marker="·", marker_style=each.colour)
            else:
                self.plot(each.x, each.y, line_style=each.colour, hires_mode=HiResMode.BRAILLE)
        self.scatter(np.array(mark[:1]), np.array(mark[1:]), marker="◆", marker_style=str(ink.accent))
