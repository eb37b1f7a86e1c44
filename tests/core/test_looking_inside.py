"""The estimators' nodes, paths and reasons, against scikit-learn and the command line."""

import io
import json

import numpy as np
import pandas as pd
import pytest
import sklearn
from making import output_of
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import NotFittedError
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from treelab.core import ForestClassifier, TreeClassifier, TreeRegressor, load, read_table

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(150, 3)).astype(np.float32)
VALUES = X[:, 0] + X[:, 1] ** 2 + RANDOM.normal(0, 0.5, len(X))
# Sums of these are exact. With others, rounding makes scikit-learn split some pure nodes.
WEIGHTS = RANDOM.integers(10, 200, len(X)) / 64
# Large leaves, since in small ones two splits often tie.
LIMITS = {"max_depth": 4, "min_samples_leaf": 12}


def walk(node):
    yield node
    for child in node.children:
        yield from walk(child)


def passengers():
    frame = read_table("sample:titanic").head(200)
    return frame[["Pclass", "Sex", "Age"]], frame.Survived


def node_sets(indicator):
    """Each node as the rows that enter it, since the two libraries number nodes differently."""
    return sorted(column.tolist() for column in indicator.toarray().T)


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["even", "weighted"])
@pytest.mark.parametrize(
    ("ours", "theirs", "y"),
    [
        (TreeClassifier(**LIMITS), DecisionTreeClassifier(**LIMITS), VALUES > 1),
        (
            TreeClassifier(criterion="entropy", class_weight={False: 1, True: 2}, **LIMITS),
            DecisionTreeClassifier(criterion="entropy", class_weight={False: 1, True: 2}, **LIMITS),
            VALUES > 1,
        ),
        (TreeRegressor(**LIMITS), DecisionTreeRegressor(**LIMITS), VALUES),
    ],
    ids=["gini", "class weights", "regression"],
)
def test_paths_are_scikit_learns(ours, theirs, y, weights):
    ours = sklearn.clone(ours).fit(X, y, weights)
    theirs = sklearn.clone(theirs).set_params(random_state=0).fit(X, y, weights)
    assert ours.apply(X).dtype == theirs.apply(X).dtype
    assert pd.factorize(ours.apply(X))[0].tolist() == pd.factorize(theirs.apply(X))[0].tolist()

    got, want = ours.decision_path(X), theirs.decision_path(X)
    assert (type(got), got.dtype, node_sets(got)) == (type(want), want.dtype, node_sets(want))

    got, want = (each.cost_complexity_pruning_path(X, y, weights) for each in (ours, theirs))
    assert type(got) is type(want)
    np.testing.assert_allclose(got.ccp_alphas, want.ccp_alphas, atol=1e-12)
    np.testing.assert_allclose(got.impurities, want.impurities, atol=1e-12)


@pytest.mark.parametrize("pruning", [{}, {"cp": 0.1}, {"prune": "reduced-error", "validation_rows": "1-20"}])
def test_each_alpha_of_the_path_gives_a_smaller_tree_whatever_the_estimators_own_pruning(pruning):
    estimator = TreeRegressor(min_samples_leaf=15, **pruning)
    alphas = estimator.cost_complexity_pruning_path(X, VALUES).ccp_alphas
    leaves = [TreeRegressor(min_samples_leaf=15, ccp_alpha=alpha).fit(X, VALUES).get_n_leaves() for alpha in alphas]
    assert len(leaves) > 3 and leaves == sorted(set(leaves), reverse=True) and leaves[-1] == 1
    assert not hasattr(estimator, "model_")


def test_a_single_leaf_has_paths_too():
    tree = TreeClassifier().fit(X[:3], ["a"] * 3)
    assert tree.apply(X[:2]).tolist() == [0, 0] and tree.decision_path(X[:2]).toarray().tolist() == [[1], [1]]
    assert tree.cost_complexity_pruning_path(X[:3], ["a"] * 3).ccp_alphas.tolist() == [0]


def test_a_forests_paths_have_scikit_learns_form_and_lead_to_its_leaves():
    forest = ForestClassifier(3, max_depth=3).fit(X, VALUES > 1)
    theirs = RandomForestClassifier(3).fit(X, VALUES > 1)
    indicator, starts = forest.decision_path(X)
    assert forest.apply(X).shape == theirs.apply(X).shape and type(indicator) is type(theirs.decision_path(X)[0])
    assert np.diff(starts).tolist() == [len(list(walk(root))) for root in forest.roots_]
    assert np.take_along_axis(indicator.toarray(), forest.apply(X) + starts[:-1], axis=1).all()
    assert not hasattr(forest, "cost_complexity_pruning_path") and not hasattr(forest, "root_")


def test_a_fractional_row_marks_every_node_that_it_enters_and_has_its_heaviest_leaf():
    tree = TreeClassifier(missing="fractional", max_depth=1).fit(pd.DataFrame({"a": range(5)}), [0, 0, 1, 1, 1])
    blank = pd.DataFrame({"a": [np.nan]})
    assert tree.decision_path(blank).toarray().tolist() == [[1, 1, 1]]
    assert tree.apply(blank).tolist() == [2]


def test_nodes_are_those_of_the_json_export_and_survive_saving(tmp_path):
    frame, survived = passengers()
    TreeClassifier(max_depth=3).fit(frame, survived == 1).save(tmp_path / "m.treelab")
    tree = load(tmp_path / "m.treelab")
    records = json.loads(tree.export(format="json"))["nodes"]
    nodes = sorted(walk(tree.root_), key=lambda node: node.id)
    for node, record in zip(nodes, records, strict=True):
        assert (node.feature, node.condition, node.rows) == (record.get("feature"), record["branch"], record["rows"])
        assert [child.id for child in node.children] == record["children"]
        assert node.prediction is (record["prediction"].lower() == "true")
    assert tree.root_.counts == (survived == 1).value_counts().to_dict()
    assert tree.decision_path(frame).toarray().sum(axis=0).tolist() == [node.rows for node in nodes]


def test_a_regression_node_has_a_value_and_cannot_be_changed():
    root = TreeRegressor(max_depth=1).fit(X, VALUES, WEIGHTS).root_
    assert root.prediction == pytest.approx(np.average(VALUES, weights=WEIGHTS))
    assert (root.rows, root.counts) == (len(X), {})
    with pytest.raises(AttributeError):
        root.rows = 1


def test_reasons_are_the_command_lines_under_the_frames_index(tmp_path):
    frame, survived = passengers()
    frame = frame.set_axis(frame.index[::-1] * 2)
    tree = TreeClassifier(algorithm="c45").fit(frame, survived)
    tree.save(tmp_path / "m.treelab")
    frame.to_csv(tmp_path / "rows.csv", index=False)
    printed = output_of("predict", tmp_path / "m.treelab", tmp_path / "rows.csv", "--leaf", "--explain")
    want = pd.read_csv(io.StringIO(printed))[["prediction", "leaf", "explanation"]].set_axis(frame.index)
    pd.testing.assert_frame_equal(tree.explain(frame), want)


@pytest.mark.parametrize("method", ["apply", "decision_path", "explain"])
def test_an_unfitted_tree_says_so(method):
    with pytest.raises(NotFittedError):
        getattr(TreeClassifier(), method)(X)
