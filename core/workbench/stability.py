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
    size = len(sample.rows)
    if not size:
        return
    random = np.random.RandomState(training_set.settings.seed)
    wins = np.zeros(len(training_set.columns))
    weight = np.zeros(len(training_set.dataset))
    only_the_root = np.zeros(1, np.int64)
    for done in range(1, RESAMPLES + 1):
        # A row that is drawn twice weighs twice as much.
        draws = np.bincount(random.randint(0, size, size), minlength=size)
        weight[sample.rows] = training_set.data.weight[sample.rows] * draws
        grower = Grower(training_set, sample.take(draws > 0), weight)
        stump = grower.grow(bare_root(training_set, done), only_the_root, 1)
        if split := stump.root.split:
            wins[split.feature] += 1
        if done % BATCH == 0:
            yield done, wins / done
