"""Fills the cache of compiled kernels by running each once. `jit.cache` starts this in a process of its own."""

import gc

import numpy as np

from .analysis.gains import GainTable
from .base.jit import cache
from .data.columns import Column, ColumnKind, Field
from .data.dataset import Dataset
from .growing.samples import recounted
from .growing.training_set import TrainingSet
from .models.model import fit
from .settings.model_settings import Settings


def exercise() -> None:
    """Call every kernel that Python calls. Where they are cached already, this loads them."""
    # Enough for C4.5 to grow several levels, and so to weigh raising a branch.
    rows = np.arange(80)
    target = Column(Field("y", ColumnKind.CATEGORICAL, ("a", "b")), (rows // 20 % 2).astype(np.int32))
    dataset = Dataset.of([Column(Field("x", ColumnKind.NUMERIC), rows)], target)
    for algorithm in ("cart", "c45"):
        training_set = TrainingSet(dataset, Settings(algorithm=algorithm, jobs=1))
        model = fit(training_set)
        model.answer(model.rows_of(dataset))
        tree = recounted(training_set, model.trees[0])
        table = GainTable.at(training_set, tree, 0)
    if split := table.split(0):
        table.rows.divide(split)


if __name__ == "__main__":
    # The compiler makes millions of objects, and this process ends straight after.
    gc.disable()
    cache.fill(exercise)
