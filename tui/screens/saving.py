"""Asking where to save or export."""

import os
from collections.abc import Callable
from pathlib import Path

from textual.app import App

from ...core.base.files import check_output, write_bytes
from ...core.experiment.experiment import Experiment
from ...core.export import FORMATS, ExportRequest, export
from ...core.workbench.session import Session
from .picker import Picker
from .prompt import Prompt, Question
from .start import typed_path

Act = Callable[[Callable[[Session], object]], object]


def ask_path(app: App[None], title: str, experiment: Experiment, ending: str, use: Callable[[Path], object]) -> None:
    def typed(text: str) -> Callable[[], object]:
        path = typed_path(text)
        path = Path(f"{path}{ending}") if not path.suffix else path
        check_output(path, experiment.inputs)
        if os.path.lexists(path):
            return lambda: app.push_screen(
                Question(title, f"{path} exists already.", {"y": ("replace it", lambda: use(path))})
            )
        return lambda: use(path)

    app.push_screen(Prompt(title, f"Relative to {Path.cwd()}", typed, Path(experiment.table.name).stem + ending))


def ask_export(app: App[None], experiment: Experiment, act: Act) -> None:
    formats = list(FORMATS.values())

    def chosen(index: int) -> None:
        def write(session: Session, path: Path) -> None:
            experiment = session.state.experiment
            table = Path(experiment.table.name).stem.replace(".", "_")
            result = export(
                ExportRequest(session.timeline.model, table, reading=experiment.choices.reading, experiment=experiment),
                formats[index],
            )
            write_bytes(path, result.data)
            session.tell(
                f"Wrote {path}" + f", which selects from the table {table}" * (formats[index].name == "sql"),
                *result.notes,
            )

        ask_path(
            app,
            f"Export {formats[index].name}",
            experiment,
            formats[index].endings[0],
            lambda path: act(lambda session: write(session, path)),
        )

    app.push_screen(Picker("Export the tree as it stands", list(FORMATS), lambda index: formats[index].about, chosen))
