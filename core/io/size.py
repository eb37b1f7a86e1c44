"""Whether a table will fit in memory, judged before it is expanded."""

import io
from typing import BinaryIO

from ..base.errors import TreelabError
from ..base.memory import free_memory

# A file's bytes, its text, its cells and its numbers are in memory together for a moment.
MEMORY_PER_BYTE = 5
# Up to this many bytes, the free memory is not asked for.
ALWAYS_FITS = 10_000_000
# A number, or a pointer to a text.
BYTES_PER_CELL = 8
# Real tables do not swell so many times over. One that does is refused from this many bytes on, even if it would fit.
MOST_SWELLING = 2000
SWOLLEN = 500_000_000


def check_fits(size: int, what: str = "the table") -> None:
    """Refuse `size` bytes of expanded data, unless there is room to work on them."""
    if size > ALWAYS_FITS and size > (room := free_memory() // MEMORY_PER_BYTE):
        raise TreelabError(
            f"{what} is too large for the free memory, which has room for about {room / 1e6:,.0f} MB of data. "
            "Take a sample of its rows, or fewer columns.",
            code="too-large",
        )


def check_expansion(size: int, stored: int) -> None:
    """For a compressed file of `stored` bytes, which holds at least `size` bytes of data."""
    if size > max(SWOLLEN, MOST_SWELLING * stored):
        raise TreelabError(
            f"the table is too large: its {stored:,} bytes would expand to {size / 1e6:,.0f} MB or more, nearly all "
            "of it repeats. Take a sample of its rows, or leave out the columns that repeat.",
            code="too-large",
        )
    check_fits(size, "the table, once expanded,")


def check_cells_fit(rows: int, columns: int, bytes_per_cell: int = BYTES_PER_CELL) -> None:
    """For a file that declares its shape, which may be far larger than its bytes."""
    check_fits(rows * columns * bytes_per_cell, f"a table of {rows:,} rows by {columns:,} columns")


def read_while_it_fits(stream: io.BufferedIOBase | BinaryIO) -> bytes:
    """For a stream whose size is not known ahead."""
    parts: list[bytes] = []
    while part := stream.read(ALWAYS_FITS):
        parts.append(part)
        check_fits(sum(map(len, parts)))
    return b"".join(parts)
