"""The tree as a Mermaid flowchart."""

import re
from collections.abc import Sequence

from .drawing import Box, boxes
from .request import Export, ExportRequest

# Mermaid reads HTML and Markdown in a label, so these ASCII signs go as its #code; entities.
SIGNS = re.compile(r"[!-'*+\-/:-<>@\[-`{-~]")


def _quoted(lines: Sequence[str]) -> str:
    escaped = (SIGNS.sub(lambda sign: f"#{ord(sign.group())};", line) for line in lines)
    return '"' + "<br>".join(escaped) + '"'


def flowchart_lines(drawn: Sequence[Box], comments: Sequence[str] = ()) -> list[str]:
    lines = ["flowchart TD", *(f"  %% {comment}" for comment in comments)]
    for box in drawn:
        arrow = "" if box.parent is None else f"n{box.parent} -->|{_quoted(box.edge)}| "
        lines.append(f"  {arrow}n{box.node}({_quoted(box.lines)})")
        style = f"fill:{box.fill},stroke:#555,color:#000"
        if box.is_cut:
            style += ",stroke-dasharray:4"
        lines.append(f"  style n{box.node} {style}")
    return lines


def as_mermaid(request: ExportRequest) -> Export:
    drawn, notes = boxes(request)
    comments = [*request.legend, *(note.worded(request.naming) for note in notes)]
    return Export.of(flowchart_lines(drawn, comments), notes)
