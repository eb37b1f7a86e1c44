"""scikit-learn breaks ties by chance, so these tables have leaves large enough to hold none."""

import numpy as np
import pandas as pd
import pytest
from making import mixed
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from treelab.core import TreeClassifier, TreeRegressor

CONTROLS = [
    {"max_depth": 3},
    {"min_samples_leaf": 25},
    {"min_samples_leaf": 0.08},
    {"min_samples_split": 120},
    {"min_weight_fraction_leaf": 0.07},
    {"max_leaf_nodes": 7},
    {"min_impurity_decrease": 0.012},
    {"ccp_alpha": 0.015},
]


def table(seed, classes, blanks=0.0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(400, 4)).astype(np.float32).astype(float)
    signal = X[:, 0] + X[:, 1] * X[:, 2] + random.normal(size=400)
    X[random.random(X.shape) < blanks] = np.nan
    return X, pd.qcut(signal, classes, labels=False) if classes else signal, random.uniform(0.5, 2, 400)


@pytest.mark.parametrize("controls", [*CONTROLS, {"max_depth": 3, "class_weight": {0: 3, 1: 1, 2: 0.5}}], ids=str)
@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_class_shares(controls, criterion):
    X, y, weights = table(1, 3)
    ours = TreeClassifier(criterion=criterion, prune="auto" if "ccp_alpha" in controls else "none", **controls).fit(
        X, y, weights
    )
    theirs = DecisionTreeClassifier(criterion=criterion, random_state=0, **controls).fit(X, y, weights)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X))
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_)


@pytest.mark.parametrize("controls", CONTROLS[:6], ids=str)
@pytest.mark.parametrize("criterion", ["squared_error", "absolute_error"])
def test_values(controls, criterion):
    X, y, weights = table(2, 0)
    ours = TreeRegressor(criterion=criterion, prune="none", **controls).fit(X, y, weights)
    theirs = DecisionTreeRegressor(criterion=criterion, random_state=0, **controls).fit(X, y, weights)
    assert ours.predict(X) == pytest.approx(theirs.predict(X))


def test_blanks_take_the_learned_side():
    X, y, _ = table(3, 0, blanks=0.15)
    ours, theirs = (kind(max_depth=3).fit(X, y) for kind in (TreeRegressor, DecisionTreeRegressor))
    assert ours.predict(X) == pytest.approx(theirs.predict(X))


def test_balanced_classes():
    X, y, _ = table(4, 5)
    ours, theirs = (
        kind(max_depth=2, class_weight="balanced").fit(X, y > 0) for kind in (TreeClassifier, DecisionTreeClassifier)
    )
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X))


def test_one_hot_is_the_tree_on_dummy_columns():
    X, y = mixed(5, 400, classes=0, blanks=0)
    theirs = DecisionTreeRegressor(max_depth=3).fit(pd.get_dummies(X), y)
    assert TreeRegressor(max_depth=3, one_hot=True).fit(X, y).predict(X) == pytest.approx(
        theirs.predict(pd.get_dummies(X))
    )


def test_min_impurity_split_keeps_purer_nodes_as_leaves():
    X, y, _ = table(6, 2)
    tree = TreeClassifier(min_impurity_split=0.3, prune="none").fit(X, y).model_.trees[0]
    assert tree.nodes.impurity[~tree.is_leaf].min() >= 0.3 > tree.nodes.impurity[tree.is_leaf].max() > 0
