"""How the command line words a note's mentions: as flags."""

from ...core.base.notes import Act, Mention, Part, worded
from ...core.base.options import Option, typed
from ...core.settings.choices import OPTIONS


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def flags_of(option: Option) -> list[str]:
    """An option's flag, and then its opposite if it has one."""
    if option.opposite:
        return [flag_of(option.name), flag_of(option.opposite)]
    return [flag_of(option.name)]


def as_flag(mention: Mention) -> str:
    if isinstance(mention, Act):
        return mention.name
    flag = flag_of(mention.name)
    # A command's own flags, such as --raw, are not among the declared options.
    option = OPTIONS.get(mention.name)
    if mention.value is None:
        return " or ".join(flags_of(option)) if option else flag
    if mention.value is True:
        return flag
    if mention.value is False:
        return flag_of(option.opposite) if option and option.opposite else f"no {flag}"
    return f"{flag} {typed(mention.value)}"


def with_flags(part: Part) -> str:
    return worded(part, as_flag)
