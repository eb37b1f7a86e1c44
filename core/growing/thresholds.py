"""From the two values on either side of a cut to its threshold."""

import numpy as np

from ..base.arrays import Array, Floats, Ints
from ..data.columns import DAY, SECOND

# The digits that survive any round trip through a float.
CLEAN_DIGITS = 15


def midpoints(lower: Floats, higher: Floats, drawn: Floats | float) -> Floats:
    """The midpoint without float noise, if lower ≤ midpoint < higher holds exactly; otherwise the lower value.

    A threshold that the random splitter drew there comes before either.
    """
    with np.errstate(all="ignore"):
        middle = lower / 2 + higher / 2
        power = CLEAN_DIGITS - 1 - np.floor(np.log10(np.maximum(np.abs(lower), np.abs(higher))))
        # Powers of ten up to 22 are exact, so the division gives the float nearest to a short decimal.
        scale = 10.0 ** np.minimum(np.maximum(power, 0), 22)
        clean = np.where((power >= 0) & (power <= 22), np.rint(middle * scale) / scale, middle)
    cuts = lower
    for choice in (middle, clean, drawn):
        cuts = np.where((lower <= choice) & (choice < higher), choice, cuts)
    return cuts + 0.0


def date_midpoints(lower: Ints, higher: Ints) -> Ints:
    """The midpoint as a whole day, or else a whole second, wherever that still parts the two."""
    cuts = middle = lower + (higher - lower) // 2
    for unit in (SECOND, DAY):
        cuts = np.where(middle // unit * unit >= lower, middle // unit * unit, cuts)
    return cuts


def moved_down(cuts: Array, lower: Array, higher: Array, distinct: Array) -> Array:
    """C4.5's thresholds: the largest training value that is not above the midpoint, give or take rounding."""
    if cuts.dtype.kind == "f":
        with np.errstate(all="ignore"):
            cuts = cuts + np.nan_to_num(higher * 1e-9 - lower * 1e-9, nan=0, posinf=0)
    return np.asarray(
        distinct[np.minimum(np.searchsorted(distinct, cuts, "right"), np.searchsorted(distinct, higher)) - 1]
    )
