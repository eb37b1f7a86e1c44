"""Drawing a chart: its axes and their names, solid lines, a band and a legend."""

from itertools import groupby

import numpy as np
from rich.style import Style
from rich.text import Text
from textual.color import Color
from textual.widget import Widget

from ...core.base.text import width as text_width
from ..styled_text import BOLD, ThemeStyles, fitted, plain, spaced, theme_styles, without_colour, wrapped
from .chart import Band, Chart, Scale, Series, Stroke

# Level, upright, then the corners that a rise begins and ends with, and those of a fall.
PIECES = {Stroke.HEAVY: tuple("━┃┛┏┓┗"), Stroke.DASHED: tuple("╌╎╯╭╮╰")}
EIGHTHS = " ▁▂▃▄▅▆▇█"
BAND_PATTERN = "░"
BAND_STRENGTH = 0.22
# In a lower panel, the x axis's name shares a line with the y axis's.
ROOMY_HEIGHT = 10
LEAST_ROWS = 2


class _Cells:
    """The inside of a chart, by row from the x axis up."""

    def __init__(self, chart: Chart, scale: Scale, width: int, styles: ThemeStyles) -> None:
        self._chart, self._scale, self._width = chart, scale, width
        self._styles = styles
        self._cells = [[(" ", styles.muted)] * width for _ in range(scale.rows)]
        self._cells[0] = [("─", styles.muted)] * width
        self._behind: list[dict[int, Style]] = [{} for _ in range(scale.rows)]

    def tick(self, column: int) -> None:
        self._cells[0][column] = "┬", self._styles.muted

    def shade(self, series: Series, band: Band, sample: Text) -> None:
        lows, highs = (
            self._scale.row(self._chart.by_column(series.x, edge, self._width)) for edge in (band.low, band.high)
        )
        pattern = sample.plain[0], self._styles.muted
        for column in range(self._width):
            for row in range(max(1, lows[column]), highs[column] + 1):
                self._cells[row][column] = pattern
                if isinstance(sample.style, Style):
                    self._behind[row][column] = sample.style

    def plumb_line(self) -> None:
        column = self._chart.column(self._chart.mark.x, self._width)
        for row in range(1, self._scale.rows):
            self._cells[row][column] = "┊", self._styles.accent

    def fill(self, series: Series) -> None:
        values = np.nan_to_num(self._chart.by_column(series.x, series.y, self._width))
        marked = self._chart.column(self._chart.mark.x, self._width)
        colour = Style.parse(series.colour)
        for column, height in enumerate(self._scale.up(values).tolist()):
            # The x axis runs through the middle of its row. Anything above zero shows a sliver.
            eighths = max(round(8 * (height - 0.5)), int(height > 0))
            style = self._styles.accent if column == marked else colour
            for row in range(1, self._scale.rows):
                if eighths > 0:
                    self._cells[row][column] = EIGHTHS[min(eighths, 8)], style
                eighths -= 8

    def trace(self, series: Series) -> None:
        level, upright, rise_from, rise_to, fall_from, fall_to = PIECES[series.stroke]
        style = Style.parse(series.colour)
        rows = self._scale.row(self._chart.by_column(series.x, series.y, self._width)).tolist()
        before = rows[0]
        for column, row in enumerate(rows):
            pieces = dict.fromkeys(range(min(before, row), max(before, row)), upright)
            if row > before:
                pieces |= {before: rise_from, row: rise_to}
            elif row < before:
                pieces |= {before: fall_from, row: fall_to}
            else:
                pieces[row] = level
            for place, piece in pieces.items():
                self._cells[place][column] = piece, style
            before = row

    def dot(self, series: Series) -> None:
        """The gaps let a line that runs beneath show through."""
        style = Style.parse(series.colour) + BOLD
        rows = self._scale.row(self._chart.by_column(series.x, series.y, self._width)).tolist()
        for column in range(0, self._width, 2):
            self._cells[rows[column]][column] = "•", style

    def scatter(self, series: Series) -> None:
        style = Style.parse(series.colour)
        for x, row in zip(series.x.tolist(), self._scale.row(series.y).tolist(), strict=True):
            self._cells[row][self._chart.column(x, self._width)] = Stroke.POINTS.value, style

    def mark(self) -> None:
        x, y = self._chart.mark
        self._cells[int(self._scale.row(y))][self._chart.column(x, self._width)] = "◆", self._styles.accent

    def line(self, row: int) -> Text:
        cells = self._cells[row].copy()
        for column, tint in self._behind[row].items():
            character, style = cells[column]
            cells[column] = character, style + tint
        # By identity, which is several times quicker than comparing styles.
        line = Text(end="")
        for _, run in groupby(cells, key=lambda cell: id(cell[1])):
            characters, styles = zip(*run, strict=True)
            line.append("".join(characters), styles[0])
        return line


