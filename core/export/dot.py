"""The tree in Graphviz's language."""

import textwrap
from collections.abc import Sequence
from html import escape

from ..base.notes import Naming
from .drawing import Box
from .page_fit import GAP, INCH, LEVEL_GAP
from .request import Export, ExportRequest
from .shading import Shading
from .tree_figure import TreeFigure, tree_figure

# In characters. Longer lines would widen a picture that is drawn for an upright page.
TITLE_WIDTH = 70
REMARK_WIDTH = 120
MEANING_WIDTH = 50
SWATCH_WIDTH = 16
SWATCHES_A_ROW = 5
TABLE = '<table border="0" cellspacing="2" cellpadding="2">{}</table>'


def _quoted(lines: Sequence[str]) -> str:
    """Graphviz reads backslash escapes and HTML entities in a label."""
    escaped = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
    return '"' + "\\n".join(escaped) + '"'


def _in_table(text: str, width: int) -> str:
    """Text for a cell of Graphviz's HTML, in which it reads backslash escapes too. An empty cell is an error."""
    lines = textwrap.wrap(text, width, max_lines=4, placeholder=" …") or [" "]
    return "<br/>".join(escape(line.replace("\\", "\\\\"), quote=False) for line in lines)


def _node_line(box: Box, links: bool) -> str:
    attributes = [f"label={_quoted(box.lines)}", f'fillcolor="{box.fill}"']
    if box.is_cut:
        attributes.append('style="filled,rounded,dashed"')
    if links:
        attributes.append(f'URL="#node-{box.node}"')
    return f"  n{box.node} [{', '.join(attributes)}];"


def _edge_line(box: Box) -> str:
    padded = [f" {line} " for line in box.edge]
    label = f" [label={_quoted(padded)}]" if padded else ""
    return f"  n{box.parent} -> n{box.node}{label};"


def graph_lines(drawn: Sequence[Box], attributes: Sequence[str] = (), links: bool = False) -> list[str]:
    """`attributes` are the graph's own. With `links`, each node leads to its section of the report."""
    graph = ", ".join(['fontname="Helvetica"', "ordering=out", "pad=0.2", *attributes])
    lines = [
        "digraph tree {",
        f"  graph [{graph}];",
        '  node [shape=box, style="filled,rounded", fontname="Helvetica", fontsize=11, color="#555555"];',
        '  edge [fontname="Helvetica", fontsize=11, color="#777777", arrowsize=0.7];',
    ]
    for box in drawn:
        lines.append(_node_line(box, links))
        if box.parent is not None:
            lines.append(_edge_line(box))
    return [*lines, "}"]


def layout_attributes(figure: TreeFigure) -> list[str]:
    attributes = [f"nodesep={GAP / INCH:.2f}", f"ranksep={LEVEL_GAP / INCH:.2f}"]
    if figure.sideways:
        attributes.append("rankdir=LR")
    if figure.layout:
        width, height = figure.layout.page
        attributes.append(f'size="{width / INCH:.1f},{height / INCH:.1f}"')
    return attributes


def _legend_table(shading: Shading) -> str:
    cells = [f'<td bgcolor="{each.fill}">{_in_table(each.text, SWATCH_WIDTH)}</td>' for each in shading.swatches]
    first, *others = ("".join(cells[start : start + SWATCHES_A_ROW]) for start in range(0, len(cells), SWATCHES_A_ROW))
    meaning = f'<td rowspan="{1 + len(others)}">{_in_table(shading.meaning + ":", MEANING_WIDTH)}</td>'
    return TABLE.format("".join(f"<tr>{row}</tr>" for row in [meaning + first, *others]))


def _heading_attributes(figure: TreeFigure, naming: Naming) -> list[str]:
    # Whoever is shown a picture cannot change a setting, so the notes go without theirs.
    remarks = [*figure.remarks, *(note.text(naming) for note in figure.notes)]
    small_print = "<br/>".join(_in_table(remark, REMARK_WIDTH) for remark in remarks)
    cells = [
        f'<font point-size="18">{_in_table(figure.title, TITLE_WIDTH)}</font>',
        f'<font color="#555555">{small_print}</font>',
        _legend_table(figure.shading),
    ]
    rows = "".join(f"<tr><td>{cell}</td></tr>" for cell in cells)
    return ["fontsize=11", "labelloc=t", f"label=<{TABLE.format(rows)}>"]


def as_dot(request: ExportRequest) -> Export:
    figure = tree_figure(request, request.event)
    attributes = [*layout_attributes(figure), *_heading_attributes(figure, request.naming)]
    return Export.of(graph_lines(figure.boxes, attributes), figure.notes)
