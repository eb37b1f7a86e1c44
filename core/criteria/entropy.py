"""H(D) = −Σ p log₂ p, in bits, over the shares p of the classes."""

import math

import numpy as np

from ..base.jit import compiled_as, inline
from .base import ClassCriterion

# Most counts are small whole numbers, and a look-up is several times quicker than a logarithm.
TABULATED = 4096
X_LOG_X = np.arange(TABULATED) * np.log2(np.maximum(np.arange(TABULATED), 1))


@inline
def _one_x_log_x(count: float) -> float:
    if count < TABULATED and count == int(count):
        return float(X_LOG_X[int(count)])
    return count * math.log2(count)


@compiled_as(_one_x_log_x)
def x_log_x(count: float) -> float:
    """Outside compiled code, it takes an array too."""
    if isinstance(count, np.ndarray):
        return count * np.log2(np.where(count > 0, count, 1))
    return _one_x_log_x(count)


@inline
def weighted_entropy(weight: float, terms: float) -> float:
    """With p = c/W, −W Σ p log p = W log W − Σ c log c."""
    return x_log_x(weight) - terms


@inline
def least_log_loss(share: float, terms: float, weight: float) -> float:
    """Entropy is the mean log loss, which for a row of the class with share p is −log₂ p."""
    return -math.log2(share)


ENTROPY = ClassCriterion(
    name="entropy",
    noun="entropy",
    gain="gain",
    symbol="H",
    gain_symbol="Gain",
    heading="Information gain",
    takes_arrays=True,
    term=x_log_x,
    cost=weighted_entropy,
    least_added_cost=least_log_loss,
    written_term="− {p}·log₂({p})",
)
