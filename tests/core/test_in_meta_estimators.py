import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.model_selection import TunedThresholdClassifierCV, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from treelab.core import TreeClassifier, TreelabError, TreeRegressor

X = pd.DataFrame({"size": np.arange(40) % 4 * 1.0, "noise": np.arange(40) % 5 * 1.0})
Y = np.where(X["size"] > 1, "yes", "no")
TREE = TreeClassifier(max_depth=2, prune="none")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "outer",
    [
        make_pipeline(OneHotEncoder(), TREE),
        CalibratedClassifierCV(TREE, cv=2),
        BaggingClassifier(TREE, 3, random_state=0),
        AdaBoostClassifier(TREE, n_estimators=3),
        TunedThresholdClassifierCV(TREE, cv=2),
    ],
)
def test_a_tree_learns_inside_another_estimator(outer):
    assert outer.fit(X, Y).score(X, Y) == 1


def test_inspection_finds_the_column_that_matters():
    tree = TreeClassifier().fit(X, Y)
    size, noise = permutation_importance(tree, X, Y, n_repeats=2, random_state=0).importances_mean
    assert size > noise == 0
    assert partial_dependence(tree, X, ["size"])["average"].tolist() == [[0, 0, 1, 1]]


def test_only_a_classifier_gives_logarithms_of_shares():
    assert np.exp(cross_val_predict(TREE, X, Y, cv=2, method="predict_log_proba"))[:, 1].tolist() == list(Y == "yes")
    assert not hasattr(TreeRegressor(), "predict_log_proba")


def test_a_sparse_matrix_too_large_to_fill_out_is_refused(monkeypatch):
    monkeypatch.setattr("treelab.core.api.inputs.MOST_SPARSE_CELLS", 100)
    with pytest.raises(TreelabError, match="too many to fill out"):
        TreeClassifier().fit(OneHotEncoder().fit_transform(X), Y)
