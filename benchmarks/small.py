"""The smallest work, where a call's own cost is all there is."""

import timeit
from collections.abc import Callable
from functools import partial

import peers
from tables import generated
from timing import Setup, faster

CALLS = 100


def _each(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=CALLS, repeat=7)) / CALLS


def small_work(setup: Setup) -> None:
    fits = (peers.treelab, peers.scikit_learn)
    for columns in (4, 20):
        task = generated(setup.seed, 150, columns)
        ours, theirs = (_each(partial(fit, task, None, None)) for fit in fits)
        faster(f"A fit on 150 × {columns}", ours, "scikit-learn", theirs, 1)
    for columns in (20, 3000):
        task = generated(setup.seed, 500, columns)
        ours, theirs = (_each(partial(fit(task, None, None), task.X[:1])) for fit in fits)
        faster(f"`predict`, one row of {columns:,} columns", ours, "scikit-learn", theirs, 1)
