"""The map as a widget."""

from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.strip import Strip
from textual.widget import Widget

from ....core.experiment.experiment import Experiment
from ....core.models.model import Model
from ....core.workbench.map.features import Axes, axes_for, leading_axes
from ....core.workbench.map.plane import Mapper, Subject
from ....core.workbench.view import View
from ...runner import Runner
from ...styled_text import plain
from .frame import painted
from .palette import Palette

# What the border says without the focus, and with it.
HINT = "tab here to change the axes"
KEYS_HINT = "←→ ↑↓ change the axes · enter the best two"


class MapPanel(Widget, can_focus=True):
    """The rows on two features, and a model's regions.

    To embed it, yield `titled(MapPanel("map"), "Map")` and call `show(view)` at each draw, or
    `show_model(experiment, model, axes)` for any tree or forest. It works on a thread of its own, only while it is
    displayed, follows its size and the theme, and puts its keys on its border.

    To keep two on the same axes, give both `leading_axes(model)` and set `one.when_turned = other.set_axes`.
    """

    DEFAULT_CSS = "MapPanel { width: 1fr; height: 1fr; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "turn(-1, 0)", show=False),
        Binding("right,l", "turn(1, 0)", show=False),
        Binding("up,k", "turn(0, -1)", show=False),
        Binding("down,j", "turn(0, 1)", show=False),
        Binding("enter", "best_axes", show=False),
    ]
    ALLOW_MAXIMIZE = True
    ALLOW_SELECT = False

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        # None until the best two have been worked out.
        self.axes: Axes | None = None
        # Called when a key has changed the axes. None stands for the best two.
        self.when_turned: Callable[[Axes | None], object] = lambda axes: None
        self.lines: list[Text] = []
        self.border_subtitle = plain(HINT)
        self._axes_are_chosen = False
        self._view: View | None = None
        self._subject: Subject | None = None
        self._mapper: Mapper | None = None
        self._runner = Runner(self)

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda theme: self.call_after_refresh(self._repaint))

    def on_unmount(self) -> None:
        self._runner.cancel()

    def on_focus(self) -> None:
        self.border_subtitle = plain(KEYS_HINT)

    def on_blur(self) -> None:
        self.border_subtitle = plain(HINT)

    def on_resize(self) -> None:
        self._repaint()

    def on_show(self) -> None:
        self._repaint()

    def show(self, view: View) -> None:
        """The workbench's tree, with its cursor and step."""
        if view is self._view:
            return
        if not self._axes_are_chosen and self._view and _has_leapt(self._view, view):
            self.axes = None
        self._view = view
        self._take(Subject.of_view(view))

    def show_model(self, experiment: Experiment, model: Model, axes: Axes | None = None) -> None:
        """A tree or a forest, by default on the two features that it leans on most."""
        self._view = None
        self._take(Subject.of_model(experiment, model))
        if axes:
            self.set_axes(axes)

    def set_axes(self, axes: Axes | None) -> None:
        """None goes back to the best two."""
        self.axes = axes
        self._axes_are_chosen = axes is not None
        self._repaint()

    def action_turn(self, across: int, up: int) -> None:
        if self.axes and self._subject:
            self.set_axes(self.axes.turned(across, up, len(self._subject.train.features)))
            self.when_turned(self.axes)

    def action_best_axes(self) -> None:
        if self._subject:
            self.set_axes(None if self._view else leading_axes(self._subject.model))
            self.when_turned(self.axes)

    def _take(self, subject: Subject) -> None:
        if self._subject and _feature_names(self._subject) != _feature_names(subject):
            self.axes = None
            self._axes_are_chosen = False
        if self._mapper is None or self._mapper.train is not subject.train:
            self._mapper = Mapper(subject.train)
        self._subject = subject
        self._repaint()

    def _repaint(self) -> None:
        view, subject, mapper, axes = self._view, self._subject, self._mapper, self.axes
        self._runner.cancel()
        if subject is None or mapper is None or not self.is_mounted or not self.display or not self.size.area:
            return
        palette, (width, height) = Palette.of(self), self.size

        def work() -> tuple[Axes | None, list[Text]]:
            shown = axes or (axes_for(view) if view else leading_axes(subject.model))
            return shown, painted(mapper, subject, shown, palette, width, height)

        self._runner.submit(work, self._draw)

    def _draw(self, result: tuple[Axes | None, list[Text]]) -> None:
        self.axes, self.lines = result
        self.refresh()

    def render_line(self, y: int) -> Strip:
        line = self.lines[y] if y < len(self.lines) else Text(end="")
        strip = Strip(line.render(self.app.console)).apply_style(self.rich_style)
        return strip.crop_extend(0, self.size.width, self.rich_style)


def _feature_names(subject: Subject) -> list[str]:
    return [field.name for field in subject.words.schema.features]


def _has_leapt(before: View, after: View) -> bool:
    """Whether the tree is another one, or has run to its end. From step to step the axes keep still."""
    old, new = before.timeline, after.timeline
    return old.training_set is not new.training_set or (new.finished and new.position > old.position + 1)
