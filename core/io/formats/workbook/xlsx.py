"""Surveying an xlsx file: how far each sheet really reaches, and its cells' number formats."""

import posixpath
import re
from functools import cache, partial
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from ....base.errors import TreelabError
from ...size import ALWAYS_FITS, check_fits
from .parts import unpacked
from .survey import Area, Formats, SheetSurvey, Survey, one_cell, size_refusal
from .values import changes_meaning

# The formats that a file uses without spelling them out. The others among them change no meaning.
BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
# The column of each cell that holds something. A sheet's declared dimension may be wrong, and calamine ignores it.
FILLED_COLUMN = re.compile(rb' r="([A-Z]++)\d++"[^>]*+(?<!/)>')
# The row of such a cell, taking in all the cells that follow it in that row.
FILLED_ROW = re.compile(rb' r="[A-Z]++(\d++)"[^>]*+(?<!/)>(?:[^ ]*+ (?!r="[A-Z]++(?!\1")))*+')
# A cell that does not open with its place, or whose style does not come next.
UNUSUAL_CELL = re.compile(rb'<c(?:>|\s(?!r="[A-Z]++\d++"(?: s="|(?: t="\w++")?/?>)))')
DEFAULT_STYLE = "0"
SHARED_TEXT_USE = re.compile(rb' t="s"[^>]*+><(?:\w+:)?v>(\d+)')
SHARED_TEXT_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>")


@cache
def _column_number(letters: str) -> int:
    """A is 1, and AA is 27."""
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def _telling_styles(styles: bytes) -> dict[str, str]:
    """The number format of each style whose format changes a cell's meaning, by the style's number."""
    root = ElementTree.fromstring(styles)
    codes = dict(BUILT_IN_FORMATS)
    for own in root.iterfind("{*}numFmts/{*}numFmt"):
        codes[own.get("numFmtId", "")] = own.get("formatCode", "")
    used = [codes.get(style.get("numFmtId", ""), "") for style in root.iterfind("{*}cellXfs/{*}xf")]
    return {str(number): code for number, code in enumerate(used) if changes_meaning(code)}


def _formats(archive: ZipFile, part: str, styles: dict[str, str]) -> Formats:
    if not styles:
        return []
    markup = unpacked(archive, part)
    if DEFAULT_STYLE in styles or b"<c " not in markup or UNUSUAL_CELL.search(markup):
        return _parsed_formats(markup, styles)
    # Nearly every program writes a cell's place and then its style, and a search finds those far faster than a parser.
    styled = re.compile(f'<c r="([A-Z]+)([0-9]+)" s="({"|".join(styles)})"'.encode())
    return (
        (one_cell(int(row) - 1, _column_number(letters.decode()) - 1), styles[style.decode()])
        for letters, row, style in styled.findall(markup)
    )


def _parsed_formats(markup: bytes, styles: dict[str, str]) -> Formats:
    found: list[tuple[Area, str]] = []
    row = column = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        # A row or a cell that gives no place follows the one before.
        nonlocal row, column
        if tag == "c" or tag.endswith(":c"):
            place = attributes.get("r")
            column = _column_number(place.rstrip("0123456789")) if place else column + 1
            if code := styles.get(attributes.get("s", DEFAULT_STYLE)):
                found.append((one_cell(row - 1, column - 1), code))
        elif tag == "row" or tag.endswith(":row"):
            row = int(attributes.get("r", row + 1))
            column = 0

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    try:
        parser.Parse(markup, True)
    except (expat.ExpatError, ValueError) as error:
        raise TreelabError(f"the sheet is damaged ({error}).") from None
    return found


def _survey_sheet(archive: ZipFile, part: str, styles: dict[str, str], text_sizes: list[int]) -> SheetSurvey:
    try:
        markup = unpacked(archive, part)
        columns = FILLED_COLUMN.findall(markup)
        # A shared text is stored once, but calamine copies it into each cell that uses it.
        if len(columns) * max(text_sizes) > ALWAYS_FITS:
            check_fits(sum(text_sizes[int(use)] for use in SHARED_TEXT_USE.findall(markup)), "its text")
    except TreelabError as refusal:
        # It has too many cells to count, and so more than any sheet that fits.
        return SheetSurvey(archive.getinfo(part).file_size, refusal)
    width = max((_column_number(letters.decode()) for letters in set(columns)), default=0)
    height = max(map(int, FILLED_ROW.findall(markup)), default=0)
    refusal_of_size = size_refusal(height, width, len(columns))
    return SheetSurvey(len(columns), refusal_of_size, partial(_formats, archive, part, styles))


def survey_xlsx(archive: ZipFile, data: bytes) -> Survey:
    # Programs differ in the case and the slashes of the parts' names.
    parts = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    book = next(name for name in parts if name.endswith("workbook.xml"))
    folder = posixpath.dirname(book)

    def part_at(path: str) -> str | None:
        return parts.get(posixpath.normpath(posixpath.join(folder, path.lower())).lstrip("/"))

    def read(path: str) -> bytes:
        part = part_at(path)
        return unpacked(archive, part) if part else b"<absent/>"

    styles = _telling_styles(read("styles.xml"))
    text_sizes = list(map(len, SHARED_TEXT_END.split(read("sharedStrings.xml"))))
    links = ElementTree.fromstring(read("_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    sheets = {}
    for sheet in ElementTree.fromstring(read("workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        link_id = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        if part := part_at(targets.get(link_id, "")):
            sheets[sheet.get("name", "")] = _survey_sheet(archive, part, styles, text_sizes)
    return Survey(data, sheets)
