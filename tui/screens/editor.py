"""Shaping a split by hand: moving its cut, or choosing its categories."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widget import Widget

from ...core.analysis.profile import Mix
from ...core.base.errors import TreelabError
from ...core.base.text import figure
from ...core.explain.lines import Line
from ...core.explain.working import arithmetic
from ...core.tree.split import Split
from ...core.workbench.manual_splits import CategoryDraft, CutDraft, Draft, Side, right_levels, typed_cut
from ...core.workbench.view import View
from ..styled_text import plain, spaced, theme_styles
from ..widgets.chart import Chart
from ..widgets.fitted_page import FittedPage
from ..widgets.lines import Menu, Page
from ..widgets.plot import Plot
from ..widgets.profile import SplitCurve, mix_heading, mix_line
from ..widgets.working_layout import working_lines
from .full_screen import FullScreen, titled
from .prompt import Prompt

GOES_LEFT = "◀ left        "
GOES_RIGHT = "       right ▶"

# What the upper panel draws.
Picture = TypeVar("Picture")


@dataclass(frozen=True)
class Measured:
    split: Split
    gain: float
    title: str
    working: Sequence[Line]


def _measure(view: View, split: Split) -> Measured:
    table, words = view.table, view.words
    criterion = table.training_set.criterion
    counts = table.rows.divide(split)
    gain = counts.gain(criterion)
    if (counts.weights[1:] > 0).all():
        title = f"{words.feature(split.feature)} {words.side(split, 0)}: {criterion.gain} {figure(gain)}"
    else:
        title = "Every row goes the same way"
    if best := table.division(split.feature):
        title += f" (its best is {figure(best.gain(criterion))})"
    return Measured(split, gain, title, arithmetic(words, table, counts))


class SplitEditor(FullScreen, Generic[Picture]):
    """Every change to the draft reads rows, so the runner makes them all, in the order of the keys."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "split", show=False, priority=True)]
    draft: Draft
    chooser: Widget
    working_page: ClassVar[type[Page]] = Page

    def __init__(self, view: View, feature: int, use: Callable[[Split], object]) -> None:
        super().__init__()
        self.view, self.feature, self._use = view, feature, use
        self.heading = f"Split {view.words.branch_to(view.node)} on {view.words.feature(feature)}"
        self._page = self.working_page("editor-working")

    def body(self) -> Iterable[Widget]:
        yield self.chooser
        yield titled(self._page, "Working")

    def on_mount(self) -> None:
        self.change(lambda: None)

    def picture(self, measured: Measured) -> Picture:
        """Runs off the UI thread."""
        raise NotImplementedError

    def draw_picture(self, measured: Measured, picture: Picture) -> None:
        raise NotImplementedError

    def change(self, edit: Callable[[], object]) -> None:
        def work() -> tuple[Measured, Picture] | None:
            edit()
            if self.runner.backlog:
                # With more keys waiting, the figures would be stale before they were drawn.
                return None
            measured = _measure(self.view, self.draft.split)
            return measured, self.picture(measured)

        self.runner.submit(work, self._draw, self._give_up)

    def _draw(self, result: tuple[Measured, Picture] | None) -> None:
        if result is None or self.runner.pending:
            return
        measured, picture = result
        self._page.border_title = plain(measured.title)
        self._page.show(lambda width: working_lines(self, measured.working, width), to_top=False)
        self.draw_picture(measured, picture)

    def _give_up(self, error: TreelabError) -> None:
        self.runner.report(error)
        self.action_close()

    def action_split(self) -> None:
        self.runner.submit(lambda: self.draft.split, self._finish, self._give_up)

    def _finish(self, split: Split) -> None:
        if self.is_active:
            self.action_close()
            self._use(split)


