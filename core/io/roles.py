"""Which column is the target, which are features, and why the others are set aside."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..base.errors import TreelabError, counted, listing
from ..data.columns import Column, ColumnKind, all_whole, known
from ..data.dataset import Dataset
from .options import ColumnOptions
from .table import Table

TARGET_NAMES = ("target", "label", "survived", "churn", "outcome", "species", "class")
IDENTIFIER = re.compile(
    r"(?<!pa)(?<!ac)(?<!val)(?<!gr)(?<!\bb)(?<!_b)(?<!flu)(?<!liqu)(?<!sol)(?<!lip)(?<!\bm)(?<!hum)id$"
    r"|^id[\W_]|(^|[\W_])(no|nr|key|index|idx|row|serial)\.?$|^#$|^unnamed: 0$|编号|序号|編號|学号|番号",
    re.IGNORECASE,
)
FEW_CLASSES = 10
LAST_USABLE = "the last usable column"
COUNTER, IGNORED, NOT_CHOSEN = "row counter", "ignored", "not in --features"


def _why_set_aside(column: Column, nameless: bool) -> str:
    """The reason that a column is no feature by default, or nothing."""
    values = known(column.values)
    rows = len(values)
    if not rows:
        return "empty"
    named = rows > 1 and (nameless or bool(IDENTIFIER.search(column.name)))
    if column.field.categorical:
        if column.distinct == rows and (named or rows >= 8):
            return "identifier" if named else "differs in every row"
        return "free text" if column.distinct > 20 and rows < 10 * column.distinct else ""
    if column.field.kind is ColumnKind.DATE or not all_whole(values):
        return ""
    if named and column.distinct == rows:
        return "identifier"
    counts = rows > 2 and (values[0] in (0, 1) or rows > 200) and values[-1].item() - values[0].item() == rows - 1
    return COUNTER if counts and (np.diff(values) == 1).all() else ""


def _holds_classes(column: Column) -> bool:
    if column.field.kind is not ColumnKind.NUMERIC:
        return True
    values = known(column.values)
    if not all_whole(values):
        return False
    distinct, labelled = column.distinct, column.name.lower() in ("label", "class", "species")
    if labelled and len(values) >= 10 * distinct:
        return True
    return distinct <= FEW_CLASSES and (distinct < len(values) or distinct <= 3)


@dataclass(frozen=True, eq=False)
class Roles:
    table: Table
    columns: list[Column]
    target: int
    weight: int | None
    # Why each column is no feature; empty for a feature.
    reasons: list[str]
    why_target: str
    # The columns before a target of numbers became classes.
    as_read: list[Column]

    @property
    def features(self) -> list[int]:
        return [index for index, reason in enumerate(self.reasons) if not reason]

    @cached_property
    def set_aside(self) -> dict[str, str]:
        """The columns that a guess left out, each with the reason."""
        chosen = ("", "target", "weight", IGNORED, NOT_CHOSEN)
        return {column.name: why for column, why in zip(self.columns, self.reasons, strict=True) if why not in chosen}

    @property
    def guesses(self) -> list[str]:
        """The guessed roles, for a command that shows no list of columns."""
        target = f"The target is {self.columns[self.target].name}, {LAST_USABLE} (--target overrules)"
        aside = (
            f"Set aside {listing([f'{name} ({why})' for name, why in self.set_aside.items()])} (--features overrules)"
        )
        return [target] * (self.why_target == LAST_USABLE) + [aside] * bool(self.set_aside)

    @property
    def regression(self) -> bool:
        return not self.columns[self.target].field.categorical

    @property
    def task(self) -> str:
        return "regression" if self.regression else "classification"

    @property
    def notes(self) -> list[str]:
        """What was guessed, skipped or read as a blank in the columns that matter."""
        hidden = (IGNORED, NOT_CHOSEN)
        notes = self.table.notes(
            c for c, reason in zip(self.columns, self.reasons, strict=True) if reason not in hidden
        )
        if blank := self.columns[self.target].missing:
            notes.append(f"{counted(blank, 'row')} with a blank {self.columns[self.target].name} left out")
        return notes

    @cached_property
    def dataset(self) -> Dataset:
        """The rows that have a target."""
        target = self.columns[self.target]
        if not self.features:
            raise TreelabError(f"There is no column to predict '{target.name}' from. Name some with --features.")
        weights = None if self.weight is None else self.columns[self.weight]
        return Dataset.of([self.columns[index] for index in self.features], target, weights).labelled()


def _guess_target(names: list[str], reasons: list[str], taken: set[int]) -> tuple[int, str]:
    free = [index for index in range(len(names)) if index not in taken] or list(range(len(names)))
    for usual in TARGET_NAMES:
        for index in free:
            if names[index].lower() == usual and reasons[index] != "empty":
                return index, "a usual name for a target"
    return ([index for index in free if not reasons[index]] or free)[-1], LAST_USABLE


def _guesses(table: Table, columns: list[Column]) -> list[str]:
    return [_why_set_aside(column, index == 0 and 0 in table.sheet.nameless) for index, column in enumerate(columns)]


def _overruled(
    table: Table, options: ColumnOptions, columns: list[Column], reasons: list[str], taken: dict[int, str]
) -> list[str]:
    """The guessed reasons, after the user's own choices and the columns that are taken for something else."""
    if chosen := set(table.names.find_all(options.features)):
        reasons = ["" if index in chosen else NOT_CHOSEN for index in range(len(columns))]
    taken = dict.fromkeys(table.names.find_all(options.ignore), IGNORED) | taken
    reasons = [taken.get(index, reason) for index, reason in enumerate(reasons)]
    if all(reasons):
        # With nothing else to go by, 1, 2, 3 … is meant as a measurement.
        reasons = ["" if reason == COUNTER else reason for reason in reasons]
    for column, reason in zip(columns, reasons, strict=True):
        if reason in ("", "target", "weight"):
            table.require_clear(column)
    return reasons


