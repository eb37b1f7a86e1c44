"""Passing over cuts, and putting features off, changes no tree."""

import numpy as np
import pytest
from making import mixed, shape
from treelab.core import TreeClassifier, TreeRegressor
from treelab.core.growing import training_set
from treelab.core.growing.params import search_params


@pytest.mark.parametrize("blanks", [0, 0.1])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("classes", "settings"),
    [
        (2, {}),
        (2, {"criterion": "entropy", "min_samples_leaf": 20}),
        (2, {"monotone": {"u": "+", "noise 1": "-"}}),
        (2, {"max_features": 4}),
        (5, {}),
        (0, {}),
        (0, {"criterion": "poisson"}),
        (0, {"criterion": "absolute_error", "max_depth": 6}),
    ],
)
def test_a_bounded_search_gives_the_tree_of_a_full_one(classes, settings, weighted, blanks, compiled, monkeypatch):
    X, y = mixed(1, 5000, classes, blanks)
    random = np.random.default_rng(2)
    # Weak features come first, and a twin ties with the strongest.
    for number in range(4):
        X.insert(0, f"noise {number}", random.normal(size=len(X)))
    X["twin"] = X.u
    y = y if classes else np.floor(np.exp(y / 2)) * random.exponential(size=len(y))
    weight = random.exponential(size=len(y)) if weighted else None
    estimator = (TreeClassifier if classes else TreeRegressor)(prune="none", **settings)
    bounded = estimator.fit(X, y, weight).model_.trees[0]
    monkeypatch.setattr(training_set, "search_params", lambda *given: search_params(*given)._replace(bounded=False))
    assert shape(estimator.fit(X, y, weight).model_.trees[0]) == shape(bounded)
