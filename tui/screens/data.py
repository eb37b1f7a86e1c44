"""The table: its columns, its rows, and what was guessed in reading it."""

from collections.abc import Callable, Iterable
from typing import ClassVar

import numpy as np
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widget import Widget

from ...core.base.errors import counted
from ...core.experiment.experiment import Experiment
from ...core.workbench.columns import as_target
from ...core.workbench.marking import marked_rows, with_mark_toggled
from ..keys import KEY_OF_ACT
from ..naming import on_screen
from ..styled_text import hanging, plain
from ..widgets.columns import Change, ColumnsPanel
from ..widgets.fitted_page import FittedPage
from ..widgets.rows import RowsPanel
from .full_screen import FullScreen, titled

MOST_NOTES = 500


class DataScreen(FullScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("t", "target", show=False),
        Binding("r", "reading", show=False),
        Binding("v", "mark", show=False),
        Binding("d", "close", show=False),
    ]
    DEFAULT_CSS = """
    DataScreen #all-columns { max-height: 50%; }
    DataScreen #guesses { max-height: 25%; }
    """
    OPENED_BY = (KEY_OF_ACT["data"],)
    keys = (("enter", "on/off"), ("#", "kind"), ("t", "target"), ("r", "reading"), ("v", "validation row"))

    def __init__(self, experiment: Experiment, change: Change, reading: Callable[[], object]) -> None:
        super().__init__()
        self._experiment, self._change, self._reading = experiment, change, reading
        self._columns = ColumnsPanel("all-columns", change)
        self._rows = RowsPanel("all-rows")
        self._notes = FittedPage("guesses")

    def body(self) -> Iterable[Widget]:
        yield titled(self._columns, "Columns")
        yield titled(self._rows, "Rows, as read")
        yield titled(self._notes, "Guesses")

    def on_mount(self) -> None:
        self.show(self._experiment)

    def show(self, experiment: Experiment) -> None:
        self._experiment = experiment
        table, roles = experiment.table, experiment.roles
        self.title_bar.show(f"{table.name} · {counted(len(table), 'row')} · {table.sheet.form}")
        self._columns.show(experiment)
        self._columns.styles.height = self._columns.virtual_size.height + self._columns.styles.gutter.height
        cursor = self._rows.cursor
        self._rows.marked = marked_rows(experiment)
        self._rows.show(roles, np.arange(len(table)))
        self._rows.put_cursor(cursor)
        notes = [
            *(on_screen(note, self.OPENED_BY) for note in experiment.notes[:MOST_NOTES]),
            f"The target is {roles.columns[roles.target].name}: {roles.why_target}",
        ]
        self._notes.show(
            lambda width: [line for note in notes for line in hanging(self, Text("•"), plain(note), width)]
        )

    def action_target(self) -> None:
        index = self._columns.cursor
        self._change(lambda experiment: as_target(experiment, index))

    def action_mark(self) -> None:
        """From the columns, the first press only brings the rows' cursor into sight."""
        if not self._rows.has_focus:
            self._rows.focus()
            return
        row = self._rows.row
        self._change(lambda experiment: with_mark_toggled(experiment, row))

    def action_reading(self) -> None:
        self._reading()
