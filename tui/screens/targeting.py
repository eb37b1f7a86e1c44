"""Choosing the threshold: four charts, whom it selects, and the confusion matrix."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.widget import Widget

from ...core.analysis.thresholds import Selection
from ...core.base.errors import TreelabError, counted
from ...core.experiment.review import Basis
from ...core.explain.segments import segment_rule, shown_rate
from ...core.explain.thresholds import cost_summary, selection_grid, threshold_name, whom_it_selects
from ...core.workbench.targets import Targets
from ...core.workbench.view import View
from ..styled_text import grid_lines, hanging, plain, spaced, theme_styles, wrapped
from ..widgets.lines import Page
from ..widgets.plot import Plot
from ..widgets.targeting_charts import TargetingCharts
from .full_screen import FullScreen, titled
from .prompt import Prompt

MOST_LISTED = 50
# From this size on, all four charts are in sight together.
ROOMY_WIDTH, ROOMY_HEIGHT = 110, 28
# A long stride takes this share of all the steps.
STRIDE = 0.1
ON_WEIGHTS = "The tree's shares go by weight. Rows, rates and costs here are true counts."
TRAINING_FLATTERS = "training rows flatter the tree"
ONE_KIND = "These rows are all events, or none is, so there is no curve."


def _typed_share(text: str) -> float:
    try:
        share = float(text)
    except ValueError:
        share = np.nan
    if not 0 <= share <= 1:
        raise TreelabError("Type a number from 0 to 1.")
    return share


@dataclass(frozen=True)
class Shown:
    targets: Targets
    # None if the rows give no curve.
    charts: TargetingCharts | None

    @classmethod
    def of(cls, view: View, basis: Basis) -> "Shown":
        targets = Targets.of(view.timeline.model, view.experiment, basis)
        curves = targets.thresholds.curves
        return cls(targets, None if np.isnan(curves.auc) else TargetingCharts.of(curves))


class TargetingScreen(FullScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "move(-1)", show=False, priority=True),
        Binding("right,l", "move(1)", show=False, priority=True),
        Binding("shift+left,left_square_bracket", "stride(-1)", show=False),
        Binding("shift+right,right_square_bracket", "stride(1)", show=False),
        Binding("enter", "adopt", show=False, priority=True),
        Binding("equals_sign", "type", show=False),
        Binding("c", "cheapest", show=False),
        Binding("t", "other_rows", show=False),
        *(Binding(str(place + 1), f"turn_to({place})", show=False) for place in range(4)),
        Binding("G", "close", show=False),
    ]
    DEFAULT_CSS = """
    TargetingScreen #charts { height: 1fr; }
    TargetingScreen #whom { height: 10; }
    TargetingScreen .roomy { layout: horizontal; }
    TargetingScreen .roomy #charts { layout: grid; grid-size: 2 2; width: 2fr; }
    TargetingScreen .roomy #whom { height: 1fr; width: 1fr; min-width: 42; }
    """
    heading = "Threshold"

    def __init__(self, view: View, adopt: Callable[[dict[str, Any]], object]) -> None:
        super().__init__()
        self._view, self._adopt = view, adopt
        self._plots = [Plot() for _ in range(4)]
        self._page = Page("whom")
        self._floor = Container(
            Container(*(titled(plot, "") for plot in self._plots), id="charts"), titled(self._page, "")
        )
        self._turned_to = 0
        self._shown: Shown | None = None
        # None until the user chooses one: the model then stands as it is.
        self._threshold: float | None = None
        self.keys = (("← →", "select fewer or more"), ("enter", "adopt"), ("1-4", "chart"), ("=", "type"))
        if view.tree.decision.costs is not None:
            self.keys += (("c", "cheapest"),)
        if view.experiment.test:
            self.keys += (("t", "training or held-out"),)
        self.keys += (("[ ]", "stride"),)

    def body(self) -> Iterable[Widget]:
        yield self._floor

    def on_mount(self) -> None:
        basis = Basis.HELD_OUT if self._view.experiment.test else Basis.TRAINING
        self.wait_for("The rows are being ranked.", lambda: Shown.of(self._view, basis), self._ready)

    def on_resize(self) -> None:
        is_roomy = self.size.width >= ROOMY_WIDTH and self.size.height >= ROOMY_HEIGHT
        self._floor.set_class(is_roomy, "roomy")
        for place, plot in enumerate(self._plots):
            plot.display = is_roomy or place == self._turned_to

    def _ready(self, shown: Shown) -> None:
        self._shown = shown
        self._choose(self._threshold)

    def _selection(self, targets: Targets) -> Selection:
        return targets.thresholds.present if self._threshold is None else targets.thresholds.at(self._threshold)

    def _step(self, targets: Targets) -> int:
        return targets.thresholds.step_nearest(self._selection(targets))

    def _choose(self, threshold: float | None) -> None:
        self._threshold = threshold
        if (shown := self._shown) is None:
            return
        targets = shown.targets
        selection = self._selection(targets)
        words = self._view.words
        self._page.border_title = plain(f"{words.target} = {words.label(targets.event)} · {targets.basis} rows")
        self._page.border_subtitle = plain(TRAINING_FLATTERS if targets.basis is Basis.TRAINING else "")
        self._page.show(lambda width: self._lines(targets, selection, width))
        if shown.charts is None:
            for plot in self._plots:
                plot.draw(ONE_KIND)
            return
        marked = selection.threshold
        if marked is None:
            marked = targets.thresholds.threshold_at(self._step(targets))
        charts = shown.charts.marked(selection, marked)
        for number, (plot, (title, chart)) in enumerate(zip(self._plots, charts.items(), strict=True), start=1):
            plot.border_title = plain(f"{number} {title}")
            plot.draw(chart)

    def _lines(self, targets: Targets, selection: Selection, width: int) -> list[Text]:
        styles = theme_styles(self)
        name = threshold_name(selection)
        if self._threshold is None:
            name += ", as now,"
        lines = wrapped(self, spaced(plain(f"◆ {name}", styles.accent), whom_it_selects(selection)), width)
        if cost := cost_summary(targets.thresholds, selection):
            lines += wrapped(self, cost, width)
        gap = [Text()] if self._floor.has_class("roomy") else []
        *matrix, _ = grid_lines(selection_grid(self._view.words, targets.event, selection), styles)
        lines += [*gap, *matrix, *gap]
        if self._view.tree.root.is_weighted:
            lines += wrapped(self, ON_WEIGHTS, width, styles.muted)
        return lines + self._segment_lines(targets, selection, width)

    def _segment_lines(self, targets: Targets, selection: Selection, width: int) -> list[Text]:
        styles = theme_styles(self)
        leaves = targets.leaves_selected(selection.threshold)
        heading = f"{len(leaves):,} of {counted(self._view.tree.leaves, 'segment')}"
        if len(leaves):
            heading += ", lowest share first"
        lines = wrapped(self, heading, width, styles.muted)
        for number in leaves[:MOST_LISTED].tolist():
            leaf = self._view.tree.node(number)
            share = plain(f"{shown_rate(leaf.shares[targets.event]):>6}", "bold")
            lines += hanging(self, share, plain(segment_rule(self._view.words, leaf)), width)
        if len(leaves) > MOST_LISTED:
            lines.append(plain(f"… and {len(leaves) - MOST_LISTED:,} more", styles.muted))
        return lines

    def action_move(self, by: int) -> None:
        if self._shown:
            thresholds = self._shown.targets.thresholds
            step = self._step(self._shown.targets) + by
            self._choose(thresholds.threshold_at(max(thresholds.steps[0], min(step, thresholds.steps[-1]))))

    def action_stride(self, direction: int) -> None:
        if self._shown:
            self.action_move(direction * max(1, round(STRIDE * len(self._shown.targets.thresholds.steps))))

    def action_cheapest(self) -> None:
        if self._shown and (step := self._shown.targets.thresholds.cheapest) is not None:
            self._choose(self._shown.targets.thresholds.threshold_at(step))

    def action_type(self) -> None:
        about = "The event is said wherever the tree's share of it is at least this, from 0 to 1."
        self.app.push_screen(Prompt("Which threshold?", about, lambda text: self._choose(_typed_share(text))))

    def action_other_rows(self) -> None:
        if self._shown and self._view.experiment.test:
            basis = Basis.TRAINING if self._shown.targets.basis is Basis.HELD_OUT else Basis.HELD_OUT
            self.runner.replace(lambda: Shown.of(self._view, basis), self._ready)

    def action_turn_to(self, place: int) -> None:
        self._turned_to = place
        self.on_resize()

    def action_adopt(self) -> None:
        if self._shown and self.is_active:
            self.action_close()
            if self._threshold is not None:
                self._adopt({"threshold": self._threshold})
