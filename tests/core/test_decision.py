"""Costs and a threshold: which class is said, wherever a class is said."""

import numpy as np
import pandas as pd
import pytest
from treelab.core import ForestClassifier, TreeClassifier, TreeRegressor, load
from treelab.core.base.errors import TreelabError
from treelab.core.settings.costs import cost_matrix, require_known_mistakes


def loans(rows=120, labels=("good", "bad")):
    random = np.random.RandomState(0)
    X = pd.DataFrame({"debt": random.randint(0, 10, rows).astype(float), "age": random.randint(0, 5, rows)})
    y = np.where(random.rand(rows) < X.debt / 16, labels[1], labels[0])
    X.loc[::7, "debt"] = np.nan
    return X, y


MODELS = [
    lambda **settings: TreeClassifier(max_depth=3, **settings),
    lambda **settings: TreeClassifier(max_depth=3, missing="fractional", **settings),
    lambda **settings: ForestClassifier(n_estimators=4, max_depth=3, **settings),
]


@pytest.mark.parametrize("make", MODELS)
@pytest.mark.parametrize(
    ("settings", "least"),
    [
        ({"cost": {"bad": 4}}, 0.2),
        ({"cost": {("bad", "good"): 4}}, 0.2),
        ({"threshold": 0.3}, 0.3),
        ({"threshold": 0.3, "cost": {"bad": 50}}, 0.3),
    ],
)
def test_the_shares_stay_and_the_decision_moves_and_is_saved(make, settings, least, tmp_path):
    X, y = loans()
    plain, model = make().fit(X, y), make(**settings).fit(X, y)
    model.save(tmp_path / "m.treelab")
    shares = plain.predict_proba(X)
    for each in (model, load(tmp_path / "m.treelab")):
        assert np.array_equal(each.predict_proba(X), shares)
        assert np.array_equal(each.predict(X) == "bad", shares[:, 0] >= least - 1e-9)
        assert (each.cost, each.threshold) == (model.cost, model.threshold)
    assert (model.predict(X) != plain.predict(X)).any()


def test_classes_are_named_as_they_stand_in_y(tmp_path):
    X, y = loans(labels=(False, True))
    model = TreeClassifier(max_depth=2, cost={True: 1000, (False, True): 2}).fit(X, y)
    assert model.model_.decision.costs.tolist() == [[0, 2], [1000, 0]]
    model.save(tmp_path / "m.treelab")
    assert load(tmp_path / "m.treelab").cost == {True: 1000, (False, True): 2}


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"threshold": 0.2}, "c"),
        ({"threshold": 0.21}, "a"),
        ({"threshold": 0.21, "cost": {"b": 2, "c": 9}}, "b"),
        ({"threshold": 0.6, "event": "a"}, "b"),
    ],
)
def test_below_the_threshold_the_best_of_the_rest_is_said(settings, said):
    model = TreeClassifier(**{"event": "c"} | settings).fit(np.zeros((10, 1)), list("aaaaabbbcc"))
    assert model.predict([[0]]).tolist() == [said]


@pytest.mark.parametrize(
    ("text", "classes", "matrix"),
    [
        ("<=50K=5", ["<=50K", ">50K"], [[0, 5], [1, 0]]),
        ("<=50,000=5,>50,000=2", ["<=50,000", ">50,000"], [[0, 5], [2, 0]]),
        ("9:30:10:00=3", ["10:00", "9:30"], [[0, 1], [3, 0]]),
        ("100=5,200=0.5", ["100", "200"], [[0, 5], [0.5, 0]]),
        ("a:c=7, a=2", ["a", "b", "c"], [[0, 2, 7], [1, 0, 1], [1, 1, 0]]),
    ],
)
def test_typed_costs_are_read_beside_the_classes(text, classes, matrix):
    require_known_mistakes(text, classes)
    assert cost_matrix(text, classes).tolist() == matrix


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("bda=5", "no class 'bda'"),
        ("b:god=5", "no class 'god'"),
        ("a:a=2", "no mistake"),
        ("a:b=1", "more than one way"),
    ],
)
def test_costs_that_name_no_one_mistake_are_refused(text, why):
    with pytest.raises(TreelabError, match=why):
        require_known_mistakes(text, ["a", "b", "a:b"])


@pytest.mark.parametrize(
    ("model", "why"),
    [
        (TreeRegressor(cost={1: 2}), "cost .* regression"),
        (TreeRegressor(threshold=0.5), "threshold .* regression"),
        (TreeClassifier(threshold=0.5), "Name one with event"),
        (TreeClassifier(cost={7: 2}), "no class '7'"),
        (TreeClassifier(cost={1: -2}), "cost must be"),
    ],
)
def test_what_cannot_decide_is_refused(model, why):
    with pytest.raises(TreelabError, match=why):
        model.fit([[1], [2], [3]], [1, 2, 3])
