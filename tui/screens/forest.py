"""A random forest beside the single tree."""

from collections.abc import Iterable
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.widget import Widget

from ...core.base.arrays import Floats
from ...core.base.errors import counted
from ...core.experiment.importance import by_impurity
from ...core.experiment.metrics import Score
from ...core.experiment.scores import LABELS, folds_to_use, usual_scores
from ...core.explain.tables import figure_grid, importance_grid, most_telling
from ...core.growing.training_set import TrainingSet
from ...core.models.forest import leaves_rows_out
from ...core.models.model import Model, fit
from ...core.workbench.view import View
from ..styled_text import grid_lines, plain, theme_styles, wrapped
from ..widgets.lines import Page
from ..widgets.tree import TreePanel
from .full_screen import FullScreen, titled


class Forest(FullScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n,right_square_bracket", "browse(1)", show=False),
        Binding("p,left_square_bracket", "browse(-1)", show=False),
        Binding("f", "close", show=False),
    ]
    heading = "Random forest"
    keys = (("n p", "next and previous tree"), ("tab", "next panel"))

    def __init__(self, view: View, saved: Model | None) -> None:
        super().__init__()
        self._view, self._saved = view, saved
        self._forest: Model | None = None
        self._page = Page("forest-scores")
        self._trees = TreePanel()
        self._scores: dict[str, tuple[str, Score]] = {}
        self._importances: dict[str, Floats] = {}
        self._number = 0

    def body(self) -> Iterable[Widget]:
        yield Container(titled(self._page, "Beside the tree as it stands"), titled(self._trees, ""), classes="pair")

    def on_mount(self) -> None:
        self.runner.submit(self._grow, self._ready)

    def _grow(self) -> tuple[Model, dict[str, Floats]]:
        """The forest, and the importances in it and in the tree. A saved forest serves while it suits the data."""
        experiment, forest = self._view.experiment, self._saved
        if forest is None or forest.schema is not experiment.training_set.schema:
            forest = fit(TrainingSet(experiment.train, experiment.forest_settings()))
        return forest, {"forest": by_impurity(forest), "tree": by_impurity(self._view.timeline.model)}

    def _ready(self, grown: tuple[Model, dict[str, Floats]]) -> None:
        forest, self._importances = grown
        self._forest = forest
        experiment, single = self._view.experiment, self._view.timeline.model
        self.action_browse(0)

        def scores_of(model: Model, has_out_of_bag: bool) -> dict[str, Score]:
            folds = None if experiment.test or has_out_of_bag else folds_to_use(experiment, model)
            return usual_scores(model, experiment.train, experiment.test, folds)

        self.runner.submit(
            lambda: scores_of(forest, leaves_rows_out(experiment.train)), lambda scores: self._add("forest", scores)
        )
        self.runner.submit(lambda: scores_of(single, False), lambda scores: self._add("tree", scores))

    def _add(self, name: str, scores: dict[str, Score]) -> None:
        key = most_telling(scores)
        self._scores[name] = LABELS[key], scores[key]
        self._page.show(self._lines, to_top=False)

    def _lines(self, width: int) -> list[Text]:
        styles = theme_styles(self)
        note = " ".join(f"The {name}'s score is on {label} rows." for name, (label, _) in self._scores.items())
        grids = [
            figure_grid({name: score for name, (_, score) in self._scores.items()}),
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
            self._trees.show(tree, self._view.words)
