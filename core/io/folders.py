"""Finding the files of a table that is a folder of Parquet, as Spark, Dask and Arrow write one."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from ..base.errors import TreelabError
from .addresses import address_at, not_read

# Path leaves one of the two slashes. A single letter before the colon is a drive. A paste may bring quotes.
URL = re.compile(r"""[\s'"]*([a-z][a-z0-9+.:-]+):[/\\]""", re.IGNORECASE)
# As libpq and ODBC have them: host=db password=secret, or Server=db;Pwd=secret.
CONNECTION_STRING = re.compile(r"(^|[\s;])(password|pwd)\s*=", re.IGNORECASE)


def refuse_url(path: Path) -> None:
    """Also a connection string. Either may hold a password, which a word on a missing file would quote."""
    url = URL.match(str(path))
    if url and not os.path.lexists(path):
        raise not_read(url[1])
    if CONNECTION_STRING.search(str(path)) and not os.path.lexists(path):
        text = "treelab reads no connection string. For PostgreSQL, write postgresql://user:password@host/database."
        raise TreelabError(text, code="url-not-read")


def _is_beside_the_table(name: str) -> bool:
    """Writers keep their checksums and markers under such names, and people their notes and models."""
    return name.lower().startswith((".", "_", "readme")) or name.endswith(".treelab")


def _files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name == "_delta_log":
            raise TreelabError(
                f"{folder} is a Delta Lake table, whose files may hold deleted rows. Save it as plain Parquet.",
                code="format-not-read",
            )
        if path.is_dir() and ("=" in path.name or not _is_beside_the_table(path.name)):
            yield from _files(path)
        elif not _is_beside_the_table(path.name):
            yield path


def _is_parquet(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(4) == b"PAR1"


def parquet_files(folder: Path) -> list[Path]:
    """In order of their names. Any other file is refused, since rows that it held would be lost unseen."""
    rule = f"Cannot read {folder}: it is a directory, which is read only if it holds Parquet files alone"
    files = []
    try:
        for path in _files(folder):
            if not _is_parquet(path):
                raise TreelabError(f"{rule}, and {path.relative_to(folder)} is not one. Name a file.")
            files.append(path)
    except OSError as error:
        raise TreelabError(f"Cannot read {error.filename}: {error.strerror}.") from None
    if not files:
        raise TreelabError(f"{rule}, and it has none. Name a file.")
    return files


def could_be_table(path: Path) -> bool:
    """Whether there is a file here, a folder of Parquet, or a database that the user has named.

    Any other URL is refused, before a caller can quote it.
    """
    if address_at(path):
        return True
    refuse_url(path)
    if not os.path.isdir(path):  # noqa: PTH112 (Path's raises on a name that is too long)
        return os.path.isfile(path)  # noqa: PTH113
    try:
        return bool(parquet_files(path))
    except TreelabError:
        return False
