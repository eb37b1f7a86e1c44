"""Painting the plane itself: tinted regions, their borders and names, and the rows."""

from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from rich.text import Text
from textual.color import Color

from ....core.base.arrays import Array, Bools
from ....core.base.text import width as text_width
from ....core.workbench.map.plane import Plane
from ....core.workbench.map.regions import OUTSIDE
from ..drawing.canvas import COVERED, Cell
from .palette import Palette, coloured, glyph, shape_of_height

# How much of its colour a region has when its class only ties, and how much more when it is pure.
PALEST = 0.13
TINT_RANGE = 0.19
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
    """The plane's cells, each with its text and style."""

    def __init__(self, plane: Plane, palette: Palette) -> None:
        self._plane = plane
        self._palette = palette
        self._regression = plane.subject.words.schema.regression
        self._free = np.ones(plane.regions.shape, np.bool_)
        self._tints = self._tint_of_each_cell()
        self._cells = self._empty_cells()
        self._prediction_line()
        self._rows()
        self._borders()
        self._names()

    def line(self, up: int) -> Text:
        runs = groupby(self._cells[up], key=lambda cell: cell.style)
        return Text.assemble(*(("".join(cell.text for cell in run), style) for style, run in runs), end="")

    def _in_steps(self, targets: Array) -> Array:
        """Class codes as they are, and values as steps of the colour scale. NaN stays."""
        if not self._regression:
            return targets
        low, high = self._plane.value_range
        return np.rint(STEPS * np.clip((targets - low) / (high - low or 1), 0, 1))

    def _colour(self, step: float) -> Color:
        return self._palette.of_height(step / STEPS) if self._regression else self._palette.of_class(int(step))

    def _tint_of_each_cell(self) -> list[list[Color]]:
        plane = self._plane
        if self._regression:
            strengths = np.full(plane.regions.shape, VALUE_TINT)
        else:
            ranked = np.sort(np.pad(plane.answers, [(0, 0), (0, 0), (1, 0)]), axis=2)
            lead = np.rint((ranked[..., -1] - ranked[..., -2]) * STEPS) / STEPS
            strengths = PALEST + TINT_RANGE * lead
        strengths = np.where(plane.in_cursor, strengths, UNLIT_TINT * strengths)
        tint = cache(lambda step, strength: self._palette.background.blend(self._colour(step), strength))
        lines = zip(self._in_steps(plane.predictions).tolist(), strengths.tolist(), strict=True)
        return [list(map(tint, *line)) for line in lines]

    def _cell(self, text: str, ink: Color, tint: Color, bold: bool = False) -> Cell:
        return Cell(text, coloured(ink, None if self._palette.colourless else tint, bold))

    def _put(self, up: int, across: int, text: str, ink: Color, bold: bool = False) -> None:
        self._cells[up][across] = self._cell(text, ink, self._tints[up][across], bold)

    def _mark(self, cells: Bools, text: str, ink: Color) -> None:
        for up, across in np.argwhere(cells).tolist():
            self._put(up, across, text, ink)
        self._free &= ~cells

    def _empty_cells(self) -> list[list[Cell]]:
        plane, palette = self._plane, self._palette
        fills = np.full(plane.regions.shape, " ")
        if palette.colourless and not plane.in_cursor.all():
            fills[plane.in_cursor] = STIPPLE
        elif palette.colourless and self._regression and plane.subject.is_forest:
            shade = np.rint(self._in_steps(plane.predictions) / STEPS * (len(SHADES) - 1))
            fills = np.array(list(SHADES))[shade.astype(np.int64)]
        faint = palette.background.blend(palette.foreground, 0.4)
        cell = cache(lambda fill, tint: self._cell(fill, faint, tint))
        return [list(map(cell, line, tints)) for line, tints in zip(fills.tolist(), self._tints, strict=True)]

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

    def _dot(self, step: float, thinness: int, is_chosen: bool, tint: Color) -> Cell:
        shape = shape_of_height(step / STEPS) if self._regression else int(step)
        ink = self._colour(step)
        return self._cell(glyph(shape, thinness), ink if is_chosen else tint.blend(ink, UNLIT_ROW), tint)

    def _rows(self) -> None:
        dots = self._plane.dots
        chosen = self._plane.in_cursor if dots.chosen is None else dots.chosen
        filled = ~np.isnan(dots.target)
        thinness = np.zeros(filled.shape, np.int64) if dots.level is None else len(dots.least_rows) - 1 - dots.level
        dot = cache(self._dot)
        targets = self._in_steps(dots.target)
        looks = zip(targets[filled].tolist(), thinness[filled].tolist(), chosen[filled].tolist(), strict=True)
        for (up, across), look in zip(np.argwhere(filled).tolist(), looks, strict=True):
            self._cells[up][across] = dot(*look, self._tints[up][across])
        # A name or a line may cover the thinnest density, but no row that is drawn by itself.
        self._free &= ~filled | (thinness > 1)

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
                ink = self._colour(self._in_steps(answers).item()).blend(self._palette.foreground, 0.45)
                if not plane.in_cursor[place]:
                    ink = self._tints[up][across].blend(ink, UNLIT_ROW)
                # The name's first cell holds all of its text, since a character may be two cells wide.
                for covered in range(across, across + text_width(name) + 2):
                    self._put(up, covered, f" {name} " if covered == across else COVERED, ink, bold=True)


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
