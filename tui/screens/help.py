"""All keys, and what the numbers mean."""

from collections.abc import Iterable
from itertools import chain, zip_longest

from rich.text import Text
from textual.widget import Widget

from ...core.base.text import width as text_width
from ..keys import GROUPS, PANEL_KEYS, TABLE_KEYS
from ..styled_text import fitted, hanging, plain, spaced, theme_styles
from ..widgets.lines import Page
from .full_screen import FullScreen, titled
from .glossary import MEANINGS

# A page wider than this has its keys in two columns.
WIDE = 110


class Help(FullScreen):
    heading = "Help"
    keys = (("↑ ↓", "scroll"), ("/", "find"))

    def body(self) -> Iterable[Widget]:
        page = Page()
        page.show(self._lines)
        yield titled(page, "Keys and meanings")

    def _section(self, title: str, pairs: Iterable[tuple[str, str]], width: int) -> list[Text]:
        styles, pairs = theme_styles(self), list(pairs)
        size = max(5, *(text_width(key) for key, _ in pairs))
        lines = [
            line for key, about in pairs for line in hanging(self, fitted(key, size, styles.key), plain(about), width)
        ]
        return [plain(title, styles.accent), *lines, Text()]

    def _key_sections(self, width: int) -> list[list[Text]]:
        groups = {title: [(key.shown, key.about) for key in keys] for title, keys in GROUPS.items()}
        groups["In a panel"] = PANEL_KEYS
        groups["In the table editor"] = [(key.shown, key.about) for key in TABLE_KEYS]
        return [self._section(title, pairs, width) for title, pairs in groups.items()]

    def _keys_in_two_columns(self, width: int) -> list[Text]:
        column = (width - 2) // 2
        sections = self._key_sections(column)
        on_the_left = len(sections) // 2 + 1
        sides = zip_longest(chain(*sections[:on_the_left]), chain(*sections[on_the_left:]), fillvalue=Text())
        return [spaced(fitted(left, column + 1), right) for left, right in sides]

    def _lines(self, width: int) -> list[Text]:
        keys = self._keys_in_two_columns(width) if width > WIDE else chain(*self._key_sections(width))
        return [*keys, *self._section("What the numbers and marks mean", MEANINGS, width)]

    def action_help(self) -> None:
        self.action_close()
