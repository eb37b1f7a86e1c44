"""The gain table for the node under the tree's cursor."""

from dataclasses import dataclass

import numpy as np
from rich.style import Style
from rich.text import Text
from textual import events

from ...core.analysis.gains import GainTable, Measure
from ...core.base.arrays import Floats
from ...core.base.errors import counted
from ...core.base.text import figure, percent
from ...core.base.text import width as text_width
from ...core.explain.reasons import why_feature
from ...core.workbench.view import View
from ..styled_text import BOLD, bar, fitted, hanging, plain, spaced, theme_styles
from .lines import Lines

# Columns are sized to this many of the top rows.
MEASURED = 40
WINS_WIDTH = 5
LEAST_BAR, MOST_BAR = 4, 16
# The borders, the scroll bar, the cursor, the winner's mark, and the spaces around the name.
FRAME = 7
# What the words for a split, and a reason beside the name in it, usually come to.
CUT_WIDTH, SET_WIDTH = 10, 14
REASON_WIDTH = len("  less than ")
LONGEST_REASON = len("  net gain below average")
MOST_NAME = 24


@dataclass(frozen=True)
class Needs:
    """The widths that would cut nothing off."""

    name: int = 0
    split: int = 0
    figure: int = 0
    reason: int = 0


@dataclass(frozen=True)
class Widths:
    name: int
    split: int
    # The measures that there is room for, each with its width.
    measures: list[tuple[Measure, int]]
    bar: int
    has_reasons: bool


def _measures_to_show(table: GainTable) -> list[Measure]:
    """Penalties that are all zero say nothing."""
    return [each for each in table.measures.values() if each.key != "penalty" or np.nansum(each.values) > 0]


def full_width(view: View) -> int:
    """The panel's width that should cut nothing off. It goes by the columns, so it is the same at every node."""
    features = view.tree.schema.features[:MEASURED]
    name = min(max(text_width(each) for each in ["feature", *(feature.name for feature in features)]), MOST_NAME)
    has_sets = any(len(feature.levels) > 2 for feature in features)
    figures = sum(max(len("−0.000"), text_width(each.title)) + 1 for each in view.table.measures.values())
    reason = max(REASON_WIDTH + name, LONGEST_REASON)
    return FRAME + name + 2 + (SET_WIDTH if has_sets else CUT_WIDTH) + figures + 2 * LEAST_BAR + reason


