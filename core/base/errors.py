"""The one kind of error that a user can mend, and the wording that its messages share."""

import difflib
from collections.abc import Collection, Iterable, Sequence

from .notes import Note, Part, Setting


class TreelabError(ValueError):
    """Bad input or settings. The message names the cause, and is shown with no traceback.

    It is a ValueError.

    Examples
    --------
    >>> try:
    ...     TreeClassifier(max_depth=0).fit(X, y)
    ... except TreelabError as error:
    ...     print(error)
    max_depth must be a whole number from 1 to 1,000,000,000, not 0.
    """

    def __init__(self, *parts: Part, code: str = "bad-input", overruled_by: Setting | None = None) -> None:
        self.note = Note(*parts, code=code, overruled_by=overruled_by)
        super().__init__(str(self.note))


def listing(items: Sequence[object], most: int = 8) -> str:
    """The first few items, and how many more there are."""
    shown = ", ".join(map(str, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def counted(count: float, noun: str, plural: str = "") -> str:
    return f"1 {noun}" if count == 1 else f"{round(count, 2):,.10g} {plural or noun + 's'}"


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence to add to a message, with the nearest right name; or nothing."""
    folded = {option.casefold(): option for option in known}
    near = difflib.get_close_matches(name.casefold(), folded, n=1)
    return f" Did you mean '{folded[near[0]]}'?" if near else ""


def unknown(what: str, name: str, known: Collection[str]) -> TreelabError:
    hint = did_you_mean(name, known) or f" There are: {listing([*known], 12)}."
    return TreelabError(f"There is no {what} '{name}'.{hint}", code="unknown-name")


OUT_OF_MEMORY = Note(
    "There is not enough memory for this. Take fewer rows or columns, or limit the tree with ",
    Setting("max_depth"),
    ".",
    code="out-of-memory",
)
