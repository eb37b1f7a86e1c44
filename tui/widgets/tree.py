"""The tree as an outline with a cursor, whose branches fold."""

from collections.abc import Callable

import numpy as np
from rich.text import Text
from textual.geometry import Region
from textual.strip import Strip

from ...core.base.arrays import Ints
from ...core.explain.labels import Words
from ...core.tree.node import Node
from ...core.tree.tree import NodePath, Tree
from ..styled_text import theme_styles
from .lines import Lines
from .outline import Marks, Outline


class TreePanel(Lines):
    headed = True
    # Both are set by `show`, before which the panel has no lines.
    _tree: Tree
    _words: Words

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id)
        self._marks = Marks()
        # Folds are kept by path, so that they outlast a step or an edit.
        self._folded: set[NodePath] = set()
        self._folded_nodes: set[int] = set()
        self.when_folded: Callable[[], object] = lambda: None
        # The node on each line.
        self._order: Ints = np.zeros(0, np.int64)
        # The lines of one repaint share an outline, so that its columns are measured once.
        self._being_painted: Outline | None = None

    @property
    def node(self) -> Node:
        """The node under the cursor."""
        return self._node_on(self.cursor)

    def _node_on(self, line: int) -> Node:
        return self._tree.node(self._order[line])

    def _line_of(self, node: Node) -> int:
        return int(np.argmax(self._order == node.id))

    def show(self, tree: Tree, words: Words, node: Node | None = None, marks: Marks | None = None) -> None:
        """The cursor goes to the node, or else to the root."""
        node = node or tree.root
        is_new = not self.count or self._tree is not tree
        if self.count and self._tree.schema is not tree.schema:
            self._folded.clear()
        self._tree, self._words = tree, words
        self._marks = marks or Marks()
        path = node.path
        hiding = {fold for fold in self._folded if len(fold) < len(path) and fold == path[: len(fold)]}
        if is_new or hiding:
            self._folded -= hiding
            if node.id == self._marks.latest:
                self._folded.discard(path)
            self._lay_out()
        self._put_on(node)

    def open_only(self, node: Node) -> None:
        """Fold every branch that leaves the way to this node, and the node's own children."""
        way = node.lineage()
        self._folded = {child.path for above in way for child in above.children if child not in way}
        self._lay_out()
        self._put_on(node)

    def _is_split_at(self, path: NodePath) -> bool:
        node = self._tree.node(self._tree.find(path))
        return node.depth == len(path) and not node.is_leaf

    def _lay_out(self) -> None:
        tree = self._tree
        self._folded = set(filter(self._is_split_at, self._folded))
        self._folded_nodes = set(map(tree.find, self._folded))
        self._order = tree.top_to_bottom
        if self._folded:
            hidden = tree.below(np.isin(np.arange(len(tree)), list(self._folded_nodes)))
            self._order = self._order[~hidden[self._order]]

    def _put_on(self, node: Node) -> None:
        self.set_lines(len(self._order), self._line_of(node))

    def _toggle_fold(self) -> None:
        node = self.node
        self._folded ^= {node.path}
        self._lay_out()
        self._put_on(node)
        self.when_folded()

    def fold_like(self, other: "TreePanel") -> None:
        """Take on the folds and the cursor of another panel of the same tree."""
        self._folded = set(other._folded)
        self._lay_out()
        self._put_on(other.node)

    def action_choose(self) -> None:
        if self.count:
            self._toggle_fold()

    def action_sideways(self, by: int) -> None:
        if not self.count:
            return
        if by < 0:
            self._fold_or_go_up(self.node)
        else:
            self._unfold_or_go_down(self.node)

    def _fold_or_go_up(self, node: Node) -> None:
        if not node.is_leaf and node.id not in self._folded_nodes:
            self._toggle_fold()
        elif node.parent:
            self.go_to(self._line_of(node.parent))

    def _unfold_or_go_down(self, node: Node) -> None:
        if node.id in self._folded_nodes:
            self._toggle_fold()
        elif not node.is_leaf:
            self.go_to(self.cursor + 1)

    def label(self, index: int) -> str:
        return self._words.branch_to(self._node_on(index))

    def render_lines(self, crop: Region) -> list[Strip]:
        self._being_painted = self._outline(self.line_width) if self.count else None
        try:
            return super().render_lines(crop)
        finally:
            self._being_painted = None

    def _outline(self, width: int) -> Outline:
        if self._being_painted:
            return self._being_painted
        return Outline(self._tree, self._words, self._marks, self._folded_nodes, self.node, theme_styles(self), width)

    def heading(self, width: int) -> Text:
        return self._outline(width).heading()

    def line(self, index: int, width: int) -> Text:
        return self._outline(width).line(self._node_on(index))
