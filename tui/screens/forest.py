"""A random forest beside the single tree."""

from collections.abc import Iterable, Mapping
from typing import ClassVar, NamedTuple

import numpy as np
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal
from textual.widget import Widget

from ...core.base.arrays import Floats
from ...core.base.errors import counted
from ...core.base.text import figure
from ...core.experiment.importance import by_impurity
from ...core.experiment.metrics import Score
from ...core.experiment.scores import LABELS, folds_to_use, usual_scores
from ...core.explain.tables import figure_grid, importance_grid, most_telling
from ...core.export.colours import PALETTE
from ...core.growing.training_set import TrainingSet
from ...core.models.forest import leaves_rows_out
from ...core.models.model import Model, fit
from ...core.workbench.forest_errors import errors_by_size
from ...core.workbench.map.features import Axes, leading_axes
from ...core.workbench.view import View
from ...core.workbench.what_if import WhatIf, most_disputed_row
from ..runner import Runner
from ..styled_text import grid_lines, plain, theme_styles, wrapped
from ..widgets.chart import Chart, Point, Series, Stroke
from ..widgets.lines import Page
from ..widgets.map.panel import MapPanel
from ..widgets.outline import Marks
from ..widgets.plot import Plot
from ..widgets.tree import TreePanel
from ..widgets.votes import VotesPanel
from .full_screen import FullScreen, titled
from .prompt import row_prompt

LINES = {"oob": (PALETTE[1], Stroke.HEAVY), "test": (PALETTE[2], Stroke.DOTTED)}
MOST_TICKS = 6
TICK_STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
NO_UNSEEN_ROWS = "No tree has rows that are a fair test of it. Hold some out to see the error as trees are added."
# From this size on, the votes and the scores are in sight together.
ROOMY_WIDTH, ROOMY_HEIGHT = 100, 32


def _chart(errors: Mapping[str, Floats], number: int, unit: str) -> Chart:
    """The mark and the legend are for the forest up to the tree of this number."""
    series = []
    for key, figures in errors.items():
        sizes = np.arange(1.0, len(figures) + 1)
        known = np.isfinite(figures)
        series.append(Series(sizes[known], figures[known], *LINES[key], f"{LABELS[key]} {figure(figures[number])}"))
    marked = series[0]
    mark = Point(number + 1, float(np.interp(number + 1, marked.x, marked.y)))
    size = int(marked.x[-1])
    step = min(step for step in TICK_STEPS if step * MOST_TICKS >= size or step == TICK_STEPS[-1])
    places = [marked.x[0], *range(step, size + 1, step)]
    return Chart(series, mark, {place: f"{place:,.0f}" for place in places}, "trees", unit)


class Grown(NamedTuple):
    forest: Model
    # In the forest and in the single tree.
    importances: dict[str, Floats]
    # What the maps and the votes start from.
    axes: Axes
    row: int


