"""Laying out a working: labels on the left, and results lined up on the right."""

from collections.abc import Sequence
from itertools import groupby

from rich.text import Text
from textual.dom import DOMNode

from ...core.base.text import width as text_width
from ...core.explain.working import GAP, Line
from ..styled_text import BOLD, fitted, hanging, plain, theme_styles


def working_lines(node: DOMNode, lines: Sequence[Line], width: int) -> list[Text]:
    """Each block between gaps lines up on its own."""
    blocks = groupby(lines, lambda line: line == GAP)
    return [text for gap, block in blocks for text in ([Text()] if gap else _block(node, list(block), width))]


def _block(node: DOMNode, lines: Sequence[Line], width: int) -> list[Text]:
    styles, result = theme_styles(node), []
    labels = min(max((text_width(line.label) for line in lines), default=0), max(10, width // 4))
    # The results line up behind the longest sum that fits on one line.
    room = width - labels - 1
    sums = max(
        (text_width(line.text) for line in lines if line.result and text_width(line.text + line.result) + 3 <= room),
        default=0,
    )
    for line in lines:
        text = plain(line.text, BOLD if line.final and not line.result else "")
        if line.result:
            if text.cell_len + 3 + text_width(line.result) > room >= text.cell_len:
                # The result goes under its sum, with its equals sign.
                text.pad_right(room - text.cell_len)
            text.pad_right(max(0, min(sums, room - 3 - text_width(line.result)) - text.cell_len))
            text = Text.assemble(text, " = ", plain(line.result, styles.accent if line.final else BOLD))
        label = fitted(line.label, labels, styles.accent if line.final else styles.muted)
        if text_width(line.label) > labels:
            result += hanging(node, Text(end=""), plain(line.label, styles.muted), width)
            label = fitted("", labels)
        result += hanging(node, label, text, width)
    return result
