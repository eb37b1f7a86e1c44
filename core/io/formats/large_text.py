"""A large text table, read by pyarrow. Only its first rows, and those that might not be data, are judged one by one."""

import re
from collections.abc import Collection, Sequence
from itertools import islice

import numpy as np

from ...base.arrays import Bools
from ..arrow import ArrowNumbers, ArrowText, read_regular
from ..cells import Sheet
from ..layout import TAIL, Layout, find_layout
from ..options import ReadOptions
from ..rows import Row, columns_of, lines_of

Columns = Sequence[ArrowText | ArrowNumbers]
RULE_START = re.compile(rb"\n[-+|:= ]*?---")


def _regular_columns(data: bytes, separator: str, layout: Layout) -> Columns | None:
    start = sum(len(line.encode()) for line in islice(lines_of(data), layout.body[0].line - 1))
    end = len(data)
    while data[end - 1] in b"\r\n":
        end -= 1
    if separator == "|" and RULE_START.search(data, start):
        # It may be a rule between rows, which has the width of a row.
        return None
    samples = list(columns_of(layout.body))[: layout.width]
    columns = read_regular(memoryview(data)[start:end], separator, samples)
    if columns is None or data.find(b'"', start) < 0:
        return columns
    # A quote can hide a line break, and then rows would be given the wrong lines.
    if len(columns[0]) != data.count(b"\n", start, end) + 1:
        return None
    if any(isinstance(column, ArrowText) and column.has_quote_after_space() for column in columns):
        return None
    return columns


def _suspects(columns: Columns, header: Row | None) -> Bools:
    """The rows that might not be data."""
    # Past its first cell, a caption or an empty row has only blanks, and a repeated header only names.
    words = ["", *header.filled] if header else [""]
    suspects = np.ones(len(columns[0]), bool)
    for column in reversed(columns[1:]):
        if suspects.any():
            suspects[suspects] = column.holds_any(words, suspects)
    return suspects


def _rows_to_judge(suspects: Bools) -> Bools:
    """With the neighbours by which they are judged."""
    judged = suspects.copy()
    judged[1:] |= suspects[:-1]
    # Totals stand in the last rows that hold anything.
    judged[np.flatnonzero(~suspects)[-TAIL - 1 :]] = True
    return judged


def read_large(
    data: bytes, separator: str, head: list[Row], options: ReadOptions, known: Collection[str]
) -> Sheet | None:
    """`head` holds the first rows. None if the others are not regular enough for pyarrow."""
    layout = find_layout(head, options, known)
    columns = _regular_columns(data, separator, layout) if layout.width > 1 else None
    if columns is None:
        return None
    first_line = layout.body[0].line
    lines = np.arange(first_line, first_line + len(columns[0]))
    is_past_head = lines > head[-1].line
    suspects = _suspects(columns, layout.header)
    judged = _rows_to_judge(suspects) & is_past_head
    shown = columns
    if (suspects & is_past_head).any():
        # Only its text tells a row of NA, which is data, from an empty row.
        shown = [column.text() if isinstance(column, ArrowNumbers) else column for column in columns]
    texts = zip(*(column.rough_texts(judged) for column in shown), strict=True)
    rows = head + [Row(line, list(cells)) for line, cells in zip(lines[judged].tolist(), texts, strict=True)]
    layout = find_layout(rows, options, known)

    if dropped := {row.line for row in rows if row.line >= first_line} - {row.line for row in layout.body}:
        kept = ~np.isin(lines, list(dropped))
        columns = [column.filtered(kept) for column in columns]
        lines = lines[kept]
    return layout.sheet(columns, lines)
