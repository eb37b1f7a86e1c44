"""Which rows are held out: those that scikit-learn draws with the same seed."""

import warnings

import numpy as np

from ..base.arrays import Ints
from ..base.errors import TreelabError, counted
from ..base.notes import Note, Setting
from ..data.dataset import Dataset

UNSTRATIFIED = Note(
    "The classes have too few rows to share out evenly, so the held-out rows are drawn without regard to class",
    code="unstratified",
)


def hold_out(dataset: Dataset, size: float, seed: int) -> tuple[Ints, Ints, list[Note]]:
    """The rows to train on, the rows to score on, and notes."""
    from sklearn.model_selection import train_test_split

    rows = np.arange(len(dataset))
    notes: list[Note] = []
    if not dataset.schema.regression:
        try:
            kept, held = train_test_split(rows, test_size=size, random_state=seed, stratify=dataset.target.values)
            return kept, held, notes
        except ValueError:
            notes.append(UNSTRATIFIED)
    try:
        kept, held = train_test_split(rows, test_size=size, random_state=seed)
    except ValueError:
        text = f" leaves none of the {counted(len(rows), 'row')} to train on."
        raise TreelabError(Setting("test_size", size), text, code="nothing-to-train-on") from None
    return kept, held, notes


def folds(dataset: Dataset, count: int, seed: int) -> list[tuple[Ints, Ints]]:
    """Each fold's rows to train on and to score on."""
    from sklearn.model_selection import KFold, StratifiedKFold

    if count > len(dataset):
        text = f" asks for more folds than the {counted(len(dataset), 'training row')}."
        raise TreelabError(Setting("cv", count), text, code="too-many-folds")
    target = dataset.target.values
    stratified = not dataset.schema.regression and np.bincount(target).max() >= count
    splitter = StratifiedKFold if stratified else KFold
    # A class with fewer rows than folds is absent from some folds, which does no harm.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return list(splitter(count, shuffle=True, random_state=seed).split(target, target))
