"""What stands behind everything else: seen while the first file loads, or when none is open."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Static

from ..keys import KEYS
from ..runner import Runner
from ..widgets.bars import Hints, TitleBar


class Welcome(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "stop", show=False),
        *(key.binding for key in KEYS if key.action.startswith("app.")),
    ]

    def __init__(self, opener: Runner) -> None:
        super().__init__()
        self._opener = opener

    def compose(self) -> ComposeResult:
        yield TitleBar(self._opener)
        yield Static("A workbench for decision trees", id="welcome")
        yield Hints(("o", "open a table"), ("E", "type or paste one"), ("?", "help"), ("q", "quit"))

    def action_stop(self) -> None:
        self._opener.cancel()
