"""What the fill of a picture's boxes stands for, and the legend that says so."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..explain.event_rates import event_rate, rate_text
from ..explain.labels import Words
from ..explain.units import value_text
from ..tree.node import Node
from .colours import VALUE_COLOUR, class_colour, fill_colour, tint

# Where on a scale its swatches stand.
STEPS = (0.0, 0.25, 0.5, 0.75, 1.0)
MOST_SWATCHES = 8


@dataclass(frozen=True)
class Swatch:
    text: str
    fill: str


@dataclass(frozen=True)
class Shading:
    # By the node's id.
    fills: Mapping[int, str]
    meaning: str
    swatches: Sequence[Swatch]


def _by_rate(words: Words, nodes: Sequence[Node], event: int) -> Shading:
    """The scale ends at the highest rate that is drawn, so that a rare event's rates can be told apart."""
    colour = class_colour(event)
    rates = {node.id: event_rate(node, event) if node.rows > 0 else 0.0 for node in nodes}
    highest = max(rates.values()) or 1.0
    fills = {number: tint(colour, rate / highest) for number, rate in rates.items()}
    swatches = [Swatch(rate_text(step * highest), tint(colour, step)) for step in STEPS]
    return Shading(fills, f"Rate of {words.target} = {words.label(event)}", swatches)


def _by_value(words: Words, nodes: Sequence[Node]) -> Shading:
    values = {node.id: node.prediction for node in nodes}
    least = min(values.values())
    span = max(values.values()) - least
    fills = {number: tint(VALUE_COLOUR, (value - least) / (span or 1)) for number, value in values.items()}
    steps = STEPS if span else [0.0]
    swatches = [Swatch(value_text(words, least + step * span), tint(VALUE_COLOUR, step)) for step in steps]
    return Shading(fills, f"Predicted {words.target}", swatches)


def _by_class(words: Words, nodes: Sequence[Node]) -> Shading:
    codes = sorted({int(node.prediction) for node in nodes})
    swatches = [Swatch(words.label(code), tint(class_colour(code), 1)) for code in codes[:MOST_SWATCHES]]
    if len(codes) > len(swatches):
        swatches.append(Swatch(f"+{len(codes) - len(swatches)} more", "#ffffff"))
    fills = {node.id: fill_colour(node) for node in nodes}
    return Shading(fills, f"Predicted {words.target}, paler where classes mix", swatches)


def shading_of(words: Words, nodes: Sequence[Node], event: int | None) -> Shading:
    if event is not None:
        return _by_rate(words, nodes, event)
    return _by_value(words, nodes) if words.schema.regression else _by_class(words, nodes)
