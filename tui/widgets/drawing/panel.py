"""The drawing as a panel. It has the outline's cursor, keys and folds, and pans to keep the cursor in sight."""

from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.strip import Strip

from ...styled_text import theme_styles
from ..tree import TreePanel
from .arrangement import Spot, arrange, in_sight
from .canvas import Canvas
from .painting import COMPACT, ROOMY, Painter

PAN_STEP = 12
# The room that is kept between the cursor's box and the panel's side.
MARGIN = 3


class Picture(NamedTuple):
    canvas: Canvas
    top: Spot
    level_height: int


class DrawingPanel(TreePanel):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("shift+left", "pan(-1)", show=False),
        Binding("shift+right", "pan(1)", show=False),
    ]
    # Drawn when it is first needed, so that a panel out of sight costs nothing.
    _picture: Picture | None = None
    # The drawing's first column in sight, once the user has panned.
    _panned_to: int | None = None

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda theme: self._redraw())

    def set_lines(self, count: int, cursor: int | None = None) -> None:
        super().set_lines(count, cursor)
        self.virtual_size = Size(1, 1)

    def put_cursor(self, index: int) -> None:
        self.cursor = max(0, min(index, self.count - 1))
        self._panned_to = None
        self._redraw()

    def _redraw(self) -> None:
        self._picture = None
        self.refresh()

    def _level_height(self, height: int) -> int:
        """Boxes lose their bars where that brings in a level that is wanted."""
        roomy_levels = (height + 1) // ROOMY
        return ROOMY if roomy_levels >= min(self._tree.depth + 1, 4) else COMPACT

    def _first_column(self, top: Spot, whole_width: int, width: int) -> int:
        if whole_width <= width:
            return (whole_width - width) // 2
        left = self._panned_to
        if left is None:
            cursor = next(spot for spot in top.walk() if spot.node == self.node)
            family = [cursor, *cursor.children]
            # As near to the top's middle as shows the cursor's children, or at least the cursor.
            left = top.x - width // 2
            for spots in (family, [cursor]):
                left = max(left, max(spot.right for spot in spots) + MARGIN - width + 1)
                left = min(left, min(spot.left for spot in spots) - MARGIN)
        return max(0, min(left, whole_width - width))

    def _draw(self) -> Picture:
        width, height = self.size
        styles = theme_styles(self)
        level_height = self._level_height(height)
        top = in_sight(self.node, max(1, (height + 1) // level_height), self._folded_nodes)
        painter = Painter(self._words, self._marks, self.node, styles, top, level_height)
        whole_width = arrange(top, painter.width_of)
        canvas = Canvas(self._first_column(top, whole_width, width), width, height)
        painter.paint(canvas)
        if canvas.left > 0:
            canvas.write(canvas.left, 0, "◀ more ", styles.key)
        if canvas.left + width < whole_width:
            canvas.write(canvas.left + width - len(" more ▶"), 0, " more ▶", styles.key)
        return Picture(canvas, top, level_height)

    @property
    def picture(self) -> Picture:
        if self._picture is None:
            self._picture = self._draw()
        return self._picture

    def render_line(self, y: int) -> Strip:
        if not self.count:
            return Strip.blank(self.size.width, self._base)
        return Strip(self.picture.canvas.line(y).render(self.app.console)).apply_style(self._base)

    def action_pan(self, by: int) -> None:
        if self.count:
            self._panned_to = self.picture.canvas.left + PAN_STEP * by
            self._redraw()

    def on_mouse_scroll_down(self) -> None:
        self.action_pan(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_pan(-1)

    def line_at(self, x: int, y: int) -> int | None:
        canvas, top, level_height = self.picture
        for spot in top.walk():
            if spot.level == y // level_height and spot.left <= canvas.left + x <= spot.right:
                return self._line_of(spot.node)
        return None
