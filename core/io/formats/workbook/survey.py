"""What is learnt of a workbook before its values are read, and the refusal of a sheet that is too large."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ....base.errors import TreelabError
from ...size import check_cells_fit

# calamine holds 32 bytes for every cell, empty or not, and Python 8 more. The check leaves room for five times this.
BYTES_PER_CELL = 10
# A sheet of more cells than this, with under one in a hundred filled, holds a stray cell. No xls sheet is so large.
MOST_SPARSE_CELLS = 20_000_000
LEAST_FILLED_SHARE = 0.01


class Area(NamedTuple):
    """A block of cells, by the places from 0 of its rows and columns."""

    rows: range
    columns: range


# Cells with the code of their number format.
Formats = Iterable[tuple[Area, str]]


@dataclass(frozen=True)
class SheetSurvey:
    filled: int = 0
    # Why the sheet must not be read. That matters only if it is the one that holds the table.
    refusal: TreelabError | None = None
    # The cells whose format changes their meaning. Finding them is slow, so it waits until the sheet is chosen.
    formats: Callable[[], Formats] = tuple
    # The merged cells that calamine does not tell.
    merged: Sequence[Area] = ()


@dataclass(frozen=True)
class Survey:
    # What calamine is to open.
    data: bytes
    # By the sheet's name. A sheet of which nothing is known has no entry.
    sheets: dict[str, SheetSurvey] = field(default_factory=dict)

    def sheet(self, name: str) -> SheetSurvey:
        return self.sheets.get(name, SheetSurvey())


def one_cell(row: int, column: int) -> Area:
    return Area(range(row, row + 1), range(column, column + 1))


def size_refusal(rows: int, columns: int, filled: int | None = None) -> TreelabError | None:
    """Why a sheet that reaches so far cannot be read, if it cannot."""
    cells = rows * columns
    if filled is not None and cells > MOST_SPARSE_CELLS and filled < LEAST_FILLED_SHARE * cells:
        return TreelabError(
            f"it reaches to row {rows:,} and column {columns:,}, though only {filled:,} of its cells are filled. "
            "Delete the stray cells outside the table.",
            code="too-large",
        )
    try:
        check_cells_fit(rows, columns, BYTES_PER_CELL)
    except TreelabError as refusal:
        return refusal
    return None
