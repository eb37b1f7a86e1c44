"""The one kind of error that a user can mend, and the wording that its messages share."""

import difflib
from collections.abc import Iterable, Sequence


class TreelabError(ValueError):
    """Bad input or settings. The message names the cause, and is shown with no traceback."""


def listing(items: Sequence[object], most: int = 8) -> str:
    """The first few items, and how many more there are."""
    shown = ", ".join(map(str, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def counted(count: float, noun: str, plural: str = "") -> str:
    return f"1 {noun}" if count == 1 else f"{round(count, 2):,.10g} {plural or noun + 's'}"


def unknown(what: str, name: str, known: Iterable[str]) -> TreelabError:
    """The error for a misspelt name, with the nearest right one."""
    folded = {option.casefold(): option for option in known}
    near = difflib.get_close_matches(name.casefold(), folded, n=1)
    hint = f"Did you mean '{folded[near[0]]}'?" if near else f"There are: {listing([*folded.values()], 12)}."
    return TreelabError(f"There is no {what} '{name}'. {hint}")
