"""Text tables: the encoding, the separator, and the cells of each line."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise
from typing import NamedTuple

import chardet
import numpy as np

from ...base.errors import TreelabError
from ...base.notes import Note, Setting
from ...base.progress import checkpoint
from ..cells import Sheet
from ..column_names import check_width, name_columns
from ..layout import HEAD, TAIL, Layout, find_layout, sheet_of
from ..options import SEPARATORS, ReadOptions
from ..rows import Row, columns_of
from .long_cells import long_cells_allowed

# Unrestricted, chardet takes a lone € or £ in Windows-1252 for another script.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251", "gb18030", "big5", "cp932", "cp949")
# From this many bytes on, pyarrow's speed repays its import.
LARGE = 1_000_000
MANY_LINES = re.compile(rb"(?:[^\n]*+\n){%d}" % (10 * HEAD))
# Taken for the separator of a table of one column, since no cell holds it.
NO_SEPARATOR = "\x1f"
WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
WIDE_GAP = re.compile(r"\s{2,}|\t")
SEPARATOR_LINE = re.compile(rb'"?sep=([,;|\t])"?[\r\n]')
# The rules of a Markdown or database table, and a code fence round a pasted one.
RULE = re.compile(r"\s*(?:```\w*|(?=.*---)[-+|:= ]+)\s*")


def _guess_encoding(data: bytes) -> str:
    # The rest of a file that is all ASCII has nothing to add to what its start shows.
    is_ascii = data.isascii()
    looked_at = 4096 if is_ascii else len(data)
    guess = chardet.detect(data, max_bytes=looked_at, include_encodings=ENCODINGS, prefer_superset=not is_ascii)
    name = guess["encoding"]
    if name is None:
        raise TreelabError(
            "this does not look like text, a workbook or Parquet. If it is text, give ", Setting("encoding"), "."
        )
    return name


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, and the name of the encoding that it had."""
    name = encoding or _guess_encoding(data)
    if name == "ascii" and data.isascii():
        return data, name
    try:
        return data.decode(name).removeprefix("\ufeff").encode(), name
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise TreelabError(
            f"line {line} is not valid {name}. Give the file's encoding with ", Setting("encoding"), "."
        ) from None


def lines_of(data: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")


def _separated(data: bytes, separator: str) -> Iterator[Row]:
    # The lines that the reader has taken for the current row: several, if a quoted cell holds a line break.
    held: list[str] = []

    def feed() -> Iterator[str]:
        for line in lines_of(data):
            held.append(line)
            yield line

    line = 1
    for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True):
        if len(held) > 1 or (cells and cells[-1].endswith(("\n", "\r"))):
            # A stray quote would swallow the lines after it.
            try:
                next(csv.reader(held, delimiter=separator, skipinitialspace=True, strict=True))
            except csv.Error:
                raise TreelabError(f"line {line} opens a quote that is not closed properly.") from None
        if line % 50_000 == 0:
            checkpoint()
        ruled = (len(cells) == 1 or separator == "|") and RULE.fullmatch(held[0])
        yield Row(line, [] if ruled else cells)
        line += len(held)
        held.clear()


def _words(line: str) -> list[str]:
    return [word or quoted.replace('""', '"') for quoted, word in WORD.findall(line)]


class _Agreement(NamedTuple):
    """The commonest width above one, and the share of the rows that have it."""

    share: float
    width: int


def _agreement(rows: list[Row]) -> _Agreement:
    widths = [len(row.cells) for row in rows if not row.is_empty]
    counts = Counter(width for width in widths if width > 1)
    if not counts:
        return _Agreement(share=0, width=1)
    [(width, count)] = counts.most_common(1)
    return _Agreement(count / len(widths), width)


def _numbered(rows: Iterable[list[str]]) -> list[Row]:
    return [Row(line, cells) for line, cells in enumerate(rows, 1)]


def _column_starts(lines: list[str], header: str) -> list[int]:
    """Where aligned columns begin: after a place that is a space on every line, if the header has a name there."""
    used = {at for line in lines for match in re.finditer(r"\S+", line) for at in range(*match.span())}
    after_gaps = [at for at in sorted(used) if at - 1 not in used]
    later = [start for start, stop in pairwise([*after_gaps[1:], len(header)]) if header[start:stop].strip()]
    return [0, *later]


def _spaced(lines: list[str]) -> list[Row]:
    """Cells parted by any space, by wide gaps, or by their place on the line: whichever gives one width."""
    lines = ["" if RULE.fullmatch(line) else line.rstrip() for line in lines]
    by_words = _numbered(map(_words, lines))
    by_gaps = _numbered(WIDE_GAP.split(line.strip()) for line in lines)
    best = max(by_words, by_gaps, key=lambda rows: _agreement(rows).share)
    share, width = _agreement(best)
    header = next((line for line in lines if line), "")
    if share < 1 and "  " in header:
        starts = _column_starts(lines, header)
        names = len(WIDE_GAP.split(header.strip()))
        if len(starts) >= width > 1 or len(starts) == names > 1:
            spans = list(pairwise([*starts, None]))
            return _numbered([line[start:stop].strip() for start, stop in spans] for line in lines)
    return best


