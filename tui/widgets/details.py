"""The tabs beside the gain table. A new one is a subclass of Tab and an entry in TABS."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from ...core.analysis.gains import GainTable, Measure
from ...core.analysis.profile import Cuts, Mix
from ...core.base.arrays import Array, Floats
from ...core.base.text import figure
from ...core.explain.candidate_table import CandidateTable
from ...core.explain.event_rates import rate_of
from ...core.explain.labels import Words, measure_name
from ...core.explain.lines import GAP, Line
from ...core.explain.prunes import prune_working
from ...core.explain.rules import rule_of
from ...core.explain.true_counts import true_mix
from ...core.explain.validation_effects import effect_lines
from ...core.explain.working import arithmetic, working
from ...core.workbench.view import View
from ..runner import Runner
from ..styled_text import plain, wrapped
from .candidates import CandidatesPanel
from .chart import Chart
from .lines import Page
from .map.panel import HINT, KEYS_HINT, MapPanel
from .plot import Plot
from .profile import SplitCurve, mix_line
from .rows import RowsPanel
from .working_layout import working_lines

MOST_CATEGORIES = 500
# In a node of more cells than this, only the highlighted feature's candidates are listed.
MOST_LISTED_CELLS = 20_000

Content = TypeVar("Content")


@dataclass(frozen=True)
class Focus:
    """What the tabs explain: a node, and a feature there."""

    view: View
    feature: int
    measure: Measure


class Tab(Container, Generic[Content]):
    title_word = ""
    # What the border says in place of the few words while the tab has the focus, if anything.
    keys_hint = ""

    def prepare(self, focus: Focus) -> tuple[Content, str]:
        """What to draw, and a few words on it. This runs off the UI thread, so it may read rows, but no widget."""
        raise NotImplementedError

    def draw(self, focus: Focus, content: Content) -> None:
        raise NotImplementedError


class LinesTab(Tab[Sequence[Line]]):
    def compose(self) -> ComposeResult:
        yield Page()

    def draw(self, focus: Focus, content: Sequence[Line]) -> None:
        self.query_one(Page).show(lambda width: working_lines(self, content, width))


class WorkingTab(LinesTab):
    title_word = "Working"

    def prepare(self, focus: Focus) -> tuple[Sequence[Line], str]:
        words, best = focus.view.words, focus.view.table.split(focus.feature)
        return self._lines(focus), words.named(best) if best else words.feature(focus.feature)

    def _lines(self, focus: Focus) -> list[Line]:
        view, criterion = focus.view, focus.measure.criterion
        words, table = view.words, view.table
        lines = []
        if view.validation_effect:
            lines += [*effect_lines(table.training_set.criterion, view.validation_effect), GAP]
        if view.prune:
            lines += [*prune_working(table.training_set, view.prune), GAP]
        own, best = view.split_on(focus.feature), table.split(focus.feature)
        if own and own != best:
            lines.append(Line("in use", words.split(own), final=True))
            lines += [*arithmetic(words, table, table.rows.divide(own), criterion), GAP]
            if best:
                lines.append(Line("its best", words.split(best), final=True))
        return lines + working(words, table, focus.feature, criterion)


class CurveTab(Tab[Chart | Mix | str]):
    """A number's gain at each cut, or each category's mix; or else the reason why there is neither."""

    title_word = "Curve"

    def compose(self) -> ComposeResult:
        yield Page()
        yield Plot()

    def prepare(self, focus: Focus) -> tuple[Chart | Mix | str, str]:
        view, feature = focus.view, focus.feature
        table, words = view.table, view.words
        name = words.feature(feature)
        if words.schema.features[feature].nominal:
            mix = true_mix(table.rows, feature)
            cut_off = f", the first {MOST_CATEGORIES}" if len(mix.levels) > MOST_CATEGORIES else ""
            return mix, f"each {name}{cut_off}"
        cuts = Cuts.of(table.rows, feature)
        if not len(cuts):
            return f"{name} has fewer than two values here.", name
        split = view.split_on(feature)
        place = cuts.place(split.threshold) if split and split.is_cut else 0
        gain = measure_name(table.training_set.criterion.gain, view.node.is_weighted)
        caption = f"{gain} at each cut of {name} · ◆ {words.split(cuts.split(place))}"
        return SplitCurve.of(cuts, place).chart(words, place), caption

    def draw(self, focus: Focus, content: Chart | Mix | str) -> None:
        page, plot = self.query_one(Page), self.query_one(Plot)
        plot.display = isinstance(content, Chart)
        page.display = not isinstance(content, Chart)
        if isinstance(content, Chart):
            plot.draw(content)
        elif isinstance(content, Mix):
            page.show(lambda width: self._mix_lines(focus, content, width))
        else:
            page.show(lambda width: wrapped(self, content, width))

    def _mix_lines(self, focus: Focus, mix: Mix, width: int) -> list[Text]:
        shown = range(min(MOST_CATEGORIES, len(mix.levels)))
        return [mix_line(focus.view.words, focus.feature, mix, index, width) for index in shown]


@dataclass(frozen=True, eq=False)
class TableRows:
    """A node's rows in the table's order, with the part of each that is here if any is fractional."""

    rows: Array
    parts: Floats | None


class RowsTab(Tab[TableRows]):
    title_word = "Rows"
    _drawn_table: GainTable | None = None

    def compose(self) -> ComposeResult:
        yield RowsPanel("node-rows")

    def prepare(self, focus: Focus) -> tuple[TableRows, str]:
        sample = focus.view.table.rows.sample
        rows = focus.view.table_rows()
        order = np.argsort(rows, kind="stable")
        parts = sample.fraction[order] if (sample.fraction < 1).any() else None
        return TableRows(rows[order], parts), "← → more columns · enter what if"

    def draw(self, focus: Focus, content: TableRows) -> None:
        # The cursor keeps its place for as long as the rows are the same.
        if focus.view.table is not self._drawn_table:
            self._drawn_table = focus.view.table
            self.query_one(RowsPanel).show(focus.view.experiment.roles, content.rows, content.parts)


class RuleTab(LinesTab):
    title_word = "Rule"

    def prepare(self, focus: Focus) -> tuple[Sequence[Line], str]:
        view = focus.view
        words, node = view.words, view.node
        lines = [Line("rule", rule_of(Words(words.schema), node), final=True)]
        if view.event is not None:
            lines.append(Line("rate", rate_of(words, node, view.event)))
        if not words.schema.regression:
            lines.append(Line("classes", words.classes_in(node)))
            if node.is_weighted and node.counts_known:
                lines.append(Line("by weight", words.counts(node.class_weights)))
        noun = measure_name(view.table.training_set.criterion.noun, node.is_weighted)
        lines.append(Line(noun, figure(node.impurity)))
        lines.append(Line("why", words.say(view.story)))
        if node.has_surrogates:
            lines.append(Line("blanks", words.surrogates_of(node)))
        return lines, "y copies the rule"


class MapTab(Tab[None]):
    """The panel does its own work off the UI thread, since that depends on its size."""

    title_word = "Map"
    keys_hint = KEYS_HINT

    def compose(self) -> ComposeResult:
        yield MapPanel("tab-map")

    def prepare(self, focus: Focus) -> tuple[None, str]:
        return None, HINT

    def draw(self, focus: Focus, content: None) -> None:
        self.query_one(MapPanel).show(focus.view)


class CandidatesTab(Tab[CandidateTable]):
    title_word = "All"

    def compose(self) -> ComposeResult:
        yield CandidatesPanel("candidates")

    def prepare(self, focus: Focus) -> tuple[CandidateTable, str]:
        words, table = focus.view.words, focus.view.table
        if len(table.rows.sample.rows) * len(table) > MOST_LISTED_CELLS:
            listed = CandidateTable(words, table, [focus.feature])
            return listed, listed.caveat or f"every candidate of {words.feature(focus.feature)}"
        listed = CandidateTable(words, table, range(len(table)))
        return listed, listed.caveat or "every candidate, and the impurity that it leaves"

    def draw(self, focus: Focus, content: CandidateTable) -> None:
        self.query_one(CandidatesPanel).show(content, focus.feature)


TABS: list[type[Tab[Any]]] = [WorkingTab, CurveTab, RowsTab, RuleTab, MapTab, CandidatesTab]
# The cells that a border keeps beside its title.
TITLE_MARGIN = 6


class Details(Container):
    ALLOW_MAXIMIZE = True

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._tabs = [tab() for tab in TABS]
        self._current = self._tabs[0]
        self._focus: Focus | None = None
        self._caption = ""
        self._runner = Runner(self)

    def compose(self) -> ComposeResult:
        yield from self._tabs

    def on_mount(self) -> None:
        self.switch(0)

    def on_unmount(self) -> None:
        self._runner.cancel()

    def on_descendant_focus(self) -> None:
        self._write_caption()

    def on_descendant_blur(self) -> None:
        self._write_caption()

    def _write_caption(self) -> None:
        keys = self._current.keys_hint if self.has_focus_within else ""
        self.border_subtitle = plain(keys or self._caption)

    def on_resize(self) -> None:
        self._write_tabs()

    def _write_tabs(self) -> None:
        """Where not all the names fit, the other tabs keep only their numbers. A click on any switches to it."""
        names = [f" {number} {tab.title_word} " for number, tab in enumerate(self._tabs, 1)]
        all_fit = len("".join(names)) + TITLE_MARGIN <= self.outer_size.width
        title = ""
        for index, tab in enumerate(self._tabs):
            name = names[index] if all_fit or tab is self._current else f" {index + 1} "
            style = "b reverse" if tab is self._current else "not b"
            title += f"[@click=screen.tab({index})][{style}]{name}[/][/]"
        self.border_title = title

    def switch(self, index: int) -> None:
        had_focus = self.has_focus_within
        self._current = self._tabs[index]
        for tab in self._tabs:
            tab.display = tab is self._current
        self._write_tabs()
        if self._focus:
            self.show(self._focus)
        if had_focus:
            self._current.children[0].focus()

    def show(self, focus: Focus) -> None:
        self._focus = focus
        tab = self._current

        def draw(prepared: tuple[object, str]) -> None:
            content, caption = prepared
            tab.draw(focus, content)
            self._caption = caption.strip()
            self._write_caption()

        self._runner.replace(lambda: tab.prepare(focus), draw)
