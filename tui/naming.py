"""How the workbench words a note's mentions: an act by its key, and a setting as its form shows it."""

from collections.abc import Sequence

from ..core.base.notes import Act, Mention, Part, Setting, worded
from ..core.settings.choices import OPTIONS
from .keys import EDITOR_FORM, KEY_OF_ACT, MAIN_FORMS, FormPlace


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


def _keys_to(mention: Mention, forms: Sequence[FormPlace]) -> tuple[str, ...]:
    """The keys that lead to the one of these forms that holds a setting."""
    if isinstance(mention, Setting) and mention.name in OPTIONS:
        for form in forms:
            if OPTIONS[mention.name].group in form.groups:
                return form.keys
    return ()


def _with_keys(words: str, keys: tuple[str, ...]) -> str:
    if not keys:
        return words
    return f"{words} [press {', then '.join(keys)}]"


def in_workbench(mention: Mention) -> str:
    """Such as '“Depth limit” [press a]'."""
    return _with_keys(in_form(mention), _keys_to(mention, MAIN_FORMS))


def on_screen(part: Part, pressed: tuple[str, ...] = (), forms: Sequence[FormPlace] = MAIN_FORMS) -> str:
    """The note, with the way to each form told once. `pressed` holds the keys that led to the reader's screen."""
    told: set[tuple[str, ...]] = set()

    def naming(mention: Mention) -> str:
        keys = _keys_to(mention, forms)
        if keys in told:
            return in_form(mention)
        told.add(keys)
        if keys[: len(pressed)] == pressed:
            keys = keys[len(pressed) :]
        return _with_keys(in_form(mention), keys)

    return worded(part, naming)


def in_editor(part: Part) -> str:
    """The main screen's keys mean other things in the table editor."""
    return on_screen(part, forms=[EDITOR_FORM])
