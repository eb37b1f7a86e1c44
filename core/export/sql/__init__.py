"""The model as one SELECT. It is built as sqlglot's expressions, and sqlglot writes it in the dialect's syntax."""

from ..request import Export, ExportRequest


def as_sql(request: ExportRequest) -> Export:
    # sqlglot takes a while to load, and nothing else needs it.
    from .query import written

    return written(request)
