"""Laying out a map: the plane, with marked axes, a legend and a word on the features that are held."""

import math

from rich.text import Text

from ....core.base.text import printable
from ....core.base.text import width as text_width
from ....core.data.columns import ColumnKind
from ....core.workbench.map.axis import Axis
from ....core.workbench.map.features import Axes
from ....core.workbench.map.plane import Mapper, Plane, Subject
from ....core.workbench.map.regions import OUTSIDE
from ...styled_text import BOLD, fitted, plain, spaced
from ..drawing.canvas import Canvas
from .field import Field
from .palette import Palette, coloured, glyph, shape_of_height

LEAST_WIDTH, LEAST_HEIGHT = 20, 4
# The heights from which there is a line for the name across, and one for a rule and one more for notes.
NAMED_HEIGHT, ROOMY_HEIGHT = 8, 16
# The room that a marked value gets on each axis.
TICK_COLUMNS, TICK_LINES = 7, 2
# The least room for the labels up the side. It holds most cuts, so that the plane keeps still from step to step.
LEAST_MARGIN = 5
LONGEST_CUT = 16
SCALE_CELLS = 12
# More classes than a line of any terminal can name.
MOST_NAMED = 60
GAP = Text("   ", end="")


def _name(subject: Subject, feature: int | None, axis: Axis, arrow: str, palette: Palette) -> Text:
    name = subject.words.target if feature is None else subject.words.feature(feature)
    text = spaced(plain(arrow, palette.styles.key), plain(name, BOLD))
    return spaced(text, plain(f"({axis.caveat})", palette.styles.muted)) if axis.caveat else text


def _legend(plane: Plane, palette: Palette, width: int) -> Text:
    words = plane.subject.words
    if words.schema.regression:
        heights = [cell / (SCALE_CELLS - 1) for cell in range(SCALE_CELLS)]
        scale = Text(end="").join(plain(glyph(shape_of_height(at)), coloured(palette.of_height(at))) for at in heights)
        low, high = (words.answer(end).removesuffix(".000") for end in plane.value_range)
        legend = spaced(low, scale, high)
    else:
        classes = range(min(MOST_NAMED, len(words.schema.classes)))
        legend = Text("  ", end="").join(
            spaced(plain(glyph(code), coloured(palette.of_class(code))), words.label(code)) for code in classes
        )
    named = spaced(plain(f"{words.target}:", palette.styles.muted), legend)
    return named if named.cell_len <= width else legend


def _notes(plane: Plane, palette: Palette) -> list[Text]:
    """What the picture cannot show by itself, the most needed first."""
    words, lit = plane.subject.words, plane.subject.lit_node
    notes = []
    if lit and lit.split and lit.split.feature not in plane.axes:
        notes.append(plain(f"{words.named(lit.split)} is off these axes", palette.styles.accent))
    elif not plane.in_cursor.any():
        notes.append(plain("this node is too small to see", palette.styles.accent))
    if plane.held:
        values = [
            f"{words.feature(feature)} = {'blank' if math.isnan(value) else words.value(feature, value)}"
            for feature, value in plane.held.items()
        ]
        notes.append(plain(f"held at {', '.join(values)}", palette.styles.muted))
    if levels := plane.dots.least_rows:
        marks = [f"{glyph(0, len(levels) - 1 - level)} {least:,}+" for level, least in enumerate(levels)]
        notes.append(plain(f"rows in a cell: {'  '.join(marks)}", palette.styles.muted))
    return notes


def _lit_tick(plane: Plane, feature: int | None, axis: Axis, room: int) -> dict[int, str]:
    """The lit cut's value, at the cell in which it is drawn, if it is on this axis."""
    lit = plane.subject.lit_node
    split = lit.split if lit and (plane.lit_branches != OUTSIDE).any() else None
    if split is None or split.feature != feature or not split.is_cut or axis.bands is not None:
        return {}
    labels = [plane.subject.words.value(feature, split.threshold)]
    if axis.spread.field.kind is ColumnKind.NUMERIC and not axis.spread.field.clock:
        labels += [f"≈{split.threshold:.{digits}g}" for digits in (4, 3, 2)]
    fitting = [label for label in labels if len(label) <= room]
    return {min(axis.cell(split.threshold) + 1, axis.size - 1): fitting[0]} if fitting else {}


