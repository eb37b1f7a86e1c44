"""What is said of a threshold is what a model with that threshold then does."""

import numpy as np
import pandas as pd
import pytest
from making import IRIS, TITANIC
from sklearn.base import clone
from treelab.core import ForestClassifier, TreeClassifier, TreelabError, read_table

PASSENGERS = read_table(TITANIC)[:300]
X, Y = PASSENGERS[["Pclass", "Sex", "Age"]], PASSENGERS.Survived


@pytest.mark.parametrize(
    "model",
    [
        TreeClassifier(max_depth=2, prune="none", class_weight="balanced"),
        TreeClassifier(max_depth=2, prune="none", missing="fractional"),
        ForestClassifier(n_estimators=2, max_depth=2, event=1),
    ],
)
def test_each_threshold_selects_the_rows_that_predict_then_does(model):
    table = clone(model).fit(X[:200], Y[:200]).thresholds(X[200:], Y[200:])
    assert len(table) > 3
    for row in table.itertuples():
        said = clone(model).set_params(threshold=row.threshold).fit(X[:200], Y[:200]).predict(X[200:]) == 1
        assert (row.selected, row.true_positives) == (said.sum(), Y[200:][said].sum())
        assert len(repr(row.threshold)) <= 5


def test_the_cost_counts_the_mistakes_among_the_other_classes_too():
    flowers = read_table(IRIS)
    y = flowers.pop(flowers.columns[-1])
    flowers = flowers.iloc[:, :2]
    first, second, _ = sorted(set(y))
    model = TreeClassifier(max_depth=2, prune="none", event=second, cost={first: 3, second: 5})
    for row in clone(model).fit(flowers, y).thresholds().itertuples():
        said = clone(model).set_params(threshold=row.threshold).fit(flowers, y).predict(flowers)
        assert row.cost == sum({first: 3, second: 5}.get(name, 1) for name in y[said != y])


def test_the_leaves_alone_give_what_the_training_rows_do():
    tree = TreeClassifier(max_depth=3, cost={1: 4}).fit(X, Y)
    pd.testing.assert_frame_equal(tree.thresholds(), tree.thresholds(X, Y))


def test_shares_that_differ_by_float_noise_make_one_point():
    plans = pd.DataFrame({"plan": list("aabbcc")})
    weights = np.array([0.1, 0.2, 0.3, 0.6 + 1e-12, 3, 1])
    tree = TreeClassifier(algorithm="id3", event=1).fit(plans, [1, 0] * 3, sample_weight=weights)
    assert tree.get_n_leaves() == 3
    assert tree.thresholds().selected.tolist() == [0, 2, 6]


def test_blended_scores_need_the_rows():
    with pytest.raises(TreelabError, match="need X and its labels"):
        TreeClassifier(max_depth=2, missing="fractional", features=["Age"], prune="none").fit(X, Y).thresholds()
