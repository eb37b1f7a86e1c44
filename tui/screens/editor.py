"""Shaping a split by hand: moving its cut, or choosing its categories."""

from collections.abc import Callable, Iterable
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widget import Widget

from ...core.analysis.profile import Cuts, Mix
from ...core.analysis.split_counts import SplitCounts
from ...core.base.text import figure
from ...core.explain.working import arithmetic
from ...core.tree.records import Kind
from ...core.tree.split import Split
from ...core.workbench.manual_splits import first_split, sides_split, typed_cut
from ...core.workbench.view import View
from ..styled_text import plain, spaced, theme_styles
from ..widgets.lines import Menu, Page
from ..widgets.plot import Plot
from ..widgets.profile import SplitCurve, mix_line
from ..widgets.working_layout import working_lines
from .full_screen import FullScreen, titled
from .prompt import Prompt


class SplitEditor(FullScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "split", show=False, priority=True)]
    chooser: Widget

    def __init__(self, view: View, split: Split, use: Callable[[Split], object]) -> None:
        super().__init__()
        self.view, self.split, self.feature, self._use = view, split, split.feature, use
        self.heading = f"Split {view.words.branch(view.tree, view.node.id)} on {view.words.feature(split.feature)}"
        self._page = Page("editor-working")

    def on_mount(self) -> None:
        self.try_split(self.split)

    def body(self) -> Iterable[Widget]:
        yield self.chooser
        yield titled(self._page, "Working")

    def try_split(self, split: Split) -> None:
        self.split = split
        self.runner.replace(lambda: self.view.table.rows.divide(split), self.measured)

    def measured(self, counts: SplitCounts) -> None:
        table, words, criterion = self.view.table, self.view.words, self.view.table.training_set.criterion
        lines, best = arithmetic(words, table, counts), table.division(self.feature)
        title = (
            f"{words.feature(self.feature)} {words.side(counts.split, 0)}: {criterion.gain}"
            f" {figure(counts.gain(criterion))}"
        )
        title = title if (counts.weights[1:] > 0).all() else "Every row goes the same way"
        self._page.border_title = plain(title + (f" (its best is {figure(best.gain(criterion))})" if best else ""))
        self._page.show(lambda width: working_lines(self, lines, width), to_top=False)

    def action_split(self) -> None:
        if self.is_active:
            self.action_close()
            self._use(self.split)


class CutEditor(SplitEditor):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "move(-1)", show=False, priority=True),
        Binding("right,l", "move(1)", show=False, priority=True),
        Binding("shift+left,H", "leap(-1)", show=False),
        Binding("shift+right,L", "leap(1)", show=False),
        Binding("equals_sign", "type", show=False),
    ]
    keys = (("← →", "move the cut"), ("shift", "further"), ("=", "type it"), ("enter", "split"))

    def __init__(self, view: View, split: Split, use: Callable[[Split], object]) -> None:
        super().__init__(view, split, use)
        self._cuts, self._plot = Cuts.of(view.table.rows, self.feature), Plot()
        self._curve: SplitCurve | None = None
        self.chooser = titled(self._plot, f"{view.table.training_set.criterion.gain} at each cut")

    def measured(self, counts: SplitCounts) -> None:
        super().measured(counts)
        place = self._cuts.place(counts.split.threshold)
        gain = counts.gain(self.view.table.training_set.criterion)

        def draw(curve: SplitCurve) -> None:
            self._curve = curve
            curve.draw(self._plot, self.view.words, place, gain)

        if self._curve:
            draw(self._curve)
        else:
            self.runner.submit(lambda: SplitCurve.of(self._cuts, place), draw)

    def action_move(self, by: int) -> None:
        self.try_split(self._cuts.split(max(0, min(self._cuts.place(self.split.threshold) + by, len(self._cuts) - 1))))

    def action_leap(self, by: int) -> None:
        self.action_move(by * max(2, len(self._cuts) // 20))

    def action_type(self) -> None:
        words = self.view.words
        value = words.value(self.feature, self.split.threshold)
        self.app.push_screen(
            Prompt(
                f"{words.feature(self.feature)} ≤",
                "",
                lambda text: self.try_split(typed_cut(words.schema, self.feature, text)),
                value,
            )
        )


class CategoryEditor(SplitEditor):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "send(0)", show=False, priority=True),
        Binding("right,l", "send(1)", show=False, priority=True),
        Binding("space", "send(-1)", show=False),
    ]
    keys = (("↑ ↓", "category"), ("← → space", "send it left or right"), ("enter", "split"))

    def __init__(self, view: View, split: Split, use: Callable[[Split], object]) -> None:
        super().__init__(view, split, use)
        self._mix, self._right = Mix.of(view.table.rows, self.feature), set(split.right)
        self._levels = [level for level in self._mix.levels.tolist() if level >= 0]
        self._menu = Menu(len(self._levels), self._line)
        self.chooser = titled(self._menu, "Categories")

    def _line(self, index: int, width: int) -> Text:
        side = "       right ▶" if self._levels[index] in self._right else "◀ left        "
        return spaced(
            plain(side, theme_styles(self).key), mix_line(self.view.words, self.feature, self._mix, index, width - 15)
        )

    def action_send(self, side: int) -> None:
        level = self._levels[self._menu.cursor]
        if side != (level in self._right):
            self._right ^= {level}
            self._menu.refresh()
            self.try_split(sides_split(self.feature, self._levels, self._right))


def editor_for(view: View, feature: int, use: Callable[[Split], object]) -> SplitEditor:
    split = first_split(view, Cuts.of(view.table.rows, feature))
    return (CutEditor if split.kind is Kind.CUT else CategoryEditor)(view, split, use)
