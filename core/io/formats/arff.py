"""Weka's ARFF files."""

import re
from collections.abc import Collection
from dataclasses import replace

from ...base.errors import TreelabError
from ..cells import Sheet
from ..layout import Layout, sheet_of
from ..options import ReadOptions
from ..rows import Row
from .delimited import lines_of, to_utf8

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
VALUE = re.compile(rf"{QUOTED}|%.*|[^\s,]+")


def _values(line: str) -> list[str]:
    found = [value for value in VALUE.findall(line) if not value.startswith("%")]
    return [re.sub(r"\\(.)", r"\1", value[1:-1]) if value[0] in "'\"" else value for value in found]


def _sparse(number: int, line: str, zeros: list[str]) -> list[str]:
    """A row such as {1 x, 3 y}. A value that is left out is 0, or a nominal attribute's first label."""
    cells = zeros.copy()
    values = _values(line.strip("{}"))
    try:
        for index, value in zip(values[::2], values[1::2], strict=True):
            cells[int(index)] = value
    except (ValueError, IndexError):
        raise TreelabError(f"line {number} is not a valid sparse ARFF row.") from None
    return cells


def _cells(number: int, line: str, zeros: list[str]) -> list[str]:
    return _sparse(number, line, zeros) if line.startswith("{") else _values(line)


def read_arff(data: bytes, options: ReadOptions, known: Collection[str]) -> Sheet:
    names: list[str] = []
    # What a sparse row means by leaving each attribute out.
    zeros: list[str] = []
    nominal: set[int] = set()
    body: list[Row] = []
    in_data = False
    text, _ = to_utf8(data, options.encoding)
    for number, line in enumerate(map(str.strip, lines_of(text)), 1):
        if in_data and (cells := _cells(number, line, zeros)):
            if len(cells) != len(names):
                raise TreelabError(f"line {number} has {len(cells)} values for {len(names)} attributes.")
            body.append(Row(number, cells))
        elif match := ATTRIBUTE.match(line):
            name, kind = match.groups()
            labels = _values(kind.strip("{} ")) if kind.startswith("{") else []
            if labels:
                nominal.add(len(names))
            names.append("".join(_values(name)))
            zeros.append(labels[0] if labels else "0")
        in_data = in_data or line.lower().startswith("@data")
    if not body or not names:
        raise TreelabError("the ARFF file has no rows after @data.")
    sheet = sheet_of(Layout(Row(0, names), body, len(names), []))
    return replace(sheet, form="ARFF", declared=frozenset(nominal), separator=",")
