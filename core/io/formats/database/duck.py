"""DuckDB files, and DuckDB as the engine for a query over any other table."""

from collections.abc import Collection, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from ....base.errors import TreelabError
from ....base.memory import free_memory
from ....base.progress import checkpoint
from ...cells import Sheet
from ...options import ReadOptions
from ...size import check_fits
from .reading import (
    BATCH,
    SECONDS_BETWEEN_CHECKS,
    Relation,
    database_sheet,
    failure,
    not_a_select,
    private_copy,
    quoted,
)

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

SETTINGS = {
    "autoinstall_known_extensions": "false",
    "autoload_known_extensions": "false",
    "allow_persistent_secrets": "false",
    "python_enable_replacements": "false",
    # Nothing spills to disk.
    "temp_directory": "",
    # With more, a join or a GROUP BY gives its rows in another order each time, and so another hold-out.
    "threads": "1",
}
LOCKS = """
    SET enable_progress_bar = false;
    SET TimeZone = 'UTC';
    SET enable_external_access = false;
    SET disabled_filesystems = 'LocalFileSystem';
    SET lock_configuration = true;
"""
# As DuckDB counts when it compares intervals.
DAYS_A_MONTH = 30


def _reason(error: Exception) -> str:
    """Without the copy of the query that follows DuckDB's message."""
    return " ".join(str(error).partition("\nLINE ")[0].split())


def _with_durations(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """An interval, such as the time between two dates, is months, days and nanoseconds."""
    if not pa.types.is_interval(column.type):
        return column

    def duration(months: int, days: int, nanoseconds: int) -> timedelta:
        return timedelta(days=months * DAYS_A_MONTH + days, microseconds=nanoseconds // 1000)

    return pa.chunked_array(
        [[None if each is None else duration(*each) for each in column.to_pylist()]], "duration[us]"
    )


class DuckDB:
    name = "DuckDB"

    def __init__(self, connection: "DuckDBPyConnection") -> None:
        self._connection = connection

    def relations(self) -> list[Relation]:
        listed = self._connection.execute(
            "SELECT table_schema, table_name, table_type FROM information_schema.tables ORDER BY ALL"
        ).fetchall()
        return [
            Relation(
                name if schema == "main" else f"{schema}.{name}", f"{quoted(schema)}.{quoted(name)}", kind == "VIEW"
            )
            for schema, name, kind in listed
        ]

    def _run(self, sql: str) -> pa.Table:
        import duckdb

        try:
            statements = self._connection.extract_statements(sql)
            if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
                raise not_a_select()
            reader = self._connection.sql(statements[0].query).to_arrow_reader(BATCH)
            batches = []
            size = 0
            for batch in reader:
                size += batch.nbytes
                check_fits(size)
                batches.append(batch)
            table = pa.Table.from_batches(batches, reader.schema)
            return pa.table([_with_durations(column) for column in table.columns], table.column_names)
        except duckdb.PermissionException:
            raise not_a_select() from None
        except (duckdb.Error, pa.ArrowException, OSError, OverflowError, UnicodeError) as error:
            raise failure(_reason(error)) from None

    def select(self, sql: str) -> pa.Table:
        """DuckDB calls nothing back as it works, so it works on another thread while this one can be stopped."""
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(self._run, sql)
            try:
                while not wait([running], SECONDS_BETWEEN_CHECKS).done:
                    checkpoint()
            finally:
                while not running.done():
                    self._connection.interrupt()
                    wait([running], SECONDS_BETWEEN_CHECKS)
            return running.result()


@contextmanager
def locked_engine(file: Path | None, tables: Mapping[str, pa.Table]) -> Iterator[DuckDB]:
    """An engine that sees the file or the tables, and nothing else on this machine or beyond it."""
    try:
        import duckdb
    except ImportError:
        raise TreelabError(
            "DuckDB files, and queries over files other than SQLite's, need a package that is not installed. "
            "Run: pip install duckdb",
            code="needs-extra",
        ) from None
    limit = f"{free_memory() // 2}B"
    try:
        connection = duckdb.connect(file or ":memory:", file is not None, {**SETTINGS, "memory_limit": limit})
        with closing(connection):
            for name, table in tables.items():
                connection.register(name, table)
            connection.execute(LOCKS)
            yield DuckDB(connection)
    except (duckdb.Error, UnicodeError) as error:
        raise TreelabError(f"DuckDB cannot read this file ({_reason(error)}).") from None


def read_duckdb(data: bytes, journals: Mapping[str, bytes], options: ReadOptions, known: Collection[str]) -> Sheet:
    with private_copy(data, journals) as path, locked_engine(path, {}) as engine:
        return database_sheet(engine, options, known)
