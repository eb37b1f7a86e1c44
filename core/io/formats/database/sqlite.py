"""SQLite files."""

import sqlite3
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from typing import Any

import pyarrow as pa

from ....base.errors import TreelabError
from ....base.progress import checkpoint, monitor
from ...cells import Sheet
from ...options import ReadOptions
from ...size import check_fits
from .reading import Relation, database_sheet, failure, not_a_select, private_copy, quoted

# Two bytes of the header say whether there is a write-ahead log, which a database in memory cannot have.
LOG_MARK = slice(18, 20)
NO_LOG = b"\x01\x01"
READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_RECURSIVE)
BARRED_FUNCTIONS = ("load_extension", "fts3_tokenizer")
# Full-text tables ask for these as they are read.
HARMLESS_PRAGMAS = ("data_version", "page_size")
WORKINGS = ("data", "idx", "content", "docsize", "config", "segments", "segdir", "stat", "node", "rowid", "parent")
STEPS_BETWEEN_CHECKS = 100_000
BATCH = 1000


def _authorize(action: int, first: str | None, second: str | None, *_: str | None) -> int:
    if action == sqlite3.SQLITE_FUNCTION:
        allowed = second not in BARRED_FUNCTIONS
    elif action == sqlite3.SQLITE_PRAGMA:
        allowed = first in HARMLESS_PRAGMAS and second is None
    elif action == sqlite3.SQLITE_UPDATE:
        # SQLite asks this to declare the columns of a function such as json_each. It lets no query change that table.
        allowed = first == "sqlite_master"
    else:
        allowed = action in READING
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def _array(values: Sequence[Any]) -> pa.Array:
    """SQLite types each cell, not each column. A column of mixed types is text, as it would be in a CSV file."""
    kinds = set(map(type, values)) - {type(None)}
    if len(kinds) == 1:
        return pa.array(values)
    if kinds == {int, float} and all(value is None or float(value) == value for value in values):
        return pa.array([None if value is None else float(value) for value in values])
    return pa.array([None if value is None else str(value) for value in values], pa.large_string())


def _table(cursor: sqlite3.Cursor) -> pa.Table:
    if cursor.description is None:
        raise not_a_select()
    names = [name for name, *_ in cursor.description]
    columns: list[list[Any]] = [[] for _ in names]
    size = 0
    while rows := cursor.fetchmany(BATCH):
        for column, values in zip(columns, zip(*rows, strict=True), strict=True):
            column.extend(values)
            size += sum(value.__sizeof__() for value in values)
        check_fits(size)
    return pa.table([_array(column) for column in columns], names)


class SQLite:
    name = "SQLite"

    def __init__(self, connection: sqlite3.Connection, data: bytes) -> None:
        self._connection = connection
        image = bytearray(data)
        image[LOG_MARK] = NO_LOG
        connection.deserialize(image)
        connection.executescript("PRAGMA temp_store = MEMORY; PRAGMA query_only = ON")
        connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        connection.set_authorizer(_authorize)
        watcher = monitor()
        connection.set_progress_handler(lambda: watcher.cancelled, STEPS_BETWEEN_CHECKS)

    def relations(self) -> list[Relation]:
        listed = self._connection.execute(
            "SELECT name, type, rootpage FROM sqlite_master "
            "WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' ORDER BY rowid"
        ).fetchall()
        # A view has no pages of its own, nor has a virtual table, such as a search index. That keeps its workings in
        # tables that are named after it.
        virtual = [name for name, kind, page in listed if kind == "table" and not page]
        workings = {f"{name}_{ending}" for name in virtual for ending in WORKINGS}
        return [Relation(name, quoted(name), not page) for name, _, page in listed if name not in workings]

    def select(self, sql: str) -> pa.Table:
        try:
            return _table(self._connection.execute(sql))
        except sqlite3.ProgrammingError as error:
            raise TreelabError(not_a_select().note, f" {error}", code="query-refused") from None
        except UnicodeError:
            raise failure("it holds characters that are not valid text") from None
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", None)
            if code == sqlite3.SQLITE_INTERRUPT:
                checkpoint()
                # Nobody cancelled, so the handler was itself interrupted, and sqlite3 swallowed that.
                raise KeyboardInterrupt from None
            if code == sqlite3.SQLITE_AUTH:
                raise not_a_select() from None
            raise failure(str(error)) from None


def _with_journals(data: bytes, journals: Mapping[str, bytes]) -> bytes:
    """The database as of its last commit."""
    with private_copy(data, journals) as path, closing(sqlite3.connect(path)) as connection:
        connection.execute("SELECT count(*) FROM sqlite_master").fetchall()
        return connection.serialize()


def read_sqlite(data: bytes, journals: Mapping[str, bytes], options: ReadOptions, known: Collection[str]) -> Sheet:
    try:
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
            engine = SQLite(connection, _with_journals(data, journals) if journals else data)
            # Damage shows here, and is not blamed on the query.
            engine.relations()
            return database_sheet(engine, options, known)
    except (sqlite3.Error, UnicodeError, OverflowError) as error:
        raise TreelabError(f"this is not an SQLite database that can be read ({error}).") from None
