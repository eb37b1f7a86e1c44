"""Asking where to save or export."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from textual.app import App

from ...core.base.files import check_output, write_bytes
from ...core.experiment.experiment import Experiment
from ...core.export import FORMATS, ExportRequest, export
from ...core.workbench.session import Session
from .picker import Picker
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


def _export(session: Session, format_name: str, path: Path) -> None:
    experiment = session.state.experiment
    table = Path(experiment.table.name).stem.replace(".", "_")
    request = ExportRequest(
        session.timeline.model, table, reading=experiment.choices.reading, experiment=experiment, naming=session.naming
    )
    result = export(request, FORMATS[format_name])
    write_bytes(path, result.data)
    text = f"Wrote {path}"
    if format_name == "sql":
        text += f", which selects from the table {table}"
    session.tell(text, *result.notes)


def ask_export(app: App[None], experiment: Experiment, write: Write) -> None:
    names = list(FORMATS)

    def chosen(index: int) -> None:
        name = names[index]

        def export_to(path: Path) -> None:
            write(lambda session: _export(session, name, path))

        ask_path(app, f"Export {name}", experiment, FORMATS[name].endings[0], export_to)

    app.push_screen(Picker("Export the tree as it stands", names, lambda index: FORMATS[names[index]].about, chosen))
