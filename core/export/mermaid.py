"""The tree as a Mermaid flowchart."""

import re
from collections.abc import Sequence

from .drawing import Box
from .request import Export, ExportRequest
from .tree_figure import TreeFigure, tree_figure

# Mermaid reads HTML and Markdown in a label, so these ASCII signs go as its #code; entities.
SIGNS = re.compile(r"[!-'*+\-/:-<>@\[-`{-~]")


def _quoted(lines: Sequence[str]) -> str:
    escaped = (SIGNS.sub(lambda sign: f"#{ord(sign.group())};", line) for line in lines)
    return '"' + "<br>".join(escaped) + '"'


def _style(fill: str) -> str:
    return f"fill:{fill},stroke:#555,color:#000"


def flowchart_lines(drawn: Sequence[Box], comments: Sequence[str] = (), sideways: bool = False) -> list[str]:
    lines = ["flowchart LR" if sideways else "flowchart TD", *(f"  %% {comment}" for comment in comments)]
    for box in drawn:
        label = f"|{_quoted(box.edge)}|" if box.edge else ""
        arrow = "" if box.parent is None else f"n{box.parent} -->{label} "
        lines.append(f"  {arrow}n{box.node}({_quoted(box.lines)})")
        style = _style(box.fill)
        if box.is_cut:
            style += ",stroke-dasharray:4"
        lines.append(f"  style n{box.node} {style}")
    return lines


def _legend_lines(figure: TreeFigure) -> list[str]:
    """The title stands here too, since a flowchart's own needs front matter, in which text is not quoted alike."""
    lines = [f"  subgraph legend[{_quoted([figure.title])}]", f"    meaning[{_quoted([figure.shading.meaning])}]"]
    for place, swatch in enumerate(figure.shading.swatches):
        lines += [f"    key{place}({_quoted([swatch.text])})", f"    style key{place} {_style(swatch.fill)}"]
    return [*lines, "  end", "  style legend fill:none,stroke:#ccc", "  style meaning fill:none,stroke:none"]


def as_mermaid(request: ExportRequest) -> Export:
    figure = tree_figure(request, request.event)
    remarks = [*request.legend, *(note.worded(request.naming) for note in figure.notes)]
    # Mermaid obeys a directive even inside a comment, and a class's name could spell one.
    comments = [remark.replace("%{", "% {") for remark in remarks]
    return Export.of([*flowchart_lines(figure.boxes, comments, figure.sideways), *_legend_lines(figure)], figure.notes)
