"""The form for any groups of options. It follows their declarations, and each change applies at once."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from ...core.base.options import SWITCH, Option, typed
from ...core.settings.choices import OPTIONS
from ..keys import FormPlace
from ..naming import label_of, value_words
from ..styled_text import BOLD, fitted, plain, spaced, theme_styles
from ..widgets.bars import Hints
from ..widgets.lines import Menu
from .prompt import Dialog, Prompt

LABEL_WIDTH = 24


class Form(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "cycle(-1)", show=False),
        Binding("right,l,space", "cycle(1)", show=False),
        Binding("backspace,delete", "reset", show=False),
        Binding("a,q", "close", show=False),
    ]

    def __init__(
        self, title: str, place: FormPlace, values: Mapping[str, Any], apply: Callable[[dict[str, Any]], object]
    ) -> None:
        super().__init__()
        self.place = place
        self._title, self._apply = title, apply
        self._values = dict(values)
        self._options = [option for group in place.groups for option in OPTIONS.values() if option.group == group]
        self._implied: Mapping[str, Any] = {}
        self._menu = Menu(len(self._options), self._line)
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
        self._explain()

    def show(self, values: Mapping[str, Any], implied: Mapping[str, Any]) -> None:
        """`implied` holds what the defaults come to."""
        self._values, self._implied = dict(values), implied
        self._menu.refresh()

    @property
    def _option(self) -> Option:
        return self._options[self._menu.cursor]

    def _default_words(self, option: Option) -> str:
        """The default, and what it comes to if that differs: such as 'auto → cost-complexity'."""
        steps = [value_words(option.default)]
        implied = self._implied.get(option.name)
        if implied != option.default:
            steps.append(typed(implied))
        return " → ".join(step for step in steps if step) or "–"

    def _line(self, index: int, width: int) -> Text:
        option, styles = self._options[index], theme_styles(self)
        opens_group = index == 0 or self._options[index - 1].group != option.group
        group = fitted(option.group if opens_group else "", 9, styles.key)
        label, value = label_of(option.name), self._values[option.name]
        if value == option.default:
            return spaced(group, fitted(label, LABEL_WIDTH), plain(self._default_words(option), styles.muted))
        return spaced(group, fitted(label, LABEL_WIDTH, BOLD), plain(value_words(value), styles.accent))

    def _explain(self) -> None:
        option = self._option
        about = f"{option.help} Takes {option.domain.words}." if option.domain.choices else option.help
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
            self._tried = option, choices[(choices.index(start) + by) % len(choices)]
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
            self._set(option, option.parse(text.strip()))

        self.app.push_screen(Prompt(label_of(option.name), about, use, typed(self._values[option.name])))
