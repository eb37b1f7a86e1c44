"""One row's way down the tree, as its values change."""

from collections.abc import Callable, Iterable
from typing import ClassVar

import numpy as np
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widget import Widget
from textual.widgets import Static

from ...core.base.text import percent
from ...core.base.text import width as text_width
from ...core.explain.labels import weighted_share
from ...core.io.typed_value import read_typed
from ...core.workbench.view import View
from ...core.workbench.what_if import WhatIf
from ..naming import on_screen
from ..styled_text import BOLD, class_bar, fitted, plain, spaced, theme_styles
from ..widgets.drawing.panel import DrawingPanel
from ..widgets.lines import Menu
from ..widgets.outline import Marks
from ..widgets.path import PathPanel, RowPath
from .full_screen import FullScreen, titled
from .prompt import Prompt, row_prompt

LONGEST_NAME = 24
# Beside a name: the frame, the cursor and a value.
VALUE_ROOM = 18
# The lines of the title, the answer and the keys; and those of the path's frame, heading and root.
AROUND_BODY, AROUND_PATH = 3, 4
LEAST_DRAWING_HEIGHT = 15


class WhatIfScreen(FullScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "nudge(-1)", show=False),
        Binding("right,l", "nudge(1)", show=False),
        Binding("n,right_square_bracket", "row(1)", show=False),
        Binding("p,left_square_bracket", "row(-1)", show=False),
        Binding("number_sign", "pick", show=False),
        Binding("w", "close", show=False),
    ]
    DEFAULT_CSS = "WhatIfScreen #row-values { max-width: 35%; }"
    heading = "What if"
    keys = (("← →", "change"), ("enter", "type"), ("n p", "next row"), ("#", "pick a row"))
    # The row after every change so far. Only the runner's thread reads and sets it.
    _latest: WhatIf | None = None

    def __init__(self, view: View, row: int | None = None) -> None:
        """With no row of the table given, it starts from the first in the view's node."""
        super().__init__()
        self._view, self._first_row = view, row
        self._drawn: WhatIf | None = None
        self._used = set(view.tree.used)
        self._features = sorted(range(len(view.tree.schema.features)), key=lambda feature: feature not in self._used)
        self._values = Menu(len(self._features), self._line, "row-values")
        self._values.when_chosen = self._type_value
        self._path = PathPanel(view.words, view.event)
        self._drawing = DrawingPanel()
        self._drawing.can_focus = False
        self._name_width = min(LONGEST_NAME, max(text_width(view.words.feature(each)) for each in self._features))
        self._answer = Static(id="answer")

    def body(self) -> Iterable[Widget]:
        yield Horizontal(
            titled(self._values, ""), Vertical(titled(self._path, "Its path"), titled(self._drawing, "Where it ends"))
        )
        yield self._answer

    def on_mount(self) -> None:
        self._values.styles.width = self._name_width + VALUE_ROOM
        self._become(self._current)

    def on_resize(self) -> None:
        """The drawing takes what the longest path leaves, so that the panels keep still from row to row."""
        room, depth = self.size.height - AROUND_BODY, self._view.tree.depth
        with_other_branches = min(2 * depth + AROUND_PATH, room // 2)
        height = max(depth + AROUND_PATH, with_other_branches, room // 3)
        self._drawing.display = room - height >= LEAST_DRAWING_HEIGHT
        self._path.styles.height = height if self._drawing.display else "1fr"

    def _of_row(self, row: int) -> WhatIf:
        return WhatIf.of(self._view.experiment, self._view.timeline.model, row)

    def _current(self) -> WhatIf:
        """The row as last changed. A quick key can ask for it before the first row has been made."""
        if self._latest is not None:
            return self._latest
        row = self._first_row
        if row is None:
            row = int(self._view.table_rows().min(initial=len(self._view.experiment.table) - 1))
        return self._of_row(row)

    def _become(self, make: Callable[[], WhatIf]) -> None:
        """A nudge reads the whole column, so the runner makes every change, in the order of the keys."""

        def work() -> RowPath:
            self._latest = make()
            return RowPath.of(self._latest)

        self.runner.submit(work, self._draw)

    def _line(self, index: int, width: int) -> Text:
        if self._drawn is None:
            return Text()
        feature, styles = self._features[index], theme_styles(self)
        used = feature in self._used
        name = fitted(
            self._view.words.feature(feature), min(self._name_width, 2 * width // 3), "" if used else styles.muted
        )
        style = BOLD if used else styles.muted
        if feature in self._drawn.changed:
            style = styles.accent
        value = plain(self._drawn.texts[feature] or "(blank)", style)
        return spaced(name, value)

    def _share(self, trial: WhatIf) -> list[Text]:
        """How much of the row's leaves is of the predicted class, in words and as a bar."""
        tree = self._view.tree
        (shares,) = trial.answer
        code = int(tree.decided(trial.answer).item())
        if not tree.root.is_weighted:
            return [plain(percent(shares[code])), class_bar(shares, 10)]
        if not tree.root.counts_known:
            return [plain(weighted_share(None, shares[code])), class_bar(shares, 10)]
        leaves = np.flatnonzero(trial.reach * tree.is_leaf).tolist()
        rates = trial.reach[leaves] @ np.array([tree.node(leaf).rates for leaf in leaves])
        return [plain(weighted_share(rates[code], shares[code])), class_bar(rates, 10)]

    def _draw(self, path: RowPath) -> None:
        trial = path.trial
        tree, words, styles = self._view.tree, self._view.words, theme_styles(self)
        self._drawn = trial
        title = f"Row {trial.row + 1:,}"
        self._values.border_title = plain(f"{title}, changed" if trial.changed else title)
        if len(self._used) < len(self._features):
            self._values.border_subtitle = plain("dim: unused")
        self._values.refresh()
        self._path.show(path)
        main_leaf = tree.node(int(np.argmax(trial.reach * tree.is_leaf)))
        self._drawing.show(tree, words, main_leaf, Marks(event=self._view.event))
        self._drawing.open_only(main_leaf)
        parts = [plain(f"{words.target} → {words.answer(tree.decided(trial.answer).item())}", styles.accent)]
        if not tree.schema.regression:
            parts += self._share(trial)
        if trial.truth:
            parts.append(plain(f" truly {trial.truth}"))
        self._answer.update(spaced(*parts, plain(" ".join(map(on_screen, trial.notes)), styles.muted)))

    def action_nudge(self, by: int) -> None:
        feature = self._features[self._values.cursor]
        self._become(lambda: self._current().nudged(feature, by))

    def action_row(self, by: int) -> None:
        size = len(self._view.experiment.table)
        self._become(lambda: self._of_row((self._current().row + by) % size))

    def action_pick(self) -> None:
        size = len(self._view.experiment.table)
        self.app.push_screen(row_prompt(size, lambda row: self._become(lambda: self._of_row(row))))

    def _type_value(self) -> None:
        feature = self._features[self._values.cursor]

        def use(text: str) -> None:
            # Read here first, so that the prompt can refuse it.
            read_typed(self._view.tree.schema.features[feature], text)
            self._become(lambda: self._current().with_value(feature, text))

        value = self._drawn.texts[feature] if self._drawn else ""
        self.app.push_screen(Prompt(self._view.words.feature(feature), "Nothing stands for a blank.", use, value))
