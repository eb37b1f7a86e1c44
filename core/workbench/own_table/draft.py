"""A table as the texts of its cells. Each edit gives a new draft, whose choices follow the rows and columns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ...base.errors import TreelabError, counted
from ...io.edited_table import TableFiles, as_csv
from ...io.inference.blanks_and_levels import trim
from ...settings.choices import Choices
from ...settings.row_numbers import as_ranges, ranges_in

# Every edit reads the table anew and regrows the tree.
MOST_ROWS = 5_000
MOST_COLUMNS = 100
MOST_CELLS = 100_000
# The options that name one column, and those that name several.
NAME_ONE = ("target", "weight", "exposure", "count", "group", "time")
BY_NAME = ("ordinal", "monotone")
NAME_SEVERAL = ("features", "ignore", "categorical", "numeric")

Row = tuple[str, ...]


def check_size(rows: int, columns: int) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise TreelabError(
            f"{counted(rows, 'row')} of {counted(columns, 'column')} are too many to edit here. "
            f"The editor takes up to {MOST_ROWS:,} rows, {MOST_COLUMNS} columns and {MOST_CELLS:,} cells.",
            code="too-large-to-edit",
        )


def _spliced(row: Row, start: int, stop: int, *texts: str) -> Row:
    return (*row[:start], *texts, *row[stop:])


def _with_name_changed(choices: Choices, old: str, new: str | None) -> Choices:
    """`new` is None for a column that is dropped."""
    values = choices.values
    changes: dict[str, Any] = {option: new for option in NAME_ONE if values[option] == old}
    for option in NAME_SEVERAL:
        changes[option] = tuple(filter(None, (new if name == old else name for name in values[option])))
    for option in BY_NAME:
        by_name = {new if name == old else name: value for name, value in (values[option] or {}).items()}
        changes[option] = {name: value for name, value in by_name.items() if name is not None} or None
    condition = choices.columns.test_where
    if condition and condition.startswith(f"{old}="):
        changes["test_where"] = None if new is None else new + condition.removeprefix(old)
    return choices.changed(changes)


@dataclass(frozen=True)
class Draft:
    names: Row
    rows: tuple[Row, ...]
    # Their columns are named exactly as in `names`.
    choices: Choices
    files: TableFiles

    def __post_init__(self) -> None:
        check_size(len(self.rows), len(self.names))

    def has_cells_of(self, other: "Draft") -> bool:
        return self.names == other.names and self.rows == other.rows and self.files is other.files

    @property
    def is_blank(self) -> bool:
        return not any(map(any, self.rows))

    @cached_property
    def filled(self) -> "Draft":
        """Without the empty rows, which a reader would skip."""
        return self._with_rows([place for place, row in enumerate(self.rows) if any(map(trim, row))])

    @cached_property
    def csv(self) -> bytes:
        return as_csv(self.names, self.filled.rows, self.files.separator)

    def values_in(self, column: int) -> list[str]:
        """Each text once, in order, and no blank."""
        return sorted({trim(row[column]) for row in self.rows} - {""})

    def with_choices(self, values: Mapping[str, Any]) -> "Draft":
        return replace(self, choices=self.choices.changed(values))

    def with_target(self, column: int) -> "Draft":
        name, old = self.names[column], self.choices.columns
        if name == old.target:
            return self
        values: dict[str, Any] = {option: None for option in NAME_ONE if getattr(old, option) == name}
        values["ignore"] = tuple(each for each in old.ignore if each != name)
        if old.features:
            values["features"] = tuple(each for each in (*old.features, old.target) if each and each != name)
        draft = replace(self, choices=self.choices.without_classes())
        return draft.with_choices(values | {"target": name, "task": None})

    def with_cell(self, row: int, column: int, text: str) -> "Draft":
        changed = _spliced(self.rows[row], column, column + 1, text)
        return replace(self, rows=(*self.rows[:row], changed, *self.rows[row + 1 :]))

    def with_next_value(self, row: int, column: int) -> "Draft":
        """The cell takes the next of its column's values, which flips a label of two."""
        values, own = self.values_in(column), trim(self.rows[row][column])
        others = [value for value in values if value != own]
        if not others:
            raise TreelabError(f"{self.names[column]} has no other value yet. Type one.")
        return self.with_cell(row, column, next((value for value in others if value > own), others[0]))

    def with_name(self, column: int, text: str) -> "Draft":
        old, new = self.names[column], str(trim(text))
        if not new:
            raise TreelabError("A column needs a name.")
        if new != old and new in self.names:
            raise TreelabError(f"There is a column '{new}' already.")
        names = _spliced(self.names, column, column + 1, new)
        return replace(self, names=names, choices=_with_name_changed(self.choices, old, new))

    def _with_rows(self, order: Iterable[int | Row]) -> "Draft":
        """Each is the place of a present row, or a new row. Validation rows keep their part under new numbers."""
        ranges = ranges_in(self.choices.scoring.validation_rows or "")
        rows: list[Row] = []
        validating = []
        for each in order:
            rows.append(self.rows[each] if isinstance(each, int) else each)
            if isinstance(each, int) and any(each + 1 in numbers for numbers in ranges):
                validating.append(len(rows))
        choices = self.choices.changed({"validation_rows": as_ranges(validating) or None})
        return replace(self, rows=tuple(rows), choices=choices)

    def with_rows_at(self, place: int, rows: Sequence[Row]) -> "Draft":
        return self._with_rows([*range(place), *rows, *range(place, len(self.rows))])

    def with_empty_row(self, place: int) -> "Draft":
        return self.with_rows_at(place, [("",) * len(self.names)])

    def without_row(self, row: int) -> "Draft":
        """An empty row takes the place of the only one, so that there is always a cell to type in."""
        rest = self._with_rows(place for place in range(len(self.rows)) if place != row)
        return rest if rest.rows else rest.with_empty_row(0)

    def with_empty_column(self, place: int) -> "Draft":
        candidates = (f"x{number}" for number in range(1, len(self.names) + 2))
        name = next(each for each in candidates if each not in self.names)
        rows = tuple(_spliced(row, place, place, "") for row in self.rows)
        draft = replace(self, names=_spliced(self.names, place, place, name), rows=rows)
        features = self.choices.columns.features
        return draft.with_choices({"features": (*features, name)}) if features else draft

    def without_column(self, column: int) -> "Draft":
        if len(self.names) == 1:
            raise TreelabError("A table needs a column.")
        choices = _with_name_changed(self.choices, self.names[column], None)
        if self.names[column] == self.choices.columns.target:
            choices = choices.without_classes().changed({"task": None})
        rows = tuple(_spliced(row, column, column + 1) for row in self.rows)
        return replace(self, names=_spliced(self.names, column, column + 1), rows=rows, choices=choices)
