"""Each class's one colour, on the screen and in pictures."""

import colorsys
from collections.abc import Iterable

from ..tree.node import Node

# The first five are Okabe and Ito's hues, which stay apart under colour blindness. Their orange comes last of them,
# since it is the nearest to the yellow that lights a step on the screen.
PALETTE = ("#3d9be9", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#8f7ee7", "#56b4c9", "#a3a300")
VALUE_COLOUR = PALETTE[0]
# Steps of this part of the colour wheel keep each further hue far from those before it.
GOLDEN = 0.618034
# How much of a colour the palest tint has, and how much more the deepest.
PALEST = 0.08
TINT_RANGE = 0.6


def _as_hex(channels: Iterable[float]) -> str:
    """From red, green and blue, each 0 to 255."""
    return "#" + "".join(f"{round(channel):02x}" for channel in channels)


def class_colour(code: int) -> str:
    if code < len(PALETTE):
        return PALETTE[code]
    hue = code * GOLDEN % 1
    return _as_hex(255 * channel for channel in colorsys.hls_to_rgb(hue, 0.55, 0.55))


def tint(colour: str, strength: float) -> str:
    """The colour mixed with white. The strength runs from 0 to 1."""
    part = PALEST + TINT_RANGE * strength
    return _as_hex(255 - (255 - channel) * part for channel in bytes.fromhex(colour.removeprefix("#")))


def fill_colour(node: Node) -> str:
    """A pale tint that deepens with the lead of a node's class over the next, or with its value."""
    if node.tree.schema.regression:
        return tint(VALUE_COLOUR, node.height)
    code = int(node.prediction)
    rival = max((share for other, share in enumerate(node.shares) if other != code), default=0.0)
    # Costs or a threshold may choose a class that is behind.
    return tint(class_colour(code), max(0.0, node.shares[code] - rival))
