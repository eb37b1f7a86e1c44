"""A PostgreSQL server. It is the server that keeps a query from writing, and no reading of the query's text."""

import os
import threading
from collections.abc import Collection
from concurrent.futures import Future, wait
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any

import psycopg
import pyarrow as pa
import pyarrow.compute as pc

from ....base.errors import TreelabError
from ....base.progress import Monitor, checkpoint
from ...addresses import Address
from ...cells import Sheet
from ...options import ReadOptions
from ...size import check_fits
from .parsing import is_other_than_a_select, orders_its_rows
from .postgres_types import adapters, enum_column, fetched_array, type_name, typed_column
from .reading import BATCH, SECONDS_BETWEEN_CHECKS, Relation, database_sheet, failure, quoted

Connection = psycopg.Connection[tuple[Any, ...]]

SECONDS_TO_CONNECT = 10
SECONDS_TO_CANCEL = 2
# Values are written in one way, whatever the server's or the user's own settings; and a scan starts at the top.
SETTINGS = """
    SET LOCAL TimeZone = 'UTC';
    SET LOCAL DateStyle = 'ISO';
    SET LOCAL IntervalStyle = 'postgres';
    SET LOCAL extra_float_digits = 3;
    SET LOCAL synchronize_seqscans = off;
    SET LOCAL cursor_tuple_fraction = 1;
"""
# The tables and views that the user may read, less the system's own.
RELATIONS = """
    SELECT nspname, relname, pg_table_is_visible(class.oid), relkind IN ('v', 'f'), reltuples, (
        SELECT string_agg(quote_ident(attname), ', ' ORDER BY array_position(conkey, attnum))
        FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
        WHERE conrelid = class.oid AND contype = 'p'
    )
    FROM pg_class AS class JOIN pg_namespace AS schema ON schema.oid = relnamespace
    WHERE relkind IN ('r', 'p', 'm', 'v', 'f') AND relispopulated AND nspname !~ '^(pg_|information_schema$)'
        AND has_schema_privilege(schema.oid, 'USAGE') AND has_table_privilege(class.oid, 'SELECT')
    ORDER BY nspname, relname
"""
# A larger table is not counted, since the server's estimate is enough to choose by.
MOST_ROWS_COUNTED = 100_000


def _reason(error: psycopg.Error) -> str:
    """Without the copy of the query, or the other attempts to connect, that follow."""
    first_line, _, _ = (error.diag.message_primary or str(error)).partition("\n")
    return " ".join(first_line.split()).rstrip(".")


def _sorted(table: pa.Table) -> pa.Table:
    """A server gives rows in any order, and another order would give another hold-out."""
    places = [str(place) for place in range(table.num_columns)]
    if not places:
        return table
    return table.take(pc.sort_indices(table.rename_columns(places), [(place, "ascending") for place in places]))


