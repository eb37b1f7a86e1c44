"""How sure a split is: how often each feature wins when the node's rows are resampled."""

from collections.abc import Iterator

import numpy as np

from ..analysis.split_counts import NodeRows
from ..base.arrays import Floats
from ..growing.grower import Grower, bare_root

RESAMPLES = 200
BATCH = 20


def win_shares(rows: NodeRows) -> Iterator[tuple[int, Floats]]:
    """After each batch of bootstrap resamples: how many there have been, and each feature's share of them."""
    training_set, sample = rows.training_set, rows.sample
    random, size = np.random.RandomState(training_set.settings.seed), len(sample.rows)
    wins, weight = np.zeros(len(training_set.columns)), np.zeros(len(training_set.dataset))
    for done in range(1, RESAMPLES + 1 if size else 0):
        draws = np.bincount(random.randint(0, size, size), minlength=size)
        weight[sample.rows] = training_set.data.weight[sample.rows] * draws
        tree = Grower(training_set, sample.take(draws > 0), weight).grow(
            bare_root(training_set, done), np.zeros(1, np.int64), 1
        )
        if len(tree) > 1:
            wins[tree.split(0).feature] += 1
        if done % BATCH == 0:
            yield done, wins / done
