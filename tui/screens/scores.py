"""The tree's scores and importances, filled in as they are ready."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import zip_longest
from typing import ClassVar

import numpy as np
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widget import Widget

from ...core.base.arrays import Floats
from ...core.base.text import figure
from ...core.experiment.importance import by_impurity, by_permutation
from ...core.experiment.leaks import leak_notes
from ...core.experiment.metrics import Score
from ...core.experiment.scores import cross_validate, folds_to_use, later_scores, usual_scores
from ...core.experiment.unseen_classes import UNSEEN_CLASSES
from ...core.explain.labels import Words
from ...core.explain.tables import MOST_IMPORTANCES, Grid, importance_grid, most_telling, score_grids, score_note
from ...core.workbench.view import View
from ..naming import on_screen
from ..styled_text import bar, fitted, grid_lines, spaced, theme_styles, wrapped
from ..widgets.lines import Page
from .full_screen import FullScreen, titled

BINS = 9
COLUMN_GAP = 4
BY_IMPURITY = "By impurity, and the bar: the feature's share of all that the tree's splits gain."
SHUFFLING = "By shuffling: how far {} when the feature's values are shuffled among the {} rows."


@dataclass(frozen=True)
class Report:
    """Scores, with all that is drawn of them. Making one reads every residual."""

    scores: dict[str, Score]
    grids: list[Grid]
    histogram: list[Text]

    @classmethod
    def of(cls, words: Words, scores: dict[str, Score]) -> "Report":
        histogram = _histogram(scores[most_telling(scores)]) if words.schema.regression else []
        return cls(scores, score_grids(words, scores), histogram)


def _histogram(score: Score) -> list[Text]:
    residuals = score.residuals
    reach = float(np.abs(residuals).max()) or 1.0
    counts, edges = np.histogram(residuals, BINS, (-reach, reach), weights=score.residual_counts)
    lines = [spaced(fitted("residuals", 16, right=True), fitted("rows", 9, right=True))]
    for count, upper_edge in zip(counts, edges[1:], strict=True):
        label = fitted(f"up to {figure(upper_edge)}", 16, right=True)
        lines.append(spaced(label, fitted(f"{count:,.0f}", 9, right=True), bar(count / counts.max(), 30)))
    return lines


class ScoresScreen(FullScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("v", "close", show=False), Binding("t", "hold_out", show=False)]
    heading = "Scores"

    def __init__(self, view: View, hold_out: Callable[[], object]) -> None:
        super().__init__()
        self._view, self._hold_out = view, hold_out
        self._page = Page()
        self._model = view.timeline.model
        self._folds = folds_to_use(view.experiment, self._model)
        self._cautions = [
            *leak_notes(self._model),
            *view.experiment.roles.notes_on_defaults,
            *(note for note in view.experiment.notes if note.code == UNSEEN_CLASSES),
        ]
        self._report: Report | None = None
        self._importances: dict[str, Floats] = {"by impurity": by_impurity(self._model)}
        self.keys = (("↑ ↓", "scroll"),)
        if view.experiment.test is None:
            self.keys += (("t", "hold out a quarter of the rows"),)

    def body(self) -> Iterable[Widget]:
        yield titled(self._page, f"The tree as it stands · {on_screen(self._view.progress)}")

    def on_mount(self) -> None:
        experiment, model = self._view.experiment, self._model
        so_far: dict[str, Score] = {}

        def report_with(scores: dict[str, Score]) -> Report:
            so_far.update(scores)
            return Report.of(self._view.words, dict(so_far))

        self.wait_for(
            "Every row goes down the tree to be scored.",
            lambda: report_with(usual_scores(model, experiment.train, experiment.test, None)),
            self._show,
        )
        self.runner.submit(lambda: by_permutation(model, experiment.test or experiment.train), self._add_shuffled)
        if folds := self._folds:
            self.runner.submit(
                lambda: report_with({"cv": cross_validate(experiment.train, model.settings, folds)}), self._show
            )
        self.runner.submit(
            lambda: report_with(later_scores(model, experiment.train, experiment.test, shuffled=bool(folds))),
            self._show,
        )

    def _show(self, report: Report) -> None:
        self._report = report
        self._page.show(self._lines, to_top=False)

    def _add_shuffled(self, losses: Floats) -> None:
        self._importances["by shuffling"] = losses
        self._page.show(self._lines, to_top=False)

    def _note(self, report: Report) -> str:
        if self.runner.pending and self._folds and "cv" not in report.scores:
            return "Cross-validation is running."
        return on_screen(score_note(self._model, report.scores) or "")

    def _lines(self, width: int) -> list[Text]:
        if (report := self._report) is None:
            return []
        styles = theme_styles(self)
        lines = []
        for caution in self._cautions:
            lines += [*wrapped(self, on_screen(caution), width, styles.accent), Text()]
        if note := self._note(report):
            lines += [*wrapped(self, note, width, styles.accent if self._model.edited else styles.muted), Text()]
        figures = [line for grid in report.grids for line in grid_lines(grid, styles)]
        if report.histogram:
            figures += [*report.histogram, Text()]
        if not self._model.used:
            return lines + figures
        left = max(line.cell_len for line in figures) + COLUMN_GAP
        beside = self._importance_lines(max(1, width - left))
        if any(left + line.cell_len > width for line in beside):
            return lines + figures + self._importance_lines(width)
        pairs = zip_longest(figures, beside, fillvalue=Text())
        return lines + [Text.assemble(fitted(own, left), other) for own, other in pairs]

    def _importance_lines(self, width: int) -> list[Text]:
        view, styles = self._view, theme_styles(self)
        grid = importance_grid(view.words, self._importances)
        title, header, *rows = grid_lines(grid, styles)
        falling = np.sort(self._importances["by impurity"])[::-1]
        for place in range(min(len(grid.rows), MOST_IMPORTANCES)):
            rows[place] = spaced(rows[place], "", bar(falling[place] / (falling.max() or 1), 20))
        harm = "RMSE rises" if view.tree.schema.regression else "accuracy falls"
        if view.tree.decision.has_costs:
            harm = "the mean cost rises"
        shuffled = "held-out" if view.experiment.test else "training"
        meanings = [BY_IMPURITY, SHUFFLING.format(harm, shuffled)]
        return [title, header, *rows, *(line for text in meanings for line in wrapped(self, text, width, styles.muted))]

    def action_hold_out(self) -> None:
        if self._view.experiment.test is None:
            self.action_close()
            self._hold_out()
