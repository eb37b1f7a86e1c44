"""A table's bytes, from a file, a folder or standard input; or the server that holds it."""

import gzip
import hashlib
import io
import os
import sys
import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..base.errors import TreelabError
from ..base.progress import stage
from .addresses import Address, address_at, is_address, name_of
from .cells import Sheet
from .folders import parquet_files, refuse_url
from .formats.recognition import database_of, read_any
from .options import ReadOptions
from .size import check_fits, read_while_it_fits

STANDARD_INPUT = Path("-")
GZIP_START = b"\x1f\x8b"


def _unzipped(data: bytes) -> bytes:
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
            return read_while_it_fits(stream)
    except (OSError, EOFError, zlib.error) as error:
        raise TreelabError(f"the gzip file is damaged ({error}).") from None


def read_bytes(path: Path) -> bytes:
    refuse_url(path)
    try:
        if path == STANDARD_INPUT:
            return read_while_it_fits(sys.stdin.buffer)
        check_fits(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise TreelabError(f"Cannot read {path}: {error.strerror}.") from None
    except ValueError as error:
        raise TreelabError(f"Cannot read {path}: {error}") from None


def _journals(path: Path, data: bytes) -> dict[str, bytes]:
    """A database that is in use, or was not closed, has its latest changes in files beside it."""
    database = database_of(data)
    if database is None or not path.is_file():
        return {}
    beside = {ending: Path(f"{path.resolve()}{ending}") for ending in database.journal_endings}
    journals = {ending: read_bytes(file) for ending, file in beside.items() if file.is_file()}
    # No lock is held, so a writer could have left us a part of each of two states.
    if read_bytes(path) != data:
        raise TreelabError(f"{path} was written to while it was being read. Try again, or read a backup of it.")
    return {ending: content for ending, content in journals.items() if content}


def _rows_sha256(sheet: Sheet) -> str:
    """Of the values as text, since Arrow's buffers may hold anything under a blank."""
    import pyarrow.csv

    stream = io.BytesIO()
    pyarrow.csv.write_csv(sheet.native, stream)
    return hashlib.sha256(stream.getbuffer()).hexdigest()


@dataclass(frozen=True)
class Origin:
    """Where a table came from, and a hash to tell whether that file has changed."""

    path: Path
    sha256: str

    @property
    def name(self) -> str:
        if is_address(self.path):
            return name_of(self.path)
        return "standard input" if self.path == STANDARD_INPUT else self.path.name or self.path.resolve().name


@dataclass(frozen=True)
class Source:
    path: Path
    data: bytes
    # A folder has no bytes of its own, but those of each file, by its path within the folder.
    files: Mapping[str, bytes] = field(default_factory=dict)
    # A database's journals, by what their names add to its own.
    journals: Mapping[str, bytes] = field(default_factory=dict)
    # A server has no bytes to give before it is asked for a table.
    address: Address | None = None

    @classmethod
    def on_server(cls, address: Address) -> "Source":
        return cls(address.path, b"", address=address)

    @classmethod
    def open(cls, path: Path) -> "Source":
        if address := address_at(path):
            return cls.on_server(address)
        refuse_url(path)
        with stage(f"Reading {path.name}"):
            if path == STANDARD_INPUT or not os.path.isdir(path):  # noqa: PTH112 (Path's raises on a long name)
                data = read_bytes(path)
                return cls(path, data, journals=_journals(path, data))
            files = parquet_files(path)
            check_fits(sum(file.stat().st_size for file in files))
            return cls(path, b"", {file.relative_to(path).as_posix(): read_bytes(file) for file in files})

    def _sha256(self) -> str:
        digest = hashlib.sha256(self.data)
        for name, data in {**self.files, **self.journals}.items():
            # A file's path may hold the values of columns.
            digest.update(os.fsencode(name) + b"\0" + hashlib.sha256(data).digest())
        return digest.hexdigest()

    def origin(self, hashed: bool = True) -> Origin:
        return Origin(self.path, self._sha256() if hashed else "")

    def origin_of(self, sheet: Sheet) -> Origin:
        """A server's table is known by the rows that were read from it."""
        return Origin(self.path, _rows_sha256(sheet)) if self.address else self.origin()

    def names_a_table(self, options: ReadOptions) -> bool:
        """Whether this is a database, and the user has said which of its tables to read."""
        if self.address:
            return options.sheet is not None or self.address.table is not None
        return options.sheet is not None and database_of(self.data) is not None

    def sheet(self, options: ReadOptions, known: Collection[str]) -> Sheet:
        """`known` holds the names that a model expects in the header."""
        sheet = self._read(options, known)
        if options.sql is None or sheet.is_database:
            return sheet
        from .querying import queried

        return queried(sheet, options.sql, options)

    def _read(self, options: ReadOptions, known: Collection[str]) -> Sheet:
        if self.address:
            from .formats.database.postgres import read_postgres

            return read_postgres(self.address, options, known)
        if self.files:
            from .formats.parquet import read_parquet_folder

            return read_parquet_folder(self.files, options)
        data = _unzipped(self.data) if self.data.startswith(GZIP_START) else self.data
        if not data or data.isspace():
            raise TreelabError("the file is empty.")
        if database := database_of(data):
            return database.read(data, self.journals, options, known)
        return read_any(data, options, known)
