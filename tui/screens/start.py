"""Choosing a file: a sample, a typed path, or one found by browsing."""

import os
from collections.abc import Callable
from pathlib import Path

from textual.app import App

from ...core.base.errors import TreelabError
from ...sample_data import FOLDER, SAMPLES
from .picker import Picker
from .prompt import Prompt

TYPE, BROWSE = "Type a path…", "Browse…"
CHOICES = {TYPE: "a table, or a saved .treelab file", BROWSE: "look through the folders", **SAMPLES}


def typed_path(text: str) -> Path:
    """A path as it is typed, or as a terminal pastes it in quotes."""
    text = text.strip()
    if not text or "\0" in text:
        raise TreelabError("Type a file's name.")
    is_quoted = len(text) > 2 and text[0] == text[-1] and text[0] in "'\""
    if is_quoted:
        text = text[1:-1]
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's raises on ~unknown)


def file_picker(app: App[None], title: str, use: Callable[[Path], object]) -> Picker:
    names = list(CHOICES)

    def typed(text: str) -> Callable[[], object]:
        if not os.path.isfile(path := typed_path(text)):  # noqa: PTH113 (Path's raises on a name that is too long)
            raise TreelabError(f"There is no file {path}.")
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
        else:
            use(FOLDER / names[index])

    return Picker(title, names, lambda index: CHOICES[names[index]], chosen)
