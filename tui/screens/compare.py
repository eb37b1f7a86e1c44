"""The algorithms side by side."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widget import Widget

from ...core.base.errors import counted
from ...core.base.text import amount, figure
from ...core.experiment.scores import LABELS
from ...core.explain.lines import Line
from ...core.workbench.comparing import (
    Contender,
    Disagreement,
    contenders,
    cross_validated,
    first_disagreement,
    line_up,
)
from ...core.workbench.view import View
from ..styled_text import plain
from ..widgets.fitted_page import FittedPage
from ..widgets.outline import Marks
from ..widgets.tree import TreePanel
from ..widgets.working_layout import working_lines
from .full_screen import FullScreen, titled


class Compare(FullScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("d", "jump", show=False),
        Binding("a", "adopt", show=False),
        Binding("c", "close", show=False),
    ]
    DEFAULT_CSS = "Compare #comparison { max-height: 50%; }"
    heading = "Compare, on the same rows and folds"
    keys = (("d", "jump to the disagreement"), ("tab", "next tree"), ("a", "adopt this tree"))

    def __init__(self, view: View, adopt: Callable[[dict[str, Any]], object]) -> None:
        super().__init__()
        self._view, self._adopt = view, adopt
        self._page = FittedPage("comparison")
        self._trees = [TreePanel() for _ in line_up(view.timeline.training_set)]
        self._rivals: list[Contender] = []
        self._disagreement: Disagreement | None = None

    def body(self) -> Iterable[Widget]:
        yield Horizontal(*(titled(tree, "") for tree in self._trees), id="rivals")
        yield titled(self._page, "Scores, and the first disagreement")

    def on_mount(self) -> None:
        def work() -> tuple[list[Contender], Disagreement | None]:
            rivals = contenders(self._view.experiment)
            return rivals, first_disagreement(rivals)

        self.wait_for("Each algorithm grows and prunes a tree of its own.", work, self._ready)

    def _ready(self, found: tuple[list[Contender], Disagreement | None]) -> None:
        self._rivals, self._disagreement = found
        for place, (rival, panel) in enumerate(zip(self._rivals, self._trees, strict=True)):
            panel.border_title = plain(rival.model.title)
            panel.show(rival.tree, self._view.words, marks=Marks(event=self._view.event))
            if rival.score is None:
                self.runner.submit(partial(cross_validated, self._view.experiment, rival), partial(self._scored, place))
        self._report()

    def _scored(self, place: int, rival: Contender) -> None:
        self._rivals[place] = rival
        self._report()

    def _report(self) -> None:
        lines = []
        label = LABELS["test" if self._view.experiment.test else "cv"]
        for rival in self._rivals:
            name, value = rival.score.headline if rival.score else ("score", None)
            score = f"{label} {name} {'…' if value is None else figure(value)}"
            if rival.score and rival.score.cost:
                score += f", cost {amount(rival.score.cost.total)}"
            leaves = counted(rival.tree.leaves, "leaf", "leaves")
            lines.append(Line(rival.model.title, f"{score}, {leaves}, depth {rival.tree.depth}"))
        if (found := self._disagreement) is None:
            lines.append(Line("agreed", "The trees divide the rows alike at every node.", final=True))
        else:
            way = [node for node in found.nodes[0].lineage() if not node.is_root]
            where = " and ".join(map(self._view.words.branch_to, way)) or "the root"
            lines.append(Line("disagree", f"at {where}", final=True))
            lines += [
                Line(rival.model.title, reason) for rival, reason in zip(self._rivals, found.reasons, strict=True)
            ]
        self._page.show(lambda width: working_lines(self, lines, width), to_top=False)

    def action_jump(self) -> None:
        if self._disagreement:
            for rival, panel, node in zip(self._rivals, self._trees, self._disagreement.nodes, strict=True):
                panel.show(rival.tree, self._view.words, node, Marks(node.id, event=self._view.event))
                panel.open_only(node)

    def action_adopt(self) -> None:
        if self._rivals and isinstance(self.focused, TreePanel) and self.is_active:
            values = self._rivals[self._trees.index(self.focused)].values
            self.action_close()
            self._adopt(values)
