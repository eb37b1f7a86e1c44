"""A regression's figures in the target's own units, where the analysis has squares of them."""

import math
import unicodedata

from ..base.text import figure, printable
from ..criteria.base import Criterion
from ..data.clock import Clock
from ..tree.node import Node
from .labels import Words, measure_name

# Unicode's category for $, € and their like.
CURRENCY_SIGN = "Sc"
# By the criterion's name. Other criteria have no figure in the target's units.
SPREADS = {
    "squared_error": "A spread is the standard deviation of the rows about a node's value.",
    "absolute_error": "A spread is the mean distance of the rows from a node's value.",
}


def value_text(words: Words, value: float) -> str:
    """One of the target's values, to no more digits than a reader can use."""
    if words.schema.target.clock:
        return words.answer(value)
    return _with_unit(_digits(value), printable(words.schema.target.unit))


def _digits(value: float) -> str:
    size = abs(value)
    if value == 0:
        return "0"
    if 1000 <= size < 1e12:
        return f"{value:,.0f}".replace("-", "−")
    return figure(value, 1 if size >= 100 else 3)


def _with_unit(digits: str, unit: str) -> str:
    """Such as '−$1,200', '40%' or '3.5 kg'."""
    if unit and unicodedata.category(unit[-1]) == CURRENCY_SIGN:
        sign = "−" if digits.startswith("−") else ""
        return sign + unit + digits.removeprefix(sign)
    return digits + unit if unit in ("", "%") else f"{digits} {unit}"


def distance_text(words: Words, distance: float) -> str:
    """How far apart two of the target's values are. Between times of day that is a duration."""
    if words.schema.target.clock is Clock.TIME:
        return Clock.DURATION.show(round(distance))
    return value_text(words, distance)


def spread_name(criterion: Criterion, is_weighted: bool) -> str:
    return measure_name("spread" if criterion.name in SPREADS else criterion.noun, is_weighted)


def spread_of(criterion: Criterion, node: Node) -> float:
    """NaN under a criterion that has none."""
    if criterion.name not in SPREADS:
        return math.nan
    return math.sqrt(max(0.0, node.impurity)) if criterion.name == "squared_error" else node.impurity


def spread_text(words: Words, criterion: Criterion, node: Node) -> str:
    """How far the node's rows lie from its value."""
    if criterion.name not in SPREADS:
        return figure(node.impurity)
    return distance_text(words, spread_of(criterion, node))
