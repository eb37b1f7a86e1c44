"""Every split that a feature offers at a node, with the impurity that each leaves."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..base.progress import checkpoint
from ..criteria.base import Statistics
from ..settings.algorithms import Branching
from ..splitting.counts import Counts
from ..splitting.subsets import EXHAUSTIVE_LEVELS
from ..tree.records import Kind
from ..tree.split import Split
from .gains import GainTable
from .profile import Cuts


@dataclass(frozen=True, eq=False)
class CandidateList:
    """One feature's. There may be a million, so a split is made only when it is asked for."""

    split: Callable[[int], Split]
    # The branches' impurity, each by its share of the rows that are divided.
    after: Floats
    gain: Floats
    # False where there are too many subsets to list, and these are only the cuts of one order of the categories.
    is_complete: bool = True

    def __len__(self) -> int:
        return len(self.gain)


def _from_rows(table: GainTable, count: int, split: Callable[[int], Split]) -> tuple[Floats, Floats]:
    """The impurity after each split and its gain, by a pass over the rows for each."""
    criterion = table.training_set.criterion
    after = np.empty(count)
    gain = np.empty(count)
    for place in range(count):
        checkpoint()
        counts = table.rows.divide(split(place))
        after[place] = counts.after(criterion)
        gain[place] = counts.gain(criterion)
    return after, gain


def _two_way(table: GainTable, counts: Counts, left: Floats, split: Callable[[int], Split]) -> tuple[Floats, Floats]:
    """The same from the table of counts, where `left` has the statistics of each split's left side."""
    training_set = table.training_set
    criterion = training_set.criterion
    if criterion.statistics is Statistics.SORTED_VALUES:
        return _from_rows(table, len(left), split)
    removed = counts.gains_of_sides(criterion, left, training_set.settings.missing == "learned")
    # Every candidate divides the same rows, so any one of them tells those rows' weight and impurity.
    divided = table.rows.divide(split(0))
    after = divided.impurities(criterion)[0] - removed / divided.weights[0]
    return np.maximum(after, 0), removed / table.weight


def _subsets(counts: Counts, regression: bool) -> Bools:
    """[candidate, level]: which go left. The first level always does, so that no split stands twice."""
    levels = len(counts.known)
    if levels <= EXHAUSTIVE_LEVELS:
        masks = 2 * np.arange(2 ** (levels - 1) - 1) + 1
        return np.asarray(masks[:, None] >> np.arange(levels) & 1, np.bool_)
    weights = counts.known[:, 0] if regression else counts.known.sum(axis=1)
    place_in_order = np.argsort(np.argsort(counts.known[:, -1] / weights, kind="stable"))
    prefixes = place_in_order <= np.arange(levels - 1)[:, None]
    return np.asarray(prefixes == prefixes[:, :1])


def _of_categories(table: GainTable, feature: int, counts: Counts, codes: Ints) -> CandidateList:
    branching = table.training_set.params.branching
    if branching == Branching.EACH_LEVEL:
        each = Split(feature, Kind.EACH)
        return CandidateList(lambda _: each, *_from_rows(table, 1, lambda _: each))
    if branching == Branching.ONE_AGAINST_REST:

        def alone(place: int) -> Split:
            return Split(feature, Kind.LEVEL, int(codes[place]))

        # Of two levels, either against the other is one split.
        left = counts.known if len(codes) > 2 else counts.known[:1]
        return CandidateList(alone, *_two_way(table, counts, left, alone))
    goes_left = _subsets(counts, table.training_set.schema.regression)

    def subsets(place: int) -> Split:
        return Split.subsets(feature, codes[goes_left[place]].tolist(), codes[~goes_left[place]].tolist())

    after, gain = _two_way(table, counts, goes_left @ counts.known, subsets)
    return CandidateList(subsets, after, gain, is_complete=len(codes) <= EXHAUSTIVE_LEVELS)


def every_candidate(table: GainTable, feature: int) -> CandidateList | None:
    """Whether or not the limits on size allow them. None if the feature has under two values here."""
    cuts = Cuts.of(table.rows, feature)
    if not len(cuts):
        return None
    keys = table.rows.keys(feature)
    counts = table.rows.counts(np.where(keys < 0, -1, np.searchsorted(cuts.ranks, keys)), len(cuts.ranks))
    if table.training_set.schema.features[feature].nominal:
        return _of_categories(table, feature, counts, cuts.ranks)
    return CandidateList(cuts.split, *_two_way(table, counts, np.cumsum(counts.known[:-1], axis=0), cuts.split))
