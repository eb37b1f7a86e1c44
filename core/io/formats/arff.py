"""Weka's ARFF files, and KEEL's, which add a few declarations."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from ...base.errors import TreelabError, listing
from ...base.notes import Note, Setting
from ..cells import Sheet
from ..column_names import name_columns
from ..layout import Layout, sheet_of
from ..options import ReadOptions
from ..rows import Row, lines_of
from ..size import check_cells_fit
from .arff_values import Attribute, Kind, declared_cells
from .delimited import to_utf8

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
OUTPUTS = re.compile(r"@outputs?\s+(.+)", re.IGNORECASE)
VALUE = re.compile(rf"{QUOTED}|%.*|[^\s,]+")
# What begins a quote, a comment or a blank. Most rows have none.
SPECIAL = re.compile(r"""['"%?<]""")
# What stands before a comment.
UNCOMMENTED = re.compile(rf"(?:{QUOTED}|[^\s,%][^\s,]*+|[\s,])*+")
ROW_WEIGHT = re.compile(r"(?<=[\s,}])\{\s*([^\s{},'\"]+)\s*\}$")
ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}(?<![dD][89a-fA-F]..)|.)")
ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
# These are blanks only without quotes. The second is KEEL's.
BLANKS = ("?", "<null>")
WEIGHT_COLUMN = "row_weight"


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else ESCAPED.get(code, code)


def _values(line: str, options: ReadOptions) -> list[str]:
    if not SPECIAL.search(line):
        return line.replace(",", " ").split()
    values = []
    for value in VALUE.findall(line):
        if value[0] in "'\"":
            values.append(ESCAPE.sub(r"\1" if options.first_rules else _unescaped, value[1:-1]))
        elif value in BLANKS and not options.first_rules:
            values.append("")
        elif value[0] != "%":
            values.append(value)
    return values


def _uncommented(line: str) -> str:
    match = UNCOMMENTED.match(line) if "%" in line else None
    return (match[0] if match else line).strip()


def _attribute(written_name: str, declaration: str, options: ReadOptions) -> Attribute:
    name = "".join(_values(written_name, options))
    if declaration.startswith("{"):
        return Attribute(name, Kind.NOMINAL, _values(declaration.strip("{} "), options))
    kind, *rest = declaration.split(maxsplit=1)
    match kind.lower():
        case "relational":
            raise TreelabError(
                f"'{name}' is a relational attribute, with a table in each row. treelab reads flat ARFF."
            )
        case "string":
            return Attribute(name, Kind.STRING)
        case "date":
            pattern = "".join(rest)
            if re.fullmatch(QUOTED, pattern):
                [pattern] = _values(pattern, options)
            return Attribute(name, Kind.DATE, date_pattern=pattern)
    return Attribute(name, Kind.NUMBER)


@dataclass
class _Header:
    attributes: list[Attribute] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)


def _header(lines: Iterator[tuple[int, str]], options: ReadOptions) -> _Header:
    """Takes the lines up to @data."""
    header = _Header()
    for _, line in lines:
        if match := ATTRIBUTE.match(line):
            header.attributes.append(_attribute(match[1], match[2], options))
        elif match := OUTPUTS.match(line):
            header.outputs += _values(match[1], options)
        elif line.lower().startswith("@data"):
            break
    return header


def _sparse(number: int, values: list[str], zeros: list[str]) -> list[str]:
    """A row such as {1 x, 3 y}."""
    cells = zeros.copy()
    try:
        for index, value in zip(values[::2], values[1::2], strict=True):
            cells[int(index)] = value
    except (ValueError, IndexError):
        raise TreelabError(f"line {number} is not a valid sparse ARFF row.") from None
    return cells


def _body(lines: list[tuple[int, str]], zeros: list[str], options: ReadOptions) -> tuple[list[Row], dict[int, str]]:
    """The rows, and by its line the weight of each that has one."""
    rows = []
    weights = {}
    for number, line in lines:
        if line.endswith("}") and (weight := ROW_WEIGHT.search(line)):
            weights[number] = weight[1]
            line = line[: weight.start()].rstrip(", \t")
        if line.startswith("{"):
            cells = _sparse(number, _values(line.strip("{}"), options), zeros)
        else:
            cells = _values(line, options)
        if len(cells) != len(zeros):
            raise TreelabError(f"line {number} has {len(cells)} values for {len(zeros)} attributes.")
        rows.append(Row(number, cells))
    return rows, weights


def _target(outputs: list[str], names: list[str], notes: list[Note]) -> str | None:
    by_folded = {name.casefold(): name for name in names}
    found = [name if name in names else by_folded.get(name.casefold()) for name in outputs]
    if None in found:
        raise TreelabError(f"@outputs names '{outputs[found.index(None)]}', which is not an attribute.")
    if len(found) > 1:
        text = f"The file has the outputs {listing(found)}, and a tree predicts one. Leave out the others with "
        notes.append(Note(text, Setting("ignore"), code="several-outputs"))
    return found[-1] if found else None


def _declared_sheet(header: _Header, rows: list[Row], weights: dict[int, str]) -> Sheet:
    notes: list[Note] = []
    attributes = list(header.attributes)
    columns = list(zip(*(row.cells for row in rows), strict=True))
    if weights:
        attributes.append(Attribute(WEIGHT_COLUMN, Kind.NUMBER))
        columns.append(tuple(weights.get(row.line, "1") for row in rows))
    names = [attribute.name for attribute in attributes]
    cells = [declared_cells(attribute, values, notes) for attribute, values in zip(attributes, columns, strict=True)]
    target = _target(header.outputs, names, notes)
    sheet = name_columns(names, cells, np.array([row.line for row in rows]), notes)
    return replace(sheet, target=target, weight=sheet.names[-1] if weights else None)


def read_arff(data: bytes, options: ReadOptions, known: Collection[str]) -> Sheet:
    text, _ = to_utf8(data, options.encoding, options.first_rules)
    lines = enumerate(map(_uncommented, lines_of(text)), 1)
    header = _header(lines, options)
    attributes = header.attributes
    filled = [(number, line) for number, line in lines if line.strip(",")]
    if not filled or not attributes:
        raise TreelabError("the ARFF file has no rows after @data.")
    # Sparse rows are far larger than their text.
    check_cells_fit(len(filled), len(attributes))
    rows, weights = _body(filled, [attribute.zero for attribute in attributes], options)
    if options.first_rules:
        # They took only the names and which attributes are nominal, and guessed the rest.
        sheet = sheet_of(Layout(Row(0, [attribute.name for attribute in attributes]), rows, len(attributes), []))
    else:
        sheet = _declared_sheet(header, rows, weights)
    nominal = frozenset(index for index, attribute in enumerate(attributes) if attribute.labels)
    return replace(sheet, form="ARFF", declared=nominal, separator=",")
