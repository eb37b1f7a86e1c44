"""The tabs beside the gain table. A new one is a subclass of Tab and an entry in TABS."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from textual.app import ComposeResult
from textual.containers import Container

from ...core.analysis.gains import Measure
from ...core.analysis.profile import Cuts, Mix
from ...core.base.text import figure
from ...core.explain.labels import Words
from ...core.explain.prunes import prune_working
from ...core.explain.rules import rule
from ...core.explain.working import GAP, Line, arithmetic, counts_only, working
from ...core.tree.records import Kind
from ...core.workbench.view import View
from ..runner import Runner
from ..styled_text import plain, wrapped
from .lines import Page
from .plot import Plot
from .profile import SplitCurve, mix_line
from .rows import RowsPanel
from .working_layout import working_lines


@dataclass(frozen=True)
class Focus:
    """What the tabs explain: a node, and a feature there."""

    view: View
    feature: int
    measure: Measure
    # In practice: whether the gains are hidden, and the marks for the learner's answer.
    hidden: bool = False
    marks: Sequence[Line] = ()


class Tab(Container):
    title_word = ""

    def show(self, focus: Focus) -> str:
        """Draw, and return a few words on what is shown."""
        raise NotImplementedError


class WorkingTab(Tab):
    title_word = "Working"

    def compose(self) -> ComposeResult:
        yield Page()

    def _lines(self, focus: Focus) -> list[Line]:
        view, table, tree = focus.view, focus.view.table, focus.view.tree
        if focus.hidden:
            return counts_only(view.words, table, focus.feature)
        lines = [*focus.marks, GAP] if focus.marks else []
        lines += [*prune_working(table.training_set, view.prune), GAP] if view.prune else []
        if focus.feature == view.in_use and tree.split(view.node.id) != table.split(focus.feature):
            lines += [Line("in use", view.words.split(tree.split(view.node.id)), final=True)]
            lines += [
                *arithmetic(view.words, table, table.rows.divide(tree.split(view.node.id)), focus.measure.criterion),
                GAP,
            ]
            lines += (
                [Line("its best", view.words.split(best), final=True)] if (best := table.split(focus.feature)) else []
            )
        return lines + working(view.words, table, focus.feature, focus.measure.criterion)

    def show(self, focus: Focus) -> str:
        lines, words, split = self._lines(focus), focus.view.words, focus.view.table.split(focus.feature)
        self.query_one(Page).show(lambda width: working_lines(self, lines, width))
        return words.named(split) if split else words.feature(focus.feature)


class CurveTab(Tab):
    title_word = "Curve"

    def __init__(self) -> None:
        super().__init__()
        self._runner = Runner(self)

    def compose(self) -> ComposeResult:
        yield Page()
        yield Plot()

    def _use(self, plot: bool) -> None:
        for child in self.children:
            child.display = isinstance(child, Plot) == plot

    def _say(self, text: str) -> None:
        self._use(plot=False)
        self.query_one(Page).show(lambda width: wrapped(self, text, width))

    def show(self, focus: Focus) -> str:
        view, feature = focus.view, focus.feature
        table, words, name = view.table, view.words, view.words.feature(feature)
        split = view.tree.split(view.node.id) if feature == view.in_use else table.split(feature)
        self._runner.cancel()
        if words.schema.features[feature].categorical:
            mix = Mix.of(table.rows, feature)
            self._use(plot=False)
            self.query_one(Page).show(
                lambda width: [mix_line(words, feature, mix, i, width) for i in range(min(500, len(mix.levels)))]
            )
            return f"each {name}" + ", the first 500" * (len(mix.levels) > 500)
        cuts = Cuts.of(table.rows, feature)
        if focus.hidden or not len(cuts):
            self._say(
                "The curve is hidden until you answer." if focus.hidden else f"{name} has fewer than two values here."
            )
            return name
        place = cuts.place(split.threshold) if split and split.kind is Kind.CUT else 0
        self._use(plot=True)
        self._runner.submit(
            lambda: SplitCurve.of(cuts, place), lambda curve: curve.draw(self.query_one(Plot), words, place)
        )
        return f"{table.training_set.criterion.gain} at each cut of {name} · ◆ {words.split(cuts.split(place))}"

    def on_unmount(self) -> None:
        self._runner.cancel()


class RowsTab(Tab):
    title_word = "Rows"
    _shown: object = None

    def compose(self) -> ComposeResult:
        yield RowsPanel("node-rows")

    def show(self, focus: Focus) -> str:
        experiment, table = focus.view.experiment, focus.view.table
        if table is not self._shown:
            self._shown, sample = table, table.rows.sample
            rows = experiment.train.rows[sample.rows]
            order = np.argsort(rows, kind="stable")
            self.query_one(RowsPanel).show(
                experiment.roles, rows[order], sample.fraction[order] if (sample.fraction < 1).any() else None
            )
        return "← → more columns · enter what if"


class RuleTab(Tab):
    title_word = "Rule"

    def compose(self) -> ComposeResult:
        yield Page()

    def show(self, focus: Focus) -> str:
        view, tree, node = focus.view, focus.view.tree, focus.view.node.id
        lines = [Line("rule", rule(Words(tree.schema), tree, node), final=True)]
        if not tree.schema.regression:
            lines.append(Line("classes", view.words.counts(tree.nodes.value[node].tolist())))
        if not focus.hidden:
            lines += [
                Line(view.table.training_set.criterion.noun, figure(tree.nodes.impurity[node])),
                Line("why", view.words.say(view.story)),
            ]
        if tree.nodes.tests[node] > 1:
            lines.append(Line("blanks", view.words.surrogates(tree, node)))
        self.query_one(Page).show(lambda width: working_lines(self, lines, width))
        return "y copies the rule"


TABS: list[type[Tab]] = [WorkingTab, CurveTab, RowsTab, RuleTab]


class Details(Container):
    ALLOW_MAXIMIZE = True

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._tabs, self._current = [tab() for tab in TABS], 0
        self._focus: Focus | None = None

    def compose(self) -> ComposeResult:
        yield from self._tabs

    def on_mount(self) -> None:
        self.switch(0)

    def switch(self, index: int) -> None:
        had_focus, self._current = self.has_focus_within, index
        names = []
        for place, tab in enumerate(self._tabs):
            tab.display = place == index
            names.append(
                f"[@click=screen.tab({place})][{'b reverse' if place == index else 'not b'}] {place + 1}"
                f" {tab.title_word} [/][/]"
            )
        self.border_title = "".join(names)
        if self._focus:
            self.show(self._focus)
        if had_focus:
            self._tabs[index].children[0].focus()

    def show(self, focus: Focus) -> None:
        self._focus = focus
        self.border_subtitle = plain(self._tabs[self._current].show(focus).strip())
