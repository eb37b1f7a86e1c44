"""Some of the table's rows, as they were read."""

from rich.text import Text

from ...core.base.arrays import Array, Floats
from ...core.base.text import percent
from ...core.base.text import width as text_width
from ...core.io.roles import Roles
from ..styled_text import BOLD, fitted, spaced, theme_styles
from .lines import Lines

WIDEST = 20
# Columns are sized to this many of the top rows.
MEASURED = 30


class RowsPanel(Lines):
    headed = True

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self._shown: tuple[Roles, Array] | None = None
        self._parts: Floats | None = None
        self._columns: list[int] = []
        self._widths: dict[int, int] = {}
        self._first = 0

    @property
    def row(self) -> int:
        """The table's row under the cursor."""
        return int(self._shown[1][self.cursor]) if self._shown and self.count else 0

    def show(self, roles: Roles, rows: Array, parts: Floats | None = None) -> None:
        """The target and the features come first. `parts` gives how much of each row is in a node."""
        self._shown, self._parts, self._widths = (roles, rows), parts, {}
        self._columns = sorted(
            range(len(roles.columns)), key=lambda index: (index != roles.target, bool(roles.reasons[index]))
        )
        self._first = min(self._first, len(self._columns) - 1)
        self.set_lines(len(rows), 0)

    def action_sideways(self, by: int) -> None:
        self._first = max(0, min(self._first + by, len(self._columns) - 1))
        self.refresh()

    def _line(self, index: int | None, width: int) -> Text:
        if not self._shown:
            return Text()
        (roles, rows), styles = self._shown, theme_styles(self)
        parts = [
            fitted(
                "row" if index is None else f"{rows[index] + 1}",
                max(3, len(str(len(roles.table)))),
                styles.muted,
                right=True,
            )
        ]
        if self._parts is not None:
            parts.append(fitted("part" if index is None else percent(self._parts[index]), 4, styles.muted, right=True))
        for place in self._columns[self._first : self._first + width // 3 + 1]:
            column = roles.columns[place]
            if place not in self._widths:
                widest = max((text_width(column.show(each)) for each in rows[:MEASURED].tolist()), default=0)
                self._widths[place] = min(
                    WIDEST, max(text_width(column.name), widest + (not column.field.categorical), 2)
                )
            text = column.name if index is None else column.show(rows[index]) or "·"
            style = (
                styles.accent
                if place == roles.target
                else styles.muted
                if roles.reasons[place]
                else BOLD
                if index is None
                else ""
            )
            parts.append(fitted(text, self._widths[place], style, right=not column.field.categorical))
        return spaced(*parts)

    def heading(self, width: int) -> Text:
        return self._line(None, width)

    def line(self, index: int, width: int) -> Text:
        return self._line(index, width)

    def label(self, index: int) -> str:
        return " ".join(column.show(self._shown[1][index]) for column in self._shown[0].columns) if self._shown else ""
