import pickle

import numpy as np
import pandas as pd
import pytest
from making import TITANIC, mixed, model_of, shape
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks
from treelab.core import (
    ForestClassifier,
    ForestRegressor,
    TreeClassifier,
    TreelabError,
    TreeRegressor,
    load,
    read_table,
)


def allowed_failures(estimator):
    """A bootstrap sample of weighted rows is not one of repeated rows. scikit-learn's forests fail these too."""
    names = ["check_sample_weight_equivalence_on_dense_data", "check_sample_weight_equivalence_on_sparse_data"]
    return dict.fromkeys(names, "bootstrap") if hasattr(estimator, "n_estimators") else {}


@parametrize_with_checks(
    [TreeClassifier(), TreeRegressor(), ForestClassifier(5), ForestRegressor(5)],
    expected_failed_checks=allowed_failures,
)
def test_scikit_learns_checks(compiled, estimator, check):
    check(estimator)


@pytest.mark.parametrize("reader", [pd.read_csv, read_table])
@pytest.mark.parametrize("settings", [{"algorithm": "c45"}, {"max_depth": 5, "missing": "surrogate"}])
def test_python_grows_the_command_lines_tree(reader, settings):
    X = reader(TITANIC)
    y = X.pop("Survived")
    with pytest.warns(UserWarning, match="Set aside PassengerId"):
        model = TreeClassifier(**settings).fit(X, y)
    assert shape(model.model_.trees[0]) == shape(model_of(TITANIC, **settings).trees[0])
    assert list(model.set_aside_) == ["PassengerId", "Name", "Ticket", "Cabin"]
    assert len(model.feature_importances_) == model.n_features_in_ == 11


def test_columns_are_matched_by_name():
    X, y = mixed(0)
    model = TreeClassifier(max_depth=4).fit(X, y)
    assert (model.predict(X[X.columns[::-1]].assign(extra=1)) == model.predict(X)).all()
    with pytest.raises(TreelabError, match="needs 'u'"):
        model.predict(X.drop(columns="u"))


def test_shares_follow_the_order_of_the_classes():
    model = TreeClassifier(prune="none").fit([[1], [2], [3]], ["10", "9", "b"])
    assert model.classes_[model.predict_proba([[1], [2], [3]]).argmax(axis=1)].tolist() == ["10", "9", "b"]


def test_an_unseen_category_is_a_blank():
    model = TreeClassifier(prune="none").fit(pd.DataFrame({"x": ["fir", "fir", "yew", None]}), list("aabb"))
    with pytest.warns(UserWarning, match="'box' never came up"):
        assert model.predict(pd.DataFrame({"x": ["box", "FIR"]})).tolist() == ["b", "a"]


def test_grid_search_pipeline_and_pickle():
    X, y = mixed(1)
    search = GridSearchCV(
        make_pipeline(FunctionTransformer(), TreeClassifier()), {"treeclassifier__max_depth": [1, 3]}, cv=3
    ).fit(X, y)
    assert search.best_score_ > 0.6
    assert (pickle.loads(pickle.dumps(search)).predict(X) == search.predict(X)).all()


@pytest.mark.parametrize(
    "estimator", [TreeClassifier(algorithm="c45"), ForestClassifier(3), TreeRegressor(max_depth=3), ForestRegressor(3)]
)
def test_save_and_load(estimator):
    X, y = mixed(2, 60, classes=3 * hasattr(estimator, "predict_proba"))
    estimator.fit(X, y).save("model.treelab")
    again = load("model.treelab")
    assert type(again) is type(estimator)
    assert again.get_params() == estimator.get_params()
    assert np.array_equal(again.predict(X), estimator.predict(X))


@pytest.mark.parametrize(
    ("name", "value"), [("max_depth", 0), ("n_estimators", 0), ("random_state", -1), ("n_jobs", 0)]
)
def test_a_refusal_names_the_parameter(name, value):
    with pytest.raises(TreelabError, match=f"^{name} must be"):
        ForestClassifier(**{name: value}).fit([[1], [2]], ["a", "b"])


def test_notes_and_reasons_are_plain_strings_worded_for_python():
    X = pd.DataFrame({"tree": ["fir", "fir", "FIR", "yew"], "age": [4, 2, 7, 5]})
    model = TreeClassifier(features=["tree"], prune="none").fit(X, list("aaab"))
    assert model.notes_ == ["tree: read 'FIR' as 'fir' (keep_case keeps them apart)"]
    assert model.set_aside_ == {"age": "not in features"}
    assert type(model.set_aside_["age"]) is str


@pytest.mark.parametrize("labels", [[False, True], [0.0, 1.0], ["0", "1"], [0, 1], ["False", "True"], ["A", "a"]])
def test_labels_keep_their_type_through_a_file(labels):
    TreeClassifier(prune="none").fit([[1], [2]], labels).save("model.treelab")
    load("model.treelab").save("again.treelab")
    assert repr(load("again.treelab").predict([[1], [2]]).tolist()) == repr(labels)


@pytest.mark.parametrize("columns", [{"features": ["v", "k"], "categorical": ["k"]}, {"ignore": ["u"]}])
def test_a_loaded_estimator_takes_what_the_saved_one_took(columns):
    X, y = mixed(2, 60)
    saved = TreeClassifier(max_depth=3, **columns).fit(X, y)
    saved.save("model.treelab")
    again = load("model.treelab")
    assert again.get_params() == saved.get_params()
    assert list(again.feature_names_in_) == list(X)
    assert again.feature_importances_ == pytest.approx(saved.feature_importances_)
    for rows in (X, X.to_numpy()):
        assert np.array_equal(again.predict(rows), saved.predict(X))


def test_a_failed_refit_leaves_the_estimator_as_it_was():
    model = TreeClassifier(prune="none").fit(pd.DataFrame({"x": [1, 5]}), ["a", "b"])
    before = vars(model).copy()
    with pytest.raises(TreelabError, match="Every weight is zero"):
        model.fit([[1, 1], [2, 2]], ["c", "d"], sample_weight=0)
    assert all(value is before[name] for name, value in vars(model).items())
    assert model.predict([[1], [5]]).tolist() == ["a", "b"]


def test_a_single_leaf_says_why():
    (note,) = TreeClassifier(min_samples_leaf=3).fit([[1], [2], [3], [4]], list("aabb")).notes_
    assert note.startswith("The tree is a single leaf.")
    assert "Lower min_samples_leaf" in note