class Forest(FullScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n,right_square_bracket", "browse(1)", show=False),
        Binding("p,left_square_bracket", "browse(-1)", show=False),
        Binding("left,h", "row(-1)", show=False),
        Binding("right,l", "row(1)", show=False),
        Binding("number_sign", "pick", show=False),
        Binding("1", "turn_to('votes')", show=False),
        Binding("2", "turn_to('scores')", show=False),
        Binding("5", "turn_to('maps')", show=False),
        Binding("f", "close", show=False),
    ]
    heading = "Random forest"
    keys = (("← →", "row"), ("#", "pick a row"), ("n p", "tree"), ("1", "votes"), ("2", "scores"), ("5", "map"))

    def __init__(self, view: View, saved: Model | None) -> None:
        super().__init__()
        self._view, self._saved = view, saved
        self._forest: Model | None = None
        self._page = Page("forest-scores")
        self._trees = TreePanel()
        self._votes = VotesPanel(view.words)
        self._plot = Plot()
        self._tree_map, self._forest_map = MapPanel(), MapPanel()
        self._tree_map.when_turned = self._forest_map.set_axes
        self._forest_map.when_turned = self._tree_map.set_axes
        self._pages = {
            "votes": Container(titled(self._votes, ""), titled(self._plot, "Error as trees are added"), classes="pair"),
            "scores": Container(
                titled(self._page, "Beside the tree as it stands"), titled(self._trees, ""), classes="pair"
            ),
            "maps": Horizontal(titled(self._tree_map, ""), titled(self._forest_map, "")),
        }
        self._turned_to = "votes"
        # The votes have a runner of their own, so that a key does not wait for the scores.
        self._voting = Runner(self)
        self._scores: dict[str, tuple[str, Score]] = {}
        self._importances: dict[str, Floats] = {}
        self._errors: dict[str, Floats] = {}
        self._trial: WhatIf | None = None
        self._first_axes: Axes | None = None
        self._number = 0
        self._row = 0

    def body(self) -> Iterable[Widget]:
        yield from self._pages.values()

    def on_mount(self) -> None:
        self.wait_for(
            "Each of a forest's trees grows on its own bootstrap sample of the rows.", self._grow, self._ready
        )

    def on_unmount(self) -> None:
        self._voting.cancel()

    def on_resize(self) -> None:
        is_roomy = self.size.width >= ROOMY_WIDTH and self.size.height >= ROOMY_HEIGHT
        in_sight = {self._turned_to}
        if is_roomy and self._turned_to != "maps":
            in_sight = {"votes", "scores"}
        for name, page in self._pages.items():
            page.display = name in in_sight

    def action_turn_to(self, name: str) -> None:
        self._turned_to = name
        self.on_resize()
        self._draw_maps()
        self._pages[name].children[0].focus()

    def _draw_maps(self) -> None:
        """The tree in hand beside the whole forest, on the same axes."""
        forest, experiment = self._forest, self._view.experiment
        if forest is None or self._turned_to != "maps":
            return
        if self._forest_map.axes is None:
            self._forest_map.show_model(experiment, forest, self._first_axes)
        one_tree = Model([forest.trees[self._number]], forest.settings, forest.pruning)
        self._tree_map.show_model(experiment, one_tree, self._forest_map.axes)
        self._forest_map.border_title = plain(f"The mean of {counted(len(forest.trees), 'tree')}")
        self._tree_map.border_title = plain(f"Tree {self._number + 1} alone")

    def _grow(self) -> Grown:
        """A saved forest serves while it suits the data."""
        experiment, forest = self._view.experiment, self._saved
        if forest is None or forest.schema is not experiment.training_set.schema:
            forest = fit(TrainingSet(experiment.train, experiment.forest_settings()))
        importances = {"forest": by_impurity(forest), "tree": by_impurity(self._view.timeline.model)}
        return Grown(forest, importances, leading_axes(forest), most_disputed_row(experiment, forest))

    def _ready(self, grown: Grown) -> None:
        forest, self._importances, self._first_axes, self._row = grown
        self._forest = forest
        experiment, single = self._view.experiment, self._view.timeline.model
        self.action_browse(0)
        self._go_to_row(self._row)
        self._plot.draw("Adding the trees, one by one…")
        self.runner.submit(lambda: errors_by_size(experiment, forest), self._keep_errors)

        def scores_of(model: Model, has_out_of_bag: bool) -> dict[str, Score]:
            folds = None if experiment.test or has_out_of_bag else folds_to_use(experiment, model)
            return usual_scores(model, experiment.train, experiment.test, folds)

        self.runner.submit(
            lambda: scores_of(forest, leaves_rows_out(experiment.train)), lambda scores: self._add("forest", scores)
        )
        self.runner.submit(lambda: scores_of(single, False), lambda scores: self._add("tree", scores))

    def _keep_errors(self, errors: dict[str, Floats]) -> None:
        self._errors = errors
        self._draw_errors()

    def _draw_errors(self) -> None:
        if not self._errors:
            self._plot.draw(NO_UNSEEN_ROWS)
            return
        unit = "RMSE" if self._view.tree.schema.regression else "error rate"
        self._plot.draw(_chart(self._errors, self._number, unit))
        key, marked = next(iter(self._errors.items()))
        in_hand = counted(self._number + 1, "tree")
        self._plot.border_subtitle = plain(f"◆ {in_hand} · {LABELS[key]} {figure(marked[-1])} with all {len(marked):,}")

    def _go_to_row(self, row: int) -> None:
        if (forest := self._forest) is None:
            return
        experiment = self._view.experiment
        self._row = row = row % len(experiment.table)

        def work() -> tuple[WhatIf, str]:
            trial = WhatIf.of(experiment, forest, row)
            # Worked out now, so that the UI thread finds them ready.
            _ = trial.votes, trial.answer
            return (
                trial,
                "a training row, which most trees drew"
                if row in experiment.train.rows
                else "a row that no tree has seen",
            )

        self._voting.replace(work, lambda found: self._draw_votes(*found))

    def _draw_votes(self, trial: WhatIf, remark: str) -> None:
        self._trial = trial
        self._votes.border_title = plain(f"How the trees vote on row {trial.row + 1:,}")
        self._votes.border_subtitle = plain(remark)
        self._votes.show_row(trial, self._number)

    def action_row(self, by: int) -> None:
        self._go_to_row(self._row + by)

    def action_pick(self) -> None:
        self.app.push_screen(row_prompt(len(self._view.experiment.table), self._go_to_row))

    def _add(self, name: str, scores: dict[str, Score]) -> None:
        key = most_telling(scores)
        self._scores[name] = LABELS[key], scores[key]
        self._page.show(self._lines, to_top=False)

    def _lines(self, width: int) -> list[Text]:
        styles = theme_styles(self)
        note = " ".join(f"The {name}'s score is on {label} rows." for name, (label, _) in self._scores.items())
        grids = [
            figure_grid(self._view.words, {name: score for name, (_, score) in self._scores.items()}),
            importance_grid(self._view.words, self._importances),
        ]
        return [
            *wrapped(self, note, width, styles.muted),
            *(line for grid in grids for line in grid_lines(grid, styles)),
        ]

    def action_browse(self, by: int) -> None:
        if self._forest:
            trees = self._forest.trees
            self._number = (self._number + by) % len(trees)
            tree = trees[self._number]
            self._trees.border_title = plain(
                f"Tree {self._number + 1} of {len(trees):,} · {counted(tree.leaves, 'leaf', 'leaves')}"
            )
            self._trees.border_subtitle = plain("each row of its bootstrap sample is counted once")
            self._trees.show(tree, self._view.words, marks=Marks(event=self._view.event))
            self._draw_maps()
            if self._trial:
                self._votes.show_row(self._trial, self._number)
            if self._errors:
                self._draw_errors()
