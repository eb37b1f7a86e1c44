"""Beside the table that is being edited: the gains at the root, and the tree."""

import math

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from ...core.base.text import figure
from ...core.base.text import width as text_width
from ...core.workbench.own_table.outcome import Change, Outcome
from ..styled_text import BOLD, fitted, plain, spaced, theme_styles
from .fitted_page import FittedPage
from .outline import Marks
from .tree import TreePanel


def _shown(gain: float) -> str:
    return "–" if math.isnan(gain) else figure(gain)


class OutcomePanels(Vertical):
    DEFAULT_CSS = """
    OutcomePanels { width: 43%; }
    OutcomePanels #root-gains { max-height: 50%; }
    """

    def __init__(self) -> None:
        super().__init__()
        self._gains = FittedPage("root-gains")
        self._tree = TreePanel()

    def compose(self) -> ComposeResult:
        for panel in (self._gains, self._tree):
            panel.add_class("panel")
            yield panel

    def show_nothing(self) -> None:
        self._gains.border_title, self._tree.border_title = "Gains at the root", "No tree yet"
        self._gains.show(lambda width: [])
        self._tree.set_lines(0)

    def show(self, outcome: Outcome, change: Change) -> None:
        self._gains.border_title = "Gains at the root"
        self._gains.show(lambda width: self._gain_lines(outcome, dict(change.earlier_gains), width))
        self._tree.border_title = plain(f"Tree for {outcome.words.target} · {outcome.timeline.model.title}")
        tree = outcome.timeline.tree
        self._tree.show(tree, outcome.words, tree.node(change.node or 0), Marks(change.node, "changed"))

    def _gain_lines(self, outcome: Outcome, earlier: dict[str, float], width: int) -> list[Text]:
        styles, gains, title = theme_styles(self), outcome.gain_by_name, outcome.gains.deciding.title
        winner = None if outcome.gains.winner is None else outcome.words.feature(outcome.gains.winner)
        now_width = max(map(text_width, [title, *map(_shown, gains.values())]))
        was_width = max(map(text_width, ["0.000", *map(_shown, earlier.values())]))
        name_width = min(max(map(text_width, ["feature", *gains])), width - now_width - was_width - len("★   ↑ "))
        heading = spaced(" ", fitted("feature", name_width), fitted(title, now_width, right=True), " ", "was")
        heading.stylize(styles.muted)
        lines = [heading]
        for name, gain in gains.items():
            style = BOLD if name == winner else ""
            mark = plain("★" if name == winner else " ", styles.accent)
            cells = [mark, fitted(name, name_width, style), fitted(_shown(gain), now_width, style, right=True)]
            if name in earlier:
                arrow = plain("↑" if gain > earlier[name] else "↓", styles.accent)
                cells += [arrow, plain(_shown(earlier[name]), styles.muted)]
            lines.append(spaced(*cells))
        return lines
