"""Where unsaved work goes when there is nobody left to ask."""

import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from .errors import TreelabError
from .files import unused_path


def write_recovered(stem: str, ending: str, write: Callable[[Path], object]) -> Path | None:
    """Write under a new name, in the first folder that will take it."""
    for folder in (Path(), Path(tempfile.gettempdir())):
        with suppress(TreelabError, OSError):
            path = unused_path(folder, f"{stem}-recovered", ending)
            write(path)
            return path
    return None
