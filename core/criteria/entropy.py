"""Entropy = −Σ p log₂ p, in bits."""

import math

import numpy as np

from ..base.jit import inline
from .base import Criterion

# Most counts are small whole numbers, and a look-up is several times quicker than a logarithm.
KNOWN = 4096
X_LOG_X = np.arange(KNOWN) * np.log2(np.maximum(np.arange(KNOWN), 1))


@inline
def x_log_x(count: float) -> float:
    if count < KNOWN and count == int(count):
        return float(X_LOG_X[int(count)])
    return count * math.log2(count)


@inline
def weighted_entropy(weight: float, terms: float) -> float:
    """With p = c/W, −W Σ p log p = W log W − Σ c log c."""
    return x_log_x(weight) - terms


@inline
def least_log_loss(share: float, terms: float, weight: float) -> float:
    """Entropy is the mean log loss, −log₂ p."""
    return -math.log2(share)


ENTROPY = Criterion("entropy", "entropy", "gain", x_log_x, weighted_entropy, least_log_loss, ("", "− {p}·log₂({p})"))
