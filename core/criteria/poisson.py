"""Dev(D) = Σ w·(y·ln(y / mean) − y + mean) / Σ w: half the Poisson deviance, for counts. A leaf says the mean.

A leaf whose counts sum to zero would call any later count impossible, so the search makes none.
"""

import math

from ..base.jit import inline
from .base import MeanCriterion

# A mean below this share of another figure is what rounding left of zero.
NEGLIGIBLE = 1e-9


@inline
def half_deviance(truth: float, prediction: float) -> float:
    if truth <= 0.0:
        return prediction
    # A split by hand, or a fold with no count at all, can still predict zero. Its loss is then large, but finite.
    mean = prediction if prediction > 0.0 else NEGLIGIBLE * truth
    return max(0.0, truth * math.log(truth / mean) - (truth - mean))


@inline
def deviance_saved(weight: float, moment: float, centre: float) -> float:
    """W times the half deviance of the part's mean about the centre, where mean − centre = moment / W."""
    mean = centre + moment / weight
    if centre <= 0.0 or mean <= NEGLIGIBLE * centre:
        return -math.inf
    return weight * half_deviance(mean, centre)


POISSON = MeanCriterion(
    name="poisson",
    noun="half deviance",
    gain="Δdeviance",
    symbol="Dev",
    gain_symbol="ΔDev",
    heading="Half deviance removed",
    loss=half_deviance,
    saving=deviance_saved,
    written_loss="(y·ln(y/{leaf}) − y + {leaf})",
    for_counts=True,
)