class CutEditor(SplitEditor[Chart]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "move(-1)", show=False, priority=True),
        Binding("right,l", "move(1)", show=False, priority=True),
        Binding("shift+left,H", "leap(-1)", show=False),
        Binding("shift+right,L", "leap(1)", show=False),
        Binding("equals_sign", "type", show=False),
    ]
    keys = (("← →", "move the cut"), ("shift", "further"), ("=", "type it"), ("enter", "split"))
    DEFAULT_CSS = "CutEditor #editor-working { max-height: 45%; }"
    working_page = FittedPage
    draft: CutDraft

    def __init__(self, view: View, feature: int, use: Callable[[Split], object]) -> None:
        super().__init__(view, feature, use)
        self.draft = CutDraft(view, feature)
        self._plot = Plot()
        self._curve: SplitCurve | None = None
        self._drawn_cut = ""
        self.chooser = titled(self._plot, f"{view.table.training_set.criterion.gain} at each cut")

    def picture(self, measured: Measured) -> Chart:
        place = self.draft.place
        self._curve = self._curve or SplitCurve.of(self.draft.cuts, place)
        return self._curve.chart(self.view.words, place, measured.gain)

    def draw_picture(self, measured: Measured, picture: Chart) -> None:
        self._drawn_cut = self.view.words.value(self.feature, measured.split.threshold)
        self._plot.draw(picture)

    def action_move(self, by: int) -> None:
        self.change(lambda: self.draft.move(by))

    def action_leap(self, by: int) -> None:
        self.change(lambda: self.draft.leap(by))

    def action_type(self) -> None:
        def use(text: str) -> None:
            split = typed_cut(self.view.tree.schema, self.feature, text)
            self.change(lambda: self.draft.become(split))

        self.app.push_screen(Prompt(f"{self.view.words.feature(self.feature)} ≤", "", use, self._drawn_cut))


class HeadedMenu(Menu):
    headed = True

    def __init__(self, heading: Callable[[int], Text], line: Callable[[int, int], Text]) -> None:
        super().__init__(0, line, "categories")
        self._heading = heading

    def heading(self, width: int) -> Text:
        return self._heading(width)


class CategoryEditor(SplitEditor[Mix]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "send('left')", show=False, priority=True),
        Binding("right,l", "send('right')", show=False, priority=True),
        Binding("space", "send('other')", show=False),
    ]
    DEFAULT_CSS = "CategoryEditor #categories { max-height: 50%; }"
    keys = (("↑ ↓", "category"), ("← → space", "send it left or right"), ("enter", "split"))
    draft: CategoryDraft
    # Set by the first drawing, before which the menu has no lines.
    _mix: Mix

    def __init__(self, view: View, feature: int, use: Callable[[Split], object]) -> None:
        super().__init__(view, feature, use)
        self.draft = CategoryDraft(view, feature)
        self._right: set[int] = set()
        self._menu = HeadedMenu(self._heading, self._line)
        self.chooser = titled(self._menu, "Categories")

    def picture(self, measured: Measured) -> Mix:
        return self.draft.mix

    def draw_picture(self, measured: Measured, picture: Mix) -> None:
        self._mix = picture
        self._right = right_levels(self.view.tree.schema, measured.split)
        self._menu.set_lines(len(self.draft.levels))
        self._menu.styles.height = self._menu.virtual_size.height + self._menu.styles.gutter.height

    def _heading(self, width: int) -> Text:
        columns = mix_heading(self.view.words, self.feature, width - len(GOES_LEFT) - 1)
        return plain(f"{'branch':{len(GOES_LEFT)}} {columns}", theme_styles(self).muted)

    def _line(self, index: int, width: int) -> Text:
        goes_right = int(self._mix.levels[index]) in self._right
        side = plain(GOES_RIGHT if goes_right else GOES_LEFT, theme_styles(self).key)
        return spaced(side, mix_line(self.view.words, self.feature, self._mix, index, width - side.cell_len - 1))

    def action_send(self, side: str) -> None:
        index = self._menu.cursor
        self.change(lambda: self.draft.send(index, Side(side)))


def editor_for(view: View, feature: int, use: Callable[[Split], object]) -> CutEditor | CategoryEditor:
    if view.tree.schema.features[feature].nominal:
        return CategoryEditor(view, feature, use)
    return CutEditor(view, feature, use)
