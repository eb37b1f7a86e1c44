"""The lines at the top and the foot of a screen."""

from collections.abc import Sequence

from rich.text import Text
from textual import events
from textual.widget import Widget

from ..keys import ALWAYS, Key
from ..runner import Runner
from ..styled_text import fitted, hints, plain, spaced, theme_styles

SPINNER = "◐◓◑◒"
TICK_SECONDS = 0.1
# Work that ends within so many ticks shows no spinner.
QUIET_TICKS = 2


class TitleBar(Widget):
    """A title on the left; on the right a state, or the progress of work that is taking a while."""

    def __init__(self, *runners: Runner) -> None:
        super().__init__()
        self._runners = runners
        self._left, self._right = Text(), Text()
        self._status = ""
        self._busy_ticks = 0

    def on_mount(self) -> None:
        self.set_interval(TICK_SECONDS, self._poll)

    def _poll(self) -> None:
        busy = [runner for runner in self._runners if runner.pending]
        self._busy_ticks = self._busy_ticks + 1 if busy else 0
        status = ""
        if self._busy_ticks > QUIET_TICKS:
            spinner = SPINNER[self._busy_ticks // 2 % len(SPINNER)]
            status = f"{spinner} {busy[0].status or 'Working'} · esc stops"
        if status != self._status:
            self._status = status
            self.refresh()

    def show(self, left: Text | str, right: Text | str = "") -> None:
        self._left, self._right = spaced(left), spaced(right)
        self.refresh()

    def render(self) -> Text:
        styles, width = theme_styles(self), self.size.width
        right = plain(self._status, styles.accent) if self._status else self._right
        right = fitted(right, min(right.cell_len, width - 12))
        return spaced(
            fitted(spaced(plain("treelab", styles.accent), "", self._left), width - right.cell_len - 1), right
        )


class KeyBar(Widget):
    """The few keys that matter now, and the way to the rest. Each can be clicked."""

    _keys: Sequence[Key] = ()

    def show(self, keys: Sequence[Key]) -> None:
        if keys != self._keys:
            self._keys = keys
            self.refresh()

    def _line(self, keys: Sequence[Key]) -> Text:
        cells = []
        for key in keys:
            hint = hints([(key.shown, key.label)], theme_styles(self))
            hint.apply_meta({"action": key.action})
            cells.append(hint)
        return Text("  ", end="").join(cells)

    async def on_click(self, event: events.Click) -> None:
        if action := event.style.meta.get("action"):
            await self.screen.run_action(action)

    def render(self) -> Text:
        right = self._line(ALWAYS)
        room = self.size.width - right.cell_len - 2
        kept = list(self._keys)
        while kept and self._line(kept).cell_len > room:
            kept.pop()
        return spaced(fitted(self._line(kept), room + 1), right)


class Hints(Widget):
    """A screen's own few keys."""

    def __init__(self, *pairs: tuple[str, str]) -> None:
        super().__init__()
        self._pairs = pairs

    def render(self) -> Text:
        return fitted(hints(self._pairs, theme_styles(self)), self.size.width)
