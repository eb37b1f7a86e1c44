"""I(D) = f(p₁, p₂, …), for a user's own Python function f of the class shares.

Compiled code cannot call it, so the search runs in the interpreter, and is handed this criterion in place of a code.
"""

import math
import re
import reprlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from numbers import Real
from typing import Any, NoReturn

import numpy as np

from ..base.arrays import Floats
from ..base.errors import TreelabError, listing
from ..base.notes import Setting
from .base import Criterion, Statistics, is_wrong

# From a node's class shares to its impurity.
ImpurityFunction = Callable[[Floats], float]
ClassWeights = tuple[float, ...]

# A share this small, or an impurity this little below zero, is what rounding left of zero.
ROUNDING = 1e-11
# How many sets of class weights have their impurity remembered. Small nodes meet the same few again and again.
MOST_REMEMBERED = 100_000


@dataclass(frozen=True)
class UnsavedFunction:
    """Stands for the function in a model that was read from a file, which keeps only its name."""

    name: str

    def __call__(self, shares: Floats) -> NoReturn:
        raise self.refusal()

    def refusal(self) -> TreelabError:
        return TreelabError(
            f"This model was grown by the Python function {written_name(self)}, and its file keeps only that name. "
            "It still predicts and exports, but growing, gains and working need the function: "
            "fit again in Python, with it as the criterion.",
            code="function-not-saved",
        )


def function_name(function: ImpurityFunction) -> str:
    """Only letters, digits and underscores, since exports write it into code."""
    while isinstance(function, partial):
        function = function.func
    if isinstance(function, UnsavedFunction):
        name = function.name
    else:
        name = getattr(function, "__name__", type(function).__name__)
    return re.sub(r"\W", "", name) or "function"


def written_name(function: ImpurityFunction) -> str:
    """The brackets tell a function named gini from the built-in criterion."""
    return f"{function_name(function)}()"


class _Term:
    """One class's weight. Adding these to 0, as the kernels do with any criterion's terms, lists the weights."""

    __slots__ = ("weight",)

    def __init__(self, weight: float) -> None:
        self.weight = weight

    def __radd__(self, so_far: Any) -> ClassWeights:
        return (*so_far, self.weight) if so_far else (self.weight,)


@dataclass(frozen=True, kw_only=True, eq=False)
class FunctionCriterion(Criterion):
    statistics = Statistics.CLASS_WEIGHTS
    opaque = True
    term = _Term

    function: ImpurityFunction
    _remembered: dict[ClassWeights, float] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, function: ImpurityFunction) -> "FunctionCriterion":
        name = written_name(function)
        return cls(
            name=name,
            noun=name,
            gain=f"Δ{name}",
            symbol="I",
            gain_symbol="ΔI",
            heading=f"Decrease in {name}",
            loss=is_wrong,
            function=function,
        )

    def cost(self, weight: float, class_weights: ClassWeights) -> float:
        return weight * self.impurity(class_weights)

    def costs(self, table: Floats, centre: float = 0.0) -> Floats:
        rows = np.maximum(table, 0).tolist()
        return np.array([self.cost(sum(row), tuple(row)) if any(row) else 0.0 for row in rows])

    def impurity(self, class_weights: ClassWeights) -> float:
        impurity = self._remembered.get(class_weights)
        if impurity is None:
            if len(self._remembered) >= MOST_REMEMBERED:
                self._remembered.clear()
            impurity = self._ask(_shares(class_weights))
            self._remembered[class_weights] = impurity
        return impurity

    def _ask(self, shares: list[float]) -> float:
        try:
            answer: object = self.function(np.array(shares))
        except Exception as error:
            if isinstance(self.function, UnsavedFunction):
                raise
            raise self._fault(f"raised {type(error).__name__} ({error})", shares) from error
        if isinstance(answer, np.ndarray) and answer.ndim == 0:
            answer = answer.item()
        is_number = isinstance(answer, float | Real) and not isinstance(answer, bool)
        impurity = float(answer) if is_number else math.nan  # type: ignore[arg-type]
        if not -ROUNDING <= impurity < math.inf:
            raise self._fault(f"returned {impurity if is_number else reprlib.repr(answer)}", shares)
        return max(0.0, impurity)

    def _fault(self, what_it_did: str, shares: list[float]) -> TreelabError:
        given = listing([f"{share:.4g}" for share in shares])
        text = f" function {self.name} {what_it_did} for the class shares [{given}]."
        text += " It must return one finite number, of 0 or more."
        if 0 in shares:
            text += " A class that is absent has the share 0."
        return TreelabError("The ", Setting("criterion"), text, code="bad-criterion")


def _shares(class_weights: ClassWeights) -> list[float]:
    """A side's weights come by subtraction, which may leave a trace of a class that is absent."""
    trace = ROUNDING * sum(class_weights)
    weights = [weight if weight > trace else 0.0 for weight in class_weights]
    total = sum(weights)
    return [weight / total for weight in weights]
