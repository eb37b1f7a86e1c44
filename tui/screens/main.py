"""What each key on the main screen does."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, ClassVar

from textual.binding import BindingType
from textual.screen import Screen
from textual.timer import Timer

from ...core.base.errors import TreelabError
from ...core.explain.labels import Words
from ...core.explain.rules import rule_of
from ...core.explain.tables import kind_words
from ...core.tree.split import Split
from ...core.workbench.columns import as_target
from ...core.workbench.session import Session
from ...core.workbench.view import View
from ..keys import KEYS, READING_FORM, SETTINGS_FORM, FormPlace
from ..widgets.rows import RowsPanel
from .compare import Compare
from .data import DataScreen
from .editor import editor_for
from .exporting import ask_export
from .forest import Forest
from .form import Form
from .main_layout import MainLayout
from .picker import Picker
from .practice import Practice
from .saving import save, save_as
from .scores import ScoresScreen
from .segments import SegmentsScreen
from .sizes import SizeChooser
from .targeting import TargetingScreen
from .what_if import WhatIfScreen

PLAY_SECONDS = 0.7


class Main(MainLayout):
    BINDINGS: ClassVar[list[BindingType]] = [key.binding for key in KEYS]
    _player: Timer | None = None
    # Whether the scores, which closed for a hold-out, open again once it is made.
    _scores_return = False

    def on_mount(self) -> None:
        self.gains.when_chosen = self._choose_gain
        self.query_one(RowsPanel).when_chosen = self._choose_row

    def when_drawn(self, then: Callable[[], object]) -> None:
        """Call this once the keys that were pressed before have taken effect."""
        self._pause()

        def guarded() -> None:
            try:
                if self.is_active:
                    then()
            except TreelabError as error:
                self.acts.report(error)

        if self.acts.pending:
            self.act(lambda session: None, guarded)
        else:
            guarded()

    def _open(self, screen: Callable[[View], Screen[None]]) -> None:
        self.when_drawn(lambda: self.app.push_screen(screen(self.view)))

    def _change(self, values: Mapping[str, Any], finish: bool = False) -> None:
        self.act(lambda session: session.change(values, finish))

    def _do(self, act: Callable[[Session], object]) -> None:
        self._pause()
        self.act(act)

    def action_step(self) -> None:
        self._do(Session.step)

    def action_back(self) -> None:
        self._do(Session.back)

    def action_run(self) -> None:
        self._do(Session.run)

    def action_rewind(self) -> None:
        self._do(Session.rewind)

    def action_prune(self) -> None:
        self._do(Session.prune)

    def action_grow(self) -> None:
        self._do(Session.grow)

    def action_undo(self) -> None:
        self._do(Session.undo)

    def action_redo(self) -> None:
        self._do(Session.redo)

    def _pause(self) -> None:
        """A key ends whatever would have gone on by itself."""
        self._scores_return = False
        if self._player:
            self._player.stop()
            self._player = None

    def _tick(self) -> None:
        if self.view.timeline.finished or not self.is_active:
            self._pause()
        elif not self.acts.pending:
            self.act(Session.step)

    def action_play(self) -> None:
        if self._player:
            self._do(lambda session: session.tell("Paused. Space plays on."))
        else:
            self._player = self.set_interval(PLAY_SECONDS, self._tick)
            self.act(Session.step)

    def action_stop(self) -> None:
        meant_for_scores = self._scores_return and self.acts.pending
        self._pause()
        self.app.clear_notifications()
        if meant_for_scores:
            return
        if self.acts.pending:
            self.acts.cancel()
            # Said at once: the engine may take a moment to reach a point where it can stop.
            self.draw(self.view, ["Stopped."])
            self.act(lambda session: session.tell("Stopped."))
        elif self.background.pending:
            self.background.cancel()

    def action_settings(self) -> None:
        self._open_form("Settings", SETTINGS_FORM)

    def _open_form(self, title: str, place: FormPlace) -> None:
        self._pause()
        form = Form(title, place, self.view.experiment.choices.values, self._change, self.view.experiment.table.sheet)
        form.show(self.view.experiment.choices.values, vars(self.view.timeline.training_set.settings))
        self.app.push_screen(form)

    def action_target(self) -> None:
        def picker(view: View) -> Picker:
            roles = view.experiment.roles

            def about(index: int) -> str:
                kind = kind_words(roles.as_read[index])
                return f"{kind} · the target now" if index == roles.target else kind

            return Picker(
                "Predict which column?",
                view.experiment.table.sheet.names,
                about,
                lambda index: self.change_columns(lambda experiment: as_target(experiment, index)),
                roles.target,
            )

        self._open(picker)

    def action_data(self) -> None:
        self._open(
            lambda view: DataScreen(
                view.experiment, self.change_columns, partial(self._open_form, "Reading", READING_FORM)
            )
        )

    def action_save(self) -> None:
        save(self)

    def action_save_as(self) -> None:
        save_as(self)

    def action_export(self) -> None:
        self._pause()
        ask_export(self.app, self.view, self.write)

    def _choose_gain(self) -> None:
        self.when_drawn(self._split_on_highlighted)

    def _split_on_highlighted(self) -> None:
        self.act(partial(Session.split_on, feature=self.gains.feature))

    def action_practice(self) -> None:
        self._open(Practice)

    def action_stability(self) -> None:
        self.resampling = not self.resampling
        self.act(lambda session: None)

    def action_move(self) -> None:
        def split_by(split: Split) -> None:
            self.act(lambda session: session.split_by(split))

        self._open(lambda view: editor_for(view, self.gains.feature, split_by))

    def action_sizes(self) -> None:
        self._open(lambda view: SizeChooser(view, partial(self._change, finish=True)))

    def action_compare(self) -> None:
        self._open(lambda view: Compare(view, partial(self._change, finish=True)))

    def action_forest(self) -> None:
        self._open(lambda view: Forest(view, self.session.forest))

    def action_scores(self) -> None:
        def reopen() -> None:
            if self._scores_return:
                self.action_scores()

        def hold_out() -> None:
            self._scores_return = True
            self.act(lambda session: session.change({"test_size": 0.25}), reopen)

        self._open(lambda view: ScoresScreen(view, hold_out))

    def action_segments(self) -> None:
        self._open(lambda view: SegmentsScreen(view, self.write, self.action_targeting))

    def action_targeting(self) -> None:
        self._open(lambda view: TargetingScreen(view, self._change))

    def action_what_if(self) -> None:
        self._open(WhatIfScreen)

    def _choose_row(self) -> None:
        self._open(lambda view: WhatIfScreen(view, self.query_one(RowsPanel).row))

    def action_copy_rule(self) -> None:
        def copy() -> None:
            text = rule_of(Words(self.view.tree.schema), self.view.node)
            self.app.copy_to_clipboard(text)
            self.draw(self.view, [f"Copied: {text}"])

        self.when_drawn(copy)

    def action_sort(self) -> None:
        self.gains.sort_by()

    def action_zoom(self) -> None:
        if self.maximized:
            self.minimize()
        elif self.focused:
            self.maximize(self.details if self.details.has_focus_within else self.focused, container=False)
