"""Squared error about the mean, and absolute error about the median."""

from ..base.jit import inline
from .base import Criterion
from .gini import square


@inline
def squared_error_less_squares(weight: float, squared_sum: float) -> float:
    """Σ(y − mean)² = Σy² − (Σy)²/W. Σy² is the same before and after any split, so it is left out."""
    return -squared_sum / weight


SQUARED_ERROR = Criterion("squared_error", "MSE", "ΔMSE", square, squared_error_less_squares, regression=True)

# No sum gives the error about a median, so this criterion has a scan of its own, in absolute.py.
ABSOLUTE_ERROR = Criterion("absolute_error", "MAE", "ΔMAE", square, squared_error_less_squares, regression=True)
