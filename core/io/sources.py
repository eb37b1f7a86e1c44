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

from ..base.errors import TreelabError
from ..base.progress import stage
from .cells import Sheet
from .formats.arff import read_arff
from .formats.delimited import read_delimited
from .formats.parquet import read_parquet
from .formats.workbook import read_workbook
from .options import ReadOptions
from .size import check_fits, read_while_it_fits

STANDARD_INPUT = Path("-")
GZIP_START = b"\x1f\x8b"

# A format is known by its content, since files are often misnamed. Anything else is a text table.
READERS = [
    (re.compile(rb"PAR1.*PAR1\Z", re.DOTALL), read_parquet),
    # A zip archive (xlsx, ods), or an OLE file (xls).
    (re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0"), read_workbook),
    # @relation, after any byte-order mark and comments.
    (re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*+)*+@relation", re.IGNORECASE), read_arff),
]


def _unzipped(data: bytes) -> bytes:
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
            return read_while_it_fits(stream)
    except (OSError, EOFError, zlib.error) as error:
        raise TreelabError(f"the gzip file is damaged ({error}).") from None


def read_bytes(path: Path) -> bytes:
    try:
        if path == STANDARD_INPUT:
            return read_while_it_fits(sys.stdin.buffer)
        check_fits(path.stat().st_size)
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
