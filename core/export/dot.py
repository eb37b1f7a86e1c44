"""The tree in Graphviz's language."""

from collections.abc import Sequence

from .drawing import Box, boxes
from .request import Export, ExportRequest

LONGEST_HEADING = 200


def _quoted(lines: Sequence[str]) -> str:
    """Graphviz reads backslash escapes and HTML entities in a label."""
    escaped = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
    return '"' + "\\n".join(escaped) + '"'


def _node_line(box: Box, links: bool) -> str:
    attributes = [f"label={_quoted(box.lines)}", f'fillcolor="{box.fill}"']
    if box.is_cut:
        attributes.append('style="filled,rounded,dashed"')
    if links:
        attributes.append(f'URL="#node-{box.node}"')
    return f"  n{box.node} [{', '.join(attributes)}];"


def _edge_line(box: Box) -> str:
    padded = [f" {line} " for line in box.edge]
    return f"  n{box.parent} -> n{box.node} [label={_quoted(padded)}];"


def graph_lines(drawn: Sequence[Box], caption: Sequence[str] = (), links: bool = False) -> list[str]:
    lines = [
        "digraph tree {",
        (
            '  graph [fontname="Helvetica", fontsize=9, fontcolor="#555555", ordering=out, pad=0.2,'
            f" label={_quoted(caption)}];"
        ),
        '  node [shape=box, style="filled,rounded", fontname="Helvetica", fontsize=11, color="#555555"];',
        '  edge [fontname="Helvetica", fontsize=10, color="#777777", arrowsize=0.7];',
    ]
    for box in drawn:
        lines.append(_node_line(box, links))
        if box.parent is not None:
            lines.append(_edge_line(box))
    return [*lines, "}"]


def as_dot(request: ExportRequest, links: bool = False) -> Export:
    """With `links`, each node leads to its section of the report, and the caption is left to the report."""
    drawn, notes = boxes(request)
    # Whoever is shown a picture cannot change a setting, so the notes go without theirs.
    remarks = [note.text(request.naming) for note in notes]
    caption = [" ", request.heading[:LONGEST_HEADING], *request.legend, *remarks]
    return Export.of(graph_lines(drawn, [] if links else caption, links), notes)
