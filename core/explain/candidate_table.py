"""The table of every candidate split at a node, as Li Hang lists them."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from ..analysis.every_candidate import CandidateList, every_candidate
from ..analysis.gains import GainTable
from ..base.text import figure
from ..criteria.base import Statistics
from ..tree.split import Split
from .constraints import what_rules_out
from .labels import Words
from .tables import Grid

# As a share of the node's impurity: gains this close are one.
ROUNDING = 1e-9
# The longest of the remarks.
RULED_OUT = "ruled out"


class Candidate(NamedTuple):
    split: Split
    after: float
    gain: float
    # Whether it is the one that the gain table shows for its feature, and whether that feature wins.
    is_best: bool
    wins: bool
    is_ruled_out: bool

    @property
    def remark(self) -> str:
        if self.wins:
            return "★ wins"
        if self.is_ruled_out:
            return RULED_OUT
        return "its best" if self.is_best else ""


def _most_allowed_gain(table: GainTable, feature: int) -> float:
    """Infinite where the search may simply have missed a better split."""
    training_set = table.training_set
    is_by_median = training_set.criterion.statistics is Statistics.SORTED_VALUES
    if training_set.settings.splitter == "random" or (is_by_median and training_set.schema.features[feature].nominal):
        return math.inf
    best = table.division(feature)
    return -math.inf if best is None else best.gain(training_set.criterion) + ROUNDING * table.impurity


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
        # Found now, so that drawing a row later reads no training rows.
        self._most_allowed = {feature: _most_allowed_gain(table, feature) for feature in self.first_row_of}
        for feature in self.first_row_of:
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
        gain = float(own.gain[place])
        is_ruled_out = not is_best and gain > self._most_allowed[split.feature]
        return Candidate(split, float(own.after[place]), gain, is_best, wins, is_ruled_out)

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
        lists = dict(zip(self.first_row_of, self._lists, strict=True))
        sentences = []
        if names := [self._words.feature(feature) for feature, each in lists.items() if not each.is_complete]:
            listed = ", ".join(names)
            sentences.append(
                f"Too many subsets to list for {listed}: these are the cuts of one order of the categories."
            )
        barred = [feature for feature, each in lists.items() if each.gain.max() > self._most_allowed[feature]]
        for rules in dict.fromkeys(what_rules_out(self._table.training_set, [feature]) for feature in barred):
            sentences.append(f"Some are ruled out by {rules}.")
        return " ".join(sentences)

    def grid(self) -> Grid:
        return Grid("Every candidate", self.header, [self.cells(row) for row in range(len(self))], {2, 3})
