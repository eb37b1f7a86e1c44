"""All keys, and what the numbers mean."""

from collections.abc import Iterable

from rich.text import Text
from textual.widget import Widget

from ..keys import GROUPS, PANEL_KEYS
from ..styled_text import fitted, hanging, plain, spaced, theme_styles
from ..widgets.lines import Page
from .full_screen import FullScreen, titled

MEANINGS = [
    ("gini", "1 − Σ p², over the classes' shares p. 0 is a pure node. CART ranks by its decrease, Δgini."),
    ("gain", "The entropy −Σ p log₂ p before a split, less the branches' weighted entropy. ID3 ranks by it."),
    (
        "ratio",
        "Gain divided by split information, the entropy of the branches' sizes. It holds back many small branches.",
    ),
    (
        "net ratio",
        "C4.5 ranks by (gain − penalty) / split information. Greyed rows have below-average gain, and cannot win.",
    ),
    (
        "penalty",
        "log₂(cuts tried) / rows: what C4.5 takes off a number's gain for having had many cuts to choose from.",
    ),
    ("ΔMSE", "The drop in mean squared error, for regression. ΔMAE is the drop in mean absolute error."),
    ("wins", "With b: the share of bootstrap resamples of this node's rows in which the feature wins."),
    ("★ ✎ ◀", "The winner; a split or prune made by hand; the latest step."),
    ("→", "In the tree: a leaf's answer, and that class's share of its rows. The bar shows every class's."),
    ("[press a]", "After the name of a setting: the key that opens the form that has it."),
]


class Help(FullScreen):
    heading = "Help"
    keys = (("↑ ↓", "scroll"), ("/", "find"))

    def body(self) -> Iterable[Widget]:
        page = Page()
        page.show(self._lines)
        yield titled(page, "Keys and meanings")

    def _section(self, title: str, pairs: Iterable[tuple[str, str]], width: int) -> list[Text]:
        styles, pairs = theme_styles(self), list(pairs)
        size = max(5, *(len(key) for key, _ in pairs))
        lines = [
            line for key, about in pairs for line in hanging(self, fitted(key, size, styles.key), plain(about), width)
        ]
        return [plain(title, styles.accent), *lines, Text()]

    def _lines(self, width: int) -> list[Text]:
        column = (width - 2) // 2 if width > 110 else width
        sections = [
            self._section(title, ((key.shown, key.about) for key in keys), column) for title, keys in GROUPS.items()
        ]
        sections.append(self._section("In a panel", PANEL_KEYS, column))
        half = len(sections) // 2 + (column < width)
        left, right = ([line for section in part for line in section] for part in (sections[:half], sections[half:]))
        if column < width:
            left += [Text()] * (len(right) - len(left))
            left, right = (
                [spaced(fitted(line, column + 1), *right[place : place + 1]) for place, line in enumerate(left)],
                [],
            )
        return [*left, *right, *self._section("What the numbers and marks mean", MEANINGS, width)]

    def action_help(self) -> None:
        self.action_close()
