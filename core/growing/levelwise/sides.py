"""Each pair's best way to send its runs to two sides. Candidates are tried in the kernels' order, for their ties."""

from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Floats, Ints, ranges, starts
from ...base.jit import on_arrays
from ...splitting.records import SLACK, TIE, UNPLACED
from ...splitting.scratch_records import MOMENT, SIZE, WEIGHT
from ...splitting.subsets import EXHAUSTIVE_LEVELS, rounded_share
from .level import Level
from .runs import Runs


class Sides(NamedTuple):
    # For each pair: the cost of its best split, infinite if none is allowed, and the branch of its blanks.
    cost: Floats
    blank: Ints
    # For each run.
    goes_right: Bools


class _Choice(NamedTuple):
    cost: Floats
    blank: Ints
    # Which of the pair's own candidates it is.
    place: Ints


def _split_costs(level: Level, left: Floats, whole: Floats) -> Floats:
    params = level.params
    right = whole - left
    barred = np.minimum(left[SIZE], right[SIZE]) < params.min_leaf - SLACK
    if params.min_leaf_weight:
        barred |= np.minimum(level.weights_of(left), level.weights_of(right)) < params.min_leaf_weight * (1 - TIE)
    costs = level.costs_of(left) + level.costs_of(right)
    costs[barred] = np.inf
    return costs


def _best_candidates(level: Level, runs: Runs, pairs: Ints, left: Floats, counts: Ints) -> _Choice:
    """`left` has the known rows on the left of each candidate, and each pair has so many candidates."""
    node = runs.node[pairs]
    blanks = runs.blanks.take(pairs, axis=1)
    has_blanks = blanks[SIZE] > 0
    whole = level.totals.take(node, axis=1).repeat(counts, axis=1)
    costs = _split_costs(level, left, whole)
    trials = 1
    if has_blanks.any():
        # Each candidate is tried with the blanks on the right, and then on the left.
        with_blanks = _split_costs(level, left + blanks.repeat(counts, axis=1), whole)
        costs = np.stack([costs, with_blanks], axis=1).ravel()
        trials = 2
    first = starts(trials * counts)
    least = np.minimum.reduceat(costs, first)
    ties = np.flatnonzero(costs <= (least + level.tolerance[node]).repeat(trials * counts))
    chosen = ties[np.searchsorted(ties, first)]
    place, trial = np.divmod(chosen - first, trials)
    return _Choice(costs[chosen], np.where(has_blanks, 1 - trial, UNPLACED), place)


def _running_sums(tally: Floats, lengths: Ints) -> Floats:
    """The sums within each stretch. One sum through them all would round a small node by the size of a large one."""
    first = starts(lengths)
    steps = tally.copy()
    # Each stretch's first place takes back what the stretch before added, and its own tally is added afterwards.
    steps[:, first] = 0
    steps[:, first[1:]] = -np.add.reduceat(steps, first, axis=1)[:, :-1]
    sums = steps.cumsum(axis=1, out=steps)
    sums += (tally[:, first] - sums[:, first]).repeat(lengths, axis=1)
    return sums


def _best_prefixes(level: Level, runs: Runs, pairs: Ints, tally: Floats) -> Sides:
    """For these pairs alone, whose runs' tallies stand in the order in which they move left."""
    lengths = runs.length[pairs]
    best = _best_candidates(level, runs, pairs, _running_sums(tally, lengths), lengths)
    last_left = starts(lengths) + best.place
    return Sides(best.cost, best.blank, np.arange(tally.shape[1]) > last_left.repeat(lengths))


def best_cuts(level: Level, runs: Runs) -> Sides:
    return _best_prefixes(level, runs, np.arange(len(runs.node)), runs.tally)


def _keep_better(level: Level, runs: Runs, best: Sides, pairs: Ints, own_runs: Ints, found: Sides) -> None:
    better = found.cost < best.cost[pairs] - level.tolerance[runs.node[pairs]]
    best.cost[pairs[better]] = found.cost[better]
    best.blank[pairs[better]] = found.blank[better]
    in_better = better.repeat(runs.length[pairs])
    best.goes_right[own_runs[in_better]] = found.goes_right[in_better]


def _try_in_order(level: Level, runs: Runs, best: Sides, pairs: Ints, statistic: int) -> None:
    """Order each pair's levels by a class's share, or by their mean, and cut that order."""
    lengths = runs.length[pairs]
    own_runs = ranges(runs.first[pairs], lengths)
    tally = runs.tally.take(own_runs, axis=1)
    shares = on_arrays(rounded_share)(tally[statistic] / level.weights_of(tally))
    order = np.lexsort((shares, pairs.repeat(lengths)))
    found = _best_prefixes(level, runs, pairs, tally.take(order, axis=1))
    _keep_better(level, runs, best, pairs, own_runs[order], found)


def _try_every_subset(level: Level, runs: Runs, best: Sides, pairs: Ints, count: int) -> None:
    """For pairs with this count of levels. The subsets hold the first level, and come in Gray-code order."""
    steps = np.arange(1 << count - 1)
    on_left = (2 * (steps ^ steps >> 1) + 1)[:, None] >> np.arange(count) & 1
    own_runs = runs.first[pairs, None] + np.arange(count)
    left = (runs.tally[:, own_runs] @ on_left.T.astype(np.float64)).reshape(len(runs.tally), -1)
    chosen = _best_candidates(level, runs, pairs, left, np.full(len(pairs), len(steps)))
    found = Sides(chosen.cost, chosen.blank, on_left[chosen.place].ravel() == 0)
    _keep_better(level, runs, best, pairs, own_runs.ravel(), found)


def _try_for_classes(level: Level, runs: Runs, best: Sides) -> None:
    present = level.totals[WEIGHT:].take(runs.node, axis=1) > 0
    many_classes = present.sum(axis=0) > 2
    exhaustive = many_classes & (runs.length <= EXHAUSTIVE_LEVELS)
    for count in np.unique(runs.length[exhaustive]).tolist():
        _try_every_subset(level, runs, best, np.flatnonzero(exhaustive & (runs.length == count)), count)
    first_class = present.argmax(axis=0)
    for label, is_present in enumerate(present):
        ordered_by_it = np.flatnonzero(is_present & ~exhaustive & (many_classes | (first_class == label)))
        if len(ordered_by_it):
            _try_in_order(level, runs, best, ordered_by_it, WEIGHT + label)


def best_subsets(level: Level, runs: Runs) -> Sides:
    """Each pair's first level is on the left."""
    pair_count = len(runs.node)
    best = Sides(np.full(pair_count, np.inf), np.full(pair_count, UNPLACED), np.zeros(len(runs.key), np.bool_))
    if level.params.classes:
        _try_for_classes(level, runs, best)
    else:
        _try_in_order(level, runs, best, np.arange(pair_count), MOMENT)
    swapped = best.goes_right[runs.first]
    blank = np.where(swapped & (best.blank != UNPLACED), 1 - best.blank, best.blank)
    return Sides(best.cost, blank, best.goes_right != swapped.repeat(runs.length))
