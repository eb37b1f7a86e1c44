"""Text tables: the encoding, the separator, and the cells of each line."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise, zip_longest

import chardet
import numpy as np

from ...base.errors import TreelabError
from ...base.notes import Note, Setting
from ...base.progress import checkpoint
from ..cells import Sheet
from ..column_names import check_width, name_columns
from ..layout import HEAD, Layout, Row, find_layout, sheet_of
from ..options import SEPARATORS, ReadOptions
from .long_cells import long_cells_allowed

# Unrestricted, chardet takes a lone € or £ in Windows-1252 for another script.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251", "gb18030", "big5", "cp932", "cp949")
# From this many bytes on, pyarrow's speed repays its import.
LARGE = 1_000_000
MANY_LINES = re.compile(rb"(?:[^\n]*+\n){%d}" % (10 * HEAD))
WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
WIDE_GAP = re.compile(r"\s{2,}|\t")
SEPARATOR_LINE = re.compile(rb'"?sep=([,;|\t])"?[\r\n]')
# The rules of a Markdown or database table, and a code fence round a pasted one.
RULE = re.compile(r"\s*(?:```\w*|(?=.*---)[-+|:= ]+)\s*")


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    # The rest of a file that is all ASCII has nothing to add to what its start shows.
    simple = data.isascii()
    name = (
        encoding
        or chardet.detect(
            data, max_bytes=4096 if simple else len(data), include_encodings=ENCODINGS, prefer_superset=not simple
        )["encoding"]
    )
    if name is None:
        raise TreelabError(
            "this does not look like text, a workbook or Parquet. If it is text, give ", Setting("encoding"), "."
        )
    if simple and name == "ascii":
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


def _agreement(rows: list[Row]) -> tuple[float, int]:
    """The share of the rows that have the commonest width above one, and that width."""
    widths = [len(row.cells) for row in rows if any(map(str.strip, row.cells))]
    common = Counter(width for width in widths if width > 1).most_common(1)
    return (common[0][1] / len(widths), common[0][0]) if common else (0, 1)


def _spaced(lines: list[str]) -> list[Row]:
    """Cells parted by any space, by wide gaps, or by their place on the line: whichever gives one width."""
    lines = ["" if RULE.fullmatch(line) else line.rstrip() for line in lines]
    ways = [[_words(line) for line in lines], [WIDE_GAP.split(line.strip()) for line in lines]]
    best = max(
        ([Row(n, cells) for n, cells in enumerate(way, 1)] for way in ways), key=lambda rows: _agreement(rows)[0]
    )
    header = next((line for line in lines if line), "")
    if _agreement(best)[0] < 1 and "  " in header:
        inked = {at for line in lines for match in re.finditer(r"\S+", line) for at in range(*match.span())}
        edges = [at for at in sorted(inked) if at - 1 not in inked]
        edges = [0] + [a for a, b in pairwise([*edges, len(header)]) if a != edges[0] and header[a:b].strip()]
        if len(edges) >= _agreement(best)[1] > 1 or len(edges) == len(WIDE_GAP.split(header.strip())) > 1:
            return [Row(n, [line[a:b].strip() for a, b in pairwise([*edges, None])]) for n, line in enumerate(lines, 1)]
    return best


def _guess_separator(data: bytes, options: ReadOptions) -> str:
    skip = options.skip_rows or 0
    scores = {}
    for separator in "\t;|,":
        rows: list[Row] = []
        with suppress(TreelabError):
            rows.extend(islice(_separated(data, separator), skip, skip + HEAD))
        scores[separator] = _agreement(rows)
    best = max(scores, key=lambda separator: scores[separator][0])
    share, width = scores[best]
    if share < 1:
        spaced, spaced_width = _agreement(_spaced(list(islice(lines_of(data), skip, skip + HEAD))))
        if spaced > max(share, 0.6) and spaced_width >= width:
            return " "
    return best if share else ","


def _read_large(data: bytes, separator: str, options: ReadOptions, known: Collection[str]) -> Sheet | None:
    """Read a regular file through pyarrow. Only the rows that might not be data go through `find_layout`."""
    from ..arrow import read_regular

    head = list(islice(_separated(data, separator), (options.skip_rows or 0) + HEAD))
    layout = find_layout(head, options, known)
    first, end = layout.body[0], len(data)
    start = sum(len(line.encode()) for line in islice(lines_of(data), first.line - 1))
    while data[end - 1] in b"\r\n":
        end -= 1
    body, samples = memoryview(data)[start:end], [*zip_longest(*(row.cells for row in layout.body), fillvalue="")]
    columns = read_regular(body, separator, samples[: layout.width]) if layout.width > 1 else None
    if columns is None:
        return None
    size = len(columns[0])
    # Only a quote can hide a line break, or stand after a space where pyarrow would keep it as text.
    if data.find(b'"', start) >= 0 and (
        size != data.count(b"\n", start, end) + 1 or data.find(separator.encode() + b' "', start) >= 0
    ):
        return None
    header = layout.header.cells if layout.header else [""]
    suspects = columns[-1].matching(["", header[-1].strip()])
    suspects = np.unique(np.concatenate([suspects, suspects + 1, np.arange(size - 4, size)]))
    suspects = suspects[(suspects + first.line > head[-1].line) & (suspects < size)]
    texts = zip(*(column.rough_texts(suspects) for column in columns), strict=True)
    rows = head + [Row(first.line + i, list(cells)) for i, cells in zip(suspects.tolist(), texts, strict=True)]
    layout = find_layout(rows, options, known)
    lines = np.arange(first.line, first.line + size)
    if dropped := {row.line for row in rows if row.line >= first.line} - {row.line for row in layout.body}:
        kept = ~np.isin(lines, list(dropped))
        columns, lines = [column.filtered(kept) for column in columns], lines[kept]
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
    separator = SEPARATORS.get(options.sep or "", "\t" if options.sep == "\\t" else options.sep)
    if declared := SEPARATOR_LINE.match(data):
        separator, data = separator or declared[1].decode(), data[declared.end() - 1 :]
    first = next(lines_of(data), "").strip()
    separator = separator or ("\x1f" if first.strip('"') in known else _guess_separator(data, options))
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
