"""The app: opening files, editing the table, and quitting."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from ..core.base import jit
from ..core.base.errors import TreelabError
from ..core.experiment.experiment import Experiment
from ..core.experiment.model_file import is_model
from ..core.experiment.reopening import DataNotFound
from ..core.settings.choices import Choices
from ..core.warm_up import exercise
from ..core.workbench.opening import Request, open_session
from ..core.workbench.own_table.editing import Editing
from ..core.workbench.session import Session
from ..core.workbench.view import View
from .keys import KEYS, READING_FORM
from .naming import in_form, in_workbench
from .runner import Runner
from .screens.finding import Find
from .screens.form import Form
from .screens.help import Help
from .screens.main import Main
from .screens.prompt import Question
from .screens.saving import save
from .screens.start import file_picker
from .screens.table_editor import TableEditor
from .screens.table_saving import after_saving_table
from .screens.welcome import Welcome
from .themes import DARK, LIGHT
from .widgets.lines import Lines

# Smaller tables are quick enough without the compiled engine.
PRELOAD_CELLS = 1000


class Treelab(App[None]):
    CSS_PATH = "treelab.tcss"
    TITLE = "treelab"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (30, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "interrupt", show=False)]

    def __init__(self, request: Request | None = None) -> None:
        super().__init__()
        self._request = request
        self.main: Main | None = None
        # The table editor's draft and history, which outlast its screen.
        self.editing: Editing | None = None
        # Whether the user chose to leave, knowing of any unsaved edits.
        self.left_on_purpose = False
        self.opener, self._preloader = Runner(self), Runner(self)
        for theme in (DARK, LIGHT):
            self.register_theme(theme)
        self.theme = DARK.name

    def get_default_screen(self) -> Screen[None]:
        return Welcome(self.opener)

    def on_mount(self) -> None:
        self._begin()

    def _begin(self) -> None:
        if self._request:
            self.open(self._request)
        else:
            self.action_open()

    def on_unmount(self) -> None:
        self.opener.cancel()
        self._preloader.cancel()

    def open(self, request: Request) -> None:
        """The work in hand stays as it is until the new file has been read."""

        def work() -> tuple[Session, View]:
            session = open_session(request, in_workbench)
            return session, session.view()

        runner = self.main.acts if self.main else self.opener
        runner.submit(work, self._opened, partial(self._not_opened, request))

    def _opened(self, opened: tuple[Session, View], editing: Editing | None = None) -> None:
        self.editing = editing
        while len(self.screen_stack) > 1:
            self.pop_screen()
        session, view = opened
        self.main = Main(session, view)
        self.push_screen(self.main)
        train = view.experiment.train
        if len(train) * len(train.features) > PRELOAD_CELLS:
            self.set_timer(0.3, lambda: self._preloader.replace(partial(jit.preload, exercise), lambda _: None))

    def _not_opened(self, request: Request, error: TreelabError) -> None:
        answers: dict[str, tuple[str, Callable[[], object]]] = {"o": ("open another file", self.action_open)}
        if isinstance(error, DataNotFound):
            picker = partial(
                file_picker, self, "Where is the data now?", lambda path: self.open(replace(request, data=path))
            )
            answers = {"f": ("find the data file", lambda: self.push_screen(picker()))} | answers
        elif not is_model(request.path):
            answers = {"r": ("set reading options", partial(self._retry, request))} | answers
        self.push_screen(
            Question(
                f"Cannot open {request.path.name}", error.note.worded(in_form), answers | {"q": ("quit", self._leave)}
            )
        )

    def _retry(self, request: Request) -> None:
        given: dict[str, Any] = dict(request.given)
        form = Form(f"Reading {request.path.name}", READING_FORM, Choices().changed(given).values, given.update)
        self.push_screen(form, lambda _: self.open(replace(request, given=given)))

    def _after_saving(self, doing: str, then: Callable[[], object]) -> None:
        # The table comes first, so that a tree which is saved next can name its file.
        after_saving_table(self, self.editing, doing, partial(self._after_saving_tree, doing, then))

    def _after_saving_tree(self, doing: str, then: Callable[[], object]) -> None:
        """Ask first, if edits by hand would be lost."""
        main = self.main
        without_saving = {"y": (f"{doing} without saving", then)}
        if main and main.session.unsaved:
            # Once these are saved, there may be dropped ones to ask about.
            saving = {"s": (f"save and {doing}", partial(save, main, partial(self._after_saving_tree, doing, then)))}
            text = "The tree has edits by hand that are not saved."
            self.push_screen(Question("Unsaved edits", text, saving | without_saving))
        else:
            self._after_dropped_edits(doing, then)

    def _after_dropped_edits(self, doing: str, then: Callable[[], object]) -> None:
        main = self.main
        if main and main.session.dropped_unsaved:
            without_saving = {"y": (f"{doing} without saving", then)}
            bring_back = {"u": ("bring them back", partial(main.act, Session.bring_back_edits))}
            text = "Edits by hand were dropped earlier, and are not saved."
            self.push_screen(Question("Unsaved edits", text, bring_back | without_saving))
        else:
            then()

    def action_open(self) -> None:
        def chosen(path: Path) -> None:
            self._after_saving("open", lambda: self.open(Request(path)))

        self.push_screen(
            file_picker(self, "Open a table or a saved tree", chosen, partial(self.action_edit_table, True))
        )

    def action_edit_table(self, afresh: bool = False) -> None:
        if self.main:
            self.main.when_drawn(partial(self._edit_table, afresh))
        elif not self.opener.pending:
            self._edit_table(afresh)

    def _edit_table(self, afresh: bool) -> None:
        experiment = self.main.view.experiment if self.main else None
        try:
            editing = self.editing or Editing(experiment)
            if experiment:
                editing.follow(experiment)
        except TreelabError:
            # The table in hand is too large to edit, which need not keep the user from a new one.
            if not afresh:
                raise
            editing = self.editing or Editing()
        self.editing = editing
        view = self.main.view if self.main else None
        by_hand = view is not None and view.timeline.arena.edited
        editor = TableEditor(editing, lambda experiment: self._use_table(editor, editing, experiment), afresh, by_hand)

        def closed(_: None) -> None:
            # The table may have been saved, which the title tells.
            if self.main and self.main.view is view:
                self.main.act(lambda session: None)

        self.push_screen(editor, closed)

    def _use_table(self, editor: TableEditor, editing: Editing, experiment: Experiment) -> None:
        draft = editing.draft

        def taken() -> None:
            editing.note_in_session(draft, experiment)
            editor.leave()

        def begin() -> tuple[Session, View]:
            session = Session(experiment, naming=in_workbench)
            return session, session.view()

        def begun(opened: tuple[Session, View]) -> None:
            editing.note_in_session(draft, experiment)
            self._opened(opened, editing)

        if self.main:
            self.main.act(lambda session: session.take(experiment), taken)
        else:
            self.opener.submit(begin, begun)

    def _end(self) -> None:
        self.left_on_purpose = True
        self.exit()

    def _leave(self) -> None:
        if self.main and self.main.writing:
            self.push_screen(
                Question("Still writing", "A file is not written yet.", {"y": ("quit without it", self._end)})
            )
        else:
            after_saving_table(self, self.editing, "quit", self._end_after_tree)

    def _end_after_tree(self) -> None:
        self._after_saving_tree("quit", self._end)

    async def action_quit(self) -> None:
        self._leave()

    async def action_interrupt(self) -> None:
        """Ctrl+C stops work in progress, or else quits."""
        if self.main and self.main.acts.pending:
            self.main.action_stop()
        else:
            self._leave()

    def action_help(self) -> None:
        if isinstance(self.screen, Help):
            self.screen.action_close()
        else:
            self.push_screen(Help())

    def action_find(self) -> None:
        if isinstance(self.focused, Lines):
            self.push_screen(Find(self.focused))

    def action_flip_theme(self) -> None:
        self.theme = (LIGHT if self.current_theme.dark else DARK).name

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, Main):
            for key in KEYS:
                yield SystemCommand(
                    f"{key.label.capitalize()}: {key.about}",
                    f"Key: {key.shown}",
                    partial(screen.run_action, key.action),
                )
        yield SystemCommand("More themes", "Choose any of Textual's themes", self.action_change_theme)
