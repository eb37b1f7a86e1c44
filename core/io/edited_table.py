"""An edited table as CSV, and the files that hold it."""

import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..base.files import unused_path, write_bytes
from ..base.rescuing import write_recovered
from .cells import Listed, Sheet
from .options import ReadOptions
from .sources import Source
from .table import Table
from .writing import Output, write_csv

ENDING = ".csv"
NEW_TABLE = Path(f"table{ENDING}")


def as_csv(names: Sequence[str], rows: Sequence[Sequence[str]], separator: str) -> bytes:
    cells = [Listed.of([row[place] for row in rows]) for place in range(len(names))]
    sheet = Sheet(list(names), cells, np.arange(len(rows)))
    stream = io.BytesIO()
    # Raw, since an apostrophe before =a would make it another category when the file is read again.
    write_csv(Output(names, cells, len(rows), sheet, ()), stream, raw=True, separator=separator)
    return stream.getvalue()


def csv_reading(options: ReadOptions, separator: str) -> ReadOptions:
    """The options for what `as_csv` wrote: words mean what they did, and nothing of the layout is guessed."""
    return replace(
        options,
        sep=separator,
        encoding="utf-8",
        sheet=None,
        query=None,
        header=True,
        skip_rows=0,
        keep_rows=True,
        first_rules=False,
    )


def _holds(path: Path, data: bytes) -> bool:
    try:
        return path.stat().st_size == len(data) and path.read_bytes() == data
    except OSError:
        return False


class TableFiles:
    """Where one table came from, and where its versions were written."""

    def __init__(self, source: Path | None = None, separator: str = ",") -> None:
        self.source = source
        self.separator = separator
        # The file that the user saved to last.
        self.chosen: Path | None = None
        # The files that a saved tree reopens from.
        self.needed_by_trees: set[Path] = set()
        self._written: dict[Path, bytes] = {}

    @property
    def path(self) -> Path:
        """The file that the table is known by."""
        return self.chosen or self.source or NEW_TABLE

    @property
    def suggestion(self) -> Path:
        """A name to save under, which is not the source's."""
        if self.chosen or not self.source:
            return self.path
        return Path(f"{self.source.stem}-edited{ENDING}")

    @property
    def path_to_save_over(self) -> Path | None:
        """The file that was saved last, unless a saved tree needs it or another program has written to it since."""
        if self.chosen in self.needed_by_trees:
            return None
        if self.chosen and _holds(self.chosen, self._written[self.chosen]):
            return self.chosen
        return None

    def is_source(self, path: Path) -> bool:
        try:
            return self.source is not None and path.samefile(self.source)
        except OSError:
            return False

    @property
    def source_replaced(self) -> bool:
        return any(map(self.is_source, list(self._written)))

    def holder(self, data: bytes) -> Path | None:
        """The latest file that holds this very version."""
        return next((path for path in reversed(list(self._written)) if _holds(path, data)), None)

    def _write(self, data: bytes, path: Path) -> None:
        write_bytes(path, data)
        self._written[path] = data

    def save(self, data: bytes, path: Path) -> None:
        self._write(data, path)
        self.chosen = path
        self.needed_by_trees.discard(path)

    def write_copy(self, data: bytes, folder: Path, stem: str) -> Path:
        """Write under a name that no file has."""
        path = unused_path(folder, stem, ENDING)
        self._write(data, path)
        return path

    def rescue(self, data: bytes) -> Path | None:
        return write_recovered(self.path.stem, ENDING, lambda path: self._write(data, path))


class EditedTable(Table):
    """Read from the very bytes that saving writes, so that a saved tree finds the same rows when it reopens."""

    def __init__(self, data: bytes, options: ReadOptions, files: TableFiles) -> None:
        source = Source(files.path, data)
        super().__init__(source.sheet(options, ()), options, source.origin())
        self.data = data
        self.files = files

    @property
    def name(self) -> str:
        return self.files.path.name

    @property
    def unsaved(self) -> bool:
        return self.files.holder(self.data) is None

    def keep_for(self, model_path: Path) -> Path | None:
        """A model file holds no rows, so see that a file does, and make that the origin. Returns it, if it is new."""
        holder = self.files.holder(self.data)
        path = holder or self.files.write_copy(self.data, model_path.parent, f"{model_path.stem}-table")
        self.files.needed_by_trees.add(path)
        self.origin = Source(path, self.data).origin()
        return None if holder else path
