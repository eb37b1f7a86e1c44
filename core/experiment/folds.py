"""Which cases are held out. For independent rows, they are those that scikit-learn draws with the same seed."""

import warnings

import numpy as np

from ..base.arrays import Ints
from ..base.errors import TreelabError, counted
from ..base.notes import Note, Setting
from ..data.dataset import Cases, Dataset
from ..data.dealing import Fold, deal, hold_back
from ..io.options import NO_COLUMN

UNSTRATIFIED = Note(
    "The classes have too few rows to share out evenly, so the held-out rows are drawn without regard to class",
    code="unstratified",
)


def _fold_of_rows(training: Ints, validation: Ints) -> Fold:
    """The rows stay in scikit-learn's order."""
    return Fold(*(Cases(rows, np.broadcast_to(1.0, len(rows))) for rows in (training, validation)))


def _nothing_to_train_on(dataset: Dataset, size: float) -> TreelabError:
    text = f" leaves none of the {counted(dataset.case_count, 'row')} to train on."
    return TreelabError(Setting("test_size", size), text, code="nothing-to-train-on")


def _hold_out_rows(dataset: Dataset, size: float, seed: int) -> tuple[Fold, list[Note]]:
    from sklearn.model_selection import train_test_split

    rows = np.arange(len(dataset))
    notes: list[Note] = []
    if not dataset.schema.regression:
        try:
            parts = train_test_split(rows, test_size=size, random_state=seed, stratify=dataset.target.values)
            return _fold_of_rows(*parts), notes
        except ValueError:
            notes.append(UNSTRATIFIED)
    try:
        return _fold_of_rows(*train_test_split(rows, test_size=size, random_state=seed)), notes
    except ValueError:
        raise _nothing_to_train_on(dataset, size) from None


def hold_out(dataset: Dataset, size: float, seed: int) -> tuple[Fold, list[Note]]:
    """The cases to train on and to score on, and notes. `size` is a share of the cases, or a count of them."""
    if dataset.rows_are_independent:
        return _hold_out_rows(dataset, size, seed)
    if size >= dataset.case_count:
        raise _nothing_to_train_on(dataset, size)
    fold = hold_back(dataset, dataset.cases, size if size < 1 else size / dataset.case_count, seed)
    if not fold.is_usable:
        text = " leaves no rows on one side, once counts, groups and times are kept to."
        raise TreelabError(Setting("test_size", size), text, code="cannot-hold-out")
    unused = dataset.case_count - fold.training.counts.sum() - fold.validation.counts.sum()
    if not unused:
        return fold, []
    text = (
        f"{counted(unused, 'row')} left out, so that the held-out rows are both later and of other groups: "
        "the training groups' late rows, and the held-out groups' early ones. "
    )
    return fold, [Note(text, Setting("group", NO_COLUMN), " holds out by time alone", code="rows-between")]


def most_folds(dataset: Dataset) -> tuple[int, str]:
    """How many folds the dataset can fill, and what sets that limit."""
    rows = dataset.cases.rows
    limits = [(dataset.case_count, f"the {counted(dataset.case_count, 'training row')}")]
    if dataset.groups is not None:
        groups = len(np.unique(dataset.groups[rows]))
        limits.append((groups, f"the training rows' {counted(groups, 'group')}"))
    if dataset.times is not None:
        later = len(np.unique(dataset.times[rows])) - 1
        limits.append((later, f"the training rows' {counted(later, 'time')} after the first"))
    return min(limits)


def _folds_of_rows(dataset: Dataset, count: int, seed: int) -> list[Fold]:
    from sklearn.model_selection import KFold, StratifiedKFold

    target = dataset.target.values
    stratified = not dataset.schema.regression and np.bincount(target).max() >= count
    splitter = StratifiedKFold if stratified else KFold
    # A class with fewer rows than folds is absent from some folds, which does no harm.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        parts = splitter(count, shuffle=True, random_state=seed).split(target, target)
        return [_fold_of_rows(*part) for part in parts]


def folds(dataset: Dataset, count: int, seed: int) -> list[Fold]:
    most, limit = most_folds(dataset)
    if count > most:
        raise TreelabError(Setting("cv", count), f" asks for more folds than {limit}.", code="too-many-folds")
    if dataset.rows_are_independent:
        return _folds_of_rows(dataset, count, seed)
    dealt = list(deal(dataset, dataset.cases, count, seed))
    if not dealt:
        text = " finds no fold with rows to train on and to score on, once groups and times are kept to."
        raise TreelabError(Setting("cv", count), text, code="too-many-folds")
    return dealt
