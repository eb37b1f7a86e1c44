"""MAE(D) = Σ w·|y − median| / Σ w. A leaf says the median."""

import math

from ..base.arrays import Floats, Ints
from ..base.jit import inline, kernel
from .base import MedianCriterion
from .median_sums import AT_HALF


@inline
def absolute_error(truth: float, prediction: float) -> float:
    return abs(truth - prediction)


@kernel
def weighted_median(values: Floats, weights: Floats, ascending: Ints, count: int) -> float:
    """Where half of the weight lies on either side of a gap, the middle of the gap, as in scikit-learn."""
    total_weight = 0.0
    for i in range(count):
        total_weight += weights[i]
    lower = math.nan
    weight_so_far = 0.0
    for j in range(count):
        value: float = values[ascending[j]]
        weight_so_far += weights[ascending[j]]
        if math.isnan(lower) and weight_so_far >= total_weight * (0.5 - AT_HALF):
            lower = value
        if weight_so_far > total_weight * (0.5 + AT_HALF):
            return (lower + value) / 2
    return lower


ABSOLUTE_ERROR = MedianCriterion(
    name="absolute_error",
    noun="MAE",
    gain="ΔMAE",
    symbol="MAE",
    gain_symbol="ΔMAE",
    heading="Absolute error removed",
    loss=absolute_error,
    leaf_value=weighted_median,
    written_loss="|y − {leaf}|",
)
