"""Choosing a file: a sample, a typed path, or one found by browsing."""

import os
from collections.abc import Callable
from pathlib import Path

from textual.app import App

from ...core.base.errors import TreelabError
from ...core.io.addresses import admitted
from ...core.io.folders import could_be_table
from ...sample_data import FOLDER, SAMPLES
from .picker import Picker
from .prompt import Prompt

TYPE, BROWSE = "Type a path…", "Browse…"
BROWSE_FOLDER = "Browse for a folder…"
OWN_TABLE = "A table of your own…"
CHOICES = {
    TYPE: "a table, a PostgreSQL URL or a saved .treelab file",
    BROWSE: "look through the folders",
    **SAMPLES,
    OWN_TABLE: "type it or paste it, and watch the tree follow",
    BROWSE_FOLDER: "Parquet files that make one table",
}


def typed_path(text: str) -> Path:
    """A path as it is typed, or as a terminal pastes it in quotes."""
    text = text.strip()
    if not text or "\0" in text:
        raise TreelabError("Type a file's name.")
    is_quoted = len(text) > 2 and text[0] == text[-1] and text[0] in "'\""
    if is_quoted:
        text = text[1:-1]
    return Path(os.path.expanduser(admitted(text)))  # noqa: PTH111 (Path's raises on ~unknown)


def file_picker(
    app: App[None], title: str, use: Callable[[Path], object], start_table: Callable[[], object] | None = None
) -> Picker:
    names = [name for name in CHOICES if name != OWN_TABLE or start_table]

    def typed(text: str) -> Callable[[], object]:
        if not could_be_table(path := typed_path(text)):
            raise TreelabError(f"There is no file {path}, nor a folder of Parquet files.")
        return lambda: use(path)

    def browsed(path: Path | None) -> None:
        if path:
            use(path)

    def chosen(index: int) -> None:
        if names[index] == TYPE:
            app.push_screen(Prompt(title, f"Relative to {Path.cwd()}", typed))
        elif names[index] == BROWSE:
            from textual_fspicker import FileOpen

            app.push_screen(FileOpen(title="Open"), browsed)
        elif names[index] == BROWSE_FOLDER:
            from textual_fspicker import SelectDirectory

            app.push_screen(SelectDirectory(title="Open a folder of Parquet"), browsed)
        elif names[index] == OWN_TABLE and start_table:
            start_table()
        else:
            use(FOLDER / names[index])

    return Picker(title, names, lambda index: CHOICES[names[index]], chosen)
