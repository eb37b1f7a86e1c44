"""Asking what to export, and where."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from textual.app import App

from ...core.base.files import write_bytes
from ...core.experiment.model_file import Saved
from ...core.export import FORMATS, ExportRequest, Format, export
from ...core.export.dialects import DIALECTS
from ...core.export.leaves import chosen_leaves
from ...core.workbench.session import Session
from ...core.workbench.view import View
from .picker import Picker
from .prompt import Prompt
from .saving import Write, ask_path

SQL = FORMATS["sql"]
SEGMENT = "where"
ABOUT_SEGMENT = "SQL that selects the rows of some segments"


@dataclass(frozen=True)
class _Answers:
    form: Format
    dialect: str | None = None
    segment: str | None = None


def _export(answers: _Answers, path: Path, session: Session) -> None:
    experiment = session.state.experiment
    table = Path(experiment.table.name).stem.replace(".", "_")
    saved = Saved.of(session.timeline.model, experiment)
    request = ExportRequest(
        saved.model,
        table,
        reading=experiment.choices.reading,
        experiment=experiment,
        label_type=saved.label_type,
        naming=session.naming,
        dialect=answers.dialect,
        segment=answers.segment,
    )
    result = export(request, answers.form)
    write_bytes(path, result.data)
    text = f"Wrote {path}"
    if answers.form is SQL:
        text += f", which selects from the table {table}"
    if result.notes:
        text += "."
    session.tell(text, *result.notes)


def ask_export(app: App[None], view: View, write: Write) -> None:
    def ask_where(answers: _Answers) -> None:
        def export_to(path: Path) -> None:
            write(partial(_export, answers, path))

        ask_path(app, f"Export {answers.form.name}", view.experiment, answers.form.endings[0], export_to)

    def ask_dialect(answers: _Answers) -> None:
        names = list(DIALECTS)

        def chosen(index: int) -> None:
            ask_where(replace(answers, dialect=names[index]))

        app.push_screen(Picker("SQL for which engine?", names, lambda index: DIALECTS[names[index]].about, chosen))

    def typed_leaves(text: str) -> Callable[[], None]:
        chosen_leaves([view.tree], text)
        return partial(ask_dialect, _Answers(SQL, segment=text))

    def ask_leaves() -> None:
        under_cursor = ",".join(str(node.id) for node in view.node.walk() if node.is_leaf)
        about = "By their numbers in the table of segments. These are the leaves at the cursor."
        app.push_screen(Prompt("The rows of which leaves?", about, typed_leaves, under_cursor))

    about = {name: each.about for name, each in FORMATS.items()} | {SEGMENT: ABOUT_SEGMENT}
    names = list(about)

    def chosen(index: int) -> None:
        name = names[index]
        if name == SEGMENT:
            ask_leaves()
        elif name == SQL.name:
            ask_dialect(_Answers(SQL))
        else:
            ask_where(_Answers(FORMATS[name]))

    app.push_screen(Picker("Export the tree as it stands", names, lambda index: about[names[index]], chosen))
