"""Asking where to save an edited table, and whether to."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from textual.app import App

from ...core.base.errors import TreelabError
from ...core.base.text import printable
from ...core.io.edited_table import ENDING, TableFiles
from ...core.workbench.own_table.editing import Editing
from ..naming import on_screen
from .prompt import Prompt, Question
from .start import typed_path

TITLE = "Save the table"
OVER_SOURCE = (
    "is the file that this table came from. Only the names and rows that you see are written, "
    "and trees that were saved from it will find it changed."
)


def _write(app: App[None], editing: Editing, then: Callable[[], object], path: Path) -> None:
    """Written at once, which the editor's limit on size allows, so that no quitting can come between."""
    try:
        told = editing.save(path)
    except TreelabError as error:
        app.notify(printable(on_screen(error.note)), severity="warning", markup=False, timeout=7)
    else:
        app.notify(printable(on_screen(told)), markup=False, timeout=4)
        then()


def _what_is_there(files: TableFiles, path: Path) -> str:
    if files.is_source(path):
        return f"{path} {OVER_SOURCE}"
    if path in files.needed_by_trees:
        return f"{path} holds the rows of a tree that you saved, which would find them changed."
    return f"{path} exists already."


def save_table_as(app: App[None], editing: Editing, then: Callable[[], object]) -> None:
    files = editing.draft.files

    def typed(text: str) -> Callable[[], object]:
        path = typed_path(text)
        if not path.suffix:
            path = Path(f"{path}{ENDING}")
        editing.check_path(path)
        write = partial(_write, app, editing, then, path)
        if not os.path.lexists(path):
            return write
        return lambda: app.push_screen(Question(TITLE, _what_is_there(files, path), {"y": ("replace it", write)}))

    app.push_screen(Prompt(TITLE, f"As CSV, relative to {Path.cwd()}", typed, str(files.suggestion)))


def save_table(app: App[None], editing: Editing, then: Callable[[], object]) -> None:
    if path := editing.draft.files.path_to_save_over:
        _write(app, editing, then, path)
    else:
        save_table_as(app, editing, then)


def after_saving_table(app: App[None], editing: Editing | None, doing: str, then: Callable[[], object]) -> None:
    """Ask first, if the table's edits would be lost."""
    if editing is None or not editing.unsaved:
        then()
        return
    answers: dict[str, tuple[str, Callable[[], object]]] = {
        "s": (f"save and {doing}", partial(save_table, app, editing, then)),
        "y": (f"{doing} without saving", then),
    }
    app.push_screen(Question("Unsaved table", "The table has edits that are not saved.", answers))
