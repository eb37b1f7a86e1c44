"""The form for any groups of options. It follows their declarations, and each change applies at once."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from ...core.base.options import SWITCH, Option
from ...core.base.text import width as text_width
from ...core.io.addresses import admitted
from ...core.io.cells import Sheet
from ...core.settings.choices import OPTIONS
from ...core.settings.relevance import idle_reading, idle_settings
from ..keys import FormPlace
from ..styled_text import BOLD, fitted, plain, spaced, theme_styles
from ..widgets.bars import Hints
from ..widgets.lines import Lines
from .prompt import Dialog, Prompt

LABEL_WIDTH = 1 + max(text_width(option.label) for option in OPTIONS.values())


class OptionList(Lines):
    """Options under their groups' headings. The cursor rests only on options."""

    def __init__(self, option_line: Callable[[Option], Text]) -> None:
        super().__init__()
        self._option_line = option_line
        # A string is a heading.
        self._entries: list[Option | str] = []

    @property
    def option(self) -> Option:
        entry = self._entries[self.cursor]
        assert isinstance(entry, Option)
        return entry

    def show(self, options: Sequence[Option]) -> None:
        """The cursor stays with its option, for as long as that is listed."""
        current = self.option if self._entries else None
        self._entries = []
        for group, members in groupby(options, lambda option: option.group):
            self._entries += [group, *members]
        self.set_lines(len(self._entries), self._entries.index(current) if current and current in options else None)

    def line(self, index: int, width: int) -> Text:
        entry = self._entries[index]
        if isinstance(entry, Option):
            return self._option_line(entry)
        styles = theme_styles(self)
        return spaced(plain(entry, styles.key), plain("─" * (width - len(entry) - 1), styles.muted))

    def label(self, index: int) -> str:
        """A search finds an option by the name of its flag too."""
        entry = self._entries[index]
        if isinstance(entry, str):
            return ""
        return f"{self._option_line(entry).plain} {entry.name.replace('_', '-')}"

    def put_cursor(self, index: int) -> None:
        index = max(0, min(index, self.count - 1))
        if self._entries and isinstance(self._entries[index], str):
            is_going_up = 0 < index == self.cursor - 1
            index += -1 if is_going_up else 1
        # Passing over the line above brings a group's heading into sight with its first option.
        super().put_cursor(index - 1)
        super().put_cursor(index)


class Form(Dialog):
    DEFAULT_CSS = """
    Form #about { height: 3; margin-top: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "cycle(-1)", show=False),
        Binding("right,l,space", "cycle(1)", show=False),
        Binding("backspace,delete", "reset", show=False),
        Binding("a,q", "close", show=False),
    ]

    def __init__(
        self,
        title: str,
        place: FormPlace,
        values: Mapping[str, Any],
        apply: Callable[[dict[str, Any]], object],
        sheet: Sheet | None = None,
    ) -> None:
        """Without the `sheet` that was read, any way of reading may apply."""
        super().__init__()
        self.place = place
        self._title, self._apply = title, apply
        self._values = dict(values)
        self._options = [option for group in place.groups for option in OPTIONS.values() if option.group == group]
        self._implied: Mapping[str, Any] = {}
        self._idle_reading = idle_reading(sheet) if sheet else ()
        self._menu = OptionList(self._line)
        self._menu.when_moved = self._explain
        self._menu.when_chosen = self._edit
        self._about = Static(id="about")
        # The choice that was tried last, and for which option.
        self._tried: tuple[Option, Any] | None = None

    def compose(self) -> ComposeResult:
        with self.box(self._title, "form"):
            yield self._menu
            yield self._about
            yield Hints(("← →", "change"), ("enter", "type"), ("del", "default"), ("esc", "done"))

    def on_mount(self) -> None:
        self._list_options()

    def show(self, values: Mapping[str, Any], implied: Mapping[str, Any]) -> None:
        """`implied` holds what the defaults come to."""
        self._values, self._implied = dict(values), implied
        if self.is_mounted:
            self._list_options()

    def _list_options(self) -> None:
        """Those that apply; and any that was changed, so that it can be changed back."""
        idle = set(self._idle_reading)
        if self._implied:
            idle.update(idle_settings({**self._values, **self._implied}))
        self._menu.show([option for option in self._options if option.name not in idle or self._is_changed(option)])
        self._explain()

    @property
    def _option(self) -> Option:
        return self._menu.option

    def _is_changed(self, option: Option) -> bool:
        return bool(self._values[option.name] != option.default)

    def _default_words(self, option: Option) -> str:
        """What the default comes to: such as 'cost-complexity (auto)'."""
        implied = self._implied.get(option.name, option.default)
        return option.in_words(implied) if implied == option.default else f"{option.in_words(implied)} (auto)"

    def _line(self, option: Option) -> Text:
        styles = theme_styles(self)
        if self._is_changed(option):
            value = plain(option.in_words(self._values[option.name]), styles.accent)
            return spaced("", fitted(option.label, LABEL_WIDTH, BOLD), value)
        return spaced("", fitted(option.label, LABEL_WIDTH), plain(self._default_words(option), styles.muted))

    def _explain(self) -> None:
        option = self._option
        about = option.help
        if option.domain.choices:
            about += f" Choices: {', '.join(map(option.in_words, option.domain.choices))}."
        self._about.update(plain(about))

    def _set(self, option: Option, value: Any) -> None:
        self._values[option.name] = value
        self._menu.refresh()
        self._apply({option.name: value})

    def _choices(self, option: Option) -> list[Any]:
        own: Sequence[Any] = (False, True) if option.domain is SWITCH else option.domain.choices
        return list(dict.fromkeys([option.default, *own])) if own else []

    def action_cycle(self, by: int) -> None:
        option = self._option
        if choices := self._choices(option):
            # A refused choice is stepped over by the next press.
            start = self._tried[1] if self._tried and self._tried[0] is option else self._values[option.name]
            # A value from Python, such as a function, may be none of the choices.
            place = choices.index(start) if start in choices else 0
            self._tried = option, choices[(place + by) % len(choices)]
            self._set(*self._tried)
        else:
            self._edit()

    def action_reset(self) -> None:
        self._tried = None
        self._set(self._option, self._option.default)

    def _edit(self) -> None:
        option = self._option
        if self._choices(option):
            self.action_cycle(1)
            return
        about = f"{option.help} Takes {option.domain.words}; nothing stands for the default."

        def use(text: str) -> None:
            self._set(option, option.parse(admitted(text.strip())))

        self.app.push_screen(Prompt(option.label, about, use, option.typed(self._values[option.name])))