class GainsPanel(Lines):
    headed = True

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self._view: View | None = None
        self._order: list[int] = []
        self._sort: str | None = None
        self._win_shares: Floats | None = None
        self._needs = Needs()
        # The top rows' features, by the reason why each won or lost.
        self._by_reason: dict[str, list[str]] = {}

    @property
    def feature(self) -> int:
        return self._order[self.cursor]

    @property
    def measure(self) -> Measure:
        """The one that the rows are sorted by."""
        assert self._view
        return self._view.table.measures.get(self._sort or "", self._view.table.deciding)

    def show(self, view: View) -> None:
        feature = self._feature_for_cursor(view)
        if self._view is None or self._view.table is not view.table:
            self._win_shares = None
        self._view = view
        noun = "Weighted gains" if view.node.is_weighted else "Gains"
        self.border_title = plain(f"{noun} at {view.words.branch_to(view.node)} · {counted(view.table.size, 'row')}")
        self._rank(view, feature)

    def _feature_for_cursor(self, view: View) -> int | None:
        """The cursor stays put while the same table tells the same story; else it goes to the feature in use."""
        if self._view and self._view.table is view.table and self._view.in_use == view.in_use:
            return self.feature
        return view.table.winner if view.in_use is None else view.in_use

    def _rank(self, view: View, feature: int | None) -> None:
        table, words = view.table, view.words
        self._order = table.ranked(self._sort)
        top = self._order[:MEASURED]
        names = [words.feature(each) for each in top]
        splits = [words.split(split) for each in top if (split := table.split(each))]
        figures = [figure(measure.values[each]) for measure in table.measures.values() for each in top]
        self._by_reason = {}
        for feature_at_top, name in zip(top, names, strict=True):
            if table.split(feature_at_top):
                self._by_reason.setdefault(why_feature(words, table, feature_at_top).brief, []).append(name)
        self._needs = Needs(
            name=1 + max(map(text_width, ["feature", *names])),
            split=max(map(text_width, ["split", *splits])),
            figure=max(map(text_width, ["−0.000", *figures])),
            reason=max(map(text_width, self._by_reason), default=0),
        )
        self.set_lines(len(self._order), 0 if feature is None else self._order.index(feature))

    def show_win_shares(self, shares: Floats | None) -> None:
        self._win_shares = shares
        self.refresh()

    def sort_by(self, key: str | None = None) -> None:
        """By this measure, or by the next."""
        if self._view:
            keys = [each for each in self._view.table.measures if each != "penalty"]
            self._sort = key if key in keys else keys[(keys.index(self.measure.key) + 1) % len(keys)]
            self._rank(self._view, self.feature)
            self.when_moved()

    def _title(self, measure: Measure) -> str:
        return f"{measure.title}↓" if measure is self.measure else measure.title

    def _least_needed(self, measures: list[Measure]) -> Measure:
        """The last, but that C4.5's ratio outlasts its penalty. The one that sorts the rows always stays."""
        others = [measure for measure in measures if measure is not self.measure]
        return next((measure for measure in reversed(others) if measure.key != "gain_ratio"), others[-1])

    def _widths(self, view: View, width: int) -> Widths:
        """In a narrow panel the reasons go first, then the bar, then some measures; then names and splits are cut."""
        needs = self._needs
        sizes = {each.key: max(needs.figure, text_width(self._title(each))) for each in view.table.measures.values()}
        measures = _measures_to_show(view.table)
        room = width - 3 - sum(sizes[each.key] + 1 for each in measures)
        if self._win_shares is not None:
            room -= WINS_WIDTH + 1
        while room < min(needs.name, 14) + min(needs.split, CUT_WIDTH) and len(measures) > 2:
            dropped = self._least_needed(measures)
            measures = [each for each in measures if each is not dropped]
            room += sizes[dropped.key] + 1
        name = min(needs.name, max(room // 2, room - needs.split))
        split = min(needs.split, room - name)
        spare = room - name - split
        # A reason is shown whole or not at all.
        has_reasons = spare >= needs.reason + 2
        if has_reasons:
            spare -= needs.reason + 2
        bar_width = min(spare - 1, MOST_BAR) if spare > LEAST_BAR else 0
        return Widths(name, split, [(each, sizes[each.key]) for each in measures], bar_width, has_reasons)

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
        if widths.has_reasons:
            titles.append(plain(" why"))
        heading = spaced(" ", fitted("feature", widths.name), fitted("split", widths.split), *titles)
        heading.stylize_before(theme_styles(self).muted)
        return heading

    def spare_line(self, index: int, width: int) -> Text:
        """Reasons that have no room beside the rows stand below them."""
        if not self._view or self._widths(self._view, width).has_reasons:
            return Text()
        lines: list[Text] = []
        for reason, names in self._by_reason.items():
            label = spaced(" ", fitted(reason, self._needs.reason, theme_styles(self).muted), "")
            lines += hanging(self, label, plain(", ".join(names)), width)
        if self.count + len(lines) < self.in_sight:
            lines.insert(0, Text())
        return lines[index] if index < len(lines) else Text()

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
        return float(values[feature] / (np.nanmax(np.abs(values)) or 1))

    def line(self, index: int, width: int) -> Text:
        if not self._view:
            return Text()
        view, feature = self._view, self._order[index]
        table, words = view.table, view.words
        styles, widths = theme_styles(self), self._widths(view, width)
        won = feature == table.winner
        mark = plain(self._mark(view, feature, won), styles.accent)
        name = fitted(words.feature(feature), widths.name, styles.accent if won else "")
        split = table.split(feature)
        if split is None:
            return spaced(mark, name, plain(why_feature(words, table, feature).brief, styles.muted))
        if won:
            style, bar_style = BOLD, styles.accent
        elif table.below_average(feature) or not table.drawn[feature]:
            # What could not win is greyed, or the order would look wrong.
            style = bar_style = styles.muted
        else:
            style, bar_style = Style.null(), styles.muted
        cells = [fitted(figure(measure.values[feature]), size, style, right=True) for measure, size in widths.measures]
        if widths.bar:
            cells.insert(1, bar(self._share_of_best(feature), widths.bar, bar_style))
        if self._win_shares is not None:
            cells.append(fitted(percent(self._win_shares[feature]), WINS_WIDTH, styles.good, right=True))
        if widths.has_reasons:
            cells.append(plain(" " + why_feature(words, table, feature).brief, styles.muted))
        return spaced(mark, name, fitted(words.split(split), widths.split, style), *cells)
