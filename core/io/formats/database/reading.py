"""Choosing a database's table or running a query, whatever the engine."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

import pyarrow as pa

from ....base.errors import TreelabError, listing
from ....base.notes import Note, Setting
from ...cells import Sheet
from ...column_names import distinct_names, sheet_name
from ...options import ReadOptions
from ..arrow_tables import arrow_sheet

BATCH = 10_000
SECONDS_BETWEEN_CHECKS = 0.1


@dataclass(frozen=True)
class Relation:
    """A table or a view."""

    name: str
    # As a query spells it.
    sql: str
    is_view: bool
    # The columns to order its rows by, as a query spells them, where the engine keeps no order of its own.
    key: str | None = None
    # For a table that would be slow to count.
    estimated_rows: int | None = None


class Engine(Protocol):
    name: str

    def relations(self) -> list[Relation]: ...

    def select(self, sql: str) -> pa.Table: ...


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def not_a_select() -> TreelabError:
    return TreelabError("the query must be one SELECT, which reads only this file.", code="query-refused")


def failure(reason: str) -> TreelabError:
    stop = "" if reason.endswith((".", "?", "!")) else "."
    return TreelabError(f"the query failed: {reason}{stop}", code="query-failed")


@contextmanager
def private_copy(data: bytes, journals: Mapping[str, bytes]) -> Iterator[Path]:
    """An engine that opens a file may lock it, replay its journal or leave files beside it."""
    try:
        with TemporaryDirectory(prefix="treelab-") as folder:
            path = Path(folder, "treelab_copy")
            for ending, content in {"": data, **journals}.items():
                path.with_name(path.name + ending).write_bytes(content)
            yield path
    except OSError as error:
        raise TreelabError(f"no temporary copy of the database could be made: {error.strerror}.") from None


def _rows_in(engine: Engine, relation: Relation) -> int:
    if relation.is_view:
        # To count a view's rows is to run it, which may take any time.
        return 1
    return relation.estimated_rows or int(engine.select(f"SELECT count(*) FROM {relation.sql}")[0][0].as_py())


def _merit(engine: Engine, relation: Relation, known: Collection[str]) -> tuple[bool, int, bool, int]:
    """As among a workbook's sheets, with views in the place of hidden ones."""
    try:
        columns = engine.select(f"SELECT * FROM {relation.sql} LIMIT 0").column_names
        rows = _rows_in(engine, relation)
    except TreelabError:
        if relation.is_view:
            return False, 0, False, 0
        # It may be the table that is wanted, so another is not taken in its place.
        raise TreelabError(
            f"the table '{relation.name}' cannot be read. Choose another with ", Setting("sheet"), "."
        ) from None
    return rows > 0, len(set(columns) & set(known)), not relation.is_view, rows * len(columns)


def _choose(engine: Engine, options: ReadOptions, known: Collection[str]) -> tuple[Relation, list[Note]]:
    relations = {relation.name: relation for relation in engine.relations()}
    if not relations:
        raise TreelabError("the database has no tables.")
    if options.sheet is not None:
        return relations[sheet_name(options.sheet, list(relations), "table")], []
    if len(relations) == 1:
        return next(iter(relations.values())), []
    chosen = max(relations.values(), key=lambda relation: _merit(engine, relation, known))

    def called(relation: Relation) -> str:
        return f"'{relation.name}' (a view)" if relation.is_view else f"'{relation.name}'"

    others = listing([called(relation) for relation in relations.values() if relation != chosen])
    text = f"Read the table {called(chosen)}; there is also {others}"
    return chosen, [Note(text, code="sheet-guessed", overruled_by=Setting("sheet"))]


def query_sheet(engine: Engine, query: str, form: str, options: ReadOptions) -> Sheet:
    try:
        table = engine.select(query)
    except TreelabError as error:
        if error.note.code != "query-failed":
            raise
        tables = listing([f"'{relation.name}'" for relation in engine.relations()])
        raise TreelabError(error.note, f" Tables: {tables or 'none'}.", code=error.note.code) from None
    if not table.num_rows:
        raise TreelabError("the query gives no rows.", code="query-empty")
    # A join repeats names, and Arrow's conversions go by name.
    names, notes = distinct_names(table.column_names)
    sheet = arrow_sheet(table.rename_columns(names), f"{form}, through a query", options)
    return replace(sheet, notes=notes + sheet.notes, query_dialect=engine.name)


def database_sheet(engine: Engine, options: ReadOptions, known: Collection[str]) -> Sheet:
    if options.sql is not None:
        if options.sheet is not None:
            raise TreelabError(
                "a query names its own tables, so give ", Setting("query"), " or ", Setting("sheet"), "."
            )
        return replace(query_sheet(engine, options.sql, engine.name, options), is_database=True)
    chosen, notes = _choose(engine, options, known)
    order = f" ORDER BY {chosen.key}" if chosen.key else ""
    try:
        table = engine.select(f"SELECT * FROM {chosen.sql}{order}")
    except TreelabError as error:
        raise TreelabError(f"'{chosen.name}' cannot be read: ", error.note) from None
    if not table.num_rows:
        raise TreelabError(f"the table '{chosen.name}' has no rows.")
    sheet = arrow_sheet(table, f"{engine.name}, table '{chosen.name}'", options)
    return replace(sheet, notes=notes + sheet.notes, is_database=True)
