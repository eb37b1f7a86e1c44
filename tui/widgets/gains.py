"""The gain table for the node under the tree's cursor."""

from dataclasses import dataclass

import numpy as np
from rich.style import Style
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
WINS_WIDTH = 5
# With this much to spare, each row also says why its feature won or lost.
ROOM_FOR_REASONS = 22


@dataclass(frozen=True)
class Needs:
    """The widths that would cut nothing off."""

    name: int = 0
    split: int = 0
    figure: int = 0


@dataclass(frozen=True)
class Widths:
    name: int
    split: int
    # The measures that there is room for, each with its width.
    measures: list[tuple[Measure, int]]
    bar: int
    has_reasons: bool


class GainsPanel(Lines):
    headed = True

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self._view: View | None = None
        self._order: list[int] = []
        self._sort: str | None = None
        self._hidden = False
        self._win_shares: Floats | None = None
        self._needs = Needs()

    @property
    def feature(self) -> int:
        return self._order[self.cursor]

    @property
    def measure(self) -> Measure:
        """The one that the rows are sorted by."""
        assert self._view
        return self._view.table.measures.get(self._sort or "", self._view.table.deciding)

    def show(self, view: View, hidden: bool) -> None:
        feature = self._feature_for_cursor(view, hidden)
        if self._view is None or self._view.table is not view.table:
            self._win_shares = None
        self._view = view
        self._hidden = hidden
        noun = "Weighted gains" if view.node.is_weighted else "Gains"
        self.border_title = plain(f"{noun} at {view.words.branch_to(view.node)} · {counted(view.table.size, 'row')}")
        self._rank(view, feature)

    def _feature_for_cursor(self, view: View, hidden: bool) -> int | None:
        """The cursor stays put while the same table tells the same story; else it goes to the feature in use."""
        if self._view and self._view.table is view.table:
            same_split = self._view.in_use == view.in_use
            if self._hidden or (same_split and not hidden):
                return self.feature
        if hidden:
            return None
        return view.table.winner if view.in_use is None else view.in_use

    def _rank(self, view: View, feature: int | None) -> None:
        table, words = view.table, view.words
        self._order = list(range(len(table))) if self._hidden else table.ranked(self._sort)
        top = self._order[:MEASURED]
        names = [words.feature(each) for each in top]
        splits = [words.split(split) for each in top if (split := table.split(each))]
        figures = [figure(measure.values[each]) for measure in table.measures.values() for each in top]
        self._needs = Needs(
            name=1 + max(map(text_width, ["feature", *names])),
            split=max(map(text_width, ["split", *splits])),
            figure=max(map(text_width, ["−0.000", *figures])),
        )
        self.set_lines(len(self._order), 0 if feature is None else self._order.index(feature))

    def show_win_shares(self, shares: Floats | None) -> None:
        self._win_shares = shares
        self.refresh()

    def sort_by(self, key: str | None = None) -> None:
        """By this measure, or by the next."""
        if self._view and not self._hidden:
            keys = [each for each in self._view.table.measures if each != "penalty"]
            self._sort = key if key in keys else keys[(keys.index(self.measure.key) + 1) % len(keys)]
            self._rank(self._view, self.feature)
            self.when_moved()

    def _title(self, measure: Measure) -> str:
        return f"{measure.title}↓" if measure is self.measure else measure.title

    def _widths(self, view: View, width: int) -> Widths:
        """In a narrow panel the last measures go first; then the names and splits are cut."""
        needs = self._needs
        measures = [(each, max(needs.figure, text_width(self._title(each)))) for each in view.table.measures.values()]
        room = width - 3 - sum(size + 1 for _, size in measures)
        if self._win_shares is not None:
            room -= WINS_WIDTH + 1
        while room < min(needs.name, 14) + min(needs.split, 10) and len(measures) > 2:
            last = max(place for place, (measure, _) in enumerate(measures) if measure is not self.measure)
            _, size = measures.pop(last)
            room += size + 1
        name = min(needs.name, max(room // 2, room - needs.split - 6))
        room -= name
        split = min(needs.split, max(min(room, 10), room - 7), 24)
        spare = room - split - 1
        has_reasons = spare >= ROOM_FOR_REASONS
        bar_width = max(0, min(spare, 8 if has_reasons else 12))
        return Widths(name, split, measures, bar_width, has_reasons)

    def heading(self, width: int) -> Text:
        if not self._view:
            return Text()
        widths = self._widths(self._view, width)
        titles = []
        for measure, size in widths.measures:
            title = fitted(self._title(measure), size, BOLD if measure is self.measure else "", right=True)
            title.apply_meta({"measure": measure.key})
            titles.append(title)
        if widths.bar:
            titles.insert(1, fitted("", widths.bar))
        if self._win_shares is not None:
            titles.append(fitted("wins", WINS_WIDTH, right=True))
        heading = spaced(" ", fitted("feature", widths.name), fitted("split", widths.split), *titles)
        heading.stylize_before(theme_styles(self).muted)
        return heading

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("measure"):
            self.sort_by(key)

    def label(self, index: int) -> str:
        return self._view.words.feature(self._order[index]) if self._view else ""

    def _mark(self, view: View, feature: int, won: bool) -> str:
        if feature == view.in_use and view.node.by_hand:
            return "✎"
        return "★" if won else " "

    def _share_of_best(self, feature: int) -> float:
        values = self.measure.values
        return 0.0 if self._hidden else float(values[feature] / (np.nanmax(np.abs(values)) or 1))

    def line(self, index: int, width: int) -> Text:
        if not self._view:
            return Text()
        view, feature = self._view, self._order[index]
        table, words = view.table, view.words
        styles, widths = theme_styles(self), self._widths(view, width)
        won = feature == table.winner and not self._hidden
        mark = plain(self._mark(view, feature, won), styles.accent)
        name = fitted(words.feature(feature), widths.name, styles.accent if won else "")
        split = table.split(feature)
        if split is None:
            return spaced(mark, name, plain(why_feature(words, table, feature).brief, styles.muted))
        if won:
            style, bar_style = BOLD, styles.accent
        elif not self._hidden and (table.below_average(feature) or not table.drawn[feature]):
            # What could not win is greyed, or the order would look wrong.
            style = bar_style = styles.muted
        else:
            style, bar_style = Style.null(), styles.key
        cells = [
            fitted("?" if self._hidden else figure(measure.values[feature]), size, style, right=True)
            for measure, size in widths.measures
        ]
        if widths.bar:
            cells.insert(1, bar(self._share_of_best(feature), widths.bar, bar_style))
        if self._win_shares is not None and not self._hidden:
            cells.append(fitted(percent(self._win_shares[feature]), WINS_WIDTH, styles.good, right=True))
        if widths.has_reasons and not self._hidden:
            cells.append(plain(" " + why_feature(words, table, feature).brief, styles.muted))
        return spaced(mark, name, fitted(words.split(split), widths.split, style), *cells)
