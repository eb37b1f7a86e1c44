"""Some of the table's rows, as they were read."""

from collections.abc import Callable, Collection

import numpy as np
from rich.style import Style
from rich.text import Text

from ...core.base.arrays import Array, Floats
from ...core.base.text import percent
from ...core.base.text import width as text_width
from ...core.data.columns import Column
from ...core.io.role_guesses import Role
from ...core.io.roles import Roles
from ..styled_text import BOLD, fitted, spaced, theme_styles
from .lines import Lines

WIDEST = 20
MARK = "validation"
# Columns are sized to this many of the top rows.
MEASURED = 30


def _importance(role: Role) -> int:
    """The target comes first, then the features, then the rest."""
    return {Role.TARGET: 0, Role.FEATURE: 1}.get(role, 2)


class RowsPanel(Lines):
    headed = True
    # Set by `show`, before which the panel has no lines.
    _roles: Roles

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self._rows: Array = np.zeros(0, np.int64)
        self._parts: Floats | None = None
        # The table's columns in the order shown, and the place of the first that is in sight.
        self._columns: list[int] = []
        self._first = 0
        self._widths: dict[int, int] = {}
        # The table's rows that are set apart for validation.
        self.marked: Collection[int] = ()

    @property
    def row(self) -> int:
        """The table's row under the cursor."""
        return int(self._rows[self.cursor]) if self.count else 0

    def show(self, roles: Roles, rows: Array, parts: Floats | None = None) -> None:
        """`parts` gives how much of each row is in a node."""
        self._roles, self._rows, self._parts = roles, rows, parts
        self._widths = {}
        self._columns = sorted(range(len(roles.as_written)), key=lambda index: _importance(roles.by_column[index]))
        self._first = min(self._first, len(self._columns) - 1)
        self.set_lines(len(rows), 0)

    def action_sideways(self, by: int) -> None:
        self._first = max(0, min(self._first + by, len(self._columns) - 1))
        self.refresh()

    def _width_of(self, index: int) -> int:
        if index not in self._widths:
            column = self._roles.as_written[index]
            widest = max((text_width(column.show(row)) for row in self._rows[:MEASURED].tolist()), default=0)
            if not column.field.categorical:
                widest += 1
            self._widths[index] = min(WIDEST, max(text_width(column.name), widest, 2))
        return self._widths[index]

    def _line(self, number: str, part: str, text_of: Callable[[Column], str], style: Style | str, width: int) -> Text:
        """`style` is for the features."""
        roles, styles = self._roles, theme_styles(self)
        style_of: dict[Role, Style | str] = {Role.TARGET: styles.accent, Role.FEATURE: style}
        cells = [fitted(number, max(len("row"), len(str(len(roles.table)))), styles.muted, right=True)]
        if self._parts is not None:
            cells.append(fitted(part, len("part"), styles.muted, right=True))
        # No column takes fewer than three cells.
        most_in_sight = width // 3 + 1
        for index in self._columns[self._first : self._first + most_in_sight]:
            column = roles.as_written[index]
            own_style = style_of.get(roles.by_column[index], styles.muted)
            cells.append(fitted(text_of(column), self._width_of(index), own_style, right=not column.field.categorical))
        return spaced(*cells)

    def heading(self, width: int) -> Text:
        line = self._line("row", "part", lambda column: column.name, BOLD, width)
        return spaced(" " * len(MARK), line) if self.marked else line

    def line(self, index: int, width: int) -> Text:
        row = self._rows[index]
        part = "" if self._parts is None else percent(self._parts[index])
        line = self._line(str(row + 1), part, lambda column: column.show(row) or "·", "", width)
        if not self.marked:
            return line
        return spaced(fitted(MARK if row in self.marked else "", len(MARK), theme_styles(self).good), line)

    def label(self, index: int) -> str:
        return " ".join(column.show(self._rows[index]) for column in self._roles.as_written)
