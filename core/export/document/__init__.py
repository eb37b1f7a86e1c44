"""A document for paper, as data, and the languages that it can be written in."""

from collections.abc import Callable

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
)
from .html import to_html
from .latex import to_latex
from .markdown import to_markdown

__all__ = [
    "RENDERERS",
    "Block",
    "Document",
    "Drawing",
    "Heading",
    "Inline",
    "Maths",
    "PageBreak",
    "Paragraph",
    "Question",
    "Room",
    "Strong",
    "Table",
    "Working",
    "to_html",
    "to_latex",
    "to_markdown",
]

# By the ending of the file's name.
RENDERERS: dict[str, Callable[[Document], str]] = {".md": to_markdown, ".tex": to_latex, ".html": to_html}
