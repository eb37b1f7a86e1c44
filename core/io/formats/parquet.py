"""Parquet files, and folders of them."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from ...base.errors import TreelabError, counted, listing
from ...base.parallel import threads
from ...base.progress import checkpoint
from ..cells import Sheet
from ..options import ReadOptions
from ..size import ALWAYS_FITS, BYTES_PER_CELL, check_expansion
from .arrow_tables import arrow_sheet, check_shape, refusing_damage

# What a folder's name holds in place of a blank.
BLANK_PARTITION = "__HIVE_DEFAULT_PARTITION__"
# How many rows of text are measured at a time: as codes, and as text that has to be expanded for it.
CODED_BATCH = 1 << 18
EXPANDED_BATCH = 256


def _chunks(metadata: parquet.FileMetaData) -> Iterator[tuple[int, parquet.ColumnChunkMetaData]]:
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        for index in range(metadata.num_columns):
            yield index, group.column(index)


def _expanded_bytes(array: pa.Array) -> int:
    """How large the array would be with every code replaced by its text."""
    if pa.types.is_dictionary(array.type):
        return int(pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0)
    if pa.types.is_struct(array.type):
        return sum(map(_expanded_bytes, array.flatten()))
    if pa.types.is_nested(array.type):
        return _expanded_bytes(array.values)
    return int(array.nbytes)


def _text_sizes(data: bytes, metadata: parquet.FileMetaData) -> Iterator[int]:
    """A file stores a text once however many rows hold it, and does not declare what that comes to."""
    texts = [chunk for _, chunk in _chunks(metadata) if chunk.physical_type == "BYTE_ARRAY"]
    at_most = sum(chunk.num_values * chunk.total_uncompressed_size for chunk in texts)
    if at_most <= ALWAYS_FITS:
        yield at_most
        return
    paths = {chunk.path_in_schema for chunk in texts}
    # pyarrow cannot give codes for text that is stored as differences.
    differenced = {chunk.path_in_schema for chunk in texts if any("DELTA" in name for name in chunk.encodings)}
    coded = paths - differenced
    file = parquet.ParquetFile(pa.BufferReader(data), metadata=metadata, read_dictionary=list(coded))
    for columns, rows in ((coded, CODED_BATCH), (differenced, EXPANDED_BATCH)):
        if columns:
            for batch in file.iter_batches(rows, columns=list(columns)):
                yield sum(map(_expanded_bytes, batch.columns))


def _check_size(files: Collection[bytes]) -> None:
    """Refuse what would not fit: first by what the files declare, and then by measuring their text."""
    declared = [parquet.read_metadata(pa.BufferReader(data)) for data in files]
    check_shape(sum(each.num_rows for each in declared), max(each.num_columns for each in declared))
    stored = sum(map(len, files))
    size = 0
    for metadata in declared:
        for index, chunk in _chunks(metadata):
            width = max(BYTES_PER_CELL, metadata.schema.column(index).length)
            size += max(chunk.total_uncompressed_size, chunk.num_values * width)
    check_expansion(size, stored)
    text_size = 0
    for data, metadata in zip(files, declared, strict=True):
        for part in _text_sizes(data, metadata):
            checkpoint()
            text_size += part
            check_expansion(text_size, stored)


def _table(data: bytes, options: ReadOptions) -> pa.Table:
    # In nanoseconds, the old INT96 timestamps of Spark and Impala wrap round after the year 2262.
    unit = "ns" if options.first_rules else "us"
    return parquet.ParquetFile(pa.BufferReader(data), coerce_int96_timestamp_unit=unit).read(
        use_threads=threads(None) > 1
    )


def read_parquet(data: bytes, options: ReadOptions, known: Collection[str]) -> Sheet:
    with refusing_damage("Parquet"):
        _check_size([data])
        return arrow_sheet(_table(data, options), "Parquet", options)


def _with_partitions(table: pa.Table, name: str) -> pa.Table:
    """A folder such as year=2020 holds a column that its files leave out. It is text, to be typed as any text is."""
    for folder in reversed(PurePosixPath(name).parent.parts):
        column, equals, value = map(unquote, folder.partition("="))
        if equals and column not in table.column_names:
            cell = pa.scalar(None if value == BLANK_PARTITION else value, pa.string())
            # It goes first, since the last column is taken for the target.
            table = table.add_column(0, column, pa.repeat(cell, table.num_rows))
    return table


def read_parquet_folder(files: Mapping[str, bytes], options: ReadOptions) -> Sheet:
    """`files` holds each file's bytes, by its path within the folder."""
    with refusing_damage("Parquet"):
        _check_size(files.values())
        tables = {name: _with_partitions(_table(data, options), name) for name, data in files.items()}
    first = next(iter(tables))
    for name, table in tables.items():
        if unshared := set(table.column_names) ^ set(tables[first].column_names):
            columns = listing([f"'{column}'" for column in sorted(unshared)])
            raise TreelabError(f"{first} and {name} are not parts of one table: only one of them has {columns}.")
    try:
        whole = pa.concat_tables(tables.values(), promote_options="permissive")
    except (pa.ArrowInvalid, pa.ArrowTypeError) as error:
        raise TreelabError(f"the folder's files disagree on a column's type ({error}).") from None
    with refusing_damage("Parquet"):
        sheet = arrow_sheet(whole, "Parquet", options)
    return replace(sheet, form=f"a folder of {counted(len(files), 'Parquet file')}")
