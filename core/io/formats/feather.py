"""Feather files, which are Arrow's own format, as a file or as a stream."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa

from ..cells import Sheet
from ..options import ReadOptions
from ..size import check_expansion
from .arrow_tables import arrow_sheet, check_shape, refusing_damage

# The first four bytes of an LZ4 frame and of a Zstandard frame.
FRAME_STARTS = (0x184D2204, 0xFD2FB528)
LARGEST_BUFFER = 1 << 40


def _expanded_bytes(data: bytes) -> int:
    """Each compressed buffer declares its length in the 8 bytes before its frame. pyarrow does not tell it."""
    words = np.frombuffer(data, "<i8", len(data) // 8)
    halves = words.view("<u4").reshape(-1, 2)
    starts = np.flatnonzero(np.isin(halves[1:, 0], FRAME_STARTS)) + 1
    # A whole number that happens to equal a frame's start has nothing in its upper half.
    lengths = words[starts[halves[starts, 1] != 0] - 1]
    return int(lengths[(lengths > 0) & (lengths < LARGEST_BUFFER)].sum())


def _table(data: bytes) -> pa.Table:
    if data.startswith(b"FEA1"):
        from pyarrow import feather

        return feather.read_table(pa.BufferReader(data))
    opened = pa.ipc.open_file if data.startswith(b"ARROW1") else pa.ipc.open_stream
    return opened(pa.BufferReader(data)).read_all()


def read_feather(data: bytes, options: ReadOptions, known: Collection[str]) -> Sheet:
    check_expansion(_expanded_bytes(data), len(data))
    with refusing_damage("Feather"):
        table = _table(data)
        # So far a blank or a truth has taken one bit at most.
        check_shape(table.num_rows, table.num_columns)
        # Arrow takes the file's bytes as they are, and would follow a damaged offset anywhere.
        table.validate(full=True)
        return arrow_sheet(table, "Feather", options)
