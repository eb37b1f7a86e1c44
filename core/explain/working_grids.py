"""A working as tables of text, for the command line and the report."""

from collections.abc import Sequence

from .lines import GAP, Line
from .tables import Grid


def _cells(line: Line) -> list[str]:
    if line.equation is None:
        return [line.label, line.text]
    steps = " ".join(line.equation.steps)
    return [line.label, f"{steps}  ({line.text})" if line.text else steps]


def _grid(lines: Sequence[Line]) -> Grid:
    """The first line may be a heading."""
    first = lines[0]
    title = ""
    if first.is_heading:
        title = f"{first.label} ({first.text})" if first.text else first.label
        lines = lines[1:]
    final = {place for place, line in enumerate(lines) if line.final}
    return Grid(title, [], [_cells(line) for line in lines], marked=final)


def working_grids(lines: Sequence[Line]) -> list[Grid]:
    """One table under each heading, and one for any lines that come before the first."""
    sections: list[list[Line]] = []
    for line in lines:
        if line.is_heading or not sections:
            sections.append([])
        if line != GAP:
            sections[-1].append(line)
    return [_grid(section) for section in sections]
