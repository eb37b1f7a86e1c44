"""How a branch is named on a line that may be too short for all its words."""

from ...core.base.text import width as text_width
from ...core.explain.labels import Words
from ...core.tree.branches import Levels
from ...core.tree.node import Node

MEASURED_SIBLINGS = 24


def _is_one_category(node: Node) -> bool:
    """Whether the branch to the node is so, and needs no sign before its name."""
    holds = node.branch.holds if node.branch else None
    return isinstance(holds, Levels) and len(holds.codes) == 1 and not holds.all_but


def branch_name(words: Words, node: Node, room: int) -> str:
    """Siblings are worded alike: all name the feature if the room allows, or all leave that to the parent's line."""
    parent, branch = node.parent, node.branch
    if parent is None or branch is None:
        return words.branch_to(node)
    siblings = [Node(node.tree, child, parent) for child in node.tree.children(parent.id)[:MEASURED_SIBLINGS]]
    if all(text_width(words.branch_to(sibling)) <= room for sibling in siblings):
        return words.branch_to(node)
    if all(map(_is_one_category, siblings)):
        return words.edge_to(node)
    return words.values(branch.feature, branch.holds) + words.blanks_to(node)
