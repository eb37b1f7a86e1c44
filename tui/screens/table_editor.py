"""Editing the table, with the gains and the tree following each edit."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widget import Widget

from ...core.base.errors import TreelabError, counted
from ...core.base.notes import Note, Part
from ...core.experiment.experiment import Experiment
from ...core.workbench.own_table.draft import Draft
from ...core.workbench.own_table.editing import Editing
from ...core.workbench.own_table.outcome import Change, Outcome, change_between
from ...core.workbench.own_table.starting import empty_draft, pasted_draft, with_pasted_rows
from ..keys import EDITOR_FORM, TABLE_KEYS
from ..naming import in_editor
from ..styled_text import plain, theme_styles, wrapped
from ..widgets.bars import Hints
from ..widgets.cell_grid import CellGrid, CellInput, is_table
from ..widgets.lines import Page
from ..widgets.outcome import OutcomePanels
from .form import Form
from .full_screen import FullScreen, titled
from .prompt import Question
from .table_saving import after_saving_table, save_table, save_table_as

WITHOUT_EDITS = Note("This tree is the algorithm's own, without the edits by hand", code="without-edits")
TYPING = "enter ok · tab next cell · esc cancel"
# How many of the keys stand on the upper of the footer's two lines.
UPPER_KEYS = 6
HINTS = [(key.shown, key.label) for key in TABLE_KEYS if key.label]


class TableEditor(FullScreen):
    # With priority, Enter acts before the next key is sent anywhere, which may be a letter for the cell.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key.keys, key.action, show=False, priority=key.action == "type") for key in TABLE_KEYS
    ]
    DEFAULT_CSS = """
    TableEditor #table-and-tree { height: 1fr; }
    TableEditor #what-changed { max-height: 3; }
    TableEditor CellInput { width: 1fr; padding: 0 1; }
    """
    AUTO_FOCUS = "#cells"
    keys = tuple(HINTS[UPPER_KEYS:])

    def __init__(self, editing: Editing, use: Callable[[Experiment], object], afresh: bool, by_hand: bool) -> None:
        """`use` takes the edited table to the workbench, and closes this screen if that comes about.

        `afresh` starts on an empty table. `by_hand` says that the workbench's tree has edits by hand.
        """
        super().__init__()
        self._editing, self._use, self._afresh = editing, use, afresh
        self._opening_notes = [WITHOUT_EDITS] if by_hand else []
        self._grid = CellGrid(editing.draft, "cells")
        self._input = CellInput(self._end_typing, self._paste_table)
        self._panels = OutcomePanels()
        self._story = Page("what-changed")
        # The last tree that was shown, which the next is compared with.
        self._outcome: Outcome | None = None

    @property
    def _draft(self) -> Draft:
        return self._editing.draft

    def body(self) -> Iterable[Widget]:
        yield Horizontal(titled(self._grid, "Table"), self._panels, id="table-and-tree")
        yield self._input
        yield self._story
        yield Hints(*HINTS[:UPPER_KEYS])

    def on_mount(self) -> None:
        self._grid.when_chosen = self.action_type
        self._panels.show_nothing()
        self._follow(self._opening_notes)
        if self._afresh:
            self.call_after_refresh(self.action_new)

    def _draw_title(self, unsaved: bool) -> None:
        draft = self._draft
        name = f"{draft.files.path.name} (unsaved)" if unsaved else draft.files.path.name
        self.title_bar.show(f"{name} · {counted(len(draft.rows), 'row')} · {counted(len(draft.names), 'column')}")

    def _say(self, parts: Sequence[Part]) -> None:
        text = plain(" ".join(map(in_editor, parts)), theme_styles(self).accent)
        self._story.show(lambda width: wrapped(self, text, width))

    def _follow(self, notes: Sequence[Note] = ()) -> None:
        """Draw the cells now, and the tree once it has grown. A later edit overtakes that work."""
        draft, before = self._draft, self._outcome
        self._grid.show(draft)

        def grow() -> tuple[Outcome, Change, list[Part]]:
            outcome = Outcome.of(self._editing.experiment_of(draft))
            return outcome, change_between(before, outcome), outcome.remarks

        def grown(result: tuple[Outcome, Change, list[Part]]) -> None:
            self._outcome, change, remarks = result
            self._panels.show(self._outcome, change)
            self._say([*(Note(note, ".", code=note.code) for note in notes), *change.sentences, *remarks])

        def failed(error: TreelabError) -> None:
            self._panels.show_nothing()
            self._say(["No tree yet.", error.note])

        self.runner.cancel()
        self.runner.submit(partial(self._editing.lacks_file, draft), self._draw_title)
        self.runner.submit(grow, grown, failed)

    def _become(self, draft: Draft) -> None:
        if draft != self._draft:
            self._editing.become(draft)
            self._follow()

    @contextmanager
    def _refusals_told(self) -> Iterator[None]:
        try:
            yield
        except TreelabError as error:
            self.runner.report(error)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """While a cell is being typed, no other key of the editor acts."""
        return self.focused is self._grid if action == "type" else self.focused is not self._input

    def action_type(self) -> None:
        self._grid.border_subtitle = TYPING
        self._input.begin(self._grid.text)

    def _put(self, text: str) -> None:
        grid = self._grid
        if grid.on_name:
            self._become(self._draft.with_name(grid.column, text))
        else:
            self._become(self._draft.with_cell(grid.cursor, grid.column, text))

    def _go_to_next_cell(self) -> None:
        grid = self._grid
        if grid.column + 1 < len(self._draft.names):
            grid.put_column(grid.column + 1)
            return
        row = 0 if grid.on_name else grid.cursor + 1
        if row == len(self._draft.rows):
            # No tree changes by an empty row, so what the last cell did stays in sight.
            self._editing.become(self._draft.with_empty_row(row))
            grid.show(self._draft)
        grid.put_on(row, 0)

    def _end_typing(self, key: str) -> None:
        with self._refusals_told():
            if key != "escape" and self._input.is_changed:
                self._put(self._input.value)
            if key == "tab":
                self._go_to_next_cell()
                self.action_type()
            else:
                self.set_focus(self._grid)
                self._stop_typing()

    def _stop_typing(self) -> None:
        self._input.display = False
        self._grid.border_subtitle = None

    def on_descendant_focus(self) -> None:
        """A click on a panel leaves the cell as it was."""
        if self.focused is not self._input:
            self._stop_typing()

    def action_flip(self) -> None:
        with self._refusals_told():
            if not self._grid.on_name:
                self._become(self._draft.with_next_value(self._grid.cursor, self._grid.column))

    def action_clear(self) -> None:
        with self._refusals_told():
            self._put("")

    def action_add_row(self) -> None:
        with self._refusals_told():
            row = 0 if self._grid.on_name else self._grid.cursor + 1
            self._become(self._draft.with_empty_row(row))
            self._grid.put_on(row, 0)

    def action_drop_row(self) -> None:
        if not self._grid.on_name:
            self._become(self._draft.without_row(self._grid.cursor))

    def action_add_column(self) -> None:
        with self._refusals_told():
            column = self._grid.column + 1
            self._become(self._draft.with_empty_column(column))
            self._grid.on_name = True
            self._grid.put_cursor(0)
            self._grid.put_column(column)

    def action_drop_column(self) -> None:
        with self._refusals_told():
            self._become(self._draft.without_column(self._grid.column))

    def action_target(self) -> None:
        self._become(self._draft.with_target(self._grid.column))

    def action_settings(self) -> None:
        def change(values: Mapping[str, Any]) -> None:
            with self._refusals_told():
                self._become(self._draft.with_choices(values))
            form.show(self._draft.choices.values, {})

        form = Form("Settings", EDITOR_FORM, self._draft.choices.values, change)
        self.app.push_screen(form)

    def action_undo(self) -> None:
        with self._refusals_told():
            self._editing.undo()
            self._follow()

    def action_redo(self) -> None:
        with self._refusals_told():
            self._editing.redo()
            self._follow()

    def action_save(self) -> None:
        save_table(self.app, self._editing, partial(self._draw_title, unsaved=False))

    def action_save_as(self) -> None:
        save_table_as(self.app, self._editing, partial(self._draw_title, unsaved=False))

    def _start_on(self, draft: Draft, notes: Sequence[Note] = ()) -> None:
        def start() -> None:
            self._editing.become(draft)
            self._outcome = None
            self._follow(notes)
            self._grid.put_on(0, 0)
            self._grid.on_name = draft.is_blank

        after_saving_table(self.app, self._editing, "start anew", start)

    def action_new(self) -> None:
        self._start_on(empty_draft(self._draft.choices))

    def _paste_table(self, text: str) -> None:
        def as_new_table() -> None:
            self.runner.submit(partial(pasted_draft, text, self._draft.choices), lambda read: self._start_on(*read))

        def as_rows() -> None:
            self.runner.submit(partial(with_pasted_rows, self._draft, text), self._become)

        if self._draft.is_blank:
            as_new_table()
        else:
            answers = {"n": ("a new table", as_new_table), "r": ("more rows of this one", as_rows)}
            self.app.push_screen(Question("Paste", "What is the pasted text?", answers))

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        if is_table(event.text):
            self._paste_table(event.text)
        else:
            with self._refusals_told():
                self._put(event.text.strip())

    def leave(self) -> None:
        super().action_close()

    def action_close(self) -> None:
        if self._editing.is_in_session or self._draft.is_blank:
            self.leave()
            return

        def failed(error: TreelabError) -> None:
            self._follow()
            text = f"{in_editor(error.note)} If you leave, the edits wait here, and the workbench stays as it was."
            self.app.push_screen(Question("No tree yet", text, {"y": ("leave", self.leave)}))

        self.runner.cancel()
        self.runner.submit(partial(self._editing.experiment_of, self._draft), self._use, failed)
