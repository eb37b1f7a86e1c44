"""Choosing the nodes of a picture, so that it fits a page with its text still legible.

Sizes are in points, and are estimates of Graphviz's layout: asking Graphviz would take a process for each trial.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..base.text import width as text_width
from ..tree.node import Node
from .drawing import LINE_WIDTH, Box

INCH = 72
# Of 11-point text: a character's mean width, and a line's height.
CHARACTER = 6.0
LINE = 13.0
# A box's margins; the room between neighbours; and the room between levels.
MARGINS = 14.0
GAP = 10.0
LEVEL_GAP = 24.0
# How far a picture may shrink. It leaves text of 7 points or so.
LEAST_SCALE = 0.66
# The title, the legend and the remarks.
HEADING_HEIGHT = 110.0
# No page holds more branches of one node than this.
MOST_BRANCHES = 24
SHORT_LINE = 18


class Size(NamedTuple):
    width: float
    height: float


# What both A4 and Letter leave inside their margins.
PORTRAIT = Size(7.2 * INCH, 9.6 * INCH)
LANDSCAPE = Size(PORTRAIT.height, PORTRAIT.width)

# The children that are drawn, of each node that is drawn with any.
Opened = Mapping[Node, Sequence[Node]]


def _text_size(lines: Sequence[str]) -> Size:
    return Size(CHARACTER * max(map(text_width, lines), default=0) + MARGINS, LINE * len(lines) + MARGINS / 2)


class Span(NamedTuple):
    start: float
    end: float

    def moved(self, by: float) -> "Span":
        return Span(self.start + by, self.end + by)


# What a subtree takes up of each level, from its top down, measured from the middle of its top box.
Outline = list[Span]


def _side_by_side(siblings: Sequence[Outline]) -> Outline:
    """Their joint outline, with each as near to the one before as their levels allow, and the parent midway."""
    joint: Outline = []
    shift = 0.0
    for outline in siblings:
        shift = max((taken.end - span.start for taken, span in zip(joint, outline, strict=False)), default=0.0)
        moved = [span.moved(shift) for span in outline]
        shared = [Span(taken.start, span.end) for taken, span in zip(joint, moved, strict=False)]
        joint = [*shared, *joint[len(shared) :], *moved[len(shared) :]]
    return [span.moved(-shift / 2) for span in joint]


@dataclass(frozen=True)
class Layout:
    page: Size
    # Whether the tree runs from left to right, which has room for more leaves and fewer levels.
    sideways: bool = False
    # In characters. Shorter lines make room for more boxes across the page.
    line_width: int = LINE_WIDTH

    def _room_for(self, box: Box) -> tuple[float, float]:
        """What a box and the edge to it take up: along its level, and from the level before."""
        own = _text_size(box.lines)
        if self.sideways:
            return own.height + GAP, own.width + LEVEL_GAP
        label = _text_size(box.edge)
        # A label stands to one side of its edge, and so juts out.
        return max(own.width, 1.2 * label.width) + GAP, own.height + label.height + LEVEL_GAP

    def holds(self, drawn: Sequence[Box]) -> bool:
        """The boxes come each before its children."""
        depths: dict[int | None, int] = {None: -1}
        levels: dict[int, float] = defaultdict(float)
        for box in drawn:
            depth = depths[box.node] = depths[box.parent] + 1
            _, from_level_before = self._room_for(box)
            levels[depth] = max(levels[depth], from_level_before)
        # The boxes come from last to first, so each finds its children's outlines ready, the last child's first.
        below: dict[int | None, list[Outline]] = defaultdict(list)
        for box in reversed(drawn):
            along_level, _ = self._room_for(box)
            own = Span(-along_level / 2, along_level / 2)
            below[box.parent].append([own, *_side_by_side(below[box.node])])
        (whole,) = below[None]
        breadth = max(span.end for span in whole) - min(span.start for span in whole)
        length = sum(levels.values())
        size = Size(length, breadth) if self.sideways else Size(breadth, length)
        return (
            size.width * LEAST_SCALE <= self.page.width
            and (size.height + HEADING_HEIGHT) * LEAST_SCALE <= self.page.height
        )


def layouts_on(page: Size) -> list[Layout]:
    return [Layout(page, sideways, width) for sideways in (False, True) for width in (LINE_WIDTH, SHORT_LINE)]


def _ways_to_open(node: Node) -> list[list[Node]]:
    """All its children, and then ever fewer of the largest, each time in the branches' order."""
    children = node.children
    largest_first = sorted(children, key=lambda child: child.rows, reverse=True)
    counts = range(min(len(children), MOST_BRANCHES), 1, -1)
    return [sorted(largest_first[:count], key=lambda child: child.id) for count in counts] or [children]


def opened_within(layout: Layout, root: Node, draw: Callable[[Opened], Sequence[Box]]) -> Opened:
    """Opens the splits that gain most, for as long as the page holds them. The root's is opened in any case."""
    opened: dict[Node, Sequence[Node]] = {}
    waiting = [] if root.is_leaf else [root]
    while waiting:
        node = max(waiting, key=lambda each: each.gain * each.weight)
        waiting.remove(node)
        ways = _ways_to_open(node)
        fitting = (children for children in ways if layout.holds(draw(opened | {node: children})))
        children = next(fitting, ways[-1] if node.is_root else None)
        if children is not None:
            opened[node] = children
            waiting += [child for child in children if not child.is_leaf]
    return opened
