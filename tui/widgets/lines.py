"""Lists that draw only the lines in sight, so that their length costs nothing."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual import events
from textual.actions import SkipAction
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from ...core.base.errors import TreelabError
from ...core.base.progress import checkpoint
from ..styled_text import fitted, theme_styles


class Lines(ScrollView, can_focus=True):
    """A list with a cursor. Subclasses give `line`, and `heading` if `headed`."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"lines--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "move(-1_000_000_000)", show=False),
        Binding("end", "move(1_000_000_000)", show=False),
        Binding("left,h", "sideways(-1)", show=False),
        Binding("right,l", "sideways(1)", show=False),
        Binding("enter", "choose", show=False),
        # The app's action, and not a message, so that the dialog is open before the next key can pass for a command.
        Binding("slash", "app.find", show=False),
    ]
    ALLOW_SELECT = False
    headed = False
    has_cursor = True

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.count = self.cursor = 0
        self.sought = ""
        # The style and the lines' width in the repaint at hand.
        self._base = Style.null()
        self._width = 1
        # Called at once. A message would queue behind the next key, which could then act on the wrong line.
        self.when_moved: Callable[[], object] = lambda: None
        self.when_chosen: Callable[[], object] = lambda: None

    @property
    def line_width(self) -> int:
        return max(1, self.scrollable_content_region.width - self.has_cursor)

    @property
    def in_sight(self) -> int:
        return max(1, self.scrollable_content_region.height - self.headed)

    def line(self, index: int, width: int) -> Text:
        raise NotImplementedError

    def heading(self, width: int) -> Text:
        raise NotImplementedError

    def spare_line(self, index: int, width: int) -> Text:
        """What stands on the lines that the list leaves empty."""
        return Text()

    def label(self, index: int) -> str:
        """The text that a search looks in."""
        return self.line(index, 200).plain

    def set_lines(self, count: int, cursor: int | None = None) -> None:
        self.count = count
        self.virtual_size = Size(1, count + self.headed)
        self.put_cursor(self.cursor if cursor is None else cursor)

    def put_cursor(self, index: int) -> None:
        self.cursor = max(0, min(index, self.count - 1))
        if self.has_cursor and self.size.height:
            # A few lines after the cursor stay in sight: in a tree they are its children.
            ahead = min(self.cursor + min(3, self.in_sight // 2), self.count - 1)
            top = max(round(self.scroll_y), ahead - self.in_sight + 1)
            top = min(top, self.cursor, max(0, self.count - self.in_sight))
            self.scroll_target_y = self.scroll_y = top
        self.refresh()

    def go_to(self, index: int) -> None:
        """Move as the user would, and say so."""
        before = self.cursor
        self.put_cursor(index)
        if self.cursor != before:
            self.when_moved()

    def on_resize(self) -> None:
        self.put_cursor(self.cursor)

    def render_lines(self, crop: Region) -> list[Strip]:
        # Textual works both out from all of the widget's ancestors, which is too slow to do for each line.
        self._base = self.rich_style
        self._width = self.line_width
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        width, base = self._width, self._base
        index = round(self.scroll_y) + y - self.headed
        marker = Text(" " if self.has_cursor else "", end="")
        if self.headed and y == 0:
            text = self.heading(width) if self.count else Text()
        else:
            text = self.line(index, width) if index < self.count else self.spare_line(index - self.count, width)
            if self.has_cursor and index == self.cursor and self.count:
                base = self.get_component_rich_style("lines--cursor")
                marker = Text("▌" if self.has_focus else "▏", theme_styles(self).accent, end="")
        if not text and base is self._base:
            return Strip.blank(width + marker.cell_len, base)
        whole = Text(end="").join([marker, fitted(text, width)])
        return Strip(whole.render(self.app.console)).apply_style(base)

    def line_at(self, x: int, y: int) -> int | None:
        """The line that is drawn at this place in the panel."""
        index = round(self.scroll_y) + y - self.headed
        return index if y >= self.headed and index < self.count else None

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None or not self.has_cursor or not self.count:
            return
        if (index := self.line_at(offset.x, offset.y)) is not None:
            self.go_to(index)
            if event.chain == 2:
                self.action_choose()

    def action_move(self, by: int) -> None:
        if self.has_cursor:
            self.go_to(self.cursor + by)
        else:
            self.scroll_to(y=self.scroll_y + by, animate=False, immediate=True)

    def action_page(self, by: int) -> None:
        self.action_move(by * self.in_sight)

    def action_sideways(self, by: int) -> None:
        raise SkipAction

    def action_choose(self) -> None:
        if not (self.count and self.has_cursor):
            raise SkipAction
        self.when_chosen()

    @property
    def _place(self) -> int:
        """The line that the user is on: the cursor's, or else the top one."""
        return self.cursor if self.has_cursor else round(self.scroll_y)

    def jump_to(self, index: int) -> None:
        self.action_move(index - self._place)

    def next_with(self, text: str) -> int:
        """The next line whose label holds the text, going round at the end."""
        start, wanted = min(self._place + 1, self.count), text.casefold()
        for index in chain(range(start, self.count), range(start)):
            checkpoint()
            if wanted in self.label(index).casefold():
                return index
        raise TreelabError(f"'{text}' is not here.")


class Page(Lines):
    """Text that is laid out anew for each width, and scrolls."""

    has_cursor = False

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id)
        self._layout_for: Callable[[int], Sequence[Text]] = lambda width: []
        self._texts: Sequence[Text] = []
        self._shift = 0

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda theme: self.on_resize())

    def show(self, layout_for: Callable[[int], Sequence[Text]], to_top: bool = True) -> None:
        self._layout_for = layout_for
        if to_top:
            self.scroll_target_y = self.scroll_y = self._shift = 0
        self.on_resize()

    def on_resize(self) -> None:
        self._texts = self._layout_for(self.line_width) if self.size.width else []
        self.set_lines(len(self._texts))

    def line(self, index: int, width: int) -> Text:
        text = self._texts[index]
        return text[self._shift :] if self._shift else text

    def action_sideways(self, by: int) -> None:
        spare = max((text.cell_len for text in self._texts), default=0) - self.line_width
        if spare <= 0 and not self._shift:
            raise SkipAction
        self._shift = max(0, min(self._shift + 12 * by, spare))
        self.refresh()


class Menu(Lines):
    """A list of ready-made lines."""

    def __init__(self, count: int, line: Callable[[int, int], Text], id: str | None = None) -> None:
        super().__init__(id)
        self._line = line
        self.count = count
        self.virtual_size = Size(1, count)

    def line(self, index: int, width: int) -> Text:
        return self._line(index, width)
