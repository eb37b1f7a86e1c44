"""How the workbench words a note's mentions: an act by its key, and a setting as its form shows it."""

from ..core.base.notes import Act, Mention, Part, Setting, worded
from ..core.settings.choices import OPTIONS
from .keys import KEY_OF_ACT, READING_FORM, SETTINGS_FORM


def in_form(mention: Mention) -> str:
    """For a reader who has the form in sight, and needs no key to reach it."""
    if isinstance(mention, Act):
        return KEY_OF_ACT[mention.name]
    if mention.name not in OPTIONS:
        return f"the command line's --{mention.name.replace('_', '-')}"
    option = OPTIONS[mention.name]
    if mention.value is None:
        return f"“{option.label}”"
    return f"“{option.label}: {option.in_words(mention.value)}”"


def _keys_to(mention: Mention) -> tuple[str, ...]:
    """The keys that lead from the main screen to the form that holds a setting."""
    if isinstance(mention, Setting) and mention.name in OPTIONS:
        for form in (SETTINGS_FORM, READING_FORM):
            if OPTIONS[mention.name].group in form.groups:
                return form.keys
    return ()


def _with_keys(words: str, keys: tuple[str, ...]) -> str:
    if not keys:
        return words
    return f"{words} [press {', then '.join(keys)}]"


def in_workbench(mention: Mention) -> str:
    """Such as '“Depth limit” [press a]'."""
    return _with_keys(in_form(mention), _keys_to(mention))


def on_screen(part: Part, pressed: tuple[str, ...] = ()) -> str:
    """The note, with the way to each form told once. `pressed` holds the keys that led to the reader's screen."""
    told: set[tuple[str, ...]] = set()

    def naming(mention: Mention) -> str:
        keys = _keys_to(mention)
        if keys in told:
            return in_form(mention)
        told.add(keys)
        if keys[: len(pressed)] == pressed:
            keys = keys[len(pressed) :]
        return _with_keys(in_form(mention), keys)

    return worded(part, naming)
