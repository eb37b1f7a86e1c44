"""The tree as a Mermaid flowchart."""

import re
from collections.abc import Sequence

from .drawing import boxes
from .request import Export, ExportRequest


def _quoted(lines: Sequence[str]) -> str:
    """Mermaid reads HTML and Markdown in a label, so ASCII signs go as its #code; entities."""
    return (
        '"' + "<br>".join(re.sub(r"[!-'*+\-/:-<>@\[-`{-~]", lambda m: f"#{ord(m[0])};", line) for line in lines) + '"'
    )


def as_mermaid(request: ExportRequest) -> Export:
    drawn, notes = boxes(request)
    lines = ["flowchart TD", *(f"  %% {note}" for note in (request.blanks, *notes))]
    for box in drawn:
        arrow = f"n{box.parent} -->|{_quoted(box.edge)}| " if box.node else ""
        lines.append(f"  {arrow}n{box.node}({_quoted(box.lines)})")
        lines.append(f"  style n{box.node} fill:{box.fill},stroke:#555,color:#000" + ",stroke-dasharray:4" * box.is_cut)
    return Export.of(lines, notes)
