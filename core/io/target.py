"""Which column is the target, and whether it is learned as classes, as numbers or as a rate."""

from collections.abc import Collection

from ..base.errors import TreelabError
from ..base.notes import Setting
from ..data.columns import Column, ColumnKind
from .exposure import rates
from .named_roles import declared_column
from .options import ColumnOptions
from .role_guesses import Role, WhyTarget, guess_target, holds_classes
from .table import Table


def find_target(
    table: Table, options: ColumnOptions, guessed: list[Role], spoken_for: Collection[int]
) -> tuple[int, WhyTarget]:
    if options.target is not None:
        return table.names.find(options.target), WhyTarget.GIVEN
    if (declared := declared_column(table, table.sheet.target, spoken_for)) is not None:
        return declared, WhyTarget.DECLARED
    return guess_target(table.sheet.names, guessed, spoken_for)


def _require_numbers(target: Column) -> None:
    if target.field.kind is ColumnKind.NUMERIC:
        return
    refusal = f"The target '{target.name}' does not hold numbers, so it does not suit regression."
    if any(note.code == "leading-zeros" for note in target.notes):
        raise TreelabError(
            refusal, " Its leading zeros make it codes, unless you give ", Setting("numeric", (target.name,)), "."
        )
    raise TreelabError(refusal)


def as_learned(table: Table, options: ColumnOptions, index: int, target: Column, exposure: Column | None) -> Column:
    """The table's column at `index`, as the task needs it."""
    if target.missing == len(table):
        raise TreelabError(
            f"The target '{target.name}' is blank in every row. Choose another with ", Setting("target"), "."
        )
    if target.field.ordered:
        # Classes have no order, and a level that no row holds is no class.
        target = table.column(index, ColumnKind.CATEGORICAL)
    if exposure and options.task == "classification":
        raise TreelabError(Setting("exposure"), " gives a rate, and does not suit ", Setting("task", options.task), ".")
    if exposure:
        return rates(target, exposure)
    if options.task == "regression":
        _require_numbers(target)
    elif options.task == "classification" or holds_classes(target):
        return table.classes(index, target)
    return target
