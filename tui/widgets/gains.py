"""The gain table for the node under the tree's cursor."""

import numpy as np
from rich.text import Text
from textual import events

from ...core.analysis.gains import Measure
from ...core.base.arrays import Floats
from ...core.base.errors import counted
from ...core.base.text import figure, percent
from ...core.base.text import width as text_width
from ...core.explain.reasons import why_feature
from ...core.workbench.view import View
from ..styled_text import BOLD, bar, fitted, plain, spaced, theme_styles
from .lines import Lines

# Columns are sized to this many of the top rows.
MEASURED = 40


class GainsPanel(Lines):
    headed = True

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self._view: View | None = None
        self._order: list[int] = []
        self._sort: str | None = None
        self._hidden = False
        self._shares: Floats | None = None
        self._needs = (0, 0, 0)

    @property
    def feature(self) -> int:
        return self._order[self.cursor]

    @property
    def measure(self) -> Measure:
        """The one that the rows are sorted by."""
        assert self._view
        return self._view.table.measures.get(self._sort or "", self._view.table.deciding)

    def show(self, view: View, hidden: bool) -> None:
        same = self._view is not None and self._view.table is view.table
        keep = None if hidden else view.table.winner if view.in_use is None else view.in_use
        if same and self._view and (self._hidden or (not hidden and self._view.in_use == view.in_use)):
            keep = self.feature
        self._view, self._hidden, self._shares = view, hidden, self._shares if same else None
        self.border_title = plain(
            f"Gains at {view.words.branch(view.tree, view.node.id)} · {counted(view.table.size, 'row')}"
        )
        self._rank(view, keep)

    def _rank(self, view: View, feature: int | None) -> None:
        table, words = view.table, view.words
        self._order = list(range(len(table))) if self._hidden else table.ranked(self._sort)
        top = self._order[:MEASURED]
        splits = [text_width(words.split(split)) for each in top if (split := table.split(each))]
        digits = max(len(figure(measure.values[each])) for measure in table.measures.values() for each in top)
        self._needs = 1 + max(7, *(text_width(words.feature(each)) for each in top)), max([5, *splits]), max(6, digits)
        self.set_lines(len(self._order), 0 if feature is None else self._order.index(feature))

    def show_shares(self, shares: Floats | None) -> None:
        self._shares = shares
        self.refresh()

    def sort_by(self, key: str | None = None) -> None:
        """By this measure, or by the next."""
        if self._view and not self._hidden:
            keys = [each for each in self._view.table.measures if each != "penalty"]
            self._sort = key if key in keys else keys[(keys.index(self.measure.key) + 1) % len(keys)]
            self._rank(self._view, self.feature)
            self.when_moved()

    def _columns(self, view: View, width: int) -> tuple[int, int, list[tuple[Measure, int]], int, int]:
        """The widths of the feature, the split, each measure, the bar and the reason."""
        name, split, digits = self._needs
        measures = [
            (each, max(digits, len(each.title) + (each is self.measure))) for each in view.table.measures.values()
        ]

        def room() -> int:
            return width - 3 - sum(size + 1 for _, size in measures) - 6 * (self._shares is not None)

        while room() < min(name, 14) + min(split, 10) and len(measures) > 2:
            measures.remove(next(pair for pair in reversed(measures) if pair[0] is not self.measure))
        name = min(name, max(room() // 2, room() - split - 6))
        split = min(split, max(min(room() - name, 10), room() - name - 7), 24)
        spare = room() - name - split - 1
        bars = max(0, min(spare, 8 if spare >= 22 else 12))
        return name, split, measures, bars, spare - bars - 1 if spare >= 22 else 0

    def heading(self, width: int) -> Text:
        if not self._view:
            return Text()
        name, split, measures, bars, _ = self._columns(self._view, width)
        titles = [
            fitted(m.title + "↓" * (m is self.measure), size, BOLD if m is self.measure else "", right=True)
            for m, size in measures
        ]
        for title, (measure, _) in zip(titles, measures, strict=True):
            title.apply_meta({"measure": measure.key})
        wins = [fitted("wins", 5, right=True)] * (self._shares is not None)
        heading = spaced(
            " ",
            fitted("feature", name),
            fitted("split", split),
            titles[0],
            *[" " * bars] * bool(bars),
            *titles[1:],
            *wins,
        )
        heading.stylize_before(theme_styles(self).muted)
        return heading

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("measure"):
            self.sort_by(key)

    def label(self, index: int) -> str:
        return self._view.words.feature(self._order[index]) if self._view else ""

    def line(self, index: int, width: int) -> Text:
        if not self._view:
            return Text()
        view, feature, styles = self._view, self._order[index], theme_styles(self)
        table, words = view.table, view.words
        name, split_width, measures, bars, reason = self._columns(view, width)
        won = feature == table.winner and not self._hidden
        by_hand = feature == view.in_use and view.tree.by_hand[view.node.id]
        start = (
            plain("✎" if by_hand else "★" if won else " ", styles.accent),
            fitted(words.feature(feature), name, styles.accent if won else ""),
        )
        if (split := table.split(feature)) is None:
            return spaced(*start, plain(why_feature(words, table, feature).brief, styles.muted))
        # What could not win is greyed, or the order would look wrong.
        barred = not self._hidden and (table.below_average(feature) or not table.drawn[feature])
        style = BOLD if won else styles.muted if barred else ""
        figures = [
            fitted("?" if self._hidden else figure(m.values[feature]), size, style, right=True) for m, size in measures
        ]
        values = self.measure.values
        share = 0 if self._hidden else values[feature] / (np.nanmax(np.abs(values)) or 1)
        graph = [bar(share, bars, styles.accent if won else styles.muted if barred else styles.key)] * bool(bars)
        if self._shares is not None and not self._hidden:
            figures.append(fitted(percent(self._shares[feature]), 5, styles.good, right=True))
        if reason and not self._hidden:
            figures.append(plain(" " + why_feature(words, table, feature).brief, styles.muted))
        return spaced(*start, fitted(words.split(split), split_width, style), figures[0], *graph, *figures[1:])
