"""Which rows are held out: those that scikit-learn draws with the same seed."""

import warnings

import numpy as np

from ..base.arrays import Ints
from ..base.errors import TreelabError, counted
from ..data.dataset import Dataset

UNSTRATIFIED = (
    "The classes have too few rows to share out evenly, so the held-out rows are drawn without regard to class"
)


def hold_out(dataset: Dataset, size: float, seed: int) -> tuple[Ints, Ints, list[str]]:
    """The rows to train on, the rows to score on, and notes."""
    from sklearn.model_selection import train_test_split

    rows = np.arange(len(dataset))
    ways = [None] if dataset.schema.regression else [dataset.target.values, None]
    for classes in ways:
        try:
            kept, held = train_test_split(rows, test_size=size, random_state=seed, stratify=classes)
        except ValueError:
            continue
        return kept, held, [] if classes is ways[0] else [UNSTRATIFIED]
    raise TreelabError(f"--test-size {size} leaves none of the {counted(len(rows), 'row')} to train on.")


def folds(dataset: Dataset, count: int, seed: int) -> list[tuple[Ints, Ints]]:
    """Each fold's rows to train on and to score on."""
    from sklearn.model_selection import KFold, StratifiedKFold

    if count > len(dataset):
        raise TreelabError(f"--cv {count} asks for more folds than the {counted(len(dataset), 'training row')}.")
    target = dataset.target.values
    stratified = not dataset.schema.regression and np.bincount(target).max() >= count
    # A class with fewer rows than folds is absent from some folds, which does no harm.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return list(
            (StratifiedKFold if stratified else KFold)(count, shuffle=True, random_state=seed).split(target, target)
        )
