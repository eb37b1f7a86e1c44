"""What a model's training file says about how to read another file."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from ..base.notes import Note
from .cells import Sheet
from .options import SEPARATORS, ReadOptions
from .sources import Source
from .training_query import read_as_trained, without_query

# A header of c1, c2 …, the names that columns get when a file has none.
MADE_UP_HEADER = re.compile(rb"\W*c\d+\b")


@dataclass(frozen=True)
class Trained:
    """What the training file says about how to read another."""

    options: ReadOptions
    # The features' names.
    names: Collection[str]
    # Its count of columns, if it had no header; else 0.
    width: int
    # The engine that ran its query, if it had one.
    query_dialect: str | None = None
    # The columns that the user named as numeric.
    numeric: Sequence[str] = ()
    # The features that no split tests, which a file need not have.
    unused: Collection[str] = ()

    def options_for(self, data: bytes) -> ReadOptions:
        """The options to read another file with. Its layout is its own, but words mean what they meant in training."""
        start = data[:10_000]
        options = ReadOptions(
            na_values=self.options.na_values,
            not_na=self.options.not_na,
            keep_case=self.options.keep_case,
            first_rules=self.options.first_rules,
        )
        # No guess would find an unusual separator or encoding, so those of the training file stand where they can.
        sep, encoding = self.options.sep, self.options.encoding
        if sep and sep not in (*SEPARATORS, *SEPARATORS.values()) and sep.encode() in start:
            options = replace(options, sep=sep)
        if encoding not in (None, "utf-8", "utf8") and "\ufffd" in data.decode(errors="replace"):
            options = replace(options, encoding=encoding)
        if self.width and not MADE_UP_HEADER.match(start):
            options = replace(options, header=False)
        return options

    def sheet_of(self, source: Source, options: ReadOptions) -> Sheet:
        """The training query is used, unless the user gave this file a query, or named a table of its database."""
        known = frozenset(self.names)
        if self.options.sql is None or options.query is not None:
            return source.sheet(options, known)
        needed = [name for name in self.names if name not in self.unused]
        if source.names_a_table(options):
            why = Note("a table was named.", code="table-named")
            return without_query(source.sheet(options, known), self.options.sql, self.query_dialect, needed, why)

        def read(query: str | None) -> Sheet:
            return source.sheet(replace(options, query=query), known)

        return read_as_trained(read, self.options.sql, self.query_dialect, needed)
