"""A document as Markdown with $maths$ and a Mermaid drawing, as GitHub reads it."""

import re
from collections.abc import Sequence

from ...base.text import printable
from ...explain.tables import Grid
from ..mermaid import flowchart_lines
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
from .notation import in_tex

# What opens markup anywhere; what turns an address into a link; and what opens a list or a rule at a line's start.
MARKUP = re.compile(r"[\\`*_\[\]<>|$&#~^{}@]|:(?=\S)|(?<=www)\.|^[-+=:]|(?<=-)-", re.IGNORECASE)
LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s)")


def quoted(text: str) -> str:
    return LIST_NUMBER.sub(r"\1\\\2", MARKUP.sub(r"\\\g<0>", printable(text)))


def _strong(text: str) -> str:
    return f"**{quoted(text.strip())}**" if text.strip() else ""


def _inline(part: Inline) -> str:
    match part:
        case Maths(notation):
            return f"${in_tex(notation)}$"
        case Strong(text):
            return _strong(text)
        case _:
            return quoted(part)


def _line(parts: Sequence[Inline]) -> str:
    """Spaces in front would make it code."""
    first, *rest = parts or [""]
    return "".join(map(_inline, [first.lstrip() if isinstance(first, str) else first, *rest]))


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _table(grid: Grid) -> str:
    header = grid.header or [""] * max(map(len, grid.rows), default=1)
    lines = [_strong(grid.title), ""] if grid.title else []
    lines.append(_row([quoted(cell) for cell in header]))
    lines.append(_row(["--:" if place in grid.numbers else "---" for place in range(len(header))]))
    for place, row in enumerate(grid.rows):
        write = _strong if place in grid.marked else quoted
        lines.append(_row([write(cell) for cell in row]))
    return "\n".join(lines)


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"{'#' * (level + 1)} {quoted(text)}"
        case Paragraph():
            return _line(block.parts)
        case Question():
            return _block(block.paragraph)
        case Table(grid):
            return _table(grid)
        case Working():
            return "\n".join(f"- {_line(parts)}" for parts in written_lines(block))
        case Room(lines):
            return "\n\n".join(["&nbsp;"] * lines)
        case PageBreak():
            return '<div style="break-after: page"></div>'
        case Drawing(boxes):
            return "\n".join(["```mermaid", *flowchart_lines(boxes), "```"])


def to_markdown(document: Document) -> str:
    title = [f"# {quoted(document.title)}"] if document.title else []
    return "\n\n".join([*title, *map(_block, document.blocks)]) + "\n"
