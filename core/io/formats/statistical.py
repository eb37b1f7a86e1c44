"""The files of Stata, SAS and SPSS. pandas reads Stata's and SAS's own; the others need pyreadstat."""

import io
import warnings
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ...base.arrays import Array
from ...base.errors import TreelabError, listing
from ...base.notes import Note, Setting
from ...data.columns import ColumnKind, as_floats, known, show_number
from ..cells import Cells, Declared, Listed, Sheet, Typed
from ..options import ReadOptions
from ..size import BYTES_PER_CELL, check_cells_fit, check_fits
from .frames import frame_sheet

# For each column, the words that stand for some or all of its codes.
Labels = Mapping[str, Mapping[Any, str]]
# How many rows of a file are expanded before its size is judged again.
BATCH = 50_000


@dataclass(frozen=True, eq=False)
class Labelled(Cells):
    """Codes with words for them. As categories they are the words, and as numbers the codes."""

    codes: Typed
    labels: Mapping[str, str]

    def __len__(self) -> int:
        return len(self.codes)

    def listed(self) -> Listed:
        codes = self.codes.listed()
        words = Listed.of([self.labels.get(code, code) for code in codes.distinct])
        return Declared(words.distinct, words.codes[codes.codes])

    def texts(self, start: int, stop: int) -> list[str]:
        return [self.labels.get(code, code) for code in self.codes.texts(start, stop)]

    def plain_numbers(self, blank_words: frozenset[str]) -> Array | None:
        values = as_floats(self.codes.values)
        blank = [float(code) for code, label in self.labels.items() if label.lower() in blank_words]
        return np.where(np.isin(values, blank), np.nan, values)


def _sheet(frame: pd.DataFrame, labels: Labels, form: str) -> Sheet:
    """A column holds categories if every code in it has a label. Otherwise its labels only remark on some numbers."""
    if frame.empty:
        raise TreelabError("the file has no rows.")
    sheet = frame_sheet(frame)
    cells, declared, notes = list(sheet.cells), set(sheet.declared), list(sheet.notes)
    for index, (name, codes) in enumerate(zip(sheet.names, sheet.cells, strict=True)):
        if not labels.get(name) or not isinstance(codes, Typed) or codes.kind is not ColumnKind.NUMERIC:
            continue
        words = {show_number(float(code)): label for code, label in labels[name].items() if label.strip()}
        cells[index] = Labelled(codes, words)
        held = [show_number(float(code)) for code in np.unique(known(codes.values))]
        remarks = [f"{code} ('{words[code]}')" for code in held if code in words]
        if len(remarks) == len(held):
            declared.add(index)
        elif remarks:
            text = (
                f"only some values have labels, so {listing(remarks, 4)} read as numbers. A label that means a blank "
            )
            notes.append(Note(text, "can be named in ", Setting("na_values"), code="partly-labelled").about(name))
    return replace(sheet, cells=cells, declared=frozenset(declared), notes=notes, form=form)


@contextmanager
def _refusing_damage(form: str) -> Iterator[None]:
    try:
        # The libraries warn of how they decoded a text, which would print over the screen.
        with warnings.catch_warnings(action="ignore"):
            yield
    except (TreelabError, MemoryError):
        raise
    except Exception as error:
        # On a damaged file their parsers fail in any way: with struct.error, KeyError, StopIteration and more.
        raise TreelabError(f"this is not a {form} file that can be read ({error}).") from None


def _joined(batches: Iterator[pd.DataFrame]) -> pd.DataFrame:
    frames = []
    size = 0
    for frame in batches:
        size += int(frame.memory_usage(deep=True).sum())
        check_fits(size, "the table, once expanded,")
        frames.append(frame)
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()


def read_stata(data: bytes, options: ReadOptions, known: Collection[str]) -> Sheet:
    with _refusing_damage("Stata"), pd.read_stata(io.BytesIO(data), iterator=True, convert_categoricals=False) as file:
        sets = file.value_labels()
        # pandas has no public word of which set of labels a column uses.
        set_of = dict(zip(file.variable_labels(), file._lbllist, strict=True))  # type: ignore[attr-defined]
    with (
        _refusing_damage("Stata"),
        pd.read_stata(io.BytesIO(data), chunksize=BATCH, convert_categoricals=False) as batches,
    ):
        frame = _joined(batches)
    for name in frame.select_dtypes(np.float32):
        # Stata's usual type is a short float. It shows and exports 4.3, which as a long float is 4.300000190734863.
        frame[name] = pa.array(frame[name]).cast(pa.string()).cast(pa.float64()).to_numpy(zero_copy_only=False)
    return _sheet(frame, {name: sets.get(own, {}) for name, own in set_of.items()}, "Stata")


def read_sas(data: bytes, options: ReadOptions, known: Collection[str]) -> Sheet:
    encoding = options.encoding or "infer"
    with _refusing_damage("SAS"), pd.read_sas(io.BytesIO(data), format="sas7bdat", iterator=True) as header:
        check_cells_fit(header.row_count, header.column_count)  # type: ignore[attr-defined]
        check_fits(header.row_count * header.row_length, "the table, once expanded,")  # type: ignore[attr-defined]
        if encoding == "infer" and header.inferred_encoding.startswith("unknown"):  # type: ignore[attr-defined]
            # Older files name no encoding, and SAS takes them for this one.
            encoding = "latin-1"
    with _refusing_damage("SAS"):
        frame = pd.read_sas(io.BytesIO(data), format="sas7bdat", encoding=encoding)
    return _sheet(frame, {}, "SAS")


def _by_pyreadstat(data: bytes, options: ReadOptions, ending: str, form: str) -> Sheet:
    try:
        import pyreadstat
    except ImportError:
        raise TreelabError(
            f"{form} files need a package that is not installed. Run: pip install pyreadstat", code="needs-extra"
        ) from None
    read = getattr(pyreadstat, f"read_{ending}")
    # A portable file has an alphabet of its own.
    given = {"encoding": options.encoding} if options.encoding and ending != "por" else {}
    with _refusing_damage(form):
        _, about = read(io.BytesIO(data), metadataonly=True, **given)
        row_bytes = sum(max(BYTES_PER_CELL, width) for width in about.variable_storage_width.values())
        check_cells_fit(about.number_rows or 0, about.number_columns, row_bytes // max(about.number_columns, 1))
        frame, about = read(io.BytesIO(data), dates_as_pandas_datetime=True, **given)
    return _sheet(frame, about.variable_value_labels, form)


def read_sas_transport(data: bytes, options: ReadOptions, known: Collection[str]) -> Sheet:
    """pandas reads these too, but only the older version, and it gives 5e-79 for a zero."""
    return _by_pyreadstat(data, options, "xport", "SAS transport")


def read_spss(data: bytes, options: ReadOptions, known: Collection[str]) -> Sheet:
    return _by_pyreadstat(data, options, "sav" if data.startswith(b"$FL") else "por", "SPSS")
