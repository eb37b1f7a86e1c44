"""Surveying an ods file: how far each sheet reaches, its merged cells, and its percentages and padded numbers."""

import io
import re
from dataclasses import dataclass, field
from xml.parsers import expat
from zipfile import ZipFile

from ....base.errors import TreelabError
from .parts import unpacked
from .survey import Area, SheetSurvey, Survey, size_refusal
from .values import PERCENT

CONTENT = "content.xml"
MANIFEST = "META-INF/manifest.xml"
CELLS = ("table:table-cell", "table:covered-table-cell")
# A file with none of these is a plain grid, no larger than its markup, and is spared the slow walk.
WORTH_A_WALK = (rb'-spanned="', rb'="percentage"', rb'min-integer-digits="(?![01]")', rb'-repeated="\d\d')
# No code has more digits than a spreadsheet keeps.
MOST_PADDING = 30


@dataclass
class _Table:
    name: str
    # Where its rows start and end in the markup.
    start: int = 0
    end: int = 0
    height: int = 0
    width: int = 0
    filled: int = 0
    merged: list[Area] = field(default_factory=list)
    formats: list[tuple[Area, str]] = field(default_factory=list)
    # The style of the cells that name none, for each run of columns.
    column_styles: list[tuple[range, str]] = field(default_factory=list)


def _next_run(last: range, attributes: dict[str, str], of: str) -> range:
    return range(last.stop, last.stop + int(attributes.get(f"table:number-{of}-repeated", 1)))


class _Walk:
    """One pass over the markup. A row or a cell may stand for many, which are counted but never laid out."""

    def __init__(self, markup: bytes) -> None:
        self.tables: list[_Table] = []
        self._rows = self._columns = range(0)
        self._style = ""
        # The number format of each style that pads with zeros.
        self._paddings: dict[str, str] = {}
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.Parse(markup, True)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in CELLS:
            self._columns = _next_run(self._columns, attributes, "columns")
            self._cell(self.tables[-1], attributes)
        elif tag == "table:table-row":
            self._rows = _next_run(self._rows, attributes, "rows")
            self._columns = range(0)
        elif tag == "table:table-column":
            self._columns = _next_run(self._columns, attributes, "columns")
            if (style := attributes.get("table:default-cell-style-name", "")) in self._paddings:
                self.tables[-1].column_styles.append((self._columns, style))
        elif tag == "table:table":
            self.tables.append(_Table(attributes.get("table:name", ""), self._parser.CurrentByteIndex))
            self._rows = self._columns = range(0)
        elif tag == "number:number-style":
            self._style = attributes.get("style:name", "")
        elif tag == "number:number" and self._style:
            digits = int(attributes.get("number:min-integer-digits", 1))
            if 1 < digits <= MOST_PADDING and attributes.get("number:decimal-places", "0") == "0":
                self._paddings[self._style] = "0" * digits
        elif tag == "style:style" and (padding := self._paddings.get(attributes.get("style:data-style-name", ""))):
            self._paddings[attributes["style:name"]] = padding

    def _end(self, tag: str) -> None:
        if tag == "table:table":
            self.tables[-1].end = self._parser.CurrentByteIndex
        elif tag == "number:number-style":
            self._style = ""

    def _cell(self, table: _Table, attributes: dict[str, str]) -> None:
        kind = attributes.get("office:value-type")
        if kind is None:
            return
        rows, columns = self._rows, self._columns
        table.height = rows.stop
        table.width = max(table.width, columns.stop)
        table.filled += len(rows) * len(columns)
        down = int(attributes.get("table:number-rows-spanned", 1))
        across = int(attributes.get("table:number-columns-spanned", 1))
        if down > 1 or across > 1:
            table.merged.append(
                Area(range(rows.start, rows.start + down), range(columns.start, columns.start + across))
            )
        if kind == "percentage":
            table.formats.append((Area(rows, columns), PERCENT))
        elif self._paddings:
            of_column = next((style for run, style in table.column_styles if columns.start in run), "")
            if padding := self._paddings.get(attributes.get("table:style-name", of_column)):
                table.formats.append((Area(rows, columns), padding))


def _emptied(archive: ZipFile, markup: bytes, tables: list[_Table]) -> bytes:
    """The workbook with nothing on these sheets. calamine lays out every sheet of an ods file as it opens it."""
    for table in reversed(tables):
        opening = re.compile(rb'(?:[^">]|"[^"]*")*+>').match(markup, table.start)
        if opening is None:
            raise TreelabError(f"the sheet '{table.name}' is damaged.")
        markup = markup[: opening.end()] + markup[table.end :]
    packed = io.BytesIO()
    with ZipFile(packed, "w") as copy:
        for name in ("mimetype", MANIFEST):
            copy.writestr(name, unpacked(archive, name))
        copy.writestr(CONTENT, markup)
    return packed.getvalue()


def survey_ods(archive: ZipFile, data: bytes) -> Survey:
    markup = unpacked(archive, CONTENT)
    # A file with a password holds no markup, and calamine says so.
    if not any(re.search(sign, markup) for sign in WORTH_A_WALK):
        return Survey(data)
    tables = _Walk(markup).tables
    sheets = {}
    for table in tables:
        refusal = size_refusal(table.height, table.width, table.filled)
        sheets[table.name] = SheetSurvey(table.filled, refusal, table.formats.copy, table.merged)
    if too_large := [table for table in tables if sheets[table.name].refusal]:
        data = _emptied(archive, markup, too_large)
    return Survey(data, sheets)