class _Frame:
    def __init__(self, plane: Plane, palette: Palette, width: int, height: int) -> None:
        self._plane = plane
        self._palette = palette
        self._width = width
        self._height = height
        self._left = width - 1 - plane.across.size
        self._bottom = plane.up.size
        self._canvas = Canvas(0, width, height)
        self._field = Field(plane, palette)
        self._mark_up()
        self._mark_across()
        self._caption()

    def line(self, y: int) -> Text:
        line = self._canvas.line(y)
        if not 0 < y <= self._bottom:
            return line
        line.truncate(self._left)
        return Text.assemble(line, self._field.line(self._bottom - y), " ", end="")

    def _write(self, x: int, y: int, text: Text, room: int) -> None:
        self._canvas.write_styled(x, y, fitted(text, min(room, text.cell_len)))

    def _mark_up(self) -> None:
        plane, styles = self._plane, self._palette.styles
        room = self._left - 2
        lit = _lit_tick(plane, plane.axes.up, plane.up, room)
        ticks = _ticks_up(plane.up) | lit
        for cell in range(plane.up.size):
            style = styles.accent if cell in lit else styles.muted
            y = self._bottom - cell
            self._canvas.write(0, y, fitted(ticks.get(cell, ""), room, right=True).plain, style)
            rule = "┊" if cell < plane.up.blank_cells else "│"
            self._canvas.write(self._left - 1, y, "┤" if cell in ticks else rule, styles.muted)

    def _mark_across(self) -> None:
        plane, styles = self._plane, self._palette.styles
        axis = plane.across
        has_rule = self._height >= ROOMY_HEIGHT
        y = self._bottom + 1
        if has_rule:
            rule = ("┈" * axis.blank_cells).ljust(axis.size, "─")
            self._canvas.write(self._left - 1, y, "╰" + rule, styles.muted)
        lit = _lit_tick(plane, plane.axes.across, axis, LONGEST_CUT)
        ticks = axis.ticks(max(2, axis.size // TICK_COLUMNS))
        room = axis.size if axis.bands is None else max(LEAST_MARGIN, axis.size // len(ticks) - 1)
        taken: set[int] = set()
        for style, labels in ((styles.accent, lit), (styles.muted, ticks)):
            for cell, label in labels.items():
                size = min(room, text_width(printable(label)))
                x = max(0, min(self._left + cell - size // 2, self._width - size))
                # A label that would touch another is left out.
                if taken.isdisjoint(range(x - 1, x + size + 1)):
                    taken.update(range(x, x + size))
                    self._canvas.write(x, y + 1 if has_rule else y, fitted(label, size).plain, style)
                    if has_rule:
                        self._canvas.write(self._left + cell, y, "┬", styles.muted)

    def _caption(self) -> None:
        plane, palette = self._plane, self._palette
        up = _name(plane.subject, plane.axes.up, plane.up, "↑", palette)
        across = _name(plane.subject, plane.axes.across, plane.across, "→", palette)
        notes = _notes(plane, palette)
        width, last = self._width - 2, self._height - 1
        if self._height < NAMED_HEIGHT:
            self._write(1, 0, GAP.join([up, across, *notes, _legend(plane, palette, width // 3)]), width)
            return
        self._write(1, 0, up, width)
        room = width - up.cell_len - GAP.cell_len
        legend = _legend(plane, palette, room)
        self._write(1 + width - min(room, legend.cell_len), 0, legend, room)
        line_of_name = last - 1 if self._height >= ROOMY_HEIGHT else last
        self._write(1 + max(0, width - across.cell_len), line_of_name, across, width)
        beside_name = width - across.cell_len - GAP.cell_len
        if line_of_name == last:
            self._write(1, last, GAP.join(notes), beside_name)
            return
        text = GAP.join(notes)
        if text.cell_len > width:
            # The notes begin beside the name, if one line cannot hold them all.
            spaces = [place for place, character in enumerate(text.plain) if character == " "]
            fitting = [place for place in spaces if text_width(text.plain[:place]) <= beside_name]
            breaks = [place for place in fitting if text.plain[place - 1] in ", "]
            if breaks:
                self._write(1, line_of_name, text[: breaks[-1]], beside_name)
                text = text[breaks[-1] + 1 :]
        self._write(1, last, text, width)


def _ticks_up(axis: Axis) -> dict[int, str]:
    return axis.ticks(max(2, round(axis.size / TICK_LINES)))


def _lines_round_plane(height: int) -> int:
    if height >= ROOMY_HEIGHT:
        return 5
    return 3 if height >= NAMED_HEIGHT else 2


def painted(mapper: Mapper, subject: Subject, axes: Axes, palette: Palette, width: int, height: int) -> list[Text]:
    """The map's lines. This reads rows and touches no widget, so it belongs off the UI thread."""
    if width < LEAST_WIDTH or height < LEAST_HEIGHT:
        return [plain(" The map needs more room.", palette.styles.muted)]
    up = mapper.axis(subject, axes, axes.up, height - _lines_round_plane(height))
    longest = max(text_width(printable(label)) for label in _ticks_up(up).values())
    margin = min(max(LEAST_MARGIN, longest + 1), width // 3) + 2
    across = mapper.axis(subject, axes, axes.across, width - margin - 1)
    frame = _Frame(mapper.plane(subject, axes, across, up), palette, width, height)
    return [frame.line(y) for y in range(height)]
