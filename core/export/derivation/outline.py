"""The nodes that a derivation goes through, under their numbers, and their drawing."""

from dataclasses import dataclass, replace
from functools import cached_property

from ...base.errors import counted
from ...base.notes import Note
from ...tree.node import Node
from ...tree.tree import Tree
from ..document import Drawing
from ..drawing import Box, boxes
from ..request import ExportRequest

# More nodes than this are too many to read through, or to draw on one page.
MOST_NODES = 40
MOST_CHILDREN = 20


@dataclass(frozen=True, eq=False)
class Outline:
    request: ExportRequest

    @classmethod
    def of(cls, request: ExportRequest, tree: Tree) -> "Outline":
        return cls(replace(request, model=replace(request.model, trees=[tree])))

    @property
    def tree(self) -> Tree:
        return self.request.single

    @cached_property
    def nodes(self) -> list[Node]:
        """Each before its children."""
        depth = self.request.cut(MOST_NODES).depth
        found = []
        waiting = [self.tree.root]
        while waiting:
            node = waiting.pop()
            found.append(node)
            if node.depth < depth:
                waiting += reversed(node.children[:MOST_CHILDREN])
        return found

    @cached_property
    def numbers(self) -> dict[int, int]:
        """By the node's id, counted from 1."""
        return {node.id: number for number, node in enumerate(self.nodes, 1)}

    @property
    def is_whole(self) -> bool:
        return len(self.nodes) == len(self.tree)

    @property
    def notes(self) -> list[Note]:
        notes = self.request.cut(MOST_NODES).notes
        if any(len(node.children) > MOST_CHILDREN for node in self.nodes):
            notes.append(Note(f"Only the first {MOST_CHILDREN} branches of a node are followed.", code="branches-cut"))
        return notes

    def _numbered(self, box: Box) -> Box:
        lines = [f"Node {self.numbers[box.node]}", *box.lines]
        unfollowed = len(self.tree.children(box.node)) - MOST_CHILDREN
        if unfollowed > 0 and not box.is_cut:
            lines.append(f"… {counted(unfollowed, 'branch', 'branches')} not drawn")
        return replace(box, lines=lines)

    @property
    def boxes(self) -> list[Box]:
        """They keep to one page, however deep the text goes."""
        fitting = max(1, self.tree.deepest_within(MOST_NODES))
        drawn, _ = boxes(replace(self.request, depth=min(self.request.depth or fitting, fitting)))
        return [box for box in drawn if box.node in self.numbers]

    @property
    def drawing(self) -> Drawing:
        return Drawing([self._numbered(box) for box in self.boxes])