def _guess_separator(data: bytes, options: ReadOptions) -> str:
    """The separator under which most rows have one width. Commas lose a tie, as they also stand in text and numbers."""
    skip = options.skip_rows or 0
    agreements = {}
    for separator in "\t;|,":
        rows: list[Row] = []
        # The wrong separator can make a quote look unclosed. The rows before it still count.
        with suppress(TreelabError):
            rows.extend(islice(_separated(data, separator), skip, skip + HEAD))
        agreements[separator] = _agreement(rows)
    best = max(agreements, key=lambda separator: agreements[separator].share)
    share, width = agreements[best]
    if share < 1:
        spaced = _agreement(_spaced(list(islice(lines_of(data), skip, skip + HEAD))))
        if spaced.share > max(share, 0.6) and spaced.width >= width:
            return " "
    return best if share else ","


def _read_large(data: bytes, separator: str, options: ReadOptions, known: Collection[str]) -> Sheet | None:
    """Read a regular file through pyarrow; None if it is not regular.

    Only the first rows, and those that might not be data, go through `find_layout`.
    """
    from ..arrow import read_regular

    head = list(islice(_separated(data, separator), (options.skip_rows or 0) + HEAD))
    layout = find_layout(head, options, known)
    if layout.width <= 1:
        return None
    first_line = layout.body[0].line
    start = sum(len(line.encode()) for line in islice(lines_of(data), first_line - 1))
    end = len(data)
    while data[end - 1] in b"\r\n":
        end -= 1
    samples = list(columns_of(layout.body))[: layout.width]
    columns = read_regular(memoryview(data)[start:end], separator, samples)
    if columns is None:
        return None
    size = len(columns[0])
    # Only a quote can hide a line break, or stand after a space where pyarrow would keep it as text.
    if data.find(b'"', start) >= 0:
        one_row_a_line = size == data.count(b"\n", start, end) + 1
        if not one_row_a_line or data.find(separator.encode() + b' "', start) >= 0:
            return None

    # A caption or an empty row ends in a blank, and a repeated header in the last name. Each is judged with the row
    # after it, as are the last rows, which may be totals.
    last_name = layout.header.cells[-1].strip() if layout.header else ""
    suspects = columns[-1].matching(["", last_name])
    suspects = np.unique(np.concatenate([suspects, suspects + 1, np.arange(size - TAIL - 1, size)]))
    suspects = suspects[(suspects + first_line > head[-1].line) & (suspects < size)]
    texts = zip(*(column.rough_texts(suspects) for column in columns), strict=True)
    rows = head + [Row(first_line + i, list(cells)) for i, cells in zip(suspects.tolist(), texts, strict=True)]
    layout = find_layout(rows, options, known)

    lines = np.arange(first_line, first_line + size)
    if dropped := {row.line for row in rows if row.line >= first_line} - {row.line for row in layout.body}:
        kept = ~np.isin(lines, list(dropped))
        columns = [column.filtered(kept) for column in columns]
        lines = lines[kept]
    return name_columns(layout.header.cells if layout.header else None, columns, lines, layout.notes)


def _check_spaced(layout: Layout) -> None:
    for row in layout.body:
        if len(row.cells) < layout.width and layout.width > 1:
            raise TreelabError(
                f"line {row.line} has {len(row.cells)} of {layout.width} cells, and with spaces between them "
                "there is no telling which is missing. Write ? for a blank."
            )


@long_cells_allowed()
def read_delimited(data: bytes, options: ReadOptions, known: Collection[str]) -> Sheet:
    data, encoding = to_utf8(data, options.encoding)
    separator = options.separator
    if declared := SEPARATOR_LINE.match(data):
        separator = separator or declared[1].decode()
        # The line's ending stays, so that the other lines keep their numbers.
        data = data[declared.end() - 1 :]
    first = next(lines_of(data), "").strip()
    if separator is None:
        is_one_column = first.strip('"') in known
        separator = NO_SEPARATOR if is_one_column else _guess_separator(data, options)
    check_width(first.count(separator) + 1 if separator != " " else len(first.split()))
    sheet: Sheet | None = None
    if separator == " ":
        layout = find_layout(_spaced(list(lines_of(data))), options, known)
        _check_spaced(layout)
        sheet = sheet_of(layout)
    elif len(data) > LARGE and separator.isascii() and MANY_LINES.match(data):
        sheet = _read_large(data, separator, options, known)
    sheet = sheet or sheet_of(find_layout(list(_separated(data, separator)), options, known))
    word = next((word for word, mark in SEPARATORS.items() if mark == separator), repr(separator))
    notes = sheet.notes
    if not options.encoding and not encoding.lower().startswith(("ascii", "utf")):
        notes = [Note(f"Read as {encoding} text", code="encoding-guessed", overruled_by=Setting("encoding")), *notes]
    return replace(sheet, form=f"{encoding} text, {word}-separated", separator=separator, notes=notes)
