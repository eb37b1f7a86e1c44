"""Long columns of text, held and parsed by pyarrow. Small tables never pay for importing it."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from ..arrays import Array, Ints
from .cells import SAMPLE, Cells, Listed
from .columns import EXACT, NO_VALUE
from .numbers import PLAIN

WHOLE = re.compile(r"-?\d+", re.ASCII)


@dataclass(frozen=True, eq=False)
class ArrowText(Cells):
    array: pa.ChunkedArray

    @classmethod
    def of(cls, texts: object) -> "ArrowText":
        array = pa.array(texts, pa.large_string(), from_pandas=True)
        return cls(pc.fill_null(array if isinstance(array, pa.ChunkedArray) else pa.chunked_array([array]), ""))

    def __len__(self) -> int:
        return len(self.array)

    def listed(self) -> Listed:
        encoded = self.array.dictionary_encode().combine_chunks()
        return Listed(encoded.dictionary.to_pylist(), encoded.indices.to_numpy())

    def texts(self, start: int, stop: int) -> list[str]:
        return list(self.array[start:stop].to_pylist())

    def plain_numbers(self, blank_words: frozenset[str]) -> Array | None:
        sample = self.texts(0, SAMPLE)
        filled = [text.strip() for text in sample if text.strip().lower() not in blank_words]
        if not filled or not all(map(PLAIN.fullmatch, filled)):
            return None
        whole = all(map(WHOLE.fullmatch, filled))
        numbers = _cast(self.array, whole) if filled == sample else None
        if numbers is None:
            trimmed = pc.utf8_trim_whitespace(self.array)
            blank = pc.is_in(pc.utf8_lower(trimmed), pa.array(list(blank_words), trimmed.type))
            numbers = _cast(pc.if_else(blank, None, trimmed), whole)
        return numbers

    def matching(self, texts: list[str]) -> Ints:
        return np.flatnonzero(
            pc.is_in(pc.utf8_trim_whitespace(self.array), pa.array(texts, self.array.type)).to_numpy()
        )


def _cast(texts: pa.ChunkedArray, whole: bool) -> Array | None:
    for kind in (pa.int64(), pa.float64()) if whole else (pa.float64(),):
        try:
            numbers = texts.cast(kind)
        except pa.ArrowInvalid:
            continue
        values: Array = (numbers.fill_null(NO_VALUE) if kind == pa.int64() else numbers).to_numpy()
        merged = whole and kind == pa.float64() and np.nanmax(np.abs(values)) > EXACT
        return None if merged else values
    return None


def read_regular(data: memoryview, separator: str, width: int) -> pa.Table | None:
    """Rows of one width, every cell as text; None if some row has another width."""
    names = [str(index) for index in range(width)]
    try:
        return csv.read_csv(
            pa.py_buffer(data),
            csv.ReadOptions(column_names=names, block_size=1 << 22),
            csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
