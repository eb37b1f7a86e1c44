"""How the command line words a note's mentions: as flags."""

from ...core.base.notes import Act, Mention, Part, worded
from ...core.base.options import typed


def as_flag(mention: Mention) -> str:
    if isinstance(mention, Act):
        return mention.name
    flag = "--" + mention.name.replace("_", "-")
    if mention.value is None or mention.value is True:
        return flag
    return f"{flag} {typed(mention.value)}"


def with_flags(part: Part) -> str:
    return worded(part, as_flag)
