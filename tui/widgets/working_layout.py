"""Laying out a working: labels on the left, and results lined up on the right."""

from collections.abc import Sequence
from itertools import groupby

from rich.text import Text
from textual.dom import DOMNode

from ...core.base.text import width as text_width
from ...core.explain.working import GAP, Line
from ..styled_text import BOLD, ThemeStyles, fitted, hanging, plain, theme_styles

EQUALS = " = "


def working_lines(widget: DOMNode, lines: Sequence[Line], width: int) -> list[Text]:
    """Each block between gaps lines up on its own."""
    result = []
    for is_gap, block in groupby(lines, lambda line: line == GAP):
        result += [Text()] if is_gap else _block(widget, list(block), width)
    return result


def _statement(line: Line, equals_at: int, room: int, styles: ThemeStyles) -> Text:
    """The line's text, and its result if it has one."""
    if not line.result:
        return plain(line.text, BOLD if line.final else "")
    text = plain(line.text)
    latest_start = room - text_width(EQUALS + line.result)
    if latest_start < text.cell_len <= room:
        # The result goes under its sum, with its equals sign.
        text.pad_right(room - text.cell_len)
    text.pad_right(max(0, min(equals_at, latest_start) - text.cell_len))
    return Text.assemble(text, EQUALS, plain(line.result, styles.accent if line.final else BOLD))


def _block(widget: DOMNode, lines: Sequence[Line], width: int) -> list[Text]:
    styles = theme_styles(widget)
    label_width = min(max(text_width(line.label) for line in lines), max(10, width // 4))
    room = width - label_width - 1
    # The results line up behind the longest sum that fits on one line.
    fitting = [line for line in lines if line.result and text_width(line.text + EQUALS + line.result) <= room]
    equals_at = max((text_width(line.text) for line in fitting), default=0)
    result = []
    for line in lines:
        text = _statement(line, equals_at, room, styles)
        label = fitted(line.label, label_width, styles.accent if line.final else styles.muted)
        if text_width(line.label) > label_width:
            # A long label has a line to itself.
            result += hanging(widget, Text(end=""), plain(line.label, styles.muted), width)
            label = fitted("", label_width)
        result += hanging(widget, label, text, width)
    return result
