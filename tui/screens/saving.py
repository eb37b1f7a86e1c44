"""Asking where to save a file."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from textual.app import App

from ...core.base.files import check_output
from ...core.experiment.experiment import Experiment
from ...core.experiment.model_file import ENDING
from ...core.workbench.session import Session
from .main_layout import MainLayout
from .prompt import Prompt, Question
from .start import typed_path

# Runs an act that writes a file on the session, after the acts that were asked for before.
Write = Callable[[Callable[[Session], object]], object]


def ask_path(app: App[None], title: str, experiment: Experiment, ending: str, use: Callable[[Path], object]) -> None:
    def confirm(path: Path) -> None:
        answers = {"y": ("replace it", partial(use, path))}
        app.push_screen(Question(title, f"{path} exists already.", answers))

    def typed(text: str) -> Callable[[], object]:
        path = typed_path(text)
        if not path.suffix:
            path = Path(f"{path}{ending}")
        check_output(path, experiment.inputs)
        return partial(confirm, path) if os.path.lexists(path) else partial(use, path)

    app.push_screen(Prompt(title, f"Relative to {Path.cwd()}", typed, Path(experiment.table.name).stem + ending))


def save_as(main: MainLayout, then: Callable[[], object] | None = None) -> None:
    def write(path: Path) -> None:
        main.write(lambda session: session.save(path), then)

    ask_path(main.app, "Save the tree", main.view.experiment, ENDING, write)


def save(main: MainLayout, then: Callable[[], object] | None = None) -> None:
    """Save over the last file if that loses nothing, or else ask where."""

    def save_over(session: Session) -> None:
        # Decided in its turn, since an act that is still waiting may drop edits.
        if path := session.saves.path_for(session.state):
            session.save(path)

    def saved_or_not() -> None:
        if not main.session.saves.path_for(main.session.state):
            save_as(main, then)
        elif then:
            then()

    if main.session.saves.path or main.writing:
        main.write(save_over, saved_or_not)
    else:
        save_as(main, then)
