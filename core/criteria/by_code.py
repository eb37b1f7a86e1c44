"""Each function of the criteria as one kernel, whose first argument says which criterion is meant.

Compiled code cannot hold a criterion, or a list of functions, so it goes by a criterion's place in CRITERIA.
One that is not listed there stands for its own code, and only the interpreter takes that.
"""

from collections.abc import Callable
from typing import Any, cast

from ..base.jit import compiled_as, inline
from . import CRITERIA
from .base import ClassCriterion, Criterion, MeanCriterion, ValueCriterion

CODES = {name: code for code, name in enumerate(CRITERIA)}


def code_of(criterion: Criterion) -> int:
    """The kernels only pass a code on, so they need not know that it may be the criterion itself."""
    return cast(int, criterion) if criterion.opaque else CODES[criterion.name]


def _choosing(kernels: list[tuple[int, Callable[..., float]]]) -> Callable[..., float]:
    own_code, own_kernel = kernels[0]
    if len(kernels) == 1:

        @inline
        def last(criterion: int, *arguments: Any) -> float:
            return own_kernel(*arguments)

        return last
    others = _choosing(kernels[1:])

    @inline
    def chosen(criterion: int, *arguments: Any) -> float:
        if criterion == own_code:
            return own_kernel(*arguments)
        return others(criterion, *arguments)

    return chosen


def _by_code(family: type[Criterion], function: str) -> Callable[..., float]:
    members = [criterion for criterion in CRITERIA.values() if isinstance(criterion, family)]
    kernels: dict[int, Callable[..., float]] = {code_of(each): getattr(each, function) for each in members}

    @compiled_as(_choosing(list(kernels.items())))
    def looked_up(criterion: int | Criterion, *arguments: Any) -> float:
        own_kernel = kernels[criterion] if isinstance(criterion, int) else getattr(criterion, function)
        return own_kernel(*arguments)

    return looked_up


loss = _by_code(Criterion, "loss")
class_term = _by_code(ClassCriterion, "term")
class_cost = _by_code(ClassCriterion, "cost")
least_added_cost = _by_code(ClassCriterion, "least_added_cost")
leaf_value = _by_code(ValueCriterion, "leaf_value")
saving = _by_code(MeanCriterion, "saving")
