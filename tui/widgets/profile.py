"""Drawing a feature's profile at a node: its split curve, or its categories' mix."""

from dataclasses import dataclass

import numpy as np
from rich.text import Text

from ...core.analysis.profile import Cuts, Mix
from ...core.base.arrays import Floats, Ints
from ...core.base.text import amount, figure, percent
from ...core.explain.labels import Words
from ...core.export.colours import VALUE_COLOUR
from ..styled_text import bar, class_bar, fitted, spaced
from .plot import Chart, Plot, Series

TICKS = 6


@dataclass(frozen=True)
class SplitCurve:
    cuts: Cuts
    places: Ints
    gains: Floats

    @classmethod
    def of(cls, cuts: Cuts, place: int) -> "SplitCurve":
        return cls(cuts, *cuts.curve(place))

    def draw(self, plot: Plot, words: Words, place: int, gain: float | None = None) -> None:
        """The cuts are evenly spaced, so that a few far values cannot squeeze the rest into a corner."""
        cuts, x = self.cuts, self.places.astype(np.float64)

        def label(tick: float) -> str:
            threshold = cuts.split(round(tick)).threshold
            text = words.value(cuts.feature, threshold)
            return (
                text
                if len(text) <= 7
                else text[:10]
                if words.schema.features[cuts.feature].kind == "date"
                else f"{threshold:.4g}"
            )

        mark = float(place), float(np.interp(place, x, self.gains)) if gain is None else gain
        ticks = np.unique(np.linspace(0, len(cuts) - 1, TICKS).round()).tolist()
        plot.draw(Chart([Series(x, self.gains, VALUE_COLOUR)], mark, ticks, label))


def mix_line(words: Words, feature: int, mix: Mix, index: int, width: int) -> Text:
    level, answers = int(mix.levels[index]), mix.answers[index]
    name = fitted("(blank)" if level < 0 else words.value(feature, level), max(8, min(20, width - 36)))
    if words.schema.regression:
        low, span = min(0.0, float(mix.answers.min())), float(np.ptp(np.append(mix.answers, 0)))
        graph, said = bar((answers[0] - low) / (span or 1), 14), f"mean {figure(answers[0])}"
    else:
        graph, said = class_bar(answers, 14), f"{percent(answers.max())} {words.label(int(answers.argmax()))}"
    return spaced(name, fitted(amount(round(float(mix.weights[index]), 1)), 7, right=True), graph, said)
