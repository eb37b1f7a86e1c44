"""A document as one page of HTML, which needs no other file and prints well."""

from collections.abc import Sequence
from importlib.resources import files

from ..dot import graph_lines
from ..markup import HEAD, element, quoted, table_element, text_element
from ..picture import run_graphviz, svg_element
from ..request import Export
from .blocks import (
    Block,
    Document,
    Drawing,
    Heading,
    Inline,
    Maths,
    PageBreak,
    Paragraph,
    Question,
    Room,
    Strong,
    Table,
    Working,
    written_lines,
)
from .notation import in_html


def _inline(part: Inline) -> str:
    match part:
        case Maths(notation):
            return element("span", in_html(notation), "maths")
        case Strong(text):
            return text_element("strong", text)
        case _:
            return quoted(part)


def _paragraph(parts: Sequence[Inline], style: str = "") -> str:
    return element("p", "".join(map(_inline, parts)), style)


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return text_element(f"h{level + 1}", text)
        case Paragraph():
            return _paragraph(block.parts)
        case Question():
            return _paragraph(block.paragraph.parts, "question")
        case Table(grid):
            return table_element(grid)
        case Working():
            return "\n".join(_paragraph(parts, "working") for parts in written_lines(block))
        case Room():
            return f'<div class=room style="height: {block.millimetres}mm"></div>'
        case PageBreak():
            return element("div", "", "break")
        case Drawing(boxes):
            return element("figure", svg_element(run_graphviz("svg", Export.of(graph_lines(boxes)))))


def to_html(document: Document) -> str:
    stylesheet = files(__package__).joinpath("paper.css").read_text("utf-8")
    lines = [HEAD, text_element("title", document.title or "treelab"), f"<style>{stylesheet}</style></head><body>"]
    if document.title:
        lines.append(text_element("h1", document.title))
    return "\n".join([*lines, *map(_block, document.blocks), "</body></html>"]) + "\n"
