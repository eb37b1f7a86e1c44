"""Drawing the boxes, and the edges between them."""

from dataclasses import dataclass, field
from itertools import pairwise

from rich.style import Style
from rich.text import Text

from ....core.base.text import width as text_width
from ....core.explain.labels import Words
from ....core.export.colours import VALUE_COLOUR, class_colour
from ....core.tree.node import Node
from ...styled_text import BOLD, ThemeStyles, bar, class_bar, fitted
from ..outline import Marks
from .arrangement import Spot
from .canvas import Canvas, Stroke, joint
from .captions import MOST_HEADING, MOST_LABEL, Caption, caption

# The lines from one level's top to the next's: a box of two lines or of one, and a line for the edges.
ROOMY, COMPACT = 5, 4
LEAST_BAR = 4
# An edge is thick if this share of the rows at the drawing's top goes down it, and dotted below the other.
THICK_SHARE = 0.3
DOTTED_SHARE = 0.05


@dataclass(frozen=True)
class Frame:
    """A box's border."""

    # Each is a corner, the line between, and the other corner.
    top: str
    bottom: str
    upright: str
    # Where a thin and a thick edge leave its bottom.
    outlets: str


PLAIN = Frame("╭─╮", "╰─╯", "│", "┬┰")
LIT = Frame("┏━┓", "┗━┛", "┃", "┯┳")
# The cursor has a border of its own, so that it shows without colour.
CURSOR = Frame("╔═╗", "╚═╝", "║", "╤╦")


def _stretched(border: str, width: int) -> str:
    return border[0] + border[1] * (width - 2) + border[-1]


def _cut(text: str, most: int) -> str:
    return text if text_width(text) <= most else fitted(text, most).plain.rstrip()


