"""A file's bytes, and the reader for its format."""

import gzip
import hashlib
import io
import re
import sys
import zlib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from ..base.errors import TreelabError
from ..base.memory import free_memory
from ..base.progress import stage
from .cells import Sheet
from .formats.arff import read_arff
from .formats.delimited import read_delimited
from .formats.parquet import read_parquet
from .formats.workbook import read_workbook
from .options import ReadOptions

STANDARD_INPUT = Path("-")
# A file's bytes, its text, its cells and its numbers are in memory together for a moment.
MEMORY_PER_BYTE = 5
GZIP_START = b"\x1f\x8b"
# Up to this many bytes, the free memory is not asked for.
ALWAYS_FITS = 10_000_000

# A format is known by its content, since files are often misnamed. Anything else is a text table.
READERS = [
    (re.compile(rb"PAR1.*PAR1\Z", re.DOTALL), read_parquet),
    # A zip archive (xlsx, ods), or an OLE file (xls).
    (re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0"), read_workbook),
    # @relation, after any byte-order mark and comments.
    (re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*+)*+@relation", re.IGNORECASE), read_arff),
]


def _check_fits(size: int) -> None:
    if size > ALWAYS_FITS and size > (room := free_memory() // MEMORY_PER_BYTE):
        raise TreelabError(
            f"the table is too large for the free memory, which has room for about {room / 1e6:,.0f} MB of file. "
            "Take a sample of its rows, or fewer columns."
        )


def _read_while_it_fits(stream: io.BufferedIOBase | BinaryIO) -> bytes:
    """For a stream whose size is not known ahead."""
    parts: list[bytes] = []
    while part := stream.read(ALWAYS_FITS):
        parts.append(part)
        _check_fits(sum(map(len, parts)))
    return b"".join(parts)


def _unzipped(data: bytes) -> bytes:
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
            return _read_while_it_fits(stream)
    except (OSError, EOFError, zlib.error) as error:
        raise TreelabError(f"the gzip file is damaged ({error}).") from None


def read_bytes(path: Path) -> bytes:
    try:
        if path == STANDARD_INPUT:
            return _read_while_it_fits(sys.stdin.buffer)
        _check_fits(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise TreelabError(f"Cannot read {path}: {error.strerror}.") from None
    except ValueError as error:
        raise TreelabError(f"Cannot read {path}: {error}") from None


@dataclass(frozen=True)
class Origin:
    """Where a table came from, and a hash to tell whether that file has changed."""

    path: Path
    sha256: str

    @property
    def name(self) -> str:
        return "standard input" if self.path == STANDARD_INPUT else self.path.name


@dataclass(frozen=True)
class Source:
    path: Path
    data: bytes

    @classmethod
    def open(cls, path: Path) -> "Source":
        with stage(f"Reading {path.name}"):
            return cls(path, read_bytes(path))

    def origin(self, hashed: bool = True) -> Origin:
        return Origin(self.path, hashlib.sha256(self.data).hexdigest() if hashed else "")

    def sheet(self, options: ReadOptions, known: Collection[str]) -> Sheet:
        """`known` holds the names that a model expects in the header."""
        data = _unzipped(self.data) if self.data.startswith(GZIP_START) else self.data
        if not data or data.isspace():
            raise TreelabError("the file is empty.")
        reader = next((reader for start, reader in READERS if start.match(data)), read_delimited)
        return reader(data, options, known)
