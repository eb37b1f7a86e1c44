"""The table's columns: each one's kind, blanks and role."""

from collections.abc import Callable
from typing import Any, ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from ...core.base.text import width as text_width
from ...core.experiment.experiment import Experiment
from ...core.explain.tables import kind_words
from ...core.io.roles import IGNORED, NOT_CHOSEN
from ...core.workbench.columns import retyped, toggled
from ..styled_text import fitted, plain, spaced, theme_styles
from .lines import Lines

# Takes a function that gives the new choices, from the experiment as it is when their turn comes.
Change = Callable[[Callable[[Experiment], dict[str, Any]]], object]
SHORT_REASONS = {IGNORED: "off", NOT_CHOSEN: "off", "differs in every row": "all differ"}


class ColumnsPanel(Lines):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("number_sign", "retype", show=False)]

    def __init__(self, id: str, change: Change) -> None:
        super().__init__(id)
        self._change = change
        self._experiment: Experiment | None = None
        self._longest = 0

    def show(self, experiment: Experiment) -> None:
        if experiment is not self._experiment:
            self._experiment, self._longest = experiment, max(map(text_width, experiment.table.sheet.names[:500]))
            self.set_lines(len(experiment.roles.columns))

    def action_choose(self) -> None:
        index = self.cursor
        self._change(lambda experiment: toggled(experiment, index))

    def action_retype(self) -> None:
        index = self.cursor
        self._change(lambda experiment: retyped(experiment, index))

    def line(self, index: int, width: int) -> Text:
        if not self._experiment:
            return Text()
        roles, styles = self._experiment.roles, theme_styles(self)
        column, reason = roles.columns[index], roles.reasons[index]
        style = styles.accent if index == roles.target else styles.muted if reason else ""
        mark = plain("◎", styles.accent) if index == roles.target else plain(" " if reason else "✓", styles.good)
        name = fitted(column.name, min(self._longest, max(10, width - 13), 28), style)
        blanks = f"{column.missing:,} blank" * bool(column.missing)
        if width < 50:
            kind = kind_words(column).replace("categories", "kinds").replace("category", "kind")
            about = SHORT_REASONS.get(reason, reason) or (f"{kind}, {blanks}" if blanks else kind)
            return spaced(
                mark,
                name,
                plain(
                    about if text_width(about) < width - name.cell_len - 2 else blanks or about, style or styles.muted
                ),
            )
        digits = len(f"{len(roles.table):,}")
        use = (
            f"target, {roles.task}"
            if index == roles.target
            else f"set aside: {reason}"
            if column.name in roles.set_aside
            else SHORT_REASONS.get(reason, reason)
        )
        return spaced(
            mark,
            name,
            fitted(kind_words(column), 11 + digits, styles.muted),
            fitted(blanks, 6 + digits, styles.muted),
            plain(use, style),
        )
