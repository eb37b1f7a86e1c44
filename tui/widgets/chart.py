"""What a chart holds, and where its values fall among a terminal's cells."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import product
from typing import NamedTuple

import numpy as np

from ...core.base.arrays import Floats, Ints

ROUND_STEPS = (1, 2, 2.5, 5)
MOST_ROWS_A_STEP = 4
# An axis with fewer rows than this may have a label on each.
FEW_ROWS = 5


class Stroke(Enum):
    """How a series is drawn, so that two differ by more than colour. A value is its sample in the legend."""

    HEAVY = "━━"
    DOTTED = "••"
    DASHED = "╌╌"
    FILLED = "▄█"
    POINTS = "●"


class Point(NamedTuple):
    x: float
    y: float


@dataclass(frozen=True)
class Band:
    """The uncertainty around a series, at each of its points."""

    name: str
    low: Floats
    high: Floats


@dataclass(frozen=True)
class Series:
    """Its x values ascend."""

    x: Floats
    y: Floats
    colour: str
    stroke: Stroke = Stroke.HEAVY
    name: str = ""
    band: Band | None = None


@dataclass(frozen=True)
class Chart:
    # Each is drawn over those before it.
    series: Sequence[Series]
    mark: Point
    # The label of each place on the x axis that has one.
    ticks: Mapping[float, str]
    # An axis that is not linear says so in its name.
    x_name: str
    y_name: str

    @property
    def y_range(self) -> tuple[float, float]:
        """A filled series stands on zero."""
        values = [np.array([self.mark.y])]
        for series in self.series:
            values.append(series.y)
            if series.band:
                values += [series.band.low, series.band.high]
            if series.stroke is Stroke.FILLED:
                values.append(np.zeros(1))
        every = np.concatenate(values)
        finite = every[np.isfinite(every)]
        return (float(finite.min()), float(finite.max())) if len(finite) else (0, 1)

    def across(self, x: Floats | float, width: int) -> Floats:
        """How many columns from the left each x falls."""
        low = min(each.x.min() for each in self.series)
        high = max(each.x.max() for each in self.series)
        return np.asarray(np.clip((np.asarray(x) - low) / (high - low or 1), 0, 1) * (width - 1))

    def column(self, x: float, width: int) -> int:
        return round(float(self.across(x, width)))

    def by_column(self, x: Floats, y: Floats, width: int) -> Floats:
        """A value for each column. Where several points share one, the highest stands for them: no peak is lost."""
        places = self.across(x, width)
        highest = np.full(width, np.nan)
        np.fmax.at(highest, np.rint(places).astype(np.int64), y)
        return np.where(np.isnan(highest), np.interp(np.arange(width), places, y), highest)


@dataclass(frozen=True)
class Scale:
    """A linear y axis on which round numbers fall exactly on rows. Row 0 is the x axis."""

    bottom: float
    step: float
    rows_a_step: int
    rows: int

    @classmethod
    def fitting(cls, low: float, high: float, rows: int) -> "Scale":
        """The scale that spreads the values over most of the rows."""
        span = high - low
        if span <= 1e-9 * abs(high):
            span = abs(high) or 1.0
            high = low + span
        least_rows_a_step = 1 if rows < FEW_ROWS else 2
        power = math.floor(math.log10(span))
        scales = []
        for exponent, multiple in product(range(power - 2, power + 2), ROUND_STEPS):
            step = multiple * 10.0**exponent
            bottom = math.floor(low / step + 1e-9) * step
            # The top row reaches half a row above its own value.
            room = min(math.floor((rows - 0.5) * step / (high - bottom)), MOST_ROWS_A_STEP, rows - 1)
            if room >= least_rows_a_step:
                scales.append(cls(bottom, step, room, rows))
        return max(scales, key=lambda scale: (round(scale.rows_a_step * span / scale.step, 6), scale.step))

    def up(self, y: Floats | float) -> Floats:
        """How many rows above the x axis each y falls."""
        return np.asarray((np.asarray(y) - self.bottom) / self.step * self.rows_a_step)

    def row(self, y: Floats | float) -> Ints:
        return np.asarray(np.clip(np.rint(np.nan_to_num(self.up(y))), 0, self.rows - 1), np.int64)

    @property
    def labels(self) -> dict[int, str]:
        """By row, all with as many decimals as the step needs."""
        decimals = len(np.format_float_positional(self.step, 3, fractional=False).partition(".")[2].rstrip("0"))
        form = f",.{decimals}f" if 1e-5 <= self.step < 1e9 else ".4g"
        rows = range(0, self.rows, self.rows_a_step)
        return {
            row: format(self.bottom + steps * self.step, form).replace("-", "−", 1) for steps, row in enumerate(rows)
        }
