"""Painting the plane itself: tinted regions, their borders and names, and the rows."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from textual.color import Color

from ....core.base.arrays import Array, Bools, Floats
from ....core.base.text import width as text_width
from ....core.workbench.map.plane import Plane
from ....core.workbench.map.regions import OUTSIDE
from ..drawing.canvas import Canvas
from .palette import Palette, coloured, glyph, shape_of_height

# How much of its colour a region has when its class only ties, and how much more when it is pure.
PALEST = 0.1
TINT_RANGE = 0.2
VALUE_TINT = 0.36
# What is left of a tint, and of a row's colour, outside the cursor's node.
UNLIT_TINT = 0.55
UNLIT_ROW = 0.65
# Tints go in so many steps, which keeps the styles few.
STEPS = 32
# With no colour: what fills the cursor's region, and a forest's values from low to high.
STIPPLE = "░"
SHADES = " ░▒▓"


class Border(NamedTuple):
    """A border hugs the side of a cell, and so lies just where one tint meets the next."""

    # The grid's axis that it crosses.
    axis: int
    thin: str
    lit: str
    from_other_side: str

    def changes(self, grid: Array) -> Bools:
        """The cells that differ from the one before them."""
        return np.asarray(np.diff(grid, axis=self.axis, prepend=grid.take([0], self.axis)) != 0)


LYING = Border(0, "▁", "▂", "▔")
UPRIGHT = Border(1, "▏", "▍", "▕")


class Field:
    """Paints on a canvas, with the plane's lowest cell at `left` and `bottom`."""

    def __init__(self, plane: Plane, palette: Palette, canvas: Canvas, left: int, bottom: int) -> None:
        self._plane = plane
        self._palette = palette
        self._canvas = canvas
        self._left = left
        self._bottom = bottom
        self._regression = plane.subject.words.schema.regression
        self._free = np.ones(plane.regions.shape, np.bool_)
        self._tints = self._tint_of_each_cell()

    def paint(self) -> None:
        self._fill()
        self._prediction_line()
        self._rows()
        self._borders()
        self._names()

    def _heights(self, values: Floats) -> Floats:
        low, high = self._plane.value_range
        return np.clip((values - low) / (high - low or 1), 0, 1)

    def _colour(self, target: float) -> Color:
        if self._regression:
            return self._palette.of_height(float(self._heights(np.array(target))))
        return self._palette.of_class(int(target))

    def _tint_of_each_cell(self) -> list[list[Color]]:
        plane, palette = self._plane, self._palette
        if self._regression:
            hues = np.rint(self._heights(plane.predictions) * STEPS)
            strengths = np.full(hues.shape, VALUE_TINT)
        else:
            ranked = np.sort(np.pad(plane.answers, [(0, 0), (0, 0), (1, 0)]), axis=2)
            lead = np.rint((ranked[..., -1] - ranked[..., -2]) * STEPS) / STEPS
            hues, strengths = plane.predictions, PALEST + TINT_RANGE * lead
        strengths = np.where(plane.in_cursor, strengths, UNLIT_TINT * strengths)
        lines = [list(zip(*pair, strict=True)) for pair in zip(hues.tolist(), strengths.tolist(), strict=True)]
        tints = {}
        for hue, strength in set().union(*lines):
            colour = palette.of_height(hue / STEPS) if self._regression else palette.of_class(hue)
            tints[hue, strength] = palette.background.blend(colour, strength)
        return [[tints[cell] for cell in line] for line in lines]

    def _put(self, up: int, across: int, text: str, ink: Color, bold: bool = False) -> None:
        paper = None if self._palette.colourless else self._tints[up][across]
        self._canvas.write(self._left + across, self._bottom - up, text, coloured(ink, paper, bold))

    def _mark(self, cells: Bools, text: str, ink: Color) -> None:
        for up, across in np.argwhere(cells).tolist():
            self._put(up, across, text, ink)
        self._free &= ~cells

    def _fill(self) -> None:
        plane, palette = self._plane, self._palette
        fills = np.full(plane.regions.shape, " ")
        if palette.colourless and not plane.in_cursor.all():
            fills[plane.in_cursor] = STIPPLE
        elif palette.colourless and self._regression and plane.subject.is_forest:
            shade = np.rint(self._heights(plane.predictions) * (len(SHADES) - 1))
            fills = np.array(list(SHADES))[shade.astype(np.int64)]
        faint = palette.background.blend(palette.foreground, 0.4)
        for up, line in enumerate(fills.tolist()):
            for across, fill in enumerate(line):
                self._put(up, across, fill, faint)

    def _prediction_line(self) -> None:
        """With the target up the side, a regression's answers make a staircase."""
        plane = self._plane
        if self._regression and plane.axes.up is None and plane.up.bands is None:
            cells = np.array([plane.up.cell(value) for value in plane.predictions[0]])
            self._mark(np.arange(plane.up.size)[:, None] == cells, "━", self._palette.foreground)

    def _borders(self) -> None:
        plane, palette = self._plane, self._palette
        if plane.subject.is_forest and not palette.colourless:
            # Its tints fade into one another, which a line would belie.
            return
        inside = plane.lit_branches != OUTSIDE
        ink = palette.background.blend(palette.foreground, 0.6)
        lit = {way: way.changes(plane.lit_branches) & inside & ~way.changes(inside) for way in (LYING, UPRIGHT)}
        for way, cells in lit.items():
            if plane.dots.level is not None:
                # Density fills every cell, so the lit cut goes over it.
                self._free |= cells
            self._line(way, cells, way.lit, palette.accent)
        for way, cells in lit.items():
            self._line(way, way.changes(plane.regions) & ~cells, way.thin, ink)

    def _line(self, way: Border, cells: Bools, text: str, ink: Color) -> None:
        """Where a row or another line has a cell, the line goes on in the cell across the border."""
        displaced = np.roll(cells & ~self._free, -1, way.axis)
        self._mark(cells & self._free, text, ink)
        self._mark(displaced & self._free, way.from_other_side, ink)

    def _rows(self) -> None:
        dots = self._plane.dots
        chosen = self._plane.in_cursor if dots.chosen is None else dots.chosen
        filled = ~np.isnan(dots.target)
        heights = self._heights(dots.target)
        for up, across in np.argwhere(filled).tolist():
            if self._regression:
                shape, ink = shape_of_height(heights[up, across]), self._palette.of_height(heights[up, across])
            else:
                shape = int(dots.target[up, across])
                ink = self._palette.of_class(shape)
            if not chosen[up, across]:
                ink = self._tints[up][across].blend(ink, UNLIT_ROW)
            thinness = 0 if dots.level is None else len(dots.least_rows) - 1 - int(dots.level[up, across])
            self._put(up, across, glyph(shape, thinness), ink)
            # A name or a line may cover the thinnest density, but no row that is drawn by itself.
            self._free[up, across] &= thinness > 1

    def _names(self) -> None:
        """Each region's answer, where it has room."""
        plane = self._plane
        if self._regression and plane.subject.is_forest:
            return
        for region in np.unique(plane.regions):
            cells = plane.regions == region
            answers = np.unique(plane.predictions[cells])
            if len(answers) > 1:
                continue
            name = plane.subject.words.answer(answers[0].item())
            if place := _room_for(text_width(name) + 2, cells & self._free, cells):
                up, across = place
                ink = self._colour(answers[0]).blend(self._palette.foreground, 0.45)
                if not plane.in_cursor[place]:
                    ink = self._tints[up][across].blend(ink, UNLIT_ROW)
                self._put(up, across, f" {name} ", ink, bold=True)


def _room_for(width: int, free: Bools, region: Bools) -> tuple[int, int] | None:
    """Where a run of free cells starts: clear of what is above and below if it can be, and near the region's middle."""
    if width > free.shape[1]:
        return None
    fits = sliding_window_view(free, width, axis=1).all(axis=2)
    padded = np.pad(fits, [(1, 1), (0, 0)])
    clear = fits & padded[:-2] & padded[2:]
    places = np.argwhere(clear if clear.any() else fits)
    if not len(places):
        return None
    # A cell is twice as high as it is wide.
    offsets = (places + np.array([0, (width - 1) / 2]) - np.argwhere(region).mean(axis=0)) * [2, 1]
    up, across = places[(offsets**2).sum(axis=1).argmin()].tolist()
    return up, across
