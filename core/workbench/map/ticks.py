"""Round values to mark on an axis of numbers, dates or times."""

import math

import numpy as np

from ...data.clock import HOUR, MINUTE, WHOLE_DAY
from ...data.columns import DAY, SECOND, ColumnKind, Field

CLOCK_STEPS = (1, 5, 15, 30, MINUTE, 5 * MINUTE, 15 * MINUTE, 30 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR)
MONTH_STEPS = (1, 3, 6)
MONTH = 30.4 * DAY
YEAR = 365.25 * DAY


def _round_step(least: float) -> float:
    """The first of 1, 2, 5, 10, 20 and so on, at any scale, that is no smaller."""
    unit = 10.0 ** math.floor(math.log10(least))
    return next(unit * times for times in (1, 2, 5, 10) if unit * times >= least * (1 - 1e-9))


def _clock_step(least: float) -> float:
    if least < 1:
        return _round_step(least)
    if least > CLOCK_STEPS[-1]:
        return WHOLE_DAY * _round_step(max(1, least / WHOLE_DAY))
    return next(step for step in CLOCK_STEPS if step >= least)


def _multiples(step: float, low: float, high: float) -> list[float]:
    # Rounding takes off the noise in such as 3 × 0.1.
    decimals = -math.floor(math.log10(step))
    multiples = [float(times * step) for times in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return [round(value, max(0, decimals)) for value in multiples]


def _calendar_ticks(unit: str, step: float, low: float, high: float) -> dict[float, str]:
    """The first moments of every so many years ("Y") or months ("M")."""
    first, last = np.array([low, high]).astype("datetime64[us]").astype(f"datetime64[{unit}]")
    starts = np.arange(first + 1, last + 1)
    since_year_zero = starts.astype(np.int64) + (1970 if unit == "Y" else 0)
    marked = starts[since_year_zero % int(step) == 0]
    return {float(start.astype("datetime64[us]").astype(np.int64)): str(start) for start in marked}


def _date_ticks(field: Field, low: float, high: float, least: float) -> dict[float, str]:
    if least > MONTH_STEPS[-1] * MONTH:
        return _calendar_ticks("Y", _round_step(max(1, least / YEAR)), low, high)
    if least > 20 * DAY:
        return _calendar_ticks("M", next(step for step in MONTH_STEPS if step * MONTH >= least), low, high)
    # Whole microseconds are all that a date holds.
    step = max(1, SECOND * _clock_step(least / SECOND))
    return {value: field.show(value) for value in _multiples(step, low, high)}


def round_ticks(field: Field, low: float, high: float, most: int, whole: bool) -> dict[float, str]:
    """About `most` values between the ends, each with its label. `whole` keeps them to whole numbers."""
    least = (high - low) / most
    if field.kind is ColumnKind.DATE:
        return _date_ticks(field, low, high, least)
    if whole:
        least = max(1, least)
    step = _clock_step(least) if field.clock else _round_step(least)
    return {value: field.show(value) for value in _multiples(step, low, high)}
