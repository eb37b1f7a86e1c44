"""Laying out a working: headings, symbols and labels on the left, and results lined up on the right."""

from collections.abc import Sequence
from itertools import groupby

from rich.text import Text
from textual.dom import DOMNode

from ...core.base.text import width as text_width
from ...core.explain.lines import GAP, Equation, Line
from ..styled_text import BOLD, ThemeStyles, fitted, hanging, plain, spaced, theme_styles, wrapped

# What a step's sign takes, and so how far in the rest of a long step hangs.
SIGN_WIDTH = len("= ")


def working_lines(widget: DOMNode, lines: Sequence[Line], width: int) -> list[Text]:
    """Each block between gaps lines up on its own."""
    result = []
    for is_gap, block in groupby(lines, lambda line: line == GAP):
        result += [Text()] if is_gap else _block(widget, list(block), width)
    return result


def _heading(widget: DOMNode, line: Line, width: int) -> list[Text]:
    styles = theme_styles(widget)
    return wrapped(widget, Text.assemble(plain(line.label, styles.key), "  ", plain(line.text, styles.muted)), width)


def _steps(line: Line, equation: Equation, styles: ThemeStyles) -> list[Text]:
    """The last is the result, with the remark on it."""
    *sums, result = map(plain, equation.steps)
    result.stylize(styles.accent if line.final else BOLD, SIGN_WIDTH)
    if line.text:
        result = Text.assemble(result, "  ", plain(line.text, styles.muted), end="")
    return [*sums, result]


def _broken(widget: DOMNode, steps: Sequence[Text], room: int) -> list[Text]:
    """An equation that is too long for a line breaks before a sign, and within a step only if it must."""
    rows: list[Text] = []
    for step in steps:
        if rows and rows[-1].cell_len + 1 + step.cell_len <= room:
            rows[-1] = spaced(rows[-1], step)
        else:
            rows += hanging(widget, step[:1], step[SIGN_WIDTH:], room)
            rows[-1].rstrip()
    return rows


def _equations(widget: DOMNode, lines: Sequence[Line], room: int) -> dict[Line, list[Text]]:
    """What follows each symbol. Results line up behind the longest sum that leaves room for them all."""
    styles = theme_styles(widget)
    steps = {line: _steps(line, line.equation, styles) for line in lines if line.equation}
    fitting = {line: parts for line, parts in steps.items() if spaced(*parts).cell_len <= room}
    sums_width = max((spaced(*parts[:-1]).cell_len for parts in fitting.values()), default=0)
    lines_up = all(sums_width + 1 + parts[-1].cell_len <= room for parts in fitting.values())
    rows = {}
    for line, (*sums, result) in steps.items():
        if line in fitting and sums and lines_up:
            rows[line] = [spaced(fitted(spaced(*sums), sums_width), result)]
        else:
            rows[line] = _broken(widget, [*sums, result], room)
    return rows


def _words(widget: DOMNode, line: Line, label_width: int, width: int) -> list[Text]:
    styles = theme_styles(widget)
    text = plain(line.text, BOLD if line.final else "")
    label_style = styles.accent if line.final else styles.muted
    if text_width(line.label) <= label_width:
        return hanging(widget, fitted(line.label, label_width, label_style), text, width)
    # A long label has a line to itself.
    return [*wrapped(widget, line.label, width, label_style), *hanging(widget, fitted("", label_width), text, width)]


def _block(widget: DOMNode, lines: Sequence[Line], width: int) -> list[Text]:
    longest_label = max((text_width(line.label) for line in lines if not line.is_heading), default=0)
    longest_symbol = max((text_width(line.label) for line in lines if line.equation), default=0)
    label_width = max(longest_symbol, min(longest_label, max(10, width // 4)))
    equations = _equations(widget, lines, width - label_width - 1)
    result = []
    for line in lines:
        if line.is_heading:
            result += _heading(widget, line, width)
        elif line.equation:
            first, *rest = equations[line]
            symbol = fitted(line.label, label_width, theme_styles(widget).accent if line.final else "")
            result += [spaced(symbol, first), *(spaced(" " * label_width, row) for row in rest)]
        else:
            result += _words(widget, line, label_width, width)
    return result
