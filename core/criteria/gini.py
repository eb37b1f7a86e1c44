"""Gini = 1 − Σ p²."""

from ..base.jit import inline
from .base import Criterion


@inline
def square(count: float) -> float:
    return count * count


@inline
def weighted_gini(weight: float, squares: float) -> float:
    return weight - squares / weight


@inline
def least_brier_loss(share: float, squares: float, weight: float) -> float:
    """Gini is the mean Brier loss, 1 − 2p + Σ p²."""
    return max(0.0, 1.0 - 2.0 * share + squares / (weight * weight))


GINI = Criterion("gini", "gini", "Δgini", square, weighted_gini, least_brier_loss, ("1", "− ({p})²"))
