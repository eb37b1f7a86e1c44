"""What becomes of a model's query when another file is read for that model."""

from collections.abc import Callable, Collection
from dataclasses import replace

from ..base.errors import TreelabError, counted, listing
from ..base.notes import Note, Setting
from .cells import Sheet
from .column_names import Names
from .options import NO_QUERY

NOT_RUN = "The model was trained through a query, which was not run on this file"
ADVICE = (
    " To predict, give this file its own ",
    Setting("query"),
    ", or ",
    Setting("query", NO_QUERY),
    " if it already holds what the model's query would give.",
)


def _refuse_redefined(sheet: Sheet, query: str, dialect: str | None, cause: Note) -> None:
    from .formats.database.parsing import redefined

    names = redefined(query, dialect)
    if names is None:
        raise TreelabError(NOT_RUN, ", and there is no telling which columns it changes.", cause, *ADVICE)
    if changed := [f"'{name}'" for name in sheet.names if name.casefold() in names]:
        text = f". It changes {listing(changed)}, which this file may hold unchanged."
        raise TreelabError(NOT_RUN, text, cause, *ADVICE)


def without_query(sheet: Sheet, query: str, dialect: str | None, features: Collection[str], why: Note) -> Sheet:
    names = Names(sheet.names)
    cause = Note(" Cause: ", why, code=why.code)
    if absent := [f"'{name}'" for name in features if names.get(name) is None]:
        raise TreelabError(NOT_RUN, f", and the file lacks {listing(absent)}.", cause, *ADVICE)
    _refuse_redefined(sheet, query, dialect, cause)
    note = Note(NOT_RUN, ". The file has the model's columns, so all its rows are read.", cause, code="query-not-run")
    return replace(sheet, notes=[*sheet.notes, note])


def read_as_trained(
    read: Callable[[str | None], Sheet], query: str, dialect: str | None, features: Collection[str]
) -> Sheet:
    """Through the query if that runs on the file. If not, the file must be able to stand for the query's result."""
    try:
        sheet = read(query)
    except TreelabError as error:
        if error.note.code == "query-empty":
            raise TreelabError("the model's query gives no rows here.", *ADVICE, code=error.note.code) from None
        if error.note.code != "query-failed":
            raise
        return without_query(read(None), query, dialect, features, error.note)
    if dialect is not None and sheet.query_dialect != dialect:
        # The same words can give other values: 3 / 2 is 1 in SQLite, and 1.5 in DuckDB.
        why = Note(f"it was written for {dialect}, and {sheet.query_dialect} would run it here.", code="other-dialect")
        return without_query(read(None), query, dialect, features, why)
    text = f"Read through the model's query, which gives {counted(len(sheet.lines), 'row')}"
    return replace(sheet, notes=[*sheet.notes, Note(text, code="query-run")])
