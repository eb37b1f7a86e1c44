"""Text tables: the encoding, the separator, and the cells of each line."""

import csv
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import filterfalse, islice

import chardet

from ...base.errors import TreelabError
from ...base.notes import Note, Setting
from ...base.progress import checkpoint
from ..cells import Sheet
from ..column_names import check_width
from ..layout import find_layout, sheet_of
from ..options import SEPARATORS, ReadOptions
from ..rows import HEAD, Agreement, Row, agreement, lines_of
from .full_width import FULL_WIDTH, check_no_twins, narrowed
from .long_cells import long_cells_allowed
from .spaced import RULE, check_spaced, spaced_rows
from .stray_quotes import check_quotes, check_spaced_quotes

# Unrestricted, chardet takes a lone € or £ in Windows-1252 for another script.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251", "gb18030", "big5", "cp932", "cp949")
# Not tried for an older model, whose categories are spelt as its file was read then.
LATER_ENCODINGS = ("cp1250", "utf-16-le", "utf-16-be")
# Windows-1250 must win clearly, with no other this close to it. Otherwise España would be read as Espańa.
CLOSE = 0.6
# From this many bytes on, pyarrow's speed repays its import.
LARGE = 1_000_000
MANY_LINES = re.compile(rb"(?:[^\n]*+\n){%d}" % (10 * HEAD))
# Taken for the separator of a table of one column, since no cell holds it.
NO_SEPARATOR = "\x1f"
# A spreadsheet pads a title to the width that it saw, which says nothing of full-width separators.
PADDED_TITLE = re.compile(r"[^,;，；\t]*+[,;]++\s*")
SEPARATOR_LINE = re.compile(rb'"?sep=([,;|\t])"?[\r\n]')


def _guess_encoding(data: bytes, first_rules: bool) -> str:
    # The rest of a file that is all ASCII has nothing to add to what its start shows.
    is_ascii = data.isascii()
    looked_at = 4096 if is_ascii else len(data)
    tried = ENCODINGS if first_rules else ENCODINGS + LATER_ENCODINGS
    best, *others = chardet.detect_all(
        data, ignore_threshold=True, max_bytes=looked_at, include_encodings=tried, prefer_superset=not is_ascii
    )
    if best["encoding"] == "Windows-1250" and others and others[0]["confidence"] > CLOSE * best["confidence"]:
        best = others[0]
    name = best["encoding"]
    if name is None:
        raise TreelabError(
            "this does not look like text, a workbook or Parquet. If it is text, give ", Setting("encoding"), "."
        )
    return name


def to_utf8(data: bytes, encoding: str | None, first_rules: bool = False) -> tuple[bytes, str]:
    """The text as UTF-8, and the name of the encoding that it had."""
    name = encoding or _guess_encoding(data, first_rules)
    if name == "ascii" and data.isascii():
        return data, name
    try:
        # Files that were joined end to end bring a byte-order mark each.
        return data.decode(name).removeprefix("\ufeff").replace("\n\ufeff", "\n").encode(), name
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise TreelabError(
            f"line {line} is not valid {name}. Give the file's encoding with ", Setting("encoding"), "."
        ) from None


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


def _agreement_under(data: bytes, separator: str, skip: int) -> Agreement:
    rows: list[Row] = []
    # The wrong separator can make a quote look unclosed. The rows before it still count.
    with suppress(TreelabError):
        rows.extend(islice(_separated(data, separator), skip, skip + HEAD))
    return agreement(rows)


def _typed_full_width(data: bytes, plain: str, options: ReadOptions, known: Collection[str]) -> str | None:
    """The separator whose full-width twin parts cells too, if that gives more rows of one width than `plain` does."""
    skip = options.skip_rows or 0
    head = "".join(filterfalse(PADDED_TITLE.fullmatch, islice(lines_of(data), skip, skip + HEAD)))
    for separator, wide in FULL_WIDTH.items():
        if wide not in head or any(wide in name for name in known):
            continue
        with_twin = _agreement_under(narrowed(head.encode(), separator), separator, 0)
        without = _agreement_under(head.encode(), plain, 0)
        # A space after each comma makes spaces fit just as well.
        if with_twin.share > 0.6 and (with_twin > without or (with_twin == without and plain == " ")):
            return separator
    return None


