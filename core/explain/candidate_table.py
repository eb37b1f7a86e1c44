"""The table of every candidate split at a node, as Li Hang lists them."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from ..analysis.every_candidate import CandidateList, every_candidate
from ..analysis.gains import GainTable
from ..base.text import figure
from ..tree.split import Split
from .labels import Words
from .tables import Grid


class Candidate(NamedTuple):
    split: Split
    after: float
    gain: float
    # Whether it is the one that the gain table shows for its feature, and whether that feature wins.
    is_best: bool
    wins: bool

    @property
    def remark(self) -> str:
        if self.wins:
            return "★ wins"
        return "its best" if self.is_best else ""


class CandidateTable:
    """Some features' candidates, end to end. A row is worked out only when it is asked for."""

    def __init__(self, words: Words, table: GainTable, features: Iterable[int]) -> None:
        self._words = words
        self._table = table
        found = {feature: every_candidate(table, feature) for feature in features}
        self._lists: list[CandidateList] = [each for each in found.values() if each]
        self._starts = [0, *accumulate(map(len, self._lists))]
        self.first_row_of = {
            each.split(0).feature: start for each, start in zip(self._lists, self._starts, strict=False)
        }
        for feature in self.first_row_of:
            # Made now, so that drawing a row later reads no training rows.
            table.split(feature)

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, row: int) -> Candidate:
        if not 0 <= row < len(self):
            raise IndexError(row)
        which = bisect_right(self._starts, row) - 1
        own = self._lists[which]
        place = row - self._starts[which]
        split = own.split(place)
        is_best = split == self._table.split(split.feature)
        wins = is_best and split.feature == self._table.winner
        return Candidate(split, float(own.after[place]), float(own.gain[place]), is_best, wins)

    @property
    def header(self) -> list[str]:
        criterion = self._table.training_set.criterion
        return ["feature", "split", f"{criterion.symbol}(D|A)", criterion.gain, ""]

    def cells(self, row: int) -> list[str]:
        candidate = self[row]
        name = self._words.feature(candidate.split.feature)
        figures = [figure(candidate.after), figure(candidate.gain)]
        return [name, self._words.split(candidate.split), *figures, candidate.remark]

    @property
    def caveat(self) -> str:
        names = [self._words.feature(each.split(0).feature) for each in self._lists if not each.is_complete]
        if not names:
            return ""
        return f"Too many subsets to list for {', '.join(names)}: these are the cuts of one order of the categories."

    def grid(self) -> Grid:
        return Grid("Every candidate", self.header, [self.cells(row) for row in range(len(self))], {2, 3})
