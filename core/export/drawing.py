"""What a drawing of the tree holds, whichever language draws it."""

import textwrap
from dataclasses import dataclass

from ..base.errors import counted
from ..base.notes import Note
from ..base.text import figure
from ..explain.labels import MOST_LEVELS_DRAWN, Words, measure_name, share_of_answer, size_of
from ..tree.node import Node
from .colours import fill_colour
from .request import ExportRequest

# More nodes than this cannot be read on one page.
MOST_NODES = 150
LINE_WIDTH = 32
MOST_WRAPPED_LINES = 6


@dataclass(frozen=True)
class Box:
    node: int
    # None at the root.
    parent: int | None
    # The words on the line from the parent.
    edge: list[str]
    lines: list[str]
    fill: str
    # Whether the drawing stops here though the tree goes on.
    is_cut: bool


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, LINE_WIDTH, max_lines=MOST_WRAPPED_LINES, placeholder=" …") or [text]


def _answer_lines(words: Words, node: Node) -> list[str]:
    if node.is_weighted and not words.schema.regression:
        # The two shares would not fit beside the class.
        return [f"{words.target} = {words.answer(node.prediction)}", share_of_answer(node)]
    return [f"{words.target} = {words.prediction_of(node)}"]


def _label(words: Words, node: Node, impurity_noun: str, is_cut: bool) -> list[str]:
    answer = _answer_lines(words, node)
    split = None if is_cut else node.split
    title = answer if split is None else [words.feature(split.feature)]
    lines = [*title, f"{size_of(node)}, {measure_name(impurity_noun, node.is_weighted)} {figure(node.impurity)}"]
    if not words.schema.regression:
        lines.append(words.classes_in(node))
    elif split is not None:
        lines += answer
    if node.by_hand:
        lines.append("by hand")
    if is_cut:
        lines.append(f"… {counted(node.leaves_below, 'leaf', 'leaves')} below")
    return [part for line in lines if line for part in _wrapped(line)]


def boxes(request: ExportRequest) -> tuple[list[Box], list[Note]]:
    """The nodes from top to bottom, and a note if the drawing is cut."""
    words = request.words(MOST_LEVELS_DRAWN)
    cut = request.cut(MOST_NODES)
    drawn = []
    for node in request.single.root.walk(cut.depth):
        is_cut = node.depth == cut.depth and not node.is_leaf
        box = Box(
            node=node.id,
            parent=None if node.parent is None else node.parent.id,
            edge=_wrapped(words.edge_to(node)),
            lines=_label(words, node, request.model.criterion.noun, is_cut),
            fill=fill_colour(node),
            is_cut=is_cut,
        )
        drawn.append(box)
    return drawn, cut.notes
