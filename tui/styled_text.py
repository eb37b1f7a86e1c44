"""Styled text. All of the user's text reaches the screen through `plain`, so that none is read as markup."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from rich.style import Style
from rich.text import Text
from textual.color import Color
from textual.dom import DOMNode

from ..core.base.arrays import Floats, Ints
from ..core.base.text import printable
from ..core.explain.labels import Words
from ..core.explain.tables import Grid, laid_out
from ..core.export.colours import VALUE_COLOUR, class_colour

# Lower than its line, so that the bars of neighbouring lines stay apart.
SOLID = "▆"
# What tells the classes apart where there is no colour.
PATTERNS = "▒█░▓▚▬▞▪"
BOLD = Style(bold=True)


@dataclass(frozen=True)
class ThemeStyles:
    """The theme's colours, for Rich text."""

    accent: Style
    key: Style
    good: Style
    muted: Style


def _coloured(colour: str) -> Style:
    return Style(color=Color.parse(colour).rich_color)


@cache
def _theme_styles(accent: str, key: str, good: str, dark: bool) -> ThemeStyles:
    return ThemeStyles(
        accent=_coloured(accent) + BOLD,
        key=_coloured(key) + BOLD,
        good=_coloured(good),
        muted=Style(color="#939ab0" if dark else "#646a7c"),
    )


def theme_styles(widget: DOMNode) -> ThemeStyles:
    theme = widget.app.current_theme
    return _theme_styles(theme.accent or theme.primary, theme.primary, theme.success or theme.primary, theme.dark)


def plain(text: str, style: Style | str = "") -> Text:
    return Text(printable(text), style, end="")


def fitted(text: Text | str, width: int, style: Style | str = "", right: bool = False) -> Text:
    """Exactly this many cells, with a mark where something is cut off."""
    result = plain(text, style) if isinstance(text, str) else text.copy()
    if width < 1:
        return Text(end="")
    result.truncate(width, overflow="ellipsis")
    result.align("right" if right else "left", width)
    return result


def spaced(*cells: Text | str) -> Text:
    """The cells on one line, a space apart."""
    return Text(" ", end="").join(plain(cell) if isinstance(cell, str) else cell for cell in cells)


def bar(share: float, width: int, style: Style | str = VALUE_COLOUR) -> Text:
    return Text((SOLID * round(width * min(max(share, 0), 1))).ljust(width), style, end="")


def without_colour() -> bool:
    """By the same test as Textual's, which then turns every colour to grey."""
    return "NO_COLOR" in os.environ


def swatch(code: int, cells: int = 1) -> Text:
    mark = PATTERNS[code % len(PATTERNS)] if without_colour() else SOLID
    return Text(mark * cells, class_colour(code), end="")


def _cells_for(shares: Floats, width: int) -> Ints:
    """One cell for each share, and each further cell to the share that is furthest below its due."""
    cells = np.ones(len(shares), np.int64)
    due = shares / shares.sum() * width
    for _ in range(width - len(shares)):
        cells[np.argmax(due - cells)] += 1
    return cells


def class_bar(shares: Floats | Sequence[float], width: int) -> Text:
    """Each class that is present has a cell at least. If they outnumber the cells, a + stands for the rarest."""
    sizes = np.asarray(shares, np.float64)
    codes = np.flatnonzero(sizes > 0)
    if width < 1 or not len(codes):
        return Text(" " * width, end="")
    if len(codes) > width:
        commonest = np.argsort(-sizes, kind="stable")[: width - 1]
        return Text.assemble(*map(swatch, sorted(commonest.tolist())), "+", end="")
    cells = _cells_for(sizes[codes], width)
    return Text.assemble(*map(swatch, codes.tolist(), cells.tolist()), end="")


def legend(words: Words, most: int = 12) -> Text:
    return Text("  ", end="").join(
        spaced(swatch(code), words.label(code)) for code in range(min(most, len(words.schema.classes)))
    )


def wrapped(widget: DOMNode, text: Text | str, width: int, style: Style | str = "") -> list[Text]:
    styled = plain(text, style) if isinstance(text, str) else text
    return list(styled.wrap(widget.app.console, max(8, width)))


def hanging(widget: DOMNode, label: Text, text: Text, width: int) -> list[Text]:
    """Wrapped text beside a label."""
    lines = wrapped(widget, text, width - label.cell_len - 1)
    return [spaced(label if place == 0 else " " * label.cell_len, line) for place, line in enumerate(lines)]


def grid_lines(grid: Grid, styles: ThemeStyles) -> list[Text]:
    header, *rows = laid_out(grid)
    body = [plain(line, BOLD if place in grid.marked else "") for place, line in enumerate(rows)]
    title = [plain(grid.title, styles.accent)] if grid.title else []
    return [*title, plain(header, styles.muted), *body, Text()]


def hints(pairs: Sequence[tuple[str, str]], styles: ThemeStyles) -> Text:
    return Text("  ", end="").join(spaced(plain(key, styles.key), label) for key, label in pairs)
