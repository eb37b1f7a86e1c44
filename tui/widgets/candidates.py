"""Every candidate split at a node. There may be a million, so only the lines in sight are worded."""

from rich.text import Text

from ...core.base.text import width as text_width
from ...core.explain.candidate_table import RULED_OUT, CandidateTable
from ..styled_text import BOLD, fitted, spaced, theme_styles
from .lines import Lines

# Columns are sized to this many rows from each feature's first, but no wider than this.
MEASURED = 12
WIDEST = 24
NUMBER_COLUMNS = (2, 3)
# The spaces between the five columns.
GAPS = 4


class CandidatesPanel(Lines):
    headed = True
    # Set by `show`, before which the panel has no lines.
    _table: CandidateTable
    _widths: list[int]

    def show(self, table: CandidateTable, feature: int) -> None:
        """The cursor goes to the feature's first candidate."""
        self._table = table
        starts = list(table.first_row_of.values())[:MEASURED]
        rows = {row for start in starts for row in range(start, min(start + MEASURED, len(table)))}
        columns = zip(table.header, *map(table.cells, rows), strict=True)
        self._widths = [min(WIDEST, max(map(text_width, column))) for column in columns]
        self._widths[-1] = len(RULED_OUT)
        self.set_lines(len(table), table.first_row_of.get(feature, 0))

    def _cells(self, cells: list[str], width: int) -> Text:
        widths = self._widths.copy()
        # The split's words give way first, since the figures are what is asked for.
        widths[1] = max(6, min(widths[1], width - GAPS - sum(widths) + widths[1]))
        return spaced(*(fitted(cell, widths[place], right=place in NUMBER_COLUMNS) for place, cell in enumerate(cells)))

    def heading(self, width: int) -> Text:
        text = self._cells(self._table.header, width)
        text.stylize(theme_styles(self).muted)
        return text

    def line(self, index: int, width: int) -> Text:
        text = self._cells(self._table.cells(index), width)
        candidate = self._table[index]
        if candidate.is_best:
            text.stylize(theme_styles(self).accent if candidate.wins else BOLD)
        return text
