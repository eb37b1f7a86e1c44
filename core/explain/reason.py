"""A reason for what the tree did, and the setting that would change it."""

from dataclasses import dataclass

from ..base.notes import Naming, Note, Part, in_python


@dataclass(frozen=True)
class Reason:
    # What programs go by, such as "tie".
    code: str
    # A few words for a table's cell, and then the whole sentence.
    brief: str
    why: str
    remedy: Note | None = None

    def worded(self, naming: Naming) -> str:
        return f"{self.why} {self.remedy.worded(naming)}" if self.remedy else self.why

    def __str__(self) -> str:
        return self.worded(in_python)


def remedy(*parts: Part) -> Note:
    return Note(*parts, code="remedy")
