"""One row's way down the tree, as its values change."""

from collections.abc import Callable, Iterable
from typing import ClassVar

import numpy as np
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.widget import Widget
from textual.widgets import Static

from ...core.base.text import percent
from ...core.explain.labels import weighted_share
from ...core.tree.tree import decided
from ...core.workbench.view import View
from ...core.workbench.what_if import WhatIf, read_typed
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
    # The row after every change so far. Only the runner's thread reads and sets it.
    _latest: WhatIf

    def __init__(self, view: View, row: int | None = None) -> None:
        """With no row of the table given, it starts from the first in the view's node."""
        super().__init__()
        self._view, self._first_row = view, row
        self._drawn: WhatIf | None = None
        self._used = set(view.tree.used)
        self._features = sorted(range(len(view.tree.schema.features)), key=lambda feature: feature not in self._used)
        self._values = Menu(len(self._features), self._line, "values")
        self._values.when_chosen = self._type_value
        self._tree = TreePanel()
        self._answer = Static(id="answer")

    def body(self) -> Iterable[Widget]:
        yield Container(titled(self._values, ""), titled(self._tree, "Its path"), classes="pair")
        yield self._answer

    def on_mount(self) -> None:
        def first() -> WhatIf:
            row = self._first_row
            if row is None:
                row = int(self._view.table_rows().min(initial=len(self._view.experiment.table) - 1))
            return self._of_row(row)

        self._become(first)

    def _of_row(self, row: int) -> WhatIf:
        return WhatIf.of(self._view.experiment, self._view.timeline.model, row)

    def _become(self, make: Callable[[], WhatIf]) -> None:
        """A nudge reads the whole column, so the runner makes every change, in the order of the keys."""

        def work() -> WhatIf:
            self._latest = make()
            return self._latest

        self.runner.submit(work, self._draw)

    def _line(self, index: int, width: int) -> Text:
        if self._drawn is None:
            return Text()
        feature, styles = self._features[index], theme_styles(self)
        used = feature in self._used
        name = fitted(self._view.words.feature(feature), min(20, width // 2), "" if used else styles.muted)
        style = BOLD if used else styles.muted
        if feature in self._drawn.changed:
            style = styles.accent
        value = plain(self._drawn.texts[feature] or "(blank)", style)
        return spaced(name, value, plain("" if used else "unused", styles.muted))

    def _share(self, trial: WhatIf) -> list[Text]:
        """How much of the row's leaves is of the predicted class, in words and as a bar."""
        tree = self._view.tree
        (shares,) = trial.answer
        code = int(decided(tree.schema, trial.answer).item())
        if not tree.root.is_weighted:
            return [plain(percent(shares[code])), class_bar(shares, 10)]
        if not tree.root.counts_known:
            return [plain(weighted_share(None, shares[code])), class_bar(shares, 10)]
        leaves = np.flatnonzero(trial.reach * tree.is_leaf).tolist()
        rates = trial.reach[leaves] @ np.array([tree.node(leaf).rates for leaf in leaves])
        return [plain(weighted_share(rates[code], shares[code])), class_bar(rates, 10)]

    def _draw(self, trial: WhatIf) -> None:
        tree, words, styles = self._view.tree, self._view.words, theme_styles(self)
        self._drawn = trial
        title = f"Row {trial.row + 1:,}"
        self._values.border_title = plain(f"{title}, changed" if trial.changed else title)
        self._values.refresh()
        main_leaf = tree.node(int(np.argmax(trial.reach * tree.is_leaf)))
        self._tree.show(tree, words, main_leaf, Marks(reach=trial.reach))
        parts = [plain(f"{words.target} → {words.answer(decided(tree.schema, trial.answer).item())}", styles.accent)]
        if not tree.schema.regression:
            parts += self._share(trial)
        if trial.truth:
            parts.append(plain(f" truly {trial.truth}"))
        self._answer.update(spaced(*parts, plain(" ".join(map(on_screen, trial.notes)), styles.muted)))

    def action_nudge(self, by: int) -> None:
        feature = self._features[self._values.cursor]
        self._become(lambda: self._latest.nudged(feature, by))

    def action_row(self, by: int) -> None:
        size = len(self._view.experiment.table)
        self._become(lambda: self._of_row((self._latest.row + by) % size))

    def action_pick(self) -> None:
        size = len(self._view.experiment.table)

        def use(text: str) -> None:
            row = typed_whole(text, size) - 1
            self._become(lambda: self._of_row(row))

        self.app.push_screen(Prompt("Which row?", f"From 1 to {size:,}.", use))

    def _type_value(self) -> None:
        feature = self._features[self._values.cursor]

        def use(text: str) -> None:
            # Read here first, so that the prompt can refuse it.
            read_typed(self._view.tree.schema.features[feature], text)
            self._become(lambda: self._latest.with_value(feature, text))

        value = self._drawn.texts[feature] if self._drawn else ""
        self.app.push_screen(Prompt(self._view.words.feature(feature), "Nothing stands for a blank.", use, value))
