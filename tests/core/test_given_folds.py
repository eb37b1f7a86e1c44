import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, LeaveOneGroupOut, StratifiedGroupKFold
from treelab.core import TreeClassifier, TreelabError
from treelab.core.api import base_estimator

RANDOM = np.random.default_rng(0)
X = pd.DataFrame(RANDOM.normal(size=(60, 3)), columns=["a", "b", "c"])
Y = (X["a"] + RANDOM.normal(size=60) / 2 > 0).to_numpy()
GROUPS = RANDOM.choice(["a", "A", "b", "10", "9", "NA"], 60)
FOLDS = list(KFold(3).split(X))


@pytest.fixture
def fitted_on(monkeypatch):
    seen, fit = [], base_estimator.fit
    monkeypatch.setattr(base_estimator, "fit", lambda training_set: seen.append(training_set) or fit(training_set))
    return seen


def listed(folds):
    return [[list(side) for side in fold] for fold in folds]


@pytest.mark.parametrize("cv", [GroupKFold(3), LeaveOneGroupOut(), StratifiedGroupKFold(2)])
def test_a_splitter_gives_the_folds_that_it_gives_elsewhere(cv, fitted_on):
    TreeClassifier(cv=cv).fit(X, Y, groups=GROUPS)
    assert listed(fitted_on[0].folds) == listed(cv.split(X, Y, GROUPS))


@pytest.mark.parametrize("form", [tuple, pd.Series, lambda rows: np.isin(range(60), rows)])
def test_folds_may_be_numbers_or_masks(form, fitted_on):
    TreeClassifier(cv=[(form(grow), form(check)) for grow, check in FOLDS]).fit(X, Y)
    assert listed(fitted_on[0].folds) == listed(FOLDS)


def test_a_splitter_sees_x(fitted_on):
    class BySign:
        def split(self, X, y=None, groups=None):
            yield X["b"] > 0, X["b"] <= 0

    TreeClassifier(cv=BySign()).fit(X, Y)
    assert listed(fitted_on[0].folds) == listed([(np.flatnonzero(X["b"] > 0), np.flatnonzero(X["b"] <= 0))])


def test_a_search_routes_its_groups_to_the_pruning(fitted_on):
    with sklearn.config_context(enable_metadata_routing=True):
        search = GridSearchCV(TreeClassifier(cv=GroupKFold(2)), {"max_depth": [2]}, cv=GroupKFold(2))
        search.fit(X, Y, groups=GROUPS)
    assert listed(fitted_on[-1].folds) == listed(GroupKFold(2).split(X, Y, GROUPS))


@pytest.mark.parametrize(
    ("cv", "words"),
    [
        (GroupKFold(2), "needs groups"),
        ([([0, 1], [60])], "row numbers below 60"),
        ([([True, False], [False, True])], "an entry for each row"),
        (iter([]), "gives no folds"),
    ],
)
def test_folds_that_cannot_be_used_are_refused(cv, words):
    with pytest.raises(TreelabError, match=words):
        TreeClassifier(cv=cv).fit(X, Y)
