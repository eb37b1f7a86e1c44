"""The main screen's panels: drawing the session's view, and running acts on it in order."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Static

from ...core.base.errors import TreelabError, counted
from ...core.base.notes import Part
from ...core.experiment.experiment import Experiment
from ...core.workbench.session import Session, WouldDropEdits
from ...core.workbench.view import View
from ..keys import AT_START, WHEN_FINISHED, WHILE_GROWING, WHILE_UNSAVED, WITH_AN_EVENT, Key
from ..naming import on_screen
from ..runner import Runner
from ..styled_text import legend, plain, spaced, theme_styles
from ..widgets.bars import KeyBar, TitleBar
from ..widgets.columns import ColumnsPanel
from ..widgets.details import TABS, Details, Focus, MapTab
from ..widgets.drawing.panel import DrawingPanel
from ..widgets.floor_plan import Panel
from ..widgets.gains import GainsPanel, full_width
from ..widgets.guide import Guide
from ..widgets.map.panel import MapPanel
from ..widgets.outline import Marks
from ..widgets.room import Room
from ..widgets.tree import TreePanel
from .data import DataScreen
from .form import Form
from .full_screen import titled
from .prompt import Question
from .resampling import Resampler

GAINS_HINT = "enter split by hand · m move cut · s sort"
# The cells of a panel's top border that its title cannot use.
TITLE_MARGIN = 4


class MainLayout(Screen[None]):
    AUTO_FOCUS = "#tree"

    def __init__(self, session: Session, view: View) -> None:
        super().__init__()
        self.session, self.view = session, view
        # Acts on the session run in order; resampling runs beside them.
        self.acts = Runner(self)
        self.background = Runner(self)
        self.resampling = False
        self.writing = False
        self.title_bar = TitleBar(self.acts)
        self.story = Static(id="story")
        self.columns = ColumnsPanel("columns", self.change_columns)
        self.tree_panel = TreePanel("tree")
        self.drawing = DrawingPanel("drawing")
        self.drawing.can_focus = False
        self.guide = Guide()
        self.gains = GainsPanel("gains")
        self.details = Details("details")
        for panel, twin in ((self.tree_panel, self.drawing), (self.drawing, self.tree_panel)):
            panel.when_moved = partial(self._select, panel)
            panel.when_folded = partial(twin.fold_like, panel)
        self.gains.when_moved = self.draw_details
        self.key_bar = KeyBar()
        self._resampler = Resampler(self.background, self.gains)
        self.room = Room(
            {
                Panel.COLUMNS: titled(self.columns, "Data"),
                Panel.OUTLINE: titled(self.tree_panel, "Tree"),
                Panel.GUIDE: titled(self.guide, "Start here"),
                Panel.DRAWING: titled(self.drawing, "Tree"),
                Panel.STORY: self.story,
                Panel.GAINS: titled(self.gains, "Gains"),
                Panel.DETAILS: titled(self.details, ""),
            }
        )

    def compose(self) -> ComposeResult:
        yield self.title_bar
        yield self.room
        yield self.key_bar

    def on_resize(self) -> None:
        self.room.follow_plan()
        self._title_trees(self.view)

    def on_mount(self) -> None:
        self.draw(self.view, self.session.take_notices())
        self.app.theme_changed_signal.subscribe(self, lambda theme: self.draw(self.view))

    def on_unmount(self) -> None:
        self.acts.cancel()
        self.background.cancel()

    def act(self, act: Callable[[Session], object], then: Callable[[], object] | None = None) -> None:
        """Do something to the session after all that was asked before; then draw, and call `then`."""

        def work() -> View | None:
            act(self.session)
            # With more keys waiting, this view would be stale before it was drawn.
            return None if self.acts.backlog and not then else self.session.view()

        def done(view: View | None) -> None:
            if view and (then or not self.acts.pending):
                self.draw(view, self.session.take_notices())
            if then:
                then()

        def failed(error: TreelabError) -> None:
            if isinstance(error, WouldDropEdits):
                self._ask_to_drop(error, lambda: self.act(lambda session: session.dropping_edits(act), then))
            else:
                self.acts.report(error, self._pressed)
            self.acts.submit(self.session.view, self.draw)

        self.acts.submit(work, done, failed)

    def _ask_to_drop(self, error: WouldDropEdits, go_on: Callable[[], object]) -> None:
        # A key that is held down is refused many times over.
        if not isinstance(self.app.screen, Question):
            text = f"If you go on: {on_screen(error.note)}"
            self.app.push_screen(Question("Drop edits by hand?", text, {"y": ("go on", go_on)}))

    @property
    def _pressed(self) -> tuple[str, ...]:
        """The keys that led to the screen in sight, which a message there need not tell again."""
        screen = self.app.screen
        if isinstance(screen, Form):
            return screen.place.keys
        return screen.OPENED_BY if isinstance(screen, DataScreen) else ()

    def change_columns(self, values: Callable[[Experiment], dict[str, Any]]) -> None:
        self.act(lambda session: session.change(values(session.state.experiment)))

    def write(self, act: Callable[[Session], object], then: Callable[[], object] | None = None) -> None:
        """An act that writes a file, which quitting must not drop unseen."""
        self.writing = True
        self.act(act, then)

    def _draw_title(self, view: View) -> None:
        experiment = view.experiment
        held = f" + {experiment.test.case_count:,} held out" if experiment.test else ""
        name = f"{experiment.table.name} (unsaved)" if view.unsaved else experiment.table.name
        parts = [name, counted(experiment.train.case_count, "row") + held, view.timeline.model.title]
        self.title_bar.show(" · ".join(parts), plain(on_screen(view.progress), theme_styles(self).key))

    def _draw_tree(self, view: View) -> None:
        timeline = view.timeline
        step = f"prune {timeline.prunes_done:,}" if timeline.prunes_done else f"step {timeline.position:,}"
        latest = None if timeline.finished and view.node.is_root else timeline.node_of(timeline.position)
        upcoming = timeline.node_of(timeline.position + 1)
        coming = "splits next" if upcoming is None or view.tree.node(upcoming).is_leaf else "pruned next"
        marks = Marks(latest, step, upcoming, view.held_out, upcoming_words=coming, event=view.event)
        for panel in (self.tree_panel, self.drawing):
            panel.show(view.tree, view.words, view.node, marks)
        self._title_trees(view)

    def _title_trees(self, view: View) -> None:
        title = plain(view.words.target)
        has_score = view.score and self.room.top_borders_only
        if has_score:
            title = spaced(title, "·", view.score)
        if not view.tree.schema.regression:
            title = spaced(title, "", legend(view.words))
        in_full = spaced("Tree for", title)
        if not has_score or in_full.cell_len <= self.app.size.width - TITLE_MARGIN:
            title = in_full
        for panel in (self.tree_panel, self.drawing):
            panel.border_title = title
            panel.border_subtitle = plain(view.score) if view.score else None

    def action_drawing(self) -> None:
        """Switch the tree between outline and drawing. Beside the outline, the drawing only follows it."""
        chosen = not self.room.contents.drawing_chosen
        self.minimize()
        self.drawing.can_focus = chosen
        self.room.hold(drawing_chosen=chosen)
        (self.drawing if chosen else self.tree_panel).focus()

    def action_tab(self, index: int) -> None:
        is_map = TABS[index] is MapTab
        if is_map and self.room.contents.map_chosen:
            # Asked for again, the map takes the arrow keys.
            self.details.query_one(MapPanel).focus()
        self.room.hold(map_chosen=is_map)
        self.details.switch(index)

    def _keys_that_matter(self, view: View) -> tuple[Key, ...]:
        keys = WHILE_GROWING if view.timeline.position else AT_START
        if view.timeline.finished:
            keys = WHEN_FINISHED if view.event is None else WITH_AN_EVENT
        return (*WHILE_UNSAVED, *keys) if view.unsaved else keys

    def _draw_columns(self, experiment: Experiment) -> None:
        self.columns.show(experiment)
        notes = experiment.notes
        hint = f"d: {counted(len(notes), 'note')} on reading" if notes else "enter on/off · # kind"
        # Setting it repaints the whole panel, which a step leaves as it was.
        if hint != self.columns.border_subtitle:
            self.columns.border_subtitle = hint

    def _draw_story(self, view: View, notices: Sequence[Part]) -> None:
        if not notices:
            self.story.update(plain(on_screen(view.story)), layout=False)
            return
        text = plain(" ".join(map(on_screen, notices)), theme_styles(self).accent)
        self.story.update(text, layout=False)
        room = (self.app.size.width - 8) * max(1, self.story.size.height)
        if text.cell_len > room:
            self.notify(text.plain, markup=False, timeout=10)

    def draw(self, view: View, notices: Sequence[Part] = ()) -> None:
        before = self.view
        self.view = view
        if not self.acts.pending:
            self.writing = False
        experiment, timeline = view.experiment, view.timeline
        self.room.hold(
            nodes=len(view.tree),
            features=len(view.table),
            gains_width=full_width(view),
            has_held_out=view.held_out is not None,
            at_start=not (timeline.position or timeline.finished),
        )
        self.guide.show(view.words.target)
        self.key_bar.show(self._keys_that_matter(view))
        self._draw_title(view)
        self._draw_tree(view)
        self._draw_columns(experiment)
        self.gains.show(view)
        self.draw_details()
        self._draw_story(view, notices)
        resampled = view.table if self.resampling else None
        self._resampler.follow(resampled, GAINS_HINT)
        for screen in self.app.screen_stack:
            if isinstance(screen, Form):
                screen.show(experiment.choices.values, vars(timeline.training_set.settings))
            elif isinstance(screen, DataScreen) and experiment is not before.experiment:
                screen.show(experiment)

    def draw_details(self) -> None:
        self.details.show(Focus(self.view, self.gains.feature, self.gains.measure))

    def _select(self, panel: TreePanel) -> None:
        path = panel.node.path
        self.act(lambda session: session.select(path))
