"""Practice: the exercise on a screen of its own, where no panel can give an answer away."""

from collections.abc import Callable
from functools import cache
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input, Static

from ...core.base.errors import TreelabError
from ...core.workbench.practice.exercise import Exercise, Sheet, Stage
from ...core.workbench.view import View
from ..naming import on_screen
from ..styled_text import BOLD, hints, plain, theme_styles
from ..widgets.lines import Page
from ..widgets.working_layout import working_lines
from .full_screen import FullScreen, titled

KEYS_AT = {
    Stage.ASKING: [("enter", "answer"), ("tab", "show me"), ("^n", "skip feature"), ("↑ ↓", "scroll"), ("esc", "end")],
    Stage.NODE_DONE: [("enter", "go on"), ("↑ ↓", "scroll"), ("esc", "end")],
    Stage.OVER: [("↑ ↓", "scroll"), ("esc", "back")],
}
PLACEHOLDER = "A number, or a sum such as 1/2*log2(3) - 0.4*(1 - 0.6^2)"


class WorkingPage(Page, can_focus=False):
    """The keys stay with the answer's box. The page keeps its latest lines in sight, which the question is about."""

    follows_end = True

    def on_resize(self) -> None:
        super().on_resize()
        if self.follows_end:
            self.scroll_end(animate=False)


class Practice(FullScreen):
    DEFAULT_CSS = """
    Practice #feedback, Practice #prompt { height: auto; max-height: 4; padding: 0 1; }
    Practice Input { padding: 0 1 !important; }
    Practice #keys { height: 1; padding: 0 1; background: $panel; }
    """
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "skip", show=False),
        Binding("ctrl+n", "skip_feature", show=False),
        Binding("up", "scroll(-1)", show=False),
        Binding("down", "scroll(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
    ]

    def __init__(self, view: View) -> None:
        super().__init__()
        # Making it reads the rows, so that is left to the first job.
        self._exercise = cache(lambda: Exercise(view.timeline, view.words))
        self._sheet: Sheet | None = None
        self._page = WorkingPage()
        self._feedback = Static(id="feedback")
        self._prompt = Static(id="prompt")
        self._box = Input(placeholder=PLACEHOLDER, compact=True, select_on_focus=False)
        self._keys = Static(id="keys")
        self.heading = f"Practice · {view.timeline.model.title}"

    def compose(self) -> ComposeResult:
        self.title_bar.show(self.heading)
        yield from (self.title_bar, titled(self._page, ""), self._feedback, self._prompt, self._box, self._keys)

    def on_mount(self) -> None:
        def failed(error: TreelabError) -> None:
            self.runner.report(error)
            self.action_close()

        self.runner.submit(lambda: self._exercise().sheet(), self._draw, failed)

    def _draw(self, sheet: Sheet) -> None:
        self._sheet = sheet
        styles = theme_styles(self)
        self.title_bar.show(self.heading, plain(sheet.progress, styles.key))
        self._page.border_title = plain(sheet.title)
        self._page.follows_end = sheet.stage is not Stage.OVER
        self._page.show(lambda width: working_lines(self, sheet.lines, width), to_top=sheet.stage is Stage.OVER)
        self._feedback.update(plain(sheet.feedback.text, styles.good if sheet.feedback.is_right else styles.accent))
        self._prompt.update(plain(sheet.prompt, BOLD))
        self._box.placeholder = PLACEHOLDER if sheet.wants_number else ""
        self._box.display = sheet.stage is not Stage.OVER
        self._keys.update(hints(KEYS_AT[sheet.stage], styles))

    def _do(self, act: Callable[[Exercise], object]) -> None:
        typed = self._box.value
        self._box.clear()

        def work() -> Sheet:
            exercise = self._exercise()
            act(exercise)
            return exercise.sheet()

        def refused(error: TreelabError) -> None:
            self._feedback.update(plain(on_screen(error.note), theme_styles(self).accent))
            # A long sum with one bracket missing is mended, not typed again.
            if not self._box.value:
                self._box.insert_text_at_cursor(typed)

        self.runner.submit(work, self._draw, refused)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self._do(lambda exercise: exercise.enter(event.value))

    def action_skip(self) -> None:
        self._do(Exercise.skip)

    def action_skip_feature(self) -> None:
        self._do(Exercise.skip_feature)

    def action_scroll(self, by: int) -> None:
        self._page.action_move(by)

    def action_page(self, by: int) -> None:
        self._page.action_page(by)

    def action_close(self) -> None:
        """The score comes first, if there is one to show."""
        sheet = self._sheet
        if sheet and sheet.has_score and sheet.stage is not Stage.OVER and not self.runner.pending:
            self._do(Exercise.end)
        else:
            super().action_close()
