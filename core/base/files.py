"""Writing files: whole or not at all, and never over an input or a read-only file."""

import os
import shutil
import stat
import threading
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from .errors import TreelabError
from .progress import checkpoint

_unfinished: set[Path] = set()
# Held while a draft is begun, so that cancelled work begins none after the drafts were discarded.
_beginning = threading.Lock()


def _same_file(path: Path, other: Path) -> bool:
    try:
        return path.is_file() and path.samefile(other)
    except (OSError, ValueError):
        return False


def _refuse_read_only(path: Path) -> None:
    """Moving a draft into place asks only the folder's permission, so the file's own is checked here."""
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        return
    # The administrator may write anything, so the mode is asked too.
    if not path.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH) or not os.access(path, os.W_OK):
        raise TreelabError(
            f"{path} is read-only, and treelab does not write over it. Choose another name.", code="read-only"
        )


def has_content(path: Path) -> bool:
    """Whether writing here would replace anything. A device, a pipe and an empty file hold nothing to lose."""
    return os.path.isfile(path) and path.stat().st_size > 0  # noqa: PTH113


def unused_path(folder: Path, stem: str, ending: str) -> Path:
    path = folder / f"{stem}{ending}"
    copy = 1
    while os.path.lexists(path):
        copy += 1
        path = folder / f"{stem}-{copy}{ending}"
    return path


def check_output(path: Path, inputs: Iterable[Path | None]) -> None:
    if any(source and _same_file(path, source) for source in inputs):
        raise TreelabError(f"{path} is an input, and treelab does not write over it. Choose another name.")
    if not os.path.isdir(path.parent):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        raise TreelabError(f"Cannot write {path}: there is no folder {path.parent}.")
    _refuse_read_only(path)


def _begin(draft: Path) -> BinaryIO:
    with _beginning:
        checkpoint()
        _unfinished.add(draft)
        return draft.open("xb")


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """Write beside the file, and move into its place at the end."""
    _refuse_read_only(path)
    target = Path(os.path.realpath(path))
    draft = target.parent / f".treelab-{uuid.uuid4().hex[:12]}.part"
    try:
        if path.exists() and not path.is_file():
            # A device or a pipe cannot be replaced.
            with path.open("wb") as stream:
                yield stream
            return
        with _begin(draft) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        checkpoint()
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise TreelabError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        _discard(draft)


def write_bytes(path: Path, data: bytes) -> None:
    with writing(path) as stream:
        stream.write(data)


def _discard(draft: Path) -> None:
    with suppress(OSError):
        draft.unlink()
    _unfinished.discard(draft)


def discard_unfinished() -> None:
    """For a process that has cancelled its threads' work, and ends without waiting for them."""
    with _beginning:
        for draft in list(_unfinished):
            _discard(draft)
