"""How the workbench words a note's mentions: by its own forms and keys."""

from ..core.base.notes import Act, Mention, Part, worded
from ..core.base.options import typed
from .keys import KEYS

KEY_OF_ACT = {key.action: key.shown for key in KEYS}


def in_workbench(mention: Mention) -> str:
    if isinstance(mention, Act):
        return KEY_OF_ACT[mention.name]
    label = mention.name.replace("_", " ")
    return label if mention.value is None else f"{label} = {typed(mention.value)}"


def on_screen(part: Part) -> str:
    return worded(part, in_workbench)