def _guess_separator(data: bytes, options: ReadOptions) -> str:
    """The separator under which most rows have one width. Commas lose a tie, as they also stand in text and numbers."""
    skip = options.skip_rows or 0
    agreements = {separator: _agreement_under(data, separator, skip) for separator in "\t;|,"}
    best = max(agreements, key=lambda separator: agreements[separator].share)
    share, width = agreements[best]
    if share < 1:
        lines = list(islice(lines_of(data), skip, skip + HEAD))
        # Rows that only a stray quote or a comment has made uneven are no sign of another separator.
        unquoted = "".join(line for line in lines if not line.startswith("# ")).replace('"', "").encode()
        if not options.first_rules and _agreement_under(unquoted, best, 0).share == 1:
            return best
        spaced = agreement(spaced_rows(lines, options.first_rules))
        if spaced.share > max(share, 0.6) and spaced.width >= width:
            return " "
    return best if share else ","


def _check_quotes(rows: list[Row], data: bytes, separator: str, options: ReadOptions) -> list[Note]:
    if options.first_rules or b'"' not in data:
        return []
    rows = [row for row in rows if row.line > (options.skip_rows or 0)]
    return check_quotes(rows, separator, agreement(rows[:HEAD]).width)


def _read_small(data: bytes, separator: str, options: ReadOptions, known: Collection[str]) -> Sheet:
    rows = list(_separated(data, separator))
    notes = _check_quotes(rows, data, separator, options)
    layout = find_layout(rows, options, known)
    if not options.first_rules:
        check_no_twins(layout, separator)
    sheet = sheet_of(layout)
    return replace(sheet, notes=sheet.notes + notes)


def _read_large(data: bytes, separator: str, options: ReadOptions, known: Collection[str]) -> Sheet | None:
    """None if the file is not regular enough for pyarrow."""
    from .large_text import read_large

    head = list(islice(_separated(data, separator), (options.skip_rows or 0) + HEAD))
    _check_quotes(head, data, separator, options)
    return read_large(data, separator, head, options, known)


@long_cells_allowed()
def read_delimited(data: bytes, options: ReadOptions, known: Collection[str]) -> Sheet:
    data, encoding = to_utf8(data, options.encoding, options.first_rules)
    separator = options.separator
    if declared := SEPARATOR_LINE.match(data):
        separator = separator or declared[1].decode()
        # The line's ending stays, so that the other lines keep their numbers.
        data = data[declared.end() - 1 :]
    first = next(lines_of(data), "").strip()
    notes = []
    if not options.encoding and not encoding.lower().startswith(("ascii", "utf")):
        notes.append(Note(f"Read as {encoding} text", code="encoding-guessed", overruled_by=Setting("encoding")))
    if separator is None:
        is_one_column = first.strip('"') in known
        separator = NO_SEPARATOR if is_one_column else _guess_separator(data, options)
        may_be_full_width = not is_one_column and not options.first_rules
        if may_be_full_width and (narrow := _typed_full_width(data, separator, options, known)):
            separator = narrow
            data = narrowed(data, separator)
            text = f"The full-width '{FULL_WIDTH[separator]}' parts cells, as '{separator}' does"
            notes.append(Note(text, code="full-width-separator", overruled_by=Setting("sep")))
    check_width(first.count(separator) + 1 if separator != " " else len(first.split()))
    sheet: Sheet | None = None
    if separator == " ":
        lines = list(lines_of(data))
        layout = find_layout(spaced_rows(lines, options.first_rules), options, known)
        if not options.first_rules:
            check_spaced_quotes(layout.body, lines)
        check_spaced(layout)
        sheet = sheet_of(layout)
    elif len(data) > LARGE and separator.isascii() and MANY_LINES.match(data):
        sheet = _read_large(data, separator, options, known)
    sheet = sheet or _read_small(data, separator, options, known)
    word = next((word for word, mark in SEPARATORS.items() if mark == separator), repr(separator))
    return replace(sheet, form=f"{encoding} text, {word}-separated", separator=separator, notes=notes + sheet.notes)
