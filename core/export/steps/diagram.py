"""The tree at one step, as nested lists. The stylesheet draws them as boxes, or as an outline."""

from collections.abc import Collection
from dataclasses import dataclass

from ...base.errors import counted
from ...explain.labels import Words, size_of
from ...explain.leaf_reasons import why_stopped
from ...tree.node import Node
from ...tree.tree import Tree
from ..colours import fill_colour
from ..drawing import mark_lines
from ..markup import element, text_element
from .story import Story

MOST_BRANCHES = 12
# With more leaves than this, boxes side by side are wider than a notebook's cell.
MOST_LEAVES_ACROSS = 9


def branch_name(words: Words, node: Node) -> str:
    """A split that pruning took away may be on a column whose values are withheld."""
    parent = node.parent
    if parent is None or parent.split is None or parent.split.feature not in words.withheld:
        return words.branch_to(node)
    return f"{words.feature(parent.split.feature)}: {words.side(parent.split, parent.children.index(node))}"


def fits_across(story: Story) -> bool:
    leaves_shown = 1 + sum(len(node.children) - 1 for node in story.splits)
    return max(leaves_shown, story.finished.leaves) <= MOST_LEAVES_ACROSS


@dataclass(frozen=True, eq=False)
class Diagram:
    story: Story
    tree: Tree
    # The nodes whose children show.
    opened: Collection[Node]
    # The node that the step acts on, and the class that the stylesheet marks it by.
    focus: Node | None = None
    act: str = ""
    # Whether a split that is not opened is left out, and not merely still to come.
    is_last: bool = False

    def _remarks(self, node: Node) -> list[str]:
        marks = mark_lines(node, is_cut=self.is_last and not node.is_leaf and node not in self.opened)
        if node.is_leaf and not node.by_hand:
            marks.append(why_stopped(self.story.training_set, self.tree, node.id).brief)
        return marks

    def _box(self, node: Node) -> str:
        words = self.story.words
        figures = size_of(node)
        if node.rows and not words.schema.regression:
            figures += f" ({words.classes_in(node)})"
        parts = [text_element("span", branch_name(words, node), "branch"), text_element("span", figures)]
        if node not in self.opened:
            parts.append(text_element("span", f"→ {words.outcome(node.prediction)}", "answer"))
        parts += [text_element("span", remark, "remark") for remark in self._remarks(node)]
        return f'<div class=box style="background:{fill_colour(node)}">{" ".join(parts)}</div>'

    def _branches(self, node: Node) -> str:
        """The largest, and any that a step has opened."""
        children = node.children
        largest = sorted(children, key=lambda child: child.weight, reverse=True)[:MOST_BRANCHES]
        items = [self._item(child) for child in children if child in largest or child in self.opened]
        if left_out := len(children) - len(items):
            more = f"… {counted(left_out, 'smaller branch', 'smaller branches')} not drawn"
            items.append(element("li", text_element("div", more, "box")))
        return element("ul", "".join(items))

    def _item(self, node: Node) -> str:
        below = self._branches(node) if node in self.opened else ""
        return element("li", self._box(node) + below, self.act if node == self.focus else "")

    def html(self) -> str:
        style = "boxes" if fits_across(self.story) else "outline"
        return element("div", element("ul", self._item(self.tree.root)), style)
