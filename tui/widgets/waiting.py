"""What a screen shows until its first result is ready."""

from rich.text import Text
from textual.widget import Widget

from ..runner import Runner
from ..styled_text import plain, theme_styles

TICK_SECONDS = 0.1


class Waiting(Widget):
    """Covers the screen between its title and its keys: what is on its way, and how far the work has come."""

    DEFAULT_CSS = """
    Waiting {
        overlay: screen;
        position: absolute;
        offset: 0 1;
        width: 100%;
        height: 100%;
        margin-bottom: 2;
        padding: 0 4;
        content-align: center middle;
        text-align: center;
        background: $background;
    }
    """

    def __init__(self, runner: Runner, about: str) -> None:
        super().__init__()
        self._runner, self._about = runner, about
        self._status = ""

    def on_mount(self) -> None:
        self._poll()
        self.set_interval(TICK_SECONDS, self._poll)

    def _poll(self) -> None:
        status = ""
        if self._runner.pending:
            status = self._runner.status or "Working"
        # A repaint is of the whole screen, and takes its time from the work that is waited for.
        if status != self._status:
            self._status = status
            self.refresh()

    def say(self, about: str) -> None:
        self._about = about
        self._poll()
        self.refresh()

    def render(self) -> Text:
        lines = [plain(self._about)]
        if self._status:
            lines += [Text(), plain(self._status, theme_styles(self).accent)]
        return Text("\n").join(lines)
