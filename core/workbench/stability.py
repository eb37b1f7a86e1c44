"""How sure a split is: how often each feature wins when the node's rows are resampled."""

from collections.abc import Iterator

import numpy as np

from ..analysis.split_counts import NodeRows
from ..base.arrays import Floats
from ..data.dealing import bootstrap
from ..growing.grower import Grower, bare_root
from ..growing.training_set import Sample

RESAMPLES = 200
BATCH = 20


def win_shares(rows: NodeRows) -> Iterator[tuple[int, Floats]]:
    """After each batch of bootstrap resamples: how many there have been, and each feature's share of them."""
    training_set = rows.training_set
    sample = rows.sample
    if not len(sample.rows):
        return
    random = np.random.RandomState(training_set.settings.seed)
    wins = np.zeros(len(training_set.columns))
    only_the_root = np.zeros(1, np.int64)
    for done in range(1, RESAMPLES + 1):
        # A row that is drawn twice counts twice, against the limits on rows too.
        draws = bootstrap(training_set.dataset, sample.rows, random)
        resample = Sample(sample.rows, sample.fraction * draws).take(draws > 0)
        stump = Grower(training_set, resample).grow(bare_root(training_set, done), only_the_root, 1)
        if split := stump.root.split:
            wins[split.feature] += 1
        if done % BATCH == 0:
            yield done, wins / done
