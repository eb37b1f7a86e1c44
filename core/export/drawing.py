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

# More nodes than this are too many to draw, or to go through one by one.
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


def wrapped(text: str, width: int = LINE_WIDTH) -> list[str]:
    """Shorter lines hold as much in all, and part no word that a usual line would hold."""
    longest_word = max(map(len, text.split()), default=0)
    width = max(width, min(longest_word, LINE_WIDTH))
    most_lines = MOST_WRAPPED_LINES * LINE_WIDTH // width
    return textwrap.wrap(text, width, max_lines=most_lines, placeholder=" …") or [text]


def answer_lines(words: Words, node: Node) -> list[str]:
    if node.is_weighted and not words.schema.regression:
        # The two shares would not fit beside the class.
        return [f"{words.target} = {words.answer(node.prediction)}", share_of_answer(node)]
    return [f"{words.target} = {words.prediction_of(node)}"]


def impurity_of(node: Node, impurity_noun: str) -> str:
    return f"{measure_name(impurity_noun, node.is_weighted)} {figure(node.impurity)}"


def mark_lines(node: Node, is_cut: bool) -> list[str]:
    lines = ["by hand"] if node.by_hand else []
    if is_cut:
        lines.append(f"… {counted(node.leaves_below, 'leaf', 'leaves')} below")
    return lines


def _label(words: Words, node: Node, impurity_noun: str, is_cut: bool) -> list[str]:
    answer = answer_lines(words, node)
    split = None if is_cut else node.split
    title = answer if split is None else [words.feature(split.feature)]
    lines = [*title, f"{size_of(node)}, {impurity_of(node, impurity_noun)}"]
    if not words.schema.regression:
        lines.append(words.classes_in(node))
    elif split is not None:
        lines += answer
    lines += mark_lines(node, is_cut)
    return [part for line in lines if line for part in wrapped(line)]


def boxes(request: ExportRequest) -> tuple[list[Box], list[Note]]:
    """The nodes from top to bottom as a textbook draws them, and a note if the drawing is cut."""
    words = request.words(MOST_LEVELS_DRAWN)
    cut = request.cut(MOST_NODES)
    drawn = []
    for node in request.single.root.walk(cut.depth):
        is_cut = node.depth == cut.depth and not node.is_leaf
        box = Box(
            node=node.id,
            parent=None if node.parent is None else node.parent.id,
            edge=wrapped(words.edge_to(node)),
            lines=_label(words, node, request.model.criterion.noun, is_cut),
            fill=fill_colour(node),
            is_cut=is_cut,
        )
        drawn.append(box)
    return drawn, cut.notes
