"""Unpacking one part of a zip archive, if there is room for it."""

from zipfile import ZipFile

from ...size import check_fits


def unpacked(archive: ZipFile, name: str) -> bytes:
    size = archive.getinfo(name).file_size
    check_fits(size, f"'{name}', which unpacks to {size / 1e6:,.0f} MB,")
    # zipfile stops at the declared size, so a part that is really larger fails its checksum before it is expanded.
    with archive.open(name) as part:
        return part.read(size + 1)
