"""Each node's best split among all features: its test, and the branch of each row."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Floats, Ints, joined, pick, ranges, starts
from ...base.progress import checkpoint
from ...splitting.records import TIE, UNPLACED
from ...splitting.sorting import KEY_SHIFT
from ...splitting.writing import CutSides, no_sides
from ...tree.records import Kind, Tests
from .level import Level
from .runs import count_runs
from .sides import best_cuts, best_subsets

# Features are counted together up to this many cells, which keeps the arrays in the processor's cache.
BATCH_CELLS = 20_000


class Splits(NamedTuple):
    """One entry for each of some pairs of a node and a feature."""

    node: Ints
    feature: Ints
    weighted_gain: Floats
    blank: Ints
    length: Ints  # how many runs it has


class Sent(NamedTuple):
    """One entry for each run of some splits, split after split."""

    key: Ints
    row: Ints
    goes_right: Bools


class Found(NamedTuple):
    splits: Splits
    sent: Sent

    def take(self, which: Ints) -> "Found":
        lengths = self.splits.length
        return Found(pick(self.splits, which), pick(self.sent, ranges(starts(lengths)[which], lengths[which])))


def _each_features_best(level: Level) -> Iterator[Found]:
    cost_before = level.costs_of(level.totals)
    step = max(1, BATCH_CELLS // len(level.rows))
    for is_of_kind, search in ((level.data.levels == 0, best_cuts), (level.data.levels > 0, best_subsets)):
        features = np.flatnonzero(is_of_kind)
        for start in range(0, len(features), step):
            checkpoint()
            runs = count_runs(level, features[start : start + step])
            if len(runs.node):
                sides = search(level, runs)
                splits = Splits(runs.node, runs.feature, cost_before[runs.node] - sides.cost, sides.blank, runs.length)
                yield Found(splits, Sent(runs.key, runs.row, sides.goes_right))


def _near_the_best(level: Level, found: Found, best_gain: Floats) -> Ints:
    """Raises each node's best gain to these splits', and lists those of them that tie with it."""
    node, gain = found.splits.node, found.splits.weighted_gain
    np.maximum.at(best_gain, node, gain)
    return np.flatnonzero((gain > -np.inf) & (gain >= (best_gain - level.tolerance)[node]))


def find_winners(level: Level) -> Found | None:
    """In the order of the nodes, for those that can split. Ties go to the first column."""
    best_gain = np.full(len(level), -np.inf)
    batches = [found.take(_near_the_best(level, found, best_gain)) for found in _each_features_best(level)]
    if not batches:
        return None
    rivals = Found(joined([batch.splits for batch in batches]), joined([batch.sent for batch in batches]))
    tied = _near_the_best(level, rivals, best_gain)
    tied = tied[np.argsort(rivals.splits.feature[tied], kind="stable")]
    _, first_of_node = np.unique(rivals.splits.node[tied], return_index=True)
    return rivals.take(tied[first_of_node])


def as_tests(level: Level, winners: Found) -> tuple[Tests, Ints, CutSides]:
    """With their members and their cuts' sides. `first_member` is left for when all tests are known."""
    splits, sent = winners
    count = len(splits.node)
    first = starts(splits.length)
    on_right = np.add.reduceat(sent.goes_right, first, dtype=np.int64)
    kind = np.where(level.data.levels[splits.feature] > 0, Kind.SUBSETS.value, Kind.CUT.value)
    kind[on_right == 0] = Kind.KNOWN
    is_cut = kind == Kind.CUT
    last_left = (first + splits.length - on_right - 1)[is_cut]
    cut = np.zeros(count)
    cut[is_cut] = sent.key[last_left]
    sides = no_sides(count)
    sides.below[is_cut] = sent.row[last_left]
    sides.above[is_cut] = sent.row[last_left + 1]
    is_subsets = kind == Kind.SUBSETS
    tests = Tests(
        feature=splits.feature,
        kind=kind,
        cut=cut,
        rest=np.zeros(count, np.int64),
        flipped=np.zeros(count, np.bool_),
        agreement=np.ones(count),
        first_member=np.zeros(count, np.int64),
        members=np.where(is_subsets, splits.length, 0),
    )
    return tests, (2 * sent.key + sent.goes_right)[is_subsets.repeat(splits.length)], sides


def branches_of(level: Level, winners: Found) -> tuple[Ints, Ints]:
    """Each row's branch, and that of each node's blanks. Every node of the level has a winner."""
    splits, sent = winners
    keys = level.data.ranks[splits.feature[level.node], level.rows]
    run_tags = (np.arange(len(level)) << KEY_SHIFT).repeat(splits.length) + sent.key
    run_of_row = np.searchsorted(run_tags, (level.node << KEY_SHIFT) + keys)
    branch = np.where(keys < 0, splits.blank[level.node], sent.goes_right[run_of_row])
    # Where a node has no blanks, later ones take its heavier branch, or the right one on a tie.
    right_weight = level.sum_by_node(level.row_weight * branch)
    right_is_heavier = 2 * right_weight >= level.weight * (1 - TIE)
    return branch, np.where(splits.blank == UNPLACED, right_is_heavier, splits.blank)
