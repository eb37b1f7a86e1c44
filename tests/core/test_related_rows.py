"""The estimators take counts, groups and times as the command line does."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from making import experiment_of, model_of, shape
from sklearn.model_selection import GroupKFold
from treelab.core import TreeClassifier, TreelabError, load
from treelab.core.api import base_estimator


def customers():
    """Each customer has a trait and a label of their own, which have nothing to do with each other."""
    random = np.random.default_rng(0)
    own = pd.DataFrame({"who": range(30), "trait": random.normal(size=30).round(3), "y": random.integers(0, 2, 30)})
    X = own.loc[own.index.repeat(4)].reset_index(drop=True)
    X["day"] = random.integers(0, 40, len(X))
    X["n"] = random.integers(1, 4, len(X))
    return X, X.pop("y")


@pytest.fixture
def fitted_on(monkeypatch):
    """The training sets that the estimators go on to fit."""
    seen, fit = [], base_estimator.fit
    monkeypatch.setattr(base_estimator, "fit", lambda training_set: seen.append(training_set) or fit(training_set))
    return seen


@pytest.mark.parametrize(
    "named", [{"group": "who"}, {"time": "day"}, {"count": "n"}, {"group": "who", "features": ["who", "trait"]}]
)
def test_named_columns_give_the_command_lines_tree(named):
    X, y = customers()
    model = TreeClassifier(**named).fit(X, y)
    wanted = model_of(X.assign(y=y).to_csv(index=False), **named)
    assert model.model_.schema.names == wanted.schema.names
    assert (shape(model.model_.trees[0]), model.model_.pruning) == (shape(wanted.trees[0]), wanted.pruning)
    model.save("m.treelab")
    assert load("m.treelab").get_params() == model.get_params()


@pytest.mark.parametrize("cv", [3, GroupKFold(3)])
@pytest.mark.parametrize("kind", [list, pl.Series, lambda who: [f"no. {each}" for each in who]])
def test_groups_reach_the_folds(fitted_on, cv, kind):
    X, y = customers()
    TreeClassifier(cv=cv, max_depth=1).fit(X[["trait"]], y, groups=kind(X.who.tolist()))
    assert len(fitted_on[0].folds) == 3
    assert len(set(fitted_on[0].dataset.groups)) == 30
    assert all(set(X.who[grow]).isdisjoint(X.who[check]) for grow, check in fitted_on[0].folds)


def test_an_identifier_that_repeats_is_the_group(fitted_on):
    X, y = customers()
    with pytest.warns(UserWarning, match="customer_id is named like an identifier"):
        model = TreeClassifier(max_depth=1).fit(X.rename(columns={"who": "customer_id"}), y)
    assert list(model.set_aside_) == ["customer_id"]
    assert fitted_on[0].dataset.groups.tolist() == X.who.tolist()


def test_whole_weights_on_a_tally_are_counts(fitted_on):
    X = pd.DataFrame({"smoker": ["yes", "yes", "no", "no"]})
    model = TreeClassifier(max_depth=1).fit(X, [1, 0, 1, 0], [90, 10, 20, 80])
    assert fitted_on[0].dataset.counts.tolist() == [90, 10, 20, 80]
    assert "tally" in model.notes_[0]
    with pytest.raises(TreelabError, match="cv=2 deals whole rows"):
        TreeClassifier(cv=2).fit(X, [1, 0, 1, 0], [90, 10, 20, 80])


def test_folds_given_by_hand_count_the_rows_of_x(fitted_on):
    X = pd.DataFrame({"x": [5, 1, 7, 2, 9], "day": [1, None, 2, 4, 8]})
    with pytest.warns(UserWarning, match="1 row with a blank day"):
        TreeClassifier(time="day", cv=[([0, 1, 2], [3, 4])]).fit(X, list("ababa"))
    assert [rows.tolist() for rows in fitted_on[0].folds[0]] == [[0, 1], [2, 3]]


@pytest.mark.parametrize(
    ("named", "groups", "words"),
    [
        ({}, [1, 2], "groups has shape"),
        ({}, [1] * 120, "two groups or more"),
        ({"group": "who"}, range(120), "not both"),
        ({"group": "whom"}, None, "whom"),
        ({"count": "trait"}, None, "count is negative"),
        ({"count": "n", "time": "n"}, None, "two of"),
        ({"count": "n", "features": ["n"]}, None, "cannot also be a feature"),
    ],
)
def test_refusals(named, groups, words):
    with pytest.raises(TreelabError, match=words):
        TreeClassifier(**named).fit(*customers(), groups=groups)


def test_rows_that_neither_train_nor_score_are_counted():
    rows = "".join(
        f"{shop},{month},{shop * month % 7}.5,{'ab'[month % 2]}\n" for shop in range(10) for month in range(10)
    )
    experiment = experiment_of("shop,month,x,y\n" + rows, group="shop", time="month", test_size=0.3)
    assert (len(experiment.train), len(experiment.test)) == (49, 9)
    assert any(str(note).startswith("42 rows left out") for note in experiment.notes)
