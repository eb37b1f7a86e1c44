"""Dealing a dataset's cases into folds, so that nothing that is validated on has been learned from.

A row's cases are dealt one by one, a group's rows stay together, and time runs forward. With both groups and times,
a fold validates on later rows of some groups, and trains on earlier rows of the others.

RandomState's stream is frozen, so a seed gives the same folds under any NumPy.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..base.arrays import Array, Bools, Floats, Ints
from .dataset import Cases, Dataset


class Fold(NamedTuple):
    training: Cases
    validation: Cases

    @property
    def is_usable(self) -> bool:
        return len(self.training.rows) > 0 and len(self.validation.rows) > 0


def _shuffled_by_class(dataset: Dataset, rows: Ints, seed: int) -> Array:
    """Places in `rows`, shuffled and then sorted by class. Dealt in turn, they give each hand like shares."""
    order = np.arange(len(rows), dtype=np.int32)
    np.random.RandomState(seed).shuffle(order)
    if dataset.schema.regression:
        return order
    return order[np.argsort(dataset.target.values[rows[order]].astype(np.int16), kind="stable")]


def _hands(dataset: Dataset, rows: Ints, count: int, seed: int) -> Array:
    """Each row's hand. A group goes by its first row."""
    if dataset.groups is not None:
        _, first_rows, group_of_row = np.unique(dataset.groups[rows], return_index=True, return_inverse=True)
        rows = rows[first_rows]
    hands = np.empty(len(rows), np.int32)
    hands[_shuffled_by_class(dataset, rows, seed)] = np.arange(len(rows), dtype=np.int32) % count
    return hands if dataset.groups is None else hands[group_of_row]


def _share_before(keys: Array, counts: Floats) -> Floats:
    """For each row, the share of the cases before the middle of those with its key."""
    _, place = np.unique(keys, return_inverse=True)
    by_key = np.bincount(place, counts)
    return np.asarray((np.cumsum(by_key) - by_key / 2)[place] / by_key.sum())


def _by_rows(cases: Cases, training: Bools, validation: Bools) -> Fold:
    return Fold(cases.where(training), cases.where(validation))


def _by_cases(cases: Cases, validated: Array) -> Fold:
    training = Cases(cases.rows, cases.counts - validated)
    validation = Cases(cases.rows, validated.astype(np.float64))
    return Fold(training.where(training.counts > 0), validation.where(validation.counts > 0))


def _folds_of_cases(cases: Cases, count: int, seed: int) -> Iterator[Fold]:
    random = np.random.RandomState(seed)
    undealt = cases.counts.astype(np.int64)
    for hands_left in range(count, 0, -1):
        hand = np.asarray(random.binomial(undealt, 1 / hands_left))
        undealt = undealt - hand
        yield _by_cases(cases, hand)


def _folds_forward(dataset: Dataset, times: Array, cases: Cases, count: int, seed: int) -> Iterator[Fold]:
    """The first of count + 1 periods is only ever trained on."""
    period = (_share_before(times[cases.rows], cases.counts) * (count + 1)).astype(np.int64)
    hands = None if dataset.groups is None else _hands(dataset, cases.rows, count, seed)
    for fold in range(count):
        training = period <= fold
        validation = period == fold + 1
        if hands is not None:
            training &= hands != fold
            validation &= hands == fold
        yield _by_rows(cases, training, validation)


def deal(dataset: Dataset, cases: Cases, count: int, seed: int) -> Iterator[Fold]:
    """Up to `count` folds of these cases: fewer, where there are too few cases, groups or times to fill them."""
    folds: Iterator[Fold]
    if dataset.times is not None:
        folds = _folds_forward(dataset, dataset.times, cases, count, seed)
    elif dataset.counts is not None and dataset.groups is None:
        folds = _folds_of_cases(cases, count, seed)
    else:
        hands = _hands(dataset, cases.rows, count, seed)
        folds = (_by_rows(cases, hands != fold, hands == fold) for fold in range(count))
    return (fold for fold in folds if fold.is_usable)


def _last(keys: Array, counts: Floats, share: float) -> Bools:
    """The rows with the highest keys, as near to this share of the cases as can be with some on either side."""
    before = _share_before(keys, counts)
    return np.asarray(((before > 1 - share) | (before == before.max())) & (before > before.min()))


def hold_back(dataset: Dataset, cases: Cases, share: float, seed: int) -> Fold:
    """One fold that validates on about this share of the cases. It is not usable if they cannot be parted."""
    random = np.random.RandomState(seed)
    if dataset.groups is None and dataset.times is None:
        return _by_cases(cases, np.asarray(random.binomial(cases.counts.astype(np.int64), share)))
    training = np.ones(len(cases.rows), np.bool_)
    validation = np.ones(len(cases.rows), np.bool_)
    orders = [] if dataset.times is None else [dataset.times[cases.rows]]
    if dataset.groups is not None:
        groups, group_of_row = np.unique(dataset.groups[cases.rows], return_inverse=True)
        orders.append(random.permutation(len(groups))[group_of_row])
    for order in orders:
        last = _last(order, cases.counts, share)
        training &= ~last
        validation &= last
    return _by_rows(cases, training, validation)


def bootstrap(dataset: Dataset, rows: Array, random: np.random.RandomState) -> Floats:
    """How many times over each of these rows stands in a resample of their groups, their cases or themselves."""
    if dataset.groups is None and dataset.counts is not None:
        counts = dataset.counts[rows]
        return np.asarray(random.multinomial(int(counts.sum()), counts / counts.sum()) / counts)
    unit_of_row = np.arange(len(rows))
    if dataset.groups is not None:
        _, unit_of_row = np.unique(dataset.groups[rows], return_inverse=True)
    units = int(unit_of_row.max()) + 1
    draws = np.bincount(random.randint(0, units, units), minlength=units)
    return draws[unit_of_row].astype(np.float64)
