"""Surveying the workbooks that are zip archives: xlsx, xlsb and ods."""

import io
import zlib
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from ....base.errors import TreelabError
from .ods import CONTENT, survey_ods
from .parts import unpacked
from .survey import Survey
from .xlsx import survey_xlsx

# zipfile raises RuntimeError for a password or an unknown compression, and KeyError for a part that is missing.
DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, LookupError, ValueError, ParseError, ExpatError)


def survey_archive(data: bytes) -> Survey:
    try:
        archive = ZipFile(io.BytesIO(data))
        names = archive.namelist()
        if CONTENT in names:
            return survey_ods(archive, data)
        if any(name.lower().endswith("workbook.xml") for name in names):
            return survey_xlsx(archive, data)
        # Of an xlsb file, only the size of each part can be told.
        for name in names:
            if name.endswith(".bin"):
                unpacked(archive, name)
        return Survey(data)
    except TreelabError:
        raise
    except DAMAGE as error:
        raise TreelabError(f"this is not a workbook that can be read ({error}).") from None
