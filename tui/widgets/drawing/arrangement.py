"""Which nodes a drawing shows, and where each stands. Only the levels around the cursor are laid out."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ....core.tree.node import Node

# A level stops taking in children at this many boxes, but for those on the way to the cursor.
MOST_IN_LEVEL = 48
# Of more branches than this, only those nearest to the cursor are drawn.
MOST_BRANCHES = 24
GAP = 1


@dataclass(eq=False)
class Spot:
    """A node's place in the drawing."""

    node: Node
    level: int
    width: int = 0
    # The column of its middle, where its edges meet it.
    x: int = 0
    children: list["Spot"] = field(default_factory=list)

    @property
    def left(self) -> int:
        return self.x - self.width // 2

    @property
    def right(self) -> int:
        return self.left + self.width - 1

    @property
    def hides_subtree(self) -> bool:
        return not self.children and not self.node.is_leaf

    def walk(self) -> Iterator["Spot"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Extent(NamedTuple):
    """The first and the last column that one level of a subtree fills, counted from its top's middle."""

    left: int
    right: int


def _top(way: list[Node], levels: int, folded: Collection[int]) -> Node:
    """The highest node from which the cursor and its children are in sight."""
    cursor = way[-1]
    deepest = cursor.depth if cursor.is_leaf or cursor.id in folded else cursor.depth + 1
    return way[min(cursor.depth, max(0, deepest - levels + 1))]


def _branches_shown(node: Node, on_the_way: Collection[int]) -> list[Node]:
    children = node.children
    place = next((place for place, child in enumerate(children) if child.id in on_the_way), 0)
    first = max(0, min(place - MOST_BRANCHES // 2, len(children) - MOST_BRANCHES))
    return children[first : first + MOST_BRANCHES]


def in_sight(cursor: Node, levels: int, folded: Collection[int]) -> Spot:
    """The top of the nodes to draw, which have no widths or places yet."""
    way = cursor.lineage()
    on_the_way = {node.id for node in way}
    top = Spot(_top(way, levels, folded), 0)
    row = [top]
    for level in range(1, levels):
        below: list[Spot] = []
        for spot in row:
            node = spot.node
            if node.id not in folded and (len(below) < MOST_IN_LEVEL or node.id in on_the_way):
                spot.children = [Spot(child, level) for child in _branches_shown(node, on_the_way)]
                below += spot.children
        row = below
    return top


def _pack(spot: Spot, width_of: Callable[[Spot], int]) -> list[Extent]:
    """Put each subtree as close to the one before as their outlines allow, and each parent above their middle.

    Leaves each child's x relative to its parent's. Returns the subtree's outline, level by level.
    """
    spot.width = width_of(spot)
    outline: list[Extent] = []
    for child in spot.children:
        own = _pack(child, width_of)
        child.x = max((before.right + GAP + 1 - new.left for before, new in zip(outline, own, strict=False)), default=0)
        for level, extent in enumerate(own):
            if level < len(outline):
                outline[level] = Extent(outline[level].left, child.x + extent.right)
            else:
                outline.append(Extent(child.x + extent.left, child.x + extent.right))
    middle = (spot.children[0].x + spot.children[-1].x) // 2 if spot.children else 0
    for child in spot.children:
        child.x -= middle
    return [Extent(spot.left, spot.right), *(Extent(left - middle, right - middle) for left, right in outline)]


def arrange(top: Spot, width_of: Callable[[Spot], int]) -> int:
    """Give each spot its width and place, with the leftmost box at column 0. Returns the whole width."""
    outline = _pack(top, width_of)
    top.x = -min(extent.left for extent in outline)
    for spot in top.walk():
        for child in spot.children:
            child.x += spot.x
    return top.x + max(extent.right for extent in outline) + 1
