"""Long columns of text, held and parsed by pyarrow. Small tables never pay for importing it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import repeat

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from ..base.arrays import Array, Bools
from ..base.parallel import threads
from ..data.columns import EXACT, NO_LEVEL, NO_VALUE
from .cells import SAMPLE, Cells, Listed
from .inference.numbers import PLAIN

WHOLE = re.compile(r"-?\d+", re.ASCII)
# The commonest spellings of a blank among numbers. Any other sends the column the slower way, as text.
BLANKS = ("", "?", "NA", "N/A", "NaN", "nan", "NULL", "null")
# What an identifier such as C-1042 or ann@shop.example matches, so that no rule for spellings can touch it.
PLAIN_CODE = (
    # Printable ASCII, with no space at an end and no full stop last.
    r"^[!-~][ -~]*[!-\-/-~]$",
    # No word such as Yes.
    r"[0-9@]",
    # No number such as 1e5.
    r"(?i)^e|[a-df-z]",
)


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
        is_whole = all(map(WHOLE.fullmatch, filled))
        for texts in self._tidied_by_steps(blank_words, looks_tidy=filled == sample):
            values = _cast(texts, pa.int64() if is_whole else pa.float64())
            if values is not None:
                return None if is_whole and _has_leading_zero(texts) else values
        # A fraction may follow the whole numbers. But floats must not merge those that are long.
        values = _cast(texts, pa.float64()) if is_whole else None
        return None if values is None or np.nanmax(np.abs(values)) > EXACT else values

    def plain_codes(self, blank_words: frozenset[str]) -> Listed | None:
        if "" not in blank_words:
            return None
        encoded = pc.if_else(pc.equal(self.array, ""), None, self.array).dictionary_encode().combine_chunks()
        distinct = encoded.dictionary
        if not _are_plain_codes(distinct, blank_words):
            return None
        order = pc.sort_indices(distinct).to_numpy()
        # A blank's index leads to the spare place at the end.
        place = np.full(len(distinct) + 1, NO_LEVEL, np.int32)
        place[order] = np.arange(len(distinct))
        return Listed(distinct.take(order).to_pylist(), place[encoded.indices.fill_null(-1).to_numpy()])

    def _tidied_by_steps(self, blank_words: frozenset[str], looks_tidy: bool) -> Iterator[pa.ChunkedArray]:
        """The texts as they are, then with the commonest blanks as nulls, then trimmed and with every blank a null.

        Each step costs more than the one before, and few columns need the last.
        """
        if looks_tidy:
            yield self.array
        commonest = [word for word in BLANKS if word.lower() in blank_words]
        yield pc.if_else(pc.is_in(self.array, pa.array(commonest, self.array.type)), None, self.array)
        trimmed = pc.utf8_trim_whitespace(self.array)
        yield pc.if_else(pc.is_in(pc.utf8_lower(trimmed), pa.array(list(blank_words), trimmed.type)), None, trimmed)

    def holds_any(self, words: Sequence[str], rows: Bools) -> Bools:
        """For each of these rows, whether its cell is one of the words."""
        texts = self.array if rows.all() else self.array.filter(rows)
        return np.asarray(pc.is_in(pc.utf8_trim_whitespace(texts), pa.array(words, texts.type)))

    def has_quote_after_space(self) -> bool:
        """pyarrow keeps such a quote as text, where it is meant to open the cell."""
        padded = self.array.filter(pc.starts_with(self.array, " "))
        return bool(pc.any(pc.starts_with(pc.ascii_ltrim(padded, " "), '"')).as_py())

    def rough_texts(self, rows: Bools) -> list[str]:
        return list(self.array.filter(rows).to_pylist())

    def filtered(self, kept: Bools) -> "ArrowText":
        return ArrowText(self.array.filter(kept))


@dataclass(frozen=True, eq=False)
class ArrowNumbers(Cells):
    """A column that was parsed straight into floats. Its text is read again only if someone asks for it."""

    array: pa.ChunkedArray
    # The first cells, as they are written.
    head: Sequence[str]
    text: Callable[[], ArrowText]

    def __len__(self) -> int:
        return len(self.array)

    def listed(self) -> Listed:
        return self.text().listed()

    def texts(self, start: int, stop: int) -> list[str]:
        return list(self.head[start:stop]) if stop <= len(self.head) else self.text().texts(start, stop)

    def plain_numbers(self, blank_words: frozenset[str]) -> Array | None:
        if blank_words >= set(map(str.lower, BLANKS)):
            return _values(self.array)
        # The user keeps a word that pyarrow has already read as a blank.
        return self.text().plain_numbers(blank_words)

    def holds_any(self, words: Sequence[str], rows: Bools) -> Bools:
        """For each of these rows, whether its cell may be one of the words. A blank always may."""
        numbers = [float(word) for word in words if PLAIN.fullmatch(word)]
        values = self.array if rows.all() else self.array.filter(rows)
        return np.asarray(pc.is_in(values, pa.array([None, *numbers], values.type)))

    def rough_texts(self, rows: Bools) -> list[str]:
        """Near enough to the text to tell a row of data from a caption."""
        return ["" if value is None else repr(value) for value in self.array.filter(rows).to_pylist()]

    def filtered(self, kept: Bools) -> "ArrowText":
        return self.text().filtered(kept)


def _values(numbers: pa.ChunkedArray) -> Array:
    filled = numbers.fill_null(NO_VALUE) if numbers.type == pa.int64() and numbers.null_count else numbers
    return np.concatenate([chunk.to_numpy(zero_copy_only=False) for chunk in filled.chunks])


def _cast(texts: pa.ChunkedArray, kind: pa.DataType) -> Array | None:
    """The texts as numbers of this kind; None if some are not."""
    try:
        return _values(texts.cast(kind))
    except pa.ArrowInvalid:
        return None


def _has_leading_zero(texts: pa.ChunkedArray) -> bool:
    """Whether some whole number is written like 007. It may be a code, which is not to be merged with 7."""
    is_padded = pc.and_(pc.starts_with(texts, "0"), pc.greater(pc.binary_length(texts), 1))
    return bool(pc.any(is_padded).as_py())


def _are_plain_codes(distinct: pa.Array, blank_words: frozenset[str]) -> bool:
    if not all(pc.all(pc.match_substring_regex(distinct, pattern)).as_py() for pattern in PLAIN_CODE):
        return False
    lower = pc.ascii_lower(distinct)
    has_blank_word = pc.any(pc.is_in(lower, pa.array(list(blank_words), lower.type))).as_py()
    return not has_blank_word and pc.count_distinct(lower).as_py() == len(distinct)


def _likely_type(sample: Sequence[str]) -> pa.DataType:
    """Whole numbers stay text for now, since only their text shows a leading zero."""
    filled = [text for text in sample if text not in BLANKS]
    if all(map(PLAIN.fullmatch, filled)) and not all(map(WHOLE.fullmatch, filled)):
        return pa.float64()
    return pa.string()


def read_regular(
    data: memoryview, separator: str, samples: Sequence[Sequence[str]]
) -> list[ArrowText | ArrowNumbers] | None:
    """Rows of one width, given each column's first cells; None if some row has another width."""
    names = [str(index) for index in range(len(samples))]

    def read(types: Iterable[pa.DataType], wanted: Sequence[str] = ()) -> pa.Table:
        return csv.read_csv(
            pa.py_buffer(data),
            csv.ReadOptions(column_names=names, block_size=1 << 22, use_threads=threads(None) > 1),
            csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            csv.ConvertOptions(
                column_types=dict(zip(names, types, strict=False)),
                null_values=BLANKS,
                check_utf8=False,
                include_columns=wanted,
            ),
        )

    as_text: dict[str, pa.ChunkedArray] = {}

    def text(name: str) -> ArrowText:
        if name not in as_text:
            # One column is often wanted alone: a target's spellings. If two are, all will be.
            table = read(repeat(pa.string()), () if as_text else [name])
            as_text.update(zip(table.column_names, table.columns, strict=True))
        return ArrowText(as_text[name])

    # A word among the numbers further down fails the first try.
    for types in (map(_likely_type, samples), repeat(pa.string())):
        with suppress(pa.ArrowInvalid):
            return [
                ArrowText(column) if column.type == pa.string() else ArrowNumbers(column, sample, partial(text, name))
                for name, sample, column in zip(names, samples, read(types).columns, strict=True)
            ]
    return None
