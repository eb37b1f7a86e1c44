"""Drawing a feature's profile at a node: its split curve, or its categories' mix."""

from dataclasses import dataclass

import numpy as np
from rich.text import Text

from ...core.analysis.profile import Cuts, Mix
from ...core.base.arrays import Floats, Ints
from ...core.base.text import amount, figure, percent
from ...core.base.text import width as text_width
from ...core.data.clock import HOUR, MINUTE
from ...core.data.columns import ColumnKind
from ...core.explain.labels import Words
from ...core.export.colours import VALUE_COLOUR
from ..styled_text import bar, class_bar, fitted, spaced
from .chart import Chart, Point, Series, Stroke

BAR_WIDTH = 14
# The room of a category's rows, its bar and its commonest class.
BESIDE_NAME = 48
TICKS = 6
LONGEST_TICK = 7


@dataclass(frozen=True)
class SplitCurve:
    cuts: Cuts
    places: Ints
    gains: Floats

    @classmethod
    def of(cls, cuts: Cuts, place: int) -> "SplitCurve":
        return cls(cuts, *cuts.curve(place))

    def _tick_label(self, words: Words, place: int) -> str:
        feature, threshold = self.cuts.feature, self.cuts.split(place).threshold
        text = words.value(feature, threshold)
        if words.schema.features[feature].ordered:
            return text
        if words.schema.features[feature].kind is ColumnKind.DATE:
            return text[: len("2021-04-03")]
        if clock := words.schema.features[feature].clock:
            return clock.show(threshold - threshold % MINUTE) if threshold >= HOUR else text
        return text if text_width(text) <= LONGEST_TICK else f"{threshold:.4g}"

    def chart(self, words: Words, place: int, gain: float | None = None) -> Chart:
        """The cuts are evenly spaced, so that a few far values cannot squeeze the rest into a corner."""
        x = self.places.astype(np.float64)
        if gain is None:
            gain = float(np.interp(place, x, self.gains))
        places = np.unique(np.linspace(0, len(self.cuts) - 1, TICKS).round()).tolist()
        ticks = {tick: self._tick_label(words, int(tick)) for tick in places}
        series = Series(x, self.gains, VALUE_COLOUR, Stroke.FILLED)
        x_name = f"{words.feature(self.cuts.feature)}, cuts evenly spaced"
        return Chart([series], Point(place, gain), ticks, x_name, self.cuts.rows.training_set.criterion.gain)


def _name_width(width: int) -> int:
    return max(8, min(20, width - BESIDE_NAME))


def mix_heading(words: Words, feature: int, width: int) -> str:
    """What stands above the columns of `mix_line`."""
    name = fitted(words.feature(feature), _name_width(width))
    return spaced(name, fitted("rows", 7, right=True), words.target).plain


def mix_line(words: Words, feature: int, mix: Mix, index: int, width: int) -> Text:
    level, answers = int(mix.levels[index]), mix.answers[index]
    name = fitted("(blank)" if level < 0 else words.value(feature, level), _name_width(width))
    weight = fitted(amount(round(float(mix.weights[index]), 1)), 7, right=True)
    if not words.schema.regression:
        commonest = f"{percent(answers.max())} {words.outcome(int(answers.argmax()))}"
        return spaced(name, weight, class_bar(answers, BAR_WIDTH), commonest)
    # The bars' scale takes in zero.
    mean = answers.item()
    low, high = min(0.0, float(mix.answers.min())), max(0.0, float(mix.answers.max()))
    return spaced(name, weight, bar((mean - low) / (high - low or 1), BAR_WIDTH), f"mean {figure(mean)}")
