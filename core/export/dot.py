"""The tree in Graphviz's language."""

from collections.abc import Sequence

from .drawing import boxes
from .request import Export, ExportRequest


def _quoted(lines: Sequence[str]) -> str:
    """Graphviz reads backslash escapes and HTML entities in a label."""
    return (
        '"' + "\\n".join(line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines) + '"'
    )


def as_dot(request: ExportRequest, links: bool = False) -> Export:
    """With `links`, each node leads to its section of the report."""
    drawn, notes = boxes(request)
    caption = [
        " ",
        request.heading[:200],
        request.blanks,
        *(note.partition(" (--")[0] + "." for note in notes if " (--" in note),
    ]
    lines = [
        "digraph tree {",
        (
            '  graph [fontname="Helvetica", fontsize=9, fontcolor="#555555", ordering=out, pad=0.2,'
            f" label={_quoted([] if links else caption)}];"
        ),
        '  node [shape=box, style="filled,rounded", fontname="Helvetica", fontsize=11, color="#555555"];',
        '  edge [fontname="Helvetica", fontsize=10, color="#777777", arrowsize=0.7];',
    ]
    for box in drawn:
        extras = ', style="filled,rounded,dashed"' * box.is_cut + f', URL="#node-{box.node}"' * links
        lines.append(f'  n{box.node} [label={_quoted(box.lines)}, fillcolor="{box.fill}"{extras}];')
        if box.node:
            lines.append(f"  n{box.parent} -> n{box.node} [label={_quoted([f' {line} ' for line in box.edge])}];")
    return Export.of([*lines, "}"], notes)
