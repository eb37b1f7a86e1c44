"""The impurities. A new one for classes is a file in this folder and an entry in REGISTERED."""

from collections.abc import Callable

from ..base.jit import inline
from .entropy import ENTROPY
from .gini import GINI
from .regression import ABSOLUTE_ERROR, SQUARED_ERROR

__all__ = ["ABSOLUTE", "CRITERIA", "ENTROPY", "GINI", "REGISTERED", "impurity", "least_loss", "term"]

REGISTERED = (GINI, ENTROPY, SQUARED_ERROR, ABSOLUTE_ERROR)

CRITERIA = {criterion.name: criterion for criterion in REGISTERED}
ABSOLUTE = REGISTERED.index(ABSOLUTE_ERROR)

Term = Callable[[int, float], float]
Impurity = Callable[[int, float, float], float]
Loss = Callable[[int, float, float, float], float]


def _chain(code: int) -> tuple[Term, Impurity, Loss]:
    """Kernels that pick a criterion by its place in REGISTERED, since compiled code cannot hold a list of them."""
    own = REGISTERED[code]
    own_term, own_impurity, own_loss = own.term, own.impurity, own.least_loss
    if code + 1 < len(REGISTERED):
        next_term, next_impurity, next_loss = _chain(code + 1)
    else:
        next_term, next_impurity, next_loss = _no_term, _no_impurity, _no_loss

    @inline
    def term(criterion: int, count: float) -> float:
        return own_term(count) if criterion == code else next_term(criterion, count)

    @inline
    def impurity(criterion: int, weight: float, terms: float) -> float:
        if weight <= 0.0:
            return 0.0
        return own_impurity(weight, terms) if criterion == code else next_impurity(criterion, weight, terms)

    @inline
    def least_loss(criterion: int, share: float, terms: float, weight: float) -> float:
        return own_loss(share, terms, weight) if criterion == code else next_loss(criterion, share, terms, weight)

    return term, impurity, least_loss


@inline
def _no_term(criterion: int, count: float) -> float:
    return 0.0


@inline
def _no_impurity(criterion: int, weight: float, terms: float) -> float:
    return 0.0


@inline
def _no_loss(criterion: int, share: float, terms: float, weight: float) -> float:
    return 0.0


term, impurity, least_loss = _chain(0)