class PostgreSQL:
    name = "PostgreSQL"

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        # All that follows is one transaction, which is never committed.
        connection.read_only = True
        connection.execute(SETTINGS)
        # So that a query ends if treelab does. Not every server can do this.
        with suppress(psycopg.Error), connection.transaction():
            connection.execute("SET LOCAL client_connection_check_interval = '1s'")

    def relations(self) -> list[Relation]:
        return [
            Relation(
                name if on_search_path == "t" else f"{schema}.{name}",
                f"{quoted(schema)}.{quoted(name)}",
                is_view=is_view == "t",
                key=key,
                estimated_rows=int(float(rows)) if float(rows) > MOST_ROWS_COUNTED else None,
            )
            for schema, name, on_search_path, is_view, rows, key in self._connection.execute(RELATIONS)
        ]

    def _fetch(self, sql: str) -> tuple[pa.Table, list[int]]:
        """The rows, and each column's type. A cursor on the server can be declared for one SELECT and nothing else."""
        with self._connection.transaction(force_rollback=True), self._connection.cursor("treelab") as cursor:
            cursor.execute(sql)
            described = cursor.description or []
            kinds = [type_name(column.type_code) for column in described]
            chunks = [[fetched_array([], kind)] for kind in kinds]
            size = 0
            while rows := cursor.fetchmany(BATCH):
                for column, kind, values in zip(chunks, kinds, zip(*rows, strict=True), strict=True):
                    column.append(fetched_array(values, kind))
                    size += column[-1].nbytes
                check_fits(size)
                checkpoint()
        columns = [typed_column(pa.chunked_array(column), kind) for column, kind in zip(chunks, kinds, strict=True)]
        return pa.table(columns, [column.name for column in described]), [column.type_code for column in described]

    def _with_enums(self, table: pa.Table, types: list[int]) -> pa.Table:
        for place, oid in enumerate(types):
            if type_name(oid):
                continue
            listing = f"SELECT enumlabel FROM pg_enum WHERE enumtypid = {oid} ORDER BY enumsortorder"
            if labels := [label for (label,) in self._connection.execute(listing)]:
                table = table.set_column(place, table.column_names[place], enum_column(table[place], labels))
        return table

    def select(self, sql: str) -> pa.Table:
        checkpoint()
        try:
            table, types = self._fetch(sql)
        except psycopg.OperationalError:
            # A lost connection or a time limit is no fault of the query's.
            raise
        except psycopg.Error as error:
            if isinstance(error, psycopg.errors.ReadOnlySqlTransaction) or is_other_than_a_select(sql, self.name):
                text = f"the query must be one SELECT, which only reads ({_reason(error)})."
                raise TreelabError(text, code="query-refused") from None
            raise failure(_reason(error)) from None
        except (pa.ArrowException, UnicodeError) as error:
            raise failure(str(error)) from None
        return self._with_enums(table if orders_its_rows(sql, self.name) else _sorted(table), types)


def _connect(address: Address) -> Connection:
    defaults = {"connect_timeout": os.environ.get("PGCONNECT_TIMEOUT", SECONDS_TO_CONNECT)}
    parameters: dict[str, Any] = {**defaults, **address.parameters, "client_encoding": "UTF8"}
    try:
        return psycopg.connect(context=adapters(), prepare_threshold=None, **parameters)
    except psycopg.Error as error:
        reason = _reason(error).removeprefix("connection failed: ")
        needs_password = error.pgconn is not None and error.pgconn.needs_password
        advice = " Give the password in the URL, in PGPASSWORD or in ~/.pgpass." if needs_password else ""
        raise TreelabError(f"cannot connect to PostgreSQL: {reason}.{advice}", code="no-connection") from None
    except UnicodeError:
        raise TreelabError(
            "cannot connect to PostgreSQL: the host's name is not valid.", code="no-connection"
        ) from None


def read_postgres(address: Address, options: ReadOptions, known: Collection[str]) -> Sheet:
    """A server may keep silent for any time, so it is read on a thread that this one can leave behind."""
    options = replace(options, sheet=options.sheet or address.table)
    monitor = Monitor()
    connected = Future[Connection]()
    outcome = Future[Sheet]()

    def read() -> None:
        try:
            with monitor.watching(), closing(_connect(address)) as connection:
                connected.set_result(connection)
                sheet = database_sheet(PostgreSQL(connection), options, known)
            outcome.set_result(sheet)
        except psycopg.Error as error:
            outcome.set_exception(TreelabError(f"PostgreSQL stopped: {_reason(error)}.", code="server-stopped"))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=read, daemon=True).start()
    try:
        while not wait([outcome], SECONDS_BETWEEN_CHECKS).done:
            checkpoint()
    finally:
        monitor.cancelled = True
        if connected.done() and not outcome.done():
            with suppress(psycopg.Error):
                connected.result().cancel_safe(timeout=SECONDS_TO_CANCEL)
    return outcome.result()
