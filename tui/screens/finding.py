"""Finding text in a list."""

from ..runner import Runner
from ..widgets.lines import Lines
from .prompt import Prompt


class Find(Prompt):
    """Searches off the UI thread, since a list may hold a million rows. Closing it stops the search."""

    def __init__(self, lines: Lines) -> None:
        super().__init__("Find", "", lambda text: None, lines.sought)
        self._lines = lines
        self._runner = Runner(self)

    def submit(self, text: str) -> None:
        self._lines.sought = text
        self._runner.cancel()
        self._runner.submit(lambda: self._lines.next_with(text), self._found, self.refuse)

    def _found(self, index: int) -> None:
        self._lines.jump_to(index)
        self.close()

    def on_unmount(self) -> None:
        self._runner.cancel()
