"""A table that has been read, and its columns under any choice of kinds."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..base.errors import TreelabError, counted, did_you_mean, listing
from ..base.notes import Note, Setting
from ..base.options import updated
from ..base.parallel import map_threads, threads
from ..base.progress import stage
from ..data.columns import NO_LEVEL, Column, ColumnKind, Field, blanks
from ..data.dataset import check_classes
from ..data.extents import extents
from .cells import Sheet, Truths, Typed
from .column_names import Names
from .exposure import rates
from .inference.blanks_and_levels import trim
from .inference.conventions import Conventions
from .inference.infer_types import read_column, stands_as_typed, typed_column
from .inference.like_training import read_like
from .inference.orders import declared_order, in_order
from .inference.placeholders import placeholder_notes
from .inference.truths import truth_column
from .inference.unlike_training import unlike_training
from .layout import LONG
from .options import ColumnOptions, ReadOptions
from .sources import Origin, Source
from .trained import Trained


@contextmanager
def _reading(origin: Origin) -> Iterator[None]:
    with stage(f"Reading {origin.name}"):
        try:
            yield
        except TreelabError as error:
            raise TreelabError(error.note.about(origin.name), code=error.note.code) from None


class Table:
    def __init__(
        self, sheet: Sheet, options: ReadOptions, origin: Origin | None = None, names: Names | None = None
    ) -> None:
        """`names` are the sheet's, if the caller has them at hand."""
        self.sheet = sheet
        self.options = options
        self.origin = origin
        self.names = names or Names(sheet.names)
        self._conventions = Conventions(sheet, options)
        self._columns: dict[tuple[int, ColumnKind | None], Column] = {}
        self._named_numeric: Collection[int] = ()

    @classmethod
    def read(cls, source: Source, options: ReadOptions, known: Collection[str] = (), hashed: bool = True) -> Self:
        """Only a table that a saved model may come from needs its hash."""
        origin = source.origin(hashed=False)
        with _reading(origin):
            sheet = source.sheet(options, known)
            return cls(sheet, options, source.origin_of(sheet) if hashed else origin)

    @classmethod
    def like_training(
        cls, path: Path, trained: Trained, given: Mapping[str, Any] | None = None, hashed: bool = False
    ) -> "Table":
        """A file to predict or score. `given` holds the reading options that the user gave for this file."""
        source = Source.open(path)
        options = updated(trained.options_for(source.data), given or {})
        origin = source.origin(hashed=False)
        with _reading(origin):
            sheet = trained.sheet_of(source, options)
            table = cls(sheet, options, source.origin_of(sheet) if hashed else origin)
        width = len(table.sheet.names)
        lacks_target = width + 1 == trained.width and f"c{trained.width}" not in trained.names
        if trained.width and not table.sheet.header and width != trained.width and not lacks_target:
            raise TreelabError(
                f"{table.name} has no header and {counted(width, 'column')}, where training had {trained.width:,}, "
                "so there is no telling which is which. Give it the same columns, or a header of c1, c2 …"
            )
        return table.with_numeric(trained.numeric)

    def with_numeric(self, names: Sequence[str]) -> Self:
        """For reading like training: the user named these columns as numeric, so all their words are blanks."""
        if not names:
            return self
        table = copy(self)
        table._named_numeric = self.names.among(names)
        return table

    @property
    def nameless_width(self) -> int:
        """How many columns the table has, if it has no header; else 0."""
        return 0 if self.sheet.header else len(self.sheet.names)

    def __len__(self) -> int:
        return len(self.sheet.lines)

    @property
    def name(self) -> str:
        return self.origin.name if self.origin else "the table"

    def column(self, index: int, kind: ColumnKind | None = None) -> Column:
        kind = kind or (ColumnKind.CATEGORICAL if index in self.sheet.declared else None)
        if (index, kind) not in self._columns:
            name, cells = self.sheet.names[index], self.sheet.cells[index]
            column = truth_column(name, cells, self.options) if isinstance(cells, Truths) and kind is None else None
            self._keep(index, kind, column or read_column(name, cells, self._conventions, kind).measured())
        return self._columns[index, kind]

    def _keep(self, index: int, kind: ColumnKind | None, measured: Column) -> None:
        self._columns[index, kind] = measured.with_notes(placeholder_notes(measured, self.options))

    def _read_typed(self, overruled: Collection[int]) -> Collection[int]:
        """Read together all the columns that stand as their source typed them, and return their places."""
        typed = {
            index: cells
            for index, cells in enumerate(self.sheet.cells)
            if isinstance(cells, Typed) and index not in overruled and stands_as_typed(cells, self._conventions)
        }
        unread = {index: cells.values for index, cells in typed.items() if (index, None) not in self._columns}
        for index, extent in extents(unread).items():
            self._keep(index, None, typed_column(self.sheet.names[index], typed[index], self._conventions, extent))
        return typed.keys()

    def _given_orders(self, options: ColumnOptions) -> dict[int, Sequence[str]]:
        orders: dict[int, Sequence[str]] = {}
        for name, order in (options.ordinal or {}).items():
            index = self.names.find(name)
            if index in orders:
                raise TreelabError(Setting("ordinal"), f" gives '{self.sheet.names[index]}' two orders.")
            orders[index] = order
        return orders

    def columns(self, options: ColumnOptions, jobs: int | None = None) -> list[Column]:
        orders = self._given_orders(options)
        kinds = dict.fromkeys([*self.names.find_all(options.categorical), *orders], ColumnKind.CATEGORICAL)
        for index in self.names.find_all(options.numeric):
            if kinds.setdefault(index, ColumnKind.NUMERIC) is not ColumnKind.NUMERIC:
                raise TreelabError(
                    f"Column '{self.sheet.names[index]}' is in both ",
                    Setting("ordinal" if index in orders else "categorical"),
                    " and ",
                    Setting("numeric"),
                    ".",
                )
        places = range(len(self.sheet.names))
        with stage("Reading columns", len(places)) as progress:
            typed = self._read_typed({*kinds, *self.sheet.declared}) if len(self) else ()
            progress.advance(len(typed))

            def read(index: int) -> Column:
                progress.advance()
                column, cells = self.column(index, kinds.get(index)), self.sheet.cells[index]
                # To name a kind is to overrule the source's own order.
                order = orders.get(index) if index in kinds else declared_order(cells, self._conventions)
                return column if order is None else in_order(column, order, cells, self._conventions)

            others = [index for index in places if index not in typed]
            columns = map_threads(read, others, threads(jobs) if len(self) > LONG else 1) if others else []
        by_place = dict(zip(others, columns, strict=True))
        return [by_place.get(index) or self.column(index) for index in places]

    def classes(self, index: int, column: Column) -> Column:
        """A column as classes: one for each value, spelt as the file first spells it."""
        if column.field.categorical:
            return column
        blank = blanks(column.values)
        _, first, codes = np.unique(column.values[~blank], return_index=True, return_inverse=True)
        check_classes(column.name, len(first))
        cells = self.sheet.cells[index]
        levels = tuple(str(trim(cells.texts(row, row + 1)[0])) for row in np.flatnonzero(~blank)[first].tolist())
        values = np.full(len(blank), NO_LEVEL, np.int32)
        values[~blank] = codes
        return Column(Field(column.name, ColumnKind.CATEGORICAL, levels), values, column.notes)

    def like(self, fields: Sequence[Field]) -> list[Column]:
        """The features with these fields' names, each read as its field was, with a note if it is unlike it."""
        return [column.with_notes(unlike_training(column)) for column in self._read_like(fields)]

    def _read_like(self, fields: Sequence[Field]) -> list[Column]:
        places = [self.names.get(field.name) for field in fields]
        if None in places:
            absent = [field.name for field, place in zip(fields, places, strict=True) if place is None]
            spare = [name for name in self.sheet.names if name not in {field.name for field in fields}]
            needed = listing([f"'{name}'" for name in absent])
            raise TreelabError(f"The model needs {needed}, which {self.name} lacks.{did_you_mean(absent[0], spare)}")
        columns = [
            read_like(field, self.sheet.cells[place], self._conventions, words_are_blanks=place in self._named_numeric)
            for field, place in zip(fields, places, strict=True)
            if place is not None
        ]
        for column in columns:
            self.require_clear(column)
        return columns

    def target_like(self, field: Field) -> Column:
        """The target, read as in training. Classes that training never saw follow the known ones."""
        column = self._read_like([field])[0]
        if field.exposure:
            return replace(rates(column, self.exposure_for(field)), field=field)
        if not field.categorical or not column.missing:
            return column
        own = self.column(self.names.find(field.name), ColumnKind.CATEGORICAL)
        # The rows that hold something, though not a class that the field knows.
        new = (column.values < 0) & (own.values >= 0)
        extra = own.take(new)
        values = column.values.copy()
        values[new] = extra.values + len(field.levels)
        return Column(replace(field, levels=field.levels + extra.field.levels), values)

    def exposure_for(self, target: Field) -> Column:
        """The column by which the counts of a target that is a rate are divided."""
        index = self.names.get(str(target.exposure))
        if index is None:
            text = (
                f"To score rates of {target.name}, the exposure '{target.exposure}' is needed, which {self.name} lacks."
            )
            raise TreelabError(text, code="no-exposure")
        self.require_clear(self.column(index))
        return self.column(index)

    def require_clear(self, column: Column) -> None:
        """Refuse a column that could be read in two ways."""
        if column.doubt:
            raise TreelabError(f"Column '{column.name}' of {self.name}: ", column.doubt, code=column.doubt.code)

    def notes(self, columns: Iterable[Column]) -> list[Note]:
        return self.sheet.notes + [note.about(column.name) for column in columns for note in column.notes]
