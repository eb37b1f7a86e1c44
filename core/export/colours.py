"""Each class's one colour, on the screen and in pictures."""

import colorsys

from ..tree.tree import Tree

# Okabe and Ito's hues, which stay apart under colour blindness.
PALETTE = ("#e69f00", "#3d9be9", "#009e73", "#cc79a7", "#d55e00", "#8f7ee7", "#a3a300", "#56b4c9")
VALUE_COLOUR = PALETTE[1]
GOLDEN = 0.618034


def class_colour(code: int) -> str:
    if code < len(PALETTE):
        return PALETTE[code]
    return "#" + "".join(f"{round(255 * part):02x}" for part in colorsys.hls_to_rgb(code * GOLDEN % 1, 0.55, 0.55))


def fill_colour(tree: Tree, node: int) -> str:
    """A pale tint that deepens with a node's purity, or with its value."""
    if tree.schema.regression:
        colour, strength = VALUE_COLOUR, tree.height_of(node)
    else:
        second, first = sorted([0.0, *tree.answers[node].tolist()])[-2:]
        colour, strength = class_colour(int(tree.predictions[node])), first - second
    parts = (255 - (255 - int(colour[at : at + 2], 16)) * (0.08 + 0.6 * strength) for at in (1, 3, 5))
    return "#" + "".join(f"{round(part):02x}" for part in parts)