@dataclass(frozen=True, eq=False)
class Painter:
    words: Words
    marks: Marks
    cursor: Node
    styles: ThemeStyles
    top: Spot
    level_height: int
    _captions: dict[Spot, Caption] = field(default_factory=dict)

    def _caption(self, spot: Spot) -> Caption:
        if spot not in self._captions:
            self._captions[spot] = caption(self.words, spot, self.marks)
        return self._captions[spot]

    def width_of(self, spot: Spot) -> int:
        own = self._caption(spot)
        heading = min(text_width(own.heading), MOST_HEADING)
        if self.level_height == ROOMY:
            inside = max(heading, text_width(own.rows) + 1 + LEAST_BAR)
        else:
            inside = heading + 2 + text_width(own.rows)
        label = min(text_width(own.label), MOST_LABEL)
        # Under a split, the footnote keeps to one side of the edge.
        footnote = 2 * text_width(own.footnote) + 3 if spot.children else text_width(own.footnote)
        return max(inside, label + 2, footnote + 2) + 4

    def paint(self, canvas: Canvas) -> None:
        for spot in self.top.walk():
            if canvas.shows(spot.left, spot.right):
                self._box(canvas, spot)
            if spot.children and canvas.shows(spot.children[0].x, spot.children[-1].x):
                self._edges(canvas, spot)

    def _share(self, spot: Spot) -> float:
        return spot.node.rows / (self.top.node.rows or 1)

    def _stroke(self, spot: Spot) -> Stroke:
        return Stroke.THICK if self._share(spot) >= THICK_SHARE else Stroke.THIN

    def _colour(self, node: Node) -> str:
        return VALUE_COLOUR if self.words.schema.regression else class_colour(int(node.prediction))

    def _border_style(self, node: Node) -> Style | str:
        if node.id == self.marks.latest:
            return self.styles.accent
        if node == self.cursor:
            return self.styles.key
        return self._colour(node) if node.is_leaf else self.styles.muted

    def _frame(self, node: Node) -> Frame:
        if node == self.cursor:
            return CURSOR
        return LIT if node.id == self.marks.latest else PLAIN

    def _box(self, canvas: Canvas, spot: Spot) -> None:
        node = spot.node
        frame = self._frame(node)
        style = self._border_style(node)
        top = spot.level * self.level_height
        bottom = top + self.level_height - 2
        canvas.write(spot.left, top, _stretched(frame.top, spot.width), style)
        canvas.write(spot.left, bottom, _stretched(frame.bottom, spot.width), style)
        for y in range(top + 1, bottom):
            canvas.write(spot.left, y, frame.upright, style)
            canvas.write(spot.right, y, frame.upright, style)
        own = self._caption(spot)
        if own.label:
            self._centred(canvas, spot, top, f" {_cut(own.label, MOST_LABEL)} ", "")
        self._contents(canvas, spot, top + 1)
        footnote_style = self.styles.good if node.id == self.marks.upcoming else style
        if spot.children:
            canvas.write(spot.x, bottom, frame.outlets[self._stroke(spot) is Stroke.THICK], style)
        if own.footnote and spot.children:
            canvas.write(spot.right - text_width(own.footnote) - 3, bottom, f" {own.footnote} ", footnote_style)
        elif own.footnote:
            self._centred(canvas, spot, bottom, f" {own.footnote} ", footnote_style)

    def _centred(self, canvas: Canvas, spot: Spot, y: int, text: str, style: Style | str) -> None:
        canvas.write(spot.x - text_width(text) // 2, y, text, style)

    def _contents(self, canvas: Canvas, spot: Spot, y: int) -> None:
        own = self._caption(spot)
        heading = _cut(own.heading, MOST_HEADING)
        style = Style.parse(self._colour(spot.node)) + BOLD if own.is_answer else BOLD
        first = spot.left + 2
        if self.level_height == COMPACT:
            canvas.write(first, y, heading, style)
            canvas.write(spot.right - 1 - text_width(own.rows), y, own.rows, self.styles.muted)
            return
        self._centred(canvas, spot, y, heading, style)
        after_rows = canvas.write(first, y + 1, f"{own.rows} ", self.styles.muted)
        canvas.write_styled(after_rows, y + 1, self._bar(spot.node, spot.right - 1 - after_rows))

    def _bar(self, node: Node, width: int) -> Text:
        if self.words.schema.regression:
            # Even the least value has a stub of a bar.
            return bar(0.1 + 0.9 * node.height, width)
        return class_bar(node.rates or node.shares, width)

    def _edges(self, canvas: Canvas, spot: Spot) -> None:
        """One line joins the parent to its children. Each stretch is as thick as the rows that still pass along it."""
        y = (spot.level + 1) * self.level_height - 1
        style = self.styles.accent if spot.node.id == self.marks.latest else self.styles.muted
        drops = {child.x: self._stroke(child) for child in spot.children}
        joints = sorted({*drops, spot.x})
        stretches = [self._carried(spot, first, last) for first, last in pairwise(joints)]
        strokes = [Stroke.THICK if share >= THICK_SHARE else Stroke.THIN for share in stretches]
        for (first, last), share, stroke in zip(pairwise(joints), stretches, strokes, strict=True):
            across = "┄" if share < DOTTED_SHARE else joint(left=stroke, right=stroke)
            start = max(first + 1, canvas.left)
            canvas.write(start, y, across * (min(last, canvas.left + canvas.width) - start), style)
        for x, left, right in zip(joints, [Stroke.NONE, *strokes], [*strokes, Stroke.NONE], strict=True):
            up = self._stroke(spot) if x == spot.x else Stroke.NONE
            canvas.write(x, y, joint(up, drops.get(x, Stroke.NONE), left, right), style)

    def _carried(self, spot: Spot, first: int, last: int) -> float:
        """The share of the rows that go along the edge between these columns, away from the parent."""
        if last <= spot.x:
            return sum(self._share(child) for child in spot.children if child.x <= first)
        return sum(self._share(child) for child in spot.children if child.x >= last)