def _flowed(items: list[Text], width: int) -> list[Text]:
    """As many to a line as fit."""
    lines: list[Text] = []
    for item in items:
        if lines and lines[-1].cell_len + item.cell_len + 2 <= width:
            lines[-1] = spaced(lines[-1], "", item)
        else:
            lines.append(item)
    return lines


class Plot(Widget):
    DEFAULT_CSS = "Plot { height: 1fr; }"
    _shown: Chart | str = "Working…"

    def draw(self, content: Chart | str) -> None:
        """A chart, or the reason why there is none."""
        self._shown = content
        self.refresh()

    def _band_sample(self, series: Series) -> Text:
        if without_colour():
            return Text(BAND_PATTERN * 2, end="")
        _, background = self.background_colors
        tint = background.blend(Color.parse(series.colour), BAND_STRENGTH)
        return Text("  ", Style(bgcolor=tint.rich_color), end="")

    def _legend(self, chart: Chart) -> list[Text]:
        items = []
        for series in chart.series:
            if series.name:
                items.append(spaced(plain(series.stroke.value, series.colour), series.name))
            if series.band:
                items.append(spaced(self._band_sample(series), series.band.name))
        return items

    def _tick_labels(self, chart: Chart, cells: _Cells, width: int) -> str:
        """The line under the x axis, which gets a tick for each label that has room."""
        line = ""
        for tick, label in sorted(chart.ticks.items()):
            column, size = chart.column(tick, width), text_width(label)
            gap = max(0, min(column - size // 2, width - size)) - text_width(line)
            if gap > 0 or not line:
                line += " " * gap + label
                cells.tick(column)
        return line

    def _paint(self, chart: Chart, cells: _Cells) -> None:
        for series in chart.series:
            if series.band:
                cells.shade(series, series.band, self._band_sample(series))
        cells.plumb_line()
        for series in chart.series:
            if series.stroke is Stroke.FILLED:
                cells.fill(series)
            elif series.stroke is Stroke.DOTTED:
                cells.dot(series)
            elif series.stroke is Stroke.POINTS:
                cells.scatter(series)
            else:
                cells.trace(series)
        cells.mark()

    def _axes_and_series(self, chart: Chart, height: int) -> list[Text]:
        styles = theme_styles(self)
        scale = Scale.fitting(*chart.y_range, rows=max(LEAST_ROWS, height - 1))
        labels = scale.labels
        margin = max(map(text_width, labels.values())) + len("  ┤")
        width = max(2, self.size.width - margin - 1)
        cells = _Cells(chart, scale, width, styles)
        tick_labels = self._tick_labels(chart, cells, width)
        self._paint(chart, cells)
        edges = {row: f"{label} {'┤' if row else '└'}" for row, label in labels.items()}
        lines = [
            Text.assemble(fitted(edges.get(row, "│"), margin, styles.muted, right=True), cells.line(row))
            for row in reversed(range(scale.rows))
        ]
        return [*lines, plain(" " * margin + tick_labels, styles.muted)]

    def _lines(self, chart: Chart) -> list[Text]:
        width, height = self.size
        names = [plain(f"↑ {chart.y_name}", BOLD)]
        x_name = plain(f"{chart.x_name} →", BOLD)
        foot = []
        if height >= ROOMY_HEIGHT:
            foot.append(fitted(x_name, width - 1, right=True))
        else:
            names.append(x_name)
        head = [spaced("", line) for line in _flowed(names + self._legend(chart), width - 1)]
        head = head[: max(0, height - LEAST_ROWS - 1)]
        return [*head, *self._axes_and_series(chart, height - len(head) - len(foot)), *foot]

    def render(self) -> Text:
        if isinstance(self._shown, Chart):
            lines = self._lines(self._shown)
        else:
            message = wrapped(self, self._shown, self.size.width - 2, theme_styles(self).muted)
            lines = [spaced("", line) for line in message]
        return Text("\n", no_wrap=True).join(fitted(line, self.size.width) for line in lines)
