"""A dialog that picks one line from a list."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from ...core.base.text import width as text_width
from ..styled_text import BOLD, fitted, plain, spaced, theme_styles
from ..widgets.bars import Hints
from ..widgets.lines import Menu
from .prompt import Dialog

# The lines of the frame, the keys and a margin.
AROUND_MENU = 8


class Picker(Dialog):
    def __init__(
        self,
        title: str,
        names: Sequence[str],
        about: Callable[[int], str],
        use: Callable[[int], object],
        cursor: int = 0,
    ) -> None:
        super().__init__()
        self._title, self._names, self._about, self._use, self._cursor = title, names, about, use, cursor
        self._longest = min(28, max(map(text_width, names[:500])))

    def _line(self, index: int, width: int) -> Text:
        return spaced(
            fitted(self._names[index], self._longest + 1, BOLD), plain(self._about(index), theme_styles(self).muted)
        )

    def compose(self) -> ComposeResult:
        with self.box(self._title):
            menu = Menu(len(self._names), self._line)
            menu.cursor = self._cursor
            menu.styles.height = min(len(self._names), max(1, self.app.size.height - AROUND_MENU))
            menu.when_chosen = lambda: self.close(partial(self._use, menu.cursor))
            yield menu
            yield Hints(("enter", "choose"), ("/", "find"), ("esc", "cancel"))
