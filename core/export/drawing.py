"""What a drawing of the tree holds, whichever language draws it."""

import textwrap
from dataclasses import dataclass

from ..base.errors import counted
from ..base.text import figure
from ..explain.labels import Words
from ..tree.tree import Tree
from .colours import fill_colour
from .request import ExportRequest

# More nodes than this cannot be read on one page.
MOST_NODES = 150
MOST_LEVELS = 8
LINE_WIDTH = 32


@dataclass(frozen=True)
class Box:
    node: int
    parent: int
    # The words on the line from the parent.
    edge: list[str]
    lines: list[str]
    fill: str
    is_cut: bool


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, LINE_WIDTH, max_lines=6, placeholder=" …") or [text]


def _box(request: ExportRequest, words: Words, tree: Tree, node: int, is_cut: bool) -> Box:
    nodes, parent = tree.nodes, int(tree.nodes.parent[node])
    answer = f"{words.target} = {words.prediction(tree, node)}"
    lines = [answer] if tree.is_leaf[node] or is_cut else [words.feature(tree.split(node).feature)]
    lines.append(f"{counted(nodes.rows[node], 'row')}, {request.model.criterion.noun} {figure(nodes.impurity[node])}")
    if not tree.schema.regression:
        lines.append(words.counts(nodes.value[node].tolist()))
    elif lines[0] != answer:
        lines.append(answer)
    lines += ["by hand"] * bool(tree.by_hand[node])
    lines += [f"… {counted(tree.leaves_below[node], 'leaf', 'leaves')} below"] * is_cut
    edge = words.edge(tree, node) if node else ""
    return Box(
        node,
        parent,
        _wrapped(edge),
        [part for line in lines if line for part in _wrapped(line)],
        fill_colour(tree, node),
        is_cut,
    )


def boxes(request: ExportRequest) -> tuple[list[Box], list[str]]:
    """The nodes from top to bottom, and a note if the drawing is cut."""
    tree, words = request.single, request.words(MOST_LEVELS)
    depth, notes = request.cut(MOST_NODES)
    return [
        _box(request, words, tree, node, bool(tree.nodes.depth[node] == depth and tree.nodes.children[node]))
        for node in tree.walk(depth)
    ], notes
