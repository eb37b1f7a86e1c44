from dataclasses import replace

import numpy as np
import pytest
from treelab.core.data.columns import Column, ColumnKind, Field
from treelab.core.data.dataset import Dataset
from treelab.core.data.dealing import deal, hold_back

ROWS = np.arange(120)
PLAIN = Dataset.of(
    [Column(Field("x", ColumnKind.NUMERIC), ROWS)],
    Column(Field("y", ColumnKind.CATEGORICAL, ("a", "b")), (ROWS % 4 == 0).astype(np.int32)),
)


def every_fold(dataset):
    return [*deal(dataset, dataset.cases, 5, 0), hold_back(dataset, dataset.cases, 0.25, 0)]


def test_plain_rows_are_dealt_with_like_shares_of_each_class():
    assert [PLAIN.target.values[fold.validation.rows].sum() for fold in deal(PLAIN, PLAIN.cases, 5, 0)] == [6] * 5


def test_a_rows_cases_are_divided_and_none_is_lost():
    dataset = replace(PLAIN, counts=(ROWS % 3 * 100).astype(float))
    folds = every_fold(dataset)
    for fold in folds:
        sides = [np.bincount(side.rows, side.counts, len(ROWS)) for side in fold]
        assert (sum(sides) == dataset.counts).all()
        assert len(fold.training.rows) == len(fold.validation.rows) == 80
    assert sum(fold.validation.counts.sum() for fold in folds[:5]) == dataset.counts.sum()


@pytest.mark.parametrize("times", [None, ROWS // 10])
def test_a_group_stays_on_one_side(times):
    dataset = replace(PLAIN, groups=ROWS % 10, times=times)
    folds = every_fold(dataset)
    assert len(folds) == 6
    for fold in folds:
        assert fold.is_usable
        assert not set(dataset.groups[fold.training.rows]) & set(dataset.groups[fold.validation.rows])


@pytest.mark.parametrize("groups", [None, ROWS % 10])
def test_time_runs_forward(groups):
    dataset = replace(PLAIN, times=ROWS[::-1] // 7, groups=groups)
    for fold in every_fold(dataset):
        assert dataset.times[fold.training.rows].max() < dataset.times[fold.validation.rows].min()


def test_the_latest_share_is_held_back():
    dataset = replace(PLAIN, times=ROWS)
    assert hold_back(dataset, dataset.cases, 0.25, 0).validation.rows.tolist() == list(range(90, 120))


def test_one_group_cannot_be_parted():
    dataset = replace(PLAIN, groups=ROWS * 0)
    assert [fold.is_usable for fold in every_fold(dataset)] == [False]
