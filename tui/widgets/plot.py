"""A line chart in braille dots. It has no frame, so that it still reads when five lines high."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from rich.style import Style
from rich.text import Text
from textual.widget import Widget

from ...core.base.arrays import Floats, Ints
from ...core.base.text import figure
from ..styled_text import fitted, theme_styles

BRAILLE = 0x2800
# The bit of each dot in a cell, four down and two across.
DOTS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])


@dataclass(frozen=True)
class Series:
    x: Floats
    y: Floats
    colour: str
    # So that two series differ by more than colour.
    dashed: bool = False


@dataclass(frozen=True)
class Chart:
    series: Sequence[Series]
    mark: tuple[float, float]
    ticks: Sequence[float]
    label: Callable[[float], str]
    bottom: float = 0

    @property
    def top(self) -> float:
        return max(self.mark[1], *(float(each.y.max()) for each in self.series)) or 1.0

    def across(self, x: Floats | float, size: int) -> Ints:
        low, high = min(each.x.min() for each in self.series), max(each.x.max() for each in self.series)
        return np.asarray(
            np.clip(np.rint((np.asarray(x) - low) / (high - low or 1) * (size - 1)), 0, size - 1), np.int64
        )

    def down(self, y: Floats | float, size: int) -> Ints:
        share = (self.top - np.asarray(y)) / (self.top - self.bottom or 1)
        return np.asarray(np.clip(np.rint(share * (size - 1)), 0, size - 1), np.int64)

    def cells(self, series: Series, width: int, height: int) -> Ints:
        """Each cell's braille bits."""
        along = np.linspace(0, len(series.x) - 1, (len(series.x) - 1) * max(8, 4 * width // len(series.x)) + 1)
        xs, ys = (np.interp(along, np.arange(len(series.x)), values) for values in (series.x, series.y))
        x, y = self.across(xs, 2 * width), self.down(ys, 4 * height)
        kept = x % 4 == 0 if series.dashed else x >= 0
        bits = np.zeros((height, width), np.int64)
        np.bitwise_or.at(bits, (y[kept] // 4, x[kept] // 2), DOTS[y[kept] % 4, x[kept] % 2])
        return bits


class Plot(Widget):
    _chart: Chart | None = None

    def draw(self, chart: Chart) -> None:
        self._chart = chart
        self.refresh()

    def _axis(self, chart: Chart, width: int) -> str:
        line = ""
        for tick in sorted(chart.ticks):
            label = chart.label(tick)
            start = max(0, min(int(chart.across(tick, 2 * width)) // 2 - len(label) // 2, width - len(label)))
            if start > len(line) or not line:
                line = line.ljust(start) + label
        return line

    def render(self) -> Text:
        if (chart := self._chart) is None:
            return Text()
        styles, margin = theme_styles(self), max(len(figure(chart.top)), len(figure(chart.bottom))) + 3
        width, height = max(2, self.size.width - margin - 1), max(1, self.size.height - 1)
        column, mark_row = (
            int(chart.across(chart.mark[0], 2 * width)) // 2,
            int(chart.down(chart.mark[1], 4 * height)) // 4,
        )
        cells = [[("┊" if x == column else " ", styles.muted) for x in range(width)] for _ in range(height)]
        for series in chart.series:
            bits, style = chart.cells(series, width, height), Style.parse(series.colour)
            for y, x in np.argwhere(bits).tolist():
                cells[y][x] = chr(BRAILLE + bits[y, x]), style
        cells[mark_row][column] = "◆", styles.accent
        labels = {height - 1: f"{figure(chart.bottom)} ┤", 0: f"{figure(chart.top)} ┤"}
        lines = [
            Text.assemble(fitted(labels.get(y, "│"), margin, styles.muted, right=True), *own)
            for y, own in enumerate(cells)
        ]
        return Text("\n", no_wrap=True).join([*lines, Text(" " * margin + self._axis(chart, width), styles.muted)])
