"""The gains, lift, ROC and calibration charts, with a mark on each for the threshold in hand."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...core.analysis.targeting import Targeting
from ...core.analysis.thresholds import Selection
from ...core.base.arrays import Floats
from ...core.base.text import figure
from ...core.export.colours import PALETTE
from .chart import Chart, Point, Series, Stroke

MOST_POINTS = 400
MOST_CALIBRATION_POINTS = 12
CURVE_COLOUR, CHANCE_COLOUR = PALETTE[0], "#808594"
PERCENT_TICKS = {float(tick): str(tick) for tick in range(0, 101, 25)}
# The calibration chart's axes end at the first of these that holds every share, so that a rare event fills it too.
CALIBRATION_ENDS = (0.1, 0.2, 0.4, 1, 2, 4, 10, 20, 40, 100)
SELECTED = "rows selected, %"
CAPTURED = "events captured, %"


def _straight(start: Point, end: Point, name: str = "by chance") -> Series:
    return Series(np.array([start.x, end.x]), np.array([start.y, end.y]), CHANCE_COLOUR, Stroke.DASHED, name)


def _percents_from_zero(shares: Floats) -> Floats:
    """With as many points as can be told apart on a screen."""
    kept = np.unique(np.linspace(0, len(shares) - 1, MOST_POINTS).round().astype(np.int64))
    return np.append(0, 100 * shares[kept])


@dataclass(frozen=True, eq=False)
class TargetingCharts:
    """The lines, which stay as they are while the threshold moves."""

    gains: Series
    lift: Series
    roc: Series
    calibration: Series
    auc: float

    @classmethod
    def of(cls, curves: Targeting) -> "TargetingCharts":
        """The rows must hold both events and others."""
        selected, captured = _percents_from_zero(curves.selected_share), _percents_from_zero(curves.captured)
        # Part of a segment captures its events in proportion, so lift bends between the points where gains is straight.
        across = np.linspace(0, 100, MOST_POINTS)
        lift = np.append(curves.lift[0], np.interp(across[1:], selected, captured) / across[1:])
        scores, rates = curves.calibration(MOST_CALIBRATION_POINTS)
        return cls(
            gains=Series(selected, captured, CURVE_COLOUR),
            lift=Series(across, lift, CURVE_COLOUR),
            roc=Series(_percents_from_zero(curves.false_alarm_rate), captured, CURVE_COLOUR),
            calibration=Series(100 * scores, 100 * rates, CURVE_COLOUR, Stroke.POINTS),
            auc=curves.auc,
        )

    def _calibration_chart(self, threshold: float) -> Chart:
        end = next(end for end in CALIBRATION_ENDS if end >= min(100, self.calibration.x.max()))
        ticks = {tick * end / 100: f"{tick * end / 100:g}" for tick in PERCENT_TICKS}
        exact = _straight(Point(0, 0), Point(end, end), "exact")
        place = min(100 * threshold, end)
        return Chart([exact, self.calibration], Point(place, place), ticks, "the tree's share, %", "actual rate, %")

    def marked(self, selection: Selection, threshold: float) -> Mapping[str, Chart]:
        """By title."""
        share, captured = 100 * selection.share, 100 * selection.captured
        lift = selection.lift if selection.selected.rows else float(self.lift.y[0])
        diagonal = _straight(Point(0, 0), Point(100, 100))
        level = _straight(Point(0, 1), Point(100, 1))
        on_roc = Point(100 * selection.false_alarm_rate, captured)
        return {
            "Gains": Chart([diagonal, self.gains], Point(share, captured), PERCENT_TICKS, SELECTED, CAPTURED),
            "Lift": Chart([level, self.lift], Point(share, lift), PERCENT_TICKS, SELECTED, "lift"),
            f"ROC, AUC {figure(self.auc)}": Chart(
                [diagonal, self.roc], on_roc, PERCENT_TICKS, "other rows selected, %", CAPTURED
            ),
            "Calibration": self._calibration_chart(threshold),
        }
