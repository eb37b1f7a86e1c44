"""A line chart in braille dots. It has no frame, so that it still reads when five lines high."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from rich.style import Style
from rich.text import Text
from textual.widget import Widget

from ...core.base.arrays import Floats, Ints
from ...core.base.text import figure
from ...core.base.text import width as text_width
from ..styled_text import fitted, theme_styles

BRAILLE = 0x2800
# The bit of each dot in a cell, four down and two across.
DOTS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])


class Point(NamedTuple):
    x: float
    y: float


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
    mark: Point
    # The label of each place on the x axis that has one.
    ticks: Mapping[float, str]
    bottom: float = 0

    @property
    def top(self) -> float:
        return max(self.mark.y, *(float(each.y.max()) for each in self.series)) or 1.0

    def across(self, x: Floats | float, size: int) -> Ints:
        """Which of `size` places from the left each x falls on."""
        low = min(each.x.min() for each in self.series)
        high = max(each.x.max() for each in self.series)
        return np.asarray(
            np.clip(np.rint((np.asarray(x) - low) / (high - low or 1) * (size - 1)), 0, size - 1), np.int64
        )

    def down(self, y: Floats | float, size: int) -> Ints:
        """Which of `size` places from the top each y falls on."""
        share = (self.top - np.asarray(y)) / (self.top - self.bottom or 1)
        return np.asarray(np.clip(np.rint(share * (size - 1)), 0, size - 1), np.int64)

    def braille(self, series: Series, width: int, height: int) -> Ints:
        """Each cell's braille bits."""
        # Enough points between each two of the series' own that the line has no gap.
        count = len(series.x)
        along = np.linspace(0, count - 1, (count - 1) * max(8, 4 * width // count) + 1)
        xs = np.interp(along, np.arange(count), series.x)
        ys = np.interp(along, np.arange(count), series.y)
        x, y = self.across(xs, 2 * width), self.down(ys, 4 * height)
        if series.dashed:
            on_a_dash = x % 4 == 0
            x, y = x[on_a_dash], y[on_a_dash]
        bits = np.zeros((height, width), np.int64)
        np.bitwise_or.at(bits, (y // 4, x // 2), DOTS[y % 4, x % 2])
        return bits


class Plot(Widget):
    _chart: Chart | None = None

    def draw(self, chart: Chart) -> None:
        self._chart = chart
        self.refresh()

    def _axis(self, chart: Chart, width: int) -> str:
        line = ""
        for tick, label in sorted(chart.ticks.items()):
            centre, size = int(chart.across(tick, 2 * width)) // 2, text_width(label)
            gap = max(0, min(centre - size // 2, width - size)) - text_width(line)
            # A label that would touch the one before it is left out.
            if gap > 0 or not line:
                line += " " * gap + label
        return line

    def _cells(self, chart: Chart, width: int, height: int) -> list[list[tuple[str, Style]]]:
        styles = theme_styles(self)
        mark_column = int(chart.across(chart.mark.x, 2 * width)) // 2
        mark_row = int(chart.down(chart.mark.y, 4 * height)) // 4
        cells = [[("┊" if x == mark_column else " ", styles.muted) for x in range(width)] for _ in range(height)]
        for series in chart.series:
            bits = chart.braille(series, width, height)
            style = Style.parse(series.colour)
            for y, x in np.argwhere(bits).tolist():
                cells[y][x] = chr(BRAILLE + bits[y, x]), style
        cells[mark_row][mark_column] = "◆", styles.accent
        return cells

    def render(self) -> Text:
        if (chart := self._chart) is None:
            return Text()
        muted = theme_styles(self).muted
        top, bottom = f"{figure(chart.top)} ┤", f"{figure(chart.bottom)} ┤"
        margin = max(text_width(top), text_width(bottom)) + 1
        width, height = max(2, self.size.width - margin - 1), max(1, self.size.height - 1)
        labels = {height - 1: bottom, 0: top}
        lines = [
            Text.assemble(fitted(labels.get(y, "│"), margin, muted, right=True), *cells)
            for y, cells in enumerate(self._cells(chart, width, height))
        ]
        lines.append(Text(" " * margin + self._axis(chart, width), muted))
        return Text("\n", no_wrap=True).join(lines)
