"""The tree's scores and importances, filled in as they are ready."""

from collections.abc import Callable, Iterable
from typing import ClassVar

import numpy as np
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widget import Widget

from ...core.base.arrays import Floats
from ...core.base.text import figure
from ...core.experiment.importance import by_impurity, by_permutation
from ...core.experiment.metrics import Score
from ...core.experiment.scores import all_scores, cross_validate, folds_to_use
from ...core.explain.tables import MOST_IMPORTANCES, importance_grid, most_telling, score_grids, score_note
from ...core.workbench.view import View
from ..naming import on_screen
from ..styled_text import bar, fitted, grid_lines, spaced, theme_styles, wrapped
from ..widgets.lines import Page
from .full_screen import FullScreen, titled

BINS = 9
SHUFFLING = "By shuffling: how far {} when the feature's values are shuffled among the {} rows."


class ScoresScreen(FullScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("v", "close", show=False), Binding("t", "hold_out", show=False)]
    heading = "Scores"

    def __init__(self, view: View, hold_out: Callable[[], object]) -> None:
        super().__init__()
        self._view, self._hold_out, self._page = view, hold_out, Page()
        self._model = view.timeline.model
        self._scores: dict[str, Score] = {}
        self._importances: dict[str, Floats] = {"by impurity": by_impurity(self._model)}
        self.keys = (("↑ ↓", "scroll"), *[("t", "hold out a quarter of the rows")] * (view.experiment.test is None))

    def body(self) -> Iterable[Widget]:
        yield titled(self._page, f"The tree as it stands · {on_screen(self._view.progress)}")

    def on_mount(self) -> None:
        experiment, model, runner = self._view.experiment, self._model, self.runner
        runner.submit(lambda: all_scores(model, experiment.train, experiment.test, None), self._add)
        runner.submit(lambda: by_permutation(model, experiment.test or experiment.train), self._add_shuffled)
        if folds := folds_to_use(experiment, model):
            runner.submit(lambda: {"cv": cross_validate(experiment.train, model.settings, folds)}, self._add)

    def _add(self, scores: dict[str, Score]) -> None:
        self._scores |= scores
        self._page.show(self._lines, to_top=False)

    def _add_shuffled(self, losses: Floats) -> None:
        self._importances["by shuffling"] = losses
        self._add({})

    def _lines(self, width: int) -> list[Text]:
        if not self._scores:
            return []
        view, styles = self._view, theme_styles(self)
        waiting = self.runner.pending and folds_to_use(view.experiment, self._model)
        note = "Cross-validation is running." if waiting else score_note(self._model, self._scores)
        lines = (
            [*wrapped(self, note, width, styles.accent if self._model.edited else styles.muted), Text()] if note else []
        )
        for grid in score_grids(view.words, self._scores):
            lines += grid_lines(grid, styles)
        if view.tree.schema.regression:
            lines += [*self._histogram(self._scores[most_telling(self._scores)].residuals), Text()]
        if self._model.used:
            grid = importance_grid(view.words, self._importances)
            shares, table = np.sort(self._importances["by impurity"])[::-1], grid_lines(grid, styles)
            for place in range(min(len(grid.rows), MOST_IMPORTANCES)):
                table[place + 2] = spaced(table[place + 2], "", bar(shares[place] / (shares[0] or 1), 20))
            lines += table
            harm = "RMSE rises" if view.tree.schema.regression else "accuracy falls"
            lines += wrapped(
                self, SHUFFLING.format(harm, "held-out" if view.experiment.test else "training"), width, styles.muted
            )
        return lines

    def _histogram(self, residuals: Floats) -> list[Text]:
        reach = float(np.abs(residuals).max()) or 1.0
        counts, edges = np.histogram(residuals, BINS, (-reach, reach))
        return [
            spaced(
                fitted(f"to {figure(edge)}", 16, right=True),
                fitted(f"{count:,}", 9, right=True),
                bar(count / counts.max(), 30),
            )
            for count, edge in zip(counts, edges[1:], strict=True)
        ]

    def action_hold_out(self) -> None:
        if self._view.experiment.test is None:
            self.action_close()
            self._hold_out()
