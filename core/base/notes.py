"""What the engine tells a user, as data.

The engine does not know who is reading. So a note mentions a setting or an act by its own name, and each front end
words that mention its own way: `max_depth` in Python, a flag on the command line, a form in the workbench.
"""

from collections.abc import Callable
from dataclasses import dataclass

# The estimators take these settings under scikit-learn's names.
PYTHON_NAMES = {"seed": "random_state", "jobs": "n_jobs", "forest": "n_estimators"}


@dataclass(frozen=True)
class Setting:
    """A mention of an option, with the value to give it if one is suggested."""

    name: str
    value: object = None


@dataclass(frozen=True)
class Act:
    """A mention of something that a user can do in the workbench, such as "undo"."""

    name: str


Mention = Setting | Act
# How one front end words a mention.
Naming = Callable[[Mention], str]


def in_python(mention: Mention) -> str:
    if isinstance(mention, Act):
        return mention.name
    name = PYTHON_NAMES.get(mention.name, mention.name)
    return name if mention.value is None else f"{name}={mention.value!r}"


@dataclass(frozen=True, init=False)
class Note:
    """A remark on a guess, a doubt or a refusal. Programs go by its `code`, and never by its words."""

    code: str
    # The text, in pieces. A user's own words are plain pieces, so nothing in them can pass for a mention.
    parts: tuple["Part", ...]
    overruled_by: Setting | None

    def __init__(self, *parts: "Part", code: str, overruled_by: Setting | None = None) -> None:
        object.__setattr__(self, "code", code)
        object.__setattr__(self, "parts", parts)
        object.__setattr__(self, "overruled_by", overruled_by)

    def about(self, subject: str) -> "Note":
        """The same note, opened by the name of the column or file that it concerns."""
        return Note(f"{subject}: ", *self.parts, code=self.code, overruled_by=self.overruled_by)

    def text(self, naming: Naming = in_python) -> str:
        """The note without the setting that overrules it, for a reader who cannot change settings."""
        return "".join(worded(part, naming) for part in self.parts)

    def worded(self, naming: Naming) -> str:
        text = self.text(naming)
        # A note that says in its own words what the setting does needs no remark on it.
        if self.overruled_by is None or self.overruled_by in self.parts:
            return text
        remark = f" ({naming(self.overruled_by)} overrules)"
        if text.endswith("."):
            return f"{text[:-1]}{remark}."
        return text + remark

    def __str__(self) -> str:
        return self.worded(in_python)


Part = str | Mention | Note


def worded(part: Part, naming: Naming) -> str:
    if isinstance(part, str):
        return part
    if isinstance(part, Note):
        return part.worded(naming)
    return naming(part)
