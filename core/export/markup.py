"""The pieces of HTML that every page is made of."""

from collections.abc import Collection, Iterable, Sequence
from html import escape

from ..base.text import printable
from ..explain.tables import Grid

HEAD = (
    '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
)


def element(name: str, html: str, style: str = "") -> str:
    attribute = f" class={style}" if style else ""
    return f"<{name}{attribute}>{html}</{name}>"


def quoted(text: str) -> str:
    return escape(printable(text))


def text_element(name: str, text: str, style: str = "") -> str:
    """An element that shows the text as it is, whatever it holds."""
    return element(name, quoted(text), style)


def folded(summary: str, parts: Iterable[str], style: str = "", is_open: bool = False) -> str:
    """Parts that the reader can fold and unfold, under a line of text."""
    attributes = f" class={style}" if style else ""
    if is_open:
        attributes += " open"
    return f"<details{attributes}>{text_element('summary', summary)}{''.join(parts)}</details>"


def _row(cells: Sequence[str], tag: str, numbers: Collection[int], marked: bool = False) -> str:
    inside = "".join(text_element(tag, cell, "number" if place in numbers else "") for place, cell in enumerate(cells))
    return element("tr", inside, "marked" if marked else "")


def table_element(grid: Grid) -> str:
    title = text_element("h3", grid.title) if grid.title else ""
    head = element("thead", _row(grid.header, "th", grid.numbers)) if grid.header else ""
    body = "".join(_row(row, "td", grid.numbers, place in grid.marked) for place, row in enumerate(grid.rows))
    return title + element("table", head + body)
