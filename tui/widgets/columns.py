"""The table's columns: each one's kind, blanks and role."""

from collections.abc import Callable
from typing import Any, ClassVar

from rich.style import Style
from rich.text import Text
from textual.binding import Binding, BindingType

from ...core.base.errors import counted
from ...core.base.text import width as text_width
from ...core.data.columns import Column
from ...core.experiment.experiment import Experiment
from ...core.explain.tables import kind_words
from ...core.io.role_guesses import Role
from ...core.io.roles import Roles
from ...core.workbench.columns import retyped, toggled
from ..naming import on_screen
from ..styled_text import fitted, plain, spaced, theme_styles
from .lines import Lines

# Takes a function that gives the new choices, from the experiment as it is when their turn comes.
Change = Callable[[Callable[[Experiment], dict[str, Any]]], object]
SHORT_ROLES = {Role.FEATURE: "", Role.IGNORED: "off", Role.NOT_CHOSEN: "off", Role.ALL_DIFFERENT: "all differ"}
# In a panel narrower than this, one remark follows each name.
NARROW = 50
# The names' width is sized to this many of the first columns.
MEASURED = 500


def _short_role(role: Role) -> str:
    return SHORT_ROLES.get(role, on_screen(role.note))


def _blanks(column: Column) -> str:
    return f"{column.missing:,} blank" if column.missing else ""


def _remark(column: Column, role: Role, room: int) -> str:
    """What matters most about a column: its role, or else its kind and its blanks."""
    blanks = _blanks(column)
    if role is Role.FEATURE:
        kind = counted(column.distinct, "kind") if column.field.nominal else kind_words(column)
        remark = f"{kind}, {blanks}" if blanks else kind
    else:
        remark = _short_role(role)
    return blanks if blanks and text_width(remark) > room else remark


def _use(roles: Roles, index: int) -> str:
    role = roles.by_column[index]
    if second_roles := roles.second_roles(index):
        return " and ".join(on_screen(each.note) for each in [role, *second_roles])
    if role is Role.TARGET:
        return f"target, {roles.task}"
    if role.is_set_aside_by_guess:
        return f"set aside: {on_screen(role.note)}"
    return _short_role(role)


class ColumnsPanel(Lines):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("number_sign", "retype", show=False)]

    def __init__(self, id: str, change: Change) -> None:
        super().__init__(id)
        self._change = change
        self._experiment: Experiment | None = None
        self._longest = 0

    def show(self, experiment: Experiment) -> None:
        if experiment is not self._experiment:
            self._experiment = experiment
            self._longest = max(map(text_width, experiment.table.sheet.names[:MEASURED]))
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
        column, role = roles.columns[index], roles.by_column[index]
        if role is Role.TARGET:
            mark, style = plain("◎", styles.accent), styles.accent
        elif role is Role.FEATURE:
            mark, style = plain("✓", styles.good), Style.null()
        else:
            mark, style = plain(" "), styles.muted
        name_width = min(self._longest, max(10, width - 13), 28)
        name = fitted(column.name, name_width, style)
        if width < NARROW:
            return spaced(mark, name, plain(_remark(column, role, width - name_width - 3), style or styles.muted))
        digits = len(f"{len(roles.table):,}")
        return spaced(
            mark,
            name,
            fitted(kind_words(column), digits + len(" categories"), styles.muted),
            fitted(_blanks(column), digits + len(" blank"), styles.muted),
            plain(_use(roles, index), style),
        )
