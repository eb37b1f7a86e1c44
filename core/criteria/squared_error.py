"""MSE(D) = Σ w·(y − mean)² / Σ w. A leaf says the mean."""

from ..base.jit import inline
from .base import MeanCriterion


@inline
def squared_error(truth: float, prediction: float) -> float:
    miss = truth - prediction
    return miss * miss


@inline
def between_squares(weight: float, moment: float, centre: float) -> float:
    """W·(mean − centre)², where mean − centre = moment / W."""
    return moment * moment / weight


SQUARED_ERROR = MeanCriterion(
    name="squared_error",
    noun="MSE",
    gain="ΔMSE",
    symbol="MSE",
    gain_symbol="ΔMSE",
    heading="Squared error removed",
    takes_arrays=True,
    loss=squared_error,
    saving=between_squares,
    written_loss="(y − {leaf})²",
)
