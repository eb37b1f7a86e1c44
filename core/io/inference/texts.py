"""A column's distinct texts, with the blanks told from the rest."""

from collections import Counter
from dataclasses import replace

import numpy as np

from ...base.errors import counted, listing
from ...base.notes import Note, Setting
from ..cells import Cells, Duration, Listed, Stored, Typed, Verbatim
from .blanks_and_levels import trim
from .conventions import Conventions

# Texts that treelab wrote itself from typed cells. Trimming would lose their type.
EXACT_TEXTS = (Stored, Duration)


def quoted(words: list[str]) -> str:
    return listing([f"'{word[:30]}'" for word in words], 4)


class Texts:
    """A column's trimmed texts, and how many cells hold each that is not a blank."""

    def __init__(self, cells: Cells, table: Conventions) -> None:
        if isinstance(cells, Typed) and table.options.first_rules:
            cells = replace(cells, clock=None)
        self.listed: Listed = cells.listed()
        self.table = table
        self.texts = [text if isinstance(text, EXACT_TEXTS) else trim(text) for text in self.listed.distinct]
        self.filled: Counter[str] = Counter()
        self.blank: Counter[str] = Counter()
        blank_words = table.own_blank_words if isinstance(cells, Verbatim) else table.blank_words
        if table.blank_numbers:
            blank_words |= {text.lower() for text in self.texts if table.is_blank_number(text)}
        for text, count in zip(self.texts, self.listed.counts().tolist(), strict=True):
            if count and text.lower() in blank_words:
                self.blank[text] += count
            elif count:
                # `+=` would call Counter.__missing__, which is slow, for each new text.
                self.filled[text] = self.filled.get(text, 0) + count

    def where(self, words: list[str]) -> str:
        wanted = set(words)
        return self.table.where(np.array([text in wanted for text in self.texts])[self.listed.codes])

    def blank_notes(self) -> list[Note]:
        words = [word for word in self.blank if word]
        if not words:
            return []
        cells = counted(sum(self.blank[word] for word in words), "cell")
        return [Note(f"{quoted(words)} read as blank in {cells}", code="blank-words", overruled_by=Setting("not_na"))]
