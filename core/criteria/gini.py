"""Gini(D) = 1 − Σ p², over the shares p of the classes."""

from ..base.jit import inline
from .base import ClassCriterion


@inline
def square(class_weight: float) -> float:
    return class_weight * class_weight


@inline
def weighted_gini(weight: float, squares: float) -> float:
    """With p = c/W, W·(1 − Σ p²) = W − Σ c²/W."""
    return weight - squares / weight


@inline
def least_brier_loss(share: float, squares: float, weight: float) -> float:
    """Gini is the mean Brier loss, which for a row of the class with share p is 1 − 2p + Σ p²."""
    return max(0.0, 1.0 - 2.0 * share + squares / (weight * weight))


GINI = ClassCriterion(
    name="gini",
    noun="gini",
    gain="Δgini",
    symbol="Gini",
    gain_symbol="ΔGini",
    heading="Gini decrease",
    takes_arrays=True,
    term=square,
    cost=weighted_gini,
    least_added_cost=least_brier_loss,
    written_opening="1",
    written_term="− ({p})²",
)