def choose_features(
    table: Table, options: ColumnOptions, guess: bool, jobs: int | None
) -> tuple[list[Column], list[str]]:
    """For a table that holds no target: its columns, and why each is no feature."""
    columns = table.columns(options, jobs)
    guesses = _guesses(table, columns) if guess else []
    reasons = _overruled(table, options, columns, [""] * len(columns) if all(guesses) else guesses, {})
    if all(reasons):
        raise TreelabError("There is no column to predict from.")
    return columns, reasons


def assign_roles(table: Table, options: ColumnOptions) -> Roles:
    names, columns = table.names, table.columns(options)
    chosen, ignored = names.find_all(options.features), names.find_all(options.ignore)
    weight = None if options.weight is None else names.find(options.weight)
    guesses, taken = _guesses(table, columns), {} if weight is None else {weight: "weight"}
    if options.target is None:
        target, why = _guess_target(table.sheet.names, guesses, {*chosen, *ignored, *taken})
    else:
        target, why = names.find(options.target), "as given"
    name = columns[target].name
    if target in chosen or target == weight:
        raise TreelabError(f"'{name}' is the target, so it cannot also be a feature or the weight.")
    if weight in chosen:
        raise TreelabError(f"'{options.weight}' is the weight, so it cannot also be a feature.")
    reasons = _overruled(table, options, columns, guesses, taken | {target: "target"})

    if columns[target].missing == len(table):
        raise TreelabError(f"The target '{name}' is blank in every row. Choose another with --target.")
    if options.task == "regression" and columns[target].field.kind is not ColumnKind.NUMERIC:
        raise TreelabError(f"The target '{name}' does not hold numbers, so it does not suit regression.")
    as_read = columns.copy()
    if options.task == "classification" or (options.task is None and _holds_classes(columns[target])):
        columns[target] = table.classes(target, columns[target])
    return Roles(table, columns, target, weight, reasons, why, as_read)
