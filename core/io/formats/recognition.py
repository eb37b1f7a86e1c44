"""Which format a file is in. It is known by its content, since files are often misnamed."""

import codecs
import io
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from importlib import import_module

from ...base.errors import TreelabError
from ...base.notes import Part, Setting
from ..cells import Sheet
from ..options import ReadOptions

SAVE_AS_TABLE = "Save the table as CSV or Parquet."
UNPACK = "Unpack it, and open the table inside."


@dataclass(frozen=True)
class Readable:
    """A format with a reader. Its module is imported on need, since most bring a large library with them."""

    module: str
    reader: str

    def read(self, data: bytes, options: ReadOptions, known: Collection[str]) -> Sheet:
        sheet: Sheet = getattr(import_module(f".{self.module}", __package__), self.reader)(data, options, known)
        return sheet


@dataclass(frozen=True)
class Refused:
    """A format that is known only so that it can be named."""

    name: str
    advice: str = SAVE_AS_TABLE
    # Whether a text table could happen to look like it.
    is_text: bool = False

    def read(self, data: bytes, options: ReadOptions, known: Collection[str]) -> Sheet:
        parts: list[Part] = [f"this is {self.name}, which treelab does not read as a table. {self.advice}"]
        if self.is_text:
            parts += [" If it is a text table after all, give ", Setting("sep"), "."]
        raise TreelabError(*parts, code="format-not-read")


@dataclass(frozen=True)
class Database:
    """A format that holds several tables and runs its own queries."""

    start: bytes
    module: str
    reader: str
    # How the names of the files end that lie beside it and hold its latest changes.
    journal_endings: tuple[str, ...]

    def read(self, data: bytes, journals: Mapping[str, bytes], options: ReadOptions, known: Collection[str]) -> Sheet:
        reader = getattr(import_module(f".database.{self.module}", __package__), self.reader)
        sheet: Sheet = reader(data, journals, options, known)
        return sheet


DATABASES = (
    Database(rb"SQLite format 3\0", "sqlite", "read_sqlite", ("-wal", "-journal")),
    Database(rb".{8}DUCK.{0,3}\0", "duck", "read_duckdb", (".wal",)),
)

Format = Readable | Refused

TEXT_TABLE = Readable("delimited", "read_delimited")
WORKBOOK = Readable("workbook", "read_workbook")
JSON = Readable("json_tables", "read_json")
ARFF = Readable("arff", "read_arff")

# By how each starts. Where the first bytes are plain letters, the pattern goes on to some that no text has.
BINARY: dict[bytes, Format] = {
    rb"PAR1(?:[\x00\x15]|.*PAR1\Z)": Readable("parquet", "read_parquet"),
    rb"ARROW1\0|FEA1\0|\xff\xff\xff\xff": Readable("feather", "read_feather"),
    rb"\xd0\xcf\x11\xe0": WORKBOOK,
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01": Readable("statistical", "read_stata"),
    rb"\0{12}\xc2\xea\x81\x60": Readable("statistical", "read_sas"),
    rb"HEADER RECORD\*{7}LIB": Readable("statistical", "read_sas_transport"),
    rb"\$FL[23]@|.{0,40}ASCII SPSS PORT FILE": Readable("statistical", "read_spss"),
    rb"\0{12}\xc2\xea\x81\x63": Refused("a SAS catalog of formats", "Open the .sas7bdat file."),
    rb"\*\*COMPRESSED\*\*": Refused("a SAS CPORT file"),
    rb"PARE[^ -~]": Refused("an encrypted Parquet file"),
    rb"\0\x01\0\0Standard (?:Jet|ACE)": Refused("an Access database"),
    rb"\x80[\x02-\x05].*\.\Z": Refused("a Python pickle"),
    rb"RD[ABX][23]\n|[XB]\n\0\0\0[\x02\x03]": Refused("an R data file (RData or RDS)"),
    rb"MATLAB \d\.\d MAT-file": Refused("a MATLAB file"),
    rb"\x89HDF": Refused("an HDF5 file"),
    rb"CDF[\x01\x02\x05]": Refused("a NetCDF file"),
    rb"\x93NUMPY": Refused("a NumPy array"),
    rb"ORC[^ -~\t\r\n].*ORC.\Z": Refused("an ORC file"),
    rb"Obj\x01": Refused("an Avro file"),
    rb"[\x03\x30\x83\x8b].[\x01-\x0c][\x01-\x1f].{8}\0\0": Refused("a dBase file"),
    rb"%PDF-\d": Refused("a PDF document"),
    rb"\{\\rtf": Refused("an RTF document"),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*": Refused("a picture"),
    rb"BZh\d1AY&SY": Refused("a bzip2 archive", UNPACK),
    rb"\xfd7zXZ": Refused("an xz archive", UNPACK),
    rb"\x28\xb5\x2f\xfd": Refused("a Zstandard archive", UNPACK),
    rb"\x04\x22\x4d\x18": Refused("an LZ4 archive", UNPACK),
    rb"7z\xbc\xaf": Refused("a 7-Zip archive", UNPACK),
    rb"Rar!\x1a": Refused("a RAR archive", UNPACK),
    rb".{257}ustar(?:\0|  \0)": Refused("a tar archive", UNPACK),
}

