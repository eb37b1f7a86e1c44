"""What the split search and the working need to know about an impurity."""

from collections.abc import Callable
from dataclasses import dataclass

from ..base.jit import inline


@inline
def no_loss(share: float, terms: float, weight: float) -> float:
    return 0.0


@dataclass(frozen=True)
class Criterion:
    """A set of rows has a weighted impurity of `impurity(weight, sum of term(count) over its classes)`.

    For regression the one count is the weighted sum of the targets. The three functions are kernels.
    """

    name: str
    # What the impurity and its decrease are called on the screen.
    noun: str
    gain: str
    term: Callable[[float], float]
    impurity: Callable[[float, float], float]
    # The least that one more unit of a class adds to a set's weighted impurity, given the largest share
    # that the class could reach, the set's terms so far, and the largest weight that the set could reach.
    # It tightens the bounded search; 0 holds for any concave impurity.
    least_loss: Callable[[float, float, float], float] = no_loss
    # The formula on the board: its opening, and one class's part with {p} for the class's share.
    board: tuple[str, str] = ("", "")
    regression: bool = False
