"""A draft's cells with a cursor on one, and the line that a cell is typed in."""

from collections.abc import Callable, Sequence

from rich.style import Style
from rich.text import Text
from textual import events
from textual.widgets import Input

from ...core.base.text import printable
from ...core.base.text import width as text_width
from ...core.workbench.own_table.draft import Draft
from ..styled_text import BOLD, fitted, spaced, theme_styles
from .lines import Lines

NARROWEST, WIDEST = 3, 16
# Columns are sized to this many rows on each side of the cursor.
MEASURED = 100
CURSOR = Style(reverse=True, bold=True)


class CellGrid(Lines):
    headed = True

    def __init__(self, draft: Draft, id: str) -> None:
        super().__init__(id)
        self._draft = draft
        self.column = 0
        # Whether the cursor is on the column's name, above the first row.
        self.on_name = False
        self._first = 0
        self._widths: list[int] = []

    @property
    def text(self) -> str:
        """What stands under the cursor."""
        row = self._draft.names if self.on_name else self._draft.rows[self.cursor]
        return row[self.column]

    def show(self, draft: Draft) -> None:
        self._draft = draft
        self.set_lines(len(draft.rows))
        near = [draft.names, *draft.rows[max(0, self.cursor - MEASURED) : self.cursor + MEASURED]]
        widest = [max(text_width(text[:WIDEST]) for text in texts) for texts in zip(*near, strict=True)]
        self._widths = [max(NARROWEST, min(width, WIDEST)) for width in widest]
        self.put_column(self.column)

    @property
    def _number_width(self) -> int:
        return len(str(self.count))

    def put_column(self, column: int) -> None:
        self.column = max(0, min(column, len(self._draft.names) - 1))
        room = self.line_width - self._number_width
        first = self.column
        while first > 0 and sum(width + 1 for width in self._widths[first - 1 : self.column + 1]) <= room:
            first -= 1
        all_fit = sum(width + 1 for width in self._widths) <= room
        self._first = 0 if all_fit or not self.size.width else max(first, min(self._first, self.column))
        self.refresh()

    def put_on(self, row: int, column: int) -> None:
        self.on_name = False
        self.put_cursor(row)
        self.put_column(column)

    def on_resize(self) -> None:
        self.put_column(self.column)

    def action_sideways(self, by: int) -> None:
        self.put_column(self.column + by)

    def action_move(self, by: int) -> None:
        if self.on_name and by > 0:
            self.put_on(by - 1, self.column)
        else:
            self.on_name = self.cursor == 0 and by < 0
            super().action_move(by)

    def jump_to(self, index: int) -> None:
        self.put_on(index, self.column)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if (column := event.style.meta.get("column")) is not None and (offset := event.get_content_offset(self)):
            self.on_name = offset.y == 0
            self.put_column(column)

    def _line(self, number: str, texts: Sequence[str], style: Style, has_cursor: bool) -> Text:
        styles = theme_styles(self)
        cells = [fitted(number, self._number_width, styles.muted, right=True)]
        for column in range(self._first, len(self._widths)):
            is_target = self._draft.names[column] == self._draft.choices.columns.target
            cell = fitted(texts[column] or "·", self._widths[column], styles.accent if is_target else style)
            if has_cursor and column == self.column:
                cell.stylize(CURSOR)
            cell.apply_meta({"column": column})
            cells.append(cell)
        return spaced(*cells)

    def heading(self, width: int) -> Text:
        return self._line("◀" if self._first else "", self._draft.names, BOLD, self.on_name)

    def line(self, index: int, width: int) -> Text:
        return self._line(str(index + 1), self._draft.rows[index], Style(), index == self.cursor and not self.on_name)

    def label(self, index: int) -> str:
        return " ".join(self._draft.rows[index])


class CellInput(Input):
    """Enter, Tab and Esc are handled in their turn among the letters, so that fast typing lands in the right cell."""

    def __init__(self, ended: Callable[[str], object], pasted_table: Callable[[str], object]) -> None:
        super().__init__(compact=True, select_on_focus=False)
        self._ended, self._pasted_table = ended, pasted_table
        self._first_text = ""
        self.display = False

    @property
    def is_changed(self) -> bool:
        """An unchanged cell keeps even the characters that this line cannot show."""
        return self.value != self._first_text

    def begin(self, text: str) -> None:
        self.value = self._first_text = printable(text)
        self.select_all()
        self.display = True
        self.screen.set_focus(self)

    def on_key(self, event: events.Key) -> None:
        if event.key in ("enter", "tab", "escape"):
            event.stop()
            event.prevent_default()
            if self.display:
                self._ended(event.key)

    def on_paste(self, event: events.Paste) -> None:
        if is_table(event.text):
            event.stop()
            event.prevent_default()
            self._ended("escape")
            self._pasted_table(event.text)


def is_table(pasted: str) -> bool:
    """Whether the text is more than one cell's."""
    return "\t" in pasted or len(pasted.strip().splitlines()) > 1