ARFF_START = re.compile(rb"(?:\s|%[^\r\n]*+)*+@relation", re.IGNORECASE)
NUMBER = rb"[-+]?[\d.]++(?:e[-+]?\d+)?"
LIBSVM_ROW = rb"%b(?:,\d+)*(?:[ \t]+(?:qid|\d+):%b)++[ \t]*(?:#[^\n]*+)?(?:\r?\n|\Z)" % (NUMBER, NUMBER)
# A row whose features are all zero is its label alone.
LIBSVM_FILLER = rb"(?:#[^\n]*+\n|%b[ \t]*\r?\n)*+" % NUMBER
TEXT: dict[bytes, Format] = {
    rb'\{\s*"format"\s*:\s*"treelab"': Refused("a treelab model", "Name a file of rows here."),
    # An object's first key, a list of objects or lists, an empty file of either, or a line that is one list.
    rb'\{\s*"[^"\n]*"\s*:|\[\s*[\[{]|(?:\[\s*\]|\{\s*\})\s*\Z|\[\s*["\d-][^\]]*+\]\s*(?:\Z|\n\[)': JSON,
    # Objects after a comment or a code fence. The reader says which line is not JSON.
    rb'(?:[\s\[{]*+(?://|/\*|#|```)[^\n]*+)++[\s\[]*+\{\s*"[^"\n]*"\s*:': JSON,
    rb"(?:<[?!][^>]*+>\s*)*<(?:html|table|head|body|meta)[\s>].*</|<!doctype html": Refused(
        "an HTML page", is_text=True
    ),
    rb"<\?xml|<[a-z!][^\n]*>.*</[\w:.-]+>\s*\Z": Refused("an XML document", is_text=True),
    rb"version https://git-lfs": Refused("a Git LFS pointer", "Fetch the file itself with git lfs pull."),
    rb"%%MatrixMarket": Refused("a Matrix Market file"),
    rb"(?:%b%b(?:\s*\Z)?){2}" % (LIBSVM_FILLER, LIBSVM_ROW): Refused("a libsvm (svmlight) file", is_text=True),
}
# Other zip files than workbooks, by a member that each has.
ZIPPED = {
    "word/document.xml": Refused("a Word document"),
    "ppt/presentation.xml": Refused("a PowerPoint file"),
    "Index/Document.iwa": Refused("an Apple Numbers file"),
}
# How much of a UTF-16 file is decoded to find its format.
START = 200_000


def _zip_format(data: bytes) -> Format:
    import zipfile

    try:
        members = zipfile.ZipFile(io.BytesIO(data)).namelist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return Refused("a damaged workbook or zip archive", "It may have been cut short; fetch or save it again.")
    for member, form in ZIPPED.items():
        if member in members:
            return form
    if "content.xml" in members or any(name.lower().startswith(("xl/", "xl\\")) for name in members):
        return WORKBOOK
    if members and all(name.endswith(".npy") for name in members):
        return Refused("a NumPy archive")
    return Refused("a zip archive", UNPACK)


def database_of(data: bytes) -> Database | None:
    return next((database for database in DATABASES if re.match(database.start, data, re.DOTALL)), None)


def format_of(data: bytes, options: ReadOptions) -> Format:
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zip_format(data)
    for start, form in BINARY.items():
        if re.match(start, data, re.DOTALL):
            return form
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data[:START].decode("utf-16", "ignore").encode()
    text = data.removeprefix(codecs.BOM_UTF8).lstrip()
    if ARFF_START.match(text):
        return ARFF
    if options.sep is None:
        for start, form in TEXT.items():
            if re.match(start, text, re.DOTALL | re.IGNORECASE):
                return form
    return TEXT_TABLE


def read_any(data: bytes, options: ReadOptions, known: Collection[str]) -> Sheet:
    form = format_of(data, options)
    if options.first_rules and isinstance(form, Refused) and form.is_text:
        # The first rules took any text for a table.
        form = TEXT_TABLE
    sheet = form.read(data, options, known)
    if options.first_rules and form is JSON and not set(known) & set(sheet.names):
        return TEXT_TABLE.read(data, options, known)
    return sheet
