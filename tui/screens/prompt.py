"""Small dialogs: one line of text, or one question."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from ...core.base.errors import TreelabError
from ...core.base.options import whole
from ...core.base.text import printable
from ..naming import in_form
from ..styled_text import hints, plain, theme_styles


def typed_whole(text: str, most: int = 10**9) -> int:
    """The whole number, of 1 or more, that was typed into a prompt."""
    domain = whole(1, most)
    with suppress(ValueError):
        if domain.holds(number := int(text)):
            return number
    raise TreelabError(f"Type {domain.words}.")


class Dialog(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", show=False)]

    def box(self, title: str, id: str = "") -> Vertical:
        box = Vertical(classes="dialog", id=id or None)
        box.border_title = plain(title)
        return box

    def action_close(self) -> None:
        self.close()

    def close(self, then: Callable[[], object] | None = None) -> None:
        """The app runs `then`: a screen that it opened from here would report back to this closed one."""
        if self.is_active:
            self.dismiss()
            if then:
                self.app.call_next(then)


class Prompt(Dialog):
    """Hands the typed text to `use`, and stays open with the message if that refuses it."""

    def __init__(
        self, title: str, about: str, use: Callable[[str], Callable[[], object] | None], value: str = ""
    ) -> None:
        """`use` may return something to do once the prompt has closed."""
        super().__init__()
        self._title, self._about, self._use, self._value = title, about, use, value

    def compose(self) -> ComposeResult:
        with self.box(self._title):
            yield Input(printable(self._value), compact=True)
            yield Static(plain(self._about), id="about")
            yield Static(hints([("enter", "ok"), ("esc", "cancel")], theme_styles(self)))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if self.is_active:
            self.submit(event.value)

    def submit(self, text: str) -> None:
        try:
            self.close(self._use(text))
        except TreelabError as error:
            self.refuse(error)

    def refuse(self, error: TreelabError) -> None:
        self.query_one("#about", Static).update(plain(error.note.worded(in_form), theme_styles(self).accent))


def row_prompt(rows: int, use: Callable[[int], None]) -> Prompt:
    """Asks for a row's number, and hands on its place in the table."""
    return Prompt("Which row?", f"From 1 to {rows:,}.", lambda text: use(typed_whole(text, rows) - 1))


class Question(Dialog):
    """Each answer is a key, with its label and what it does."""

    def __init__(self, title: str, text: str, answers: Mapping[str, tuple[str, Callable[[], object]]]) -> None:
        super().__init__()
        self._title, self._text, self._answers = title, text, answers

    def compose(self) -> ComposeResult:
        with self.box(self._title):
            yield Static(plain(self._text), id="question")
            choices = [(key, label) for key, (label, _) in self._answers.items()]
            yield Static(hints([*choices, ("esc", "go back")], theme_styles(self)))

    def on_key(self, event: events.Key) -> None:
        if event.key in self._answers:
            event.stop()
            self.close(self._answers[event.key][1])
