"""Where the readings of a row's cells stand in the query.

A cell is read in two steps, its text and then its value, and each is used many times. The engines differ in how a
query can name them without adding them to SELECT *.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence

from sqlglot import exp

from ...tree.node import Node
from ..dialects import Dialect
from ..request import ExportRequest
from .cells import Cell, text_of
from .reading import read_cell
from .syntax import Sql, as_table, bare, column, named, quoted, select
from .terms import Term

VALUES = "x"


class Row(ABC):
    def __init__(self, request: ExportRequest, dialect: Dialect, table: exp.Identifier, nodes: Iterable[Node]) -> None:
        """It reads the features that the nodes split on, from the table of this name."""
        self.dialect = dialect
        self._table = table
        self._reading = request.reading
        self._fields = request.model.schema.features
        self._cuts: dict[int, set[float]] = defaultdict(set)
        for node in nodes:
            for split in node.splits:
                self._cuts[split.feature] |= {split.threshold} if split.is_cut else set()
        self.features = sorted(self._cuts)
        self.terms = {each: Term(self._fields[each], self._value_in_use(each), dialect) for each in self.features}

    def _stored(self, feature: int) -> Sql:
        """Unqualified, SQLite would take a missing column for a string."""
        return column(self._table, quoted(self._fields[feature].name))

    def _text(self, feature: int) -> Sql:
        return text_of(self._fields[feature], self._stored(feature), self.dialect)

    def _value(self, feature: int) -> Sql:
        cell = Cell(self._fields[feature], self.dialect, self._stored(feature), self._text_in_use(feature))
        return read_cell(cell, self._cuts[feature], self._reading)

    @abstractmethod
    def _text_in_use(self, feature: int) -> Sql:
        """How the reading of its value refers to a feature's text."""

    @abstractmethod
    def _value_in_use(self, feature: int) -> Sql:
        """How the terms refer to a feature's value."""

    def evaluated(self, expression: Sql) -> Sql:
        """An expression in the terms, as it must stand in the query."""
        return expression

    def selected(self, columns: Sequence[Sql], source: Sql) -> exp.Select:
        """The source's own columns, and these after them."""
        return select([exp.Star(), *columns], source)


class NestedRow(Row):
    """Each expression is a subquery, over a table of one row that holds the values."""

    @property
    def _texts(self) -> exp.Identifier:
        """It must not hide the user's table."""
        return bare("cells" if self._table.name.lower() == "cell" else "cell")

    def _name(self, feature: int) -> exp.Identifier:
        return quoted(self._fields[feature].name)

    def _text_in_use(self, feature: int) -> Sql:
        return column(self._texts, self._name(feature))

    def _value_in_use(self, feature: int) -> Sql:
        return column(bare(VALUES), self._name(feature))

    def evaluated(self, expression: Sql) -> Sql:
        if not self.features:
            return expression
        texts = select(named(self._text(each), self._name(each)) for each in self.features)
        readings = [named(self._value(each), self._name(each)) for each in self.features]
        values = select(readings, as_table(texts, self._texts))
        # DISTINCT keeps an engine from copying each reading into every condition that uses it.
        values.set("distinct", exp.Distinct())
        return exp.Subquery(this=select([expression], as_table(values, bare(VALUES))))


class WidenedRow(Row):
    """The table gains a column for each text and each value, and SELECT * leaves those out."""

    def _name(self, feature: int, step: str) -> exp.Identifier:
        return quoted(f"{self._fields[feature].name}__{step}")

    def _text_in_use(self, feature: int) -> Sql:
        return column(self._table, self._name(feature, "text"))

    def _value_in_use(self, feature: int) -> Sql:
        return column(self._table, self._name(feature, "value"))

    def selected(self, columns: Sequence[Sql], source: Sql) -> exp.Select:
        if not self.features:
            return super().selected(columns, source)
        added: list[Sql] = []
        for step, reading in (("text", self._text), ("value", self._value)):
            readings = [named(reading(each), self._name(each, step)) for each in self.features]
            source = as_table(super().selected(readings, source), self._table)
            added += [exp.Column(this=self._name(each, step)) for each in self.features]
        return select([exp.Star(except_=added), *columns], source)
