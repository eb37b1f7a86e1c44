"""One row's way down the tree, as its values change."""

from collections.abc import Iterable
from typing import ClassVar

import numpy as np
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.widget import Widget
from textual.widgets import Static

from ...core.base.text import percent
from ...core.tree.tree import decided
from ...core.workbench.view import View
from ...core.workbench.what_if import WhatIf
from ..naming import on_screen
from ..styled_text import BOLD, class_bar, fitted, plain, spaced, theme_styles
from ..widgets.lines import Menu
from ..widgets.outline import Marks
from ..widgets.tree import TreePanel
from .full_screen import FullScreen, titled
from .prompt import Prompt, typed_whole


class WhatIfScreen(FullScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "nudge(-1)", show=False),
        Binding("right,l", "nudge(1)", show=False),
        Binding("n,right_square_bracket", "row(1)", show=False),
        Binding("p,left_square_bracket", "row(-1)", show=False),
        Binding("number_sign", "pick", show=False),
        Binding("w", "close", show=False),
    ]
    heading = "What if"
    keys = (("← →", "change"), ("enter", "type"), ("n p", "next row"), ("#", "pick a row"))

    def __init__(self, view: View, first_row: int) -> None:
        super().__init__()
        self._view, self._trial = view, WhatIf.of(view.experiment, view.timeline.model, first_row)
        self._answer = Static(id="answer")
        self._used = set(view.tree.used)
        self._features = sorted(range(len(self._trial.texts)), key=lambda feature: feature not in self._used)
        self._values, self._tree = Menu(len(self._features), self._line, "values"), TreePanel()
        self._values.when_chosen = self._type_value

    def body(self) -> Iterable[Widget]:
        yield Container(titled(self._values, ""), titled(self._tree, "Its path"), classes="pair")
        yield self._answer

    def on_mount(self) -> None:
        self._show(self._trial)

    def _line(self, index: int, width: int) -> Text:
        feature, trial, styles = self._features[index], self._trial, theme_styles(self)
        style = styles.accent if feature in trial.changed else BOLD if feature in self._used else styles.muted
        name = fitted(
            self._view.words.feature(feature), min(20, width // 2), "" if feature in self._used else styles.muted
        )
        return spaced(
            name,
            plain(trial.texts[feature] or "(blank)", style),
            plain("" if feature in self._used else "unused", styles.muted),
        )

    def _show(self, trial: WhatIf) -> None:
        tree, words, styles = self._view.tree, self._view.words, theme_styles(self)
        answer, reach = trial.answer, trial.reach
        self._trial = trial
        self._values.border_title = plain(f"Row {trial.row + 1:,}" + ", changed" * bool(trial.changed))
        self._values.refresh()
        self._tree.show(tree, words, tree.node(int(np.argmax(reach * tree.is_leaf))), Marks(reach=reach))
        parts = [plain(f"{words.target} → {words.answer(decided(tree.schema, answer)[0])}", styles.accent)]
        if not tree.schema.regression:
            parts += [plain(percent(answer.max())), class_bar(answer[0], 10)]
        parts += [plain(f" truly {trial.truth}")] * bool(trial.truth)
        self._answer.update(spaced(*parts, plain(" ".join(map(on_screen, trial.notes)), styles.muted)))

    def action_nudge(self, by: int) -> None:
        self._show(self._trial.nudged(self._features[self._values.cursor], by))

    def _go_to(self, number: int) -> None:
        self._show(WhatIf.of(self._trial.experiment, self._trial.model, number))

    def action_row(self, by: int) -> None:
        self._go_to((self._trial.row + by) % len(self._view.experiment.table))

    def action_pick(self) -> None:
        size = len(self._view.experiment.table)
        self.app.push_screen(
            Prompt("Which row?", f"From 1 to {size:,}.", lambda text: self._go_to(typed_whole(text, size) - 1))
        )

    def _type_value(self) -> None:
        feature = self._features[self._values.cursor]
        name, value = self._view.words.feature(feature), self._trial.texts[feature]
        self.app.push_screen(
            Prompt(
                name,
                "Nothing stands for a blank.",
                lambda text: self._show(self._trial.with_value(feature, text)),
                value,
            )
        )
