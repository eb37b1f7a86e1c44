"""What the full screens beside the main one share."""

from collections.abc import Callable, Iterable
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widget import Widget

from ...core.base.errors import TreelabError
from ..naming import on_screen
from ..runner import Runner
from ..styled_text import plain
from ..widgets.bars import Hints, TitleBar
from ..widgets.waiting import Waiting

Result = TypeVar("Result")


def titled(widget: Widget, title: str) -> Widget:
    widget.border_title = plain(title)
    widget.add_class("panel")
    return widget


class FullScreen(Screen[None]):
    """A title, a body and a line of keys. Its background work stops when it closes."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q", "close", show=False),
        Binding("question_mark,f1", "app.help", show=False),
    ]
    heading = ""
    keys: tuple[tuple[str, str], ...] = ()

    def __init__(self) -> None:
        super().__init__()
        self.runner = Runner(self)
        self.title_bar = TitleBar(self.runner)

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        self.title_bar.show(self.heading)
        yield self.title_bar
        yield from self.body()
        yield Hints(*self.keys, ("esc", "back"))

    def wait_for(self, about: str, work: Callable[[], Result], done: Callable[[Result], object]) -> None:
        """Run the work that the body needs. Until then, show `about` and the progress; if it fails, show why."""
        waiting = Waiting(self.runner, about)
        self.mount(waiting)

        def ready(result: Result) -> None:
            waiting.remove()
            done(result)

        def failed(error: TreelabError) -> None:
            waiting.say(on_screen(error.note))

        self.runner.submit(work, ready, failed)

    def action_close(self) -> None:
        if self.is_active:
            self.runner.cancel()
            self.dismiss()

    def on_unmount(self) -> None:
        self.runner.cancel()
