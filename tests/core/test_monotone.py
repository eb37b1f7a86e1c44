"""Monotone constraints: scikit-learn's trees, a promise that always holds, and the reasons."""

import numpy as np
import pandas as pd
import pytest
from making import PENGUINS, TITANIC, experiment_of, model_of, shape
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from treelab.core import ForestClassifier, TreeClassifier, TreelabError, TreeRegressor, load
from treelab.core.explain.labels import Words
from treelab.core.explain.reasons import why_feature
from treelab.core.settings.choices import OPTIONS
from treelab.core.tree.split import Split
from treelab.core.workbench.session import Session


def wavy(seed, rows=400):
    """The target rises with a and falls with b, but not everywhere."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.normal(size=(rows, 3)).astype(np.float32), columns=["a", "b", "c"])
    return X, (X.a + np.sin(4 * X.a) - X.b + X.c * X.a + random.normal(size=rows)).astype(float)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error", "absolute_error", "poisson"])
def test_rows_get_scikit_learns_answers(criterion, seed):
    X, y = wavy(seed)
    settings = {"criterion": criterion, "max_depth": 4, "min_samples_leaf": 15, "monotonic_cst": [1, -1, 0]}
    # Uneven weights leave no ties, which the two break differently.
    weight = np.random.default_rng(seed).uniform(0.5, 2, len(y))
    if criterion in ("gini", "entropy"):
        # The second class is the commoner, so it is not the default event.
        ours = TreeClassifier(**settings).fit(X, y > -0.5, weight).predict_proba(X)
        theirs = DecisionTreeClassifier(**settings, random_state=0).fit(X, y > -0.5, weight).predict_proba(X)
    else:
        y = np.exp(y / 3)
        ours = TreeRegressor(**settings).fit(X, y, weight).predict(X)
        theirs = DecisionTreeRegressor(**settings, random_state=0).fit(X, y, weight).predict(X)
    assert np.allclose(ours, theirs)


@pytest.mark.parametrize(
    "estimator",
    [
        TreeClassifier(),
        TreeClassifier(prune="none", missing="surrogate"),
        TreeClassifier(prune="none", missing="impute"),
        TreeClassifier(prune="none", splitter="random"),
        TreeClassifier(max_leaf_nodes=20),
        TreeClassifier(algorithm="c45"),
        TreeClassifier(algorithm="id3", max_depth=6),
        ForestClassifier(5),
    ],
    ids=repr,
)
def test_the_events_share_never_moves_the_wrong_way(estimator):
    X, y = wavy(7, 250)
    X = X.mask(np.random.default_rng(1).random(X.shape) < 0.2)
    estimator.set_params(monotone={"a": "+", "b": "-"}, event="high").fit(X, np.where(y > 0, "high", "low"))
    steps = []
    for column, direction in [("a", 1), ("b", -1)]:
        values = np.linspace(X[column].min(), X[column].max(), 15)
        shares = [estimator.predict_proba(X.assign(**{column: value}))[:, 0] for value in values]
        steps.append(direction * np.diff(shares, axis=0))
    assert np.min(steps) >= -1e-12
    assert np.max(steps) > 0


def test_compiled_and_interpreted_agree(compiled, monkeypatch):
    X, y = wavy(3, 1500)
    fast = TreeRegressor(monotonic_cst=[1, -1, 0], max_depth=6).fit(X, y)
    monkeypatch.setenv("TREELAB_COMPILE", "never")
    slow = TreeRegressor(monotonic_cst=[1, -1, 0], max_depth=6).fit(X, y)
    assert shape(fast.model_.trees[0]) == shape(slow.model_.trees[0])


def test_held_answers_survive_saving():
    X, y = wavy(0)
    tree = TreeClassifier(monotone={"A": "+"}, prune="none").fit(X, y > 1)
    assert tree.model_.trees[0].held.any()
    tree.save("m.treelab")
    loaded = load("m.treelab")
    assert loaded.monotone == {"a": "+"}
    assert np.array_equal(loaded.predict_proba(X), tree.predict_proba(X))


def test_a_held_node_keeps_its_true_rates():
    tree = model_of(TITANIC, monotone={"Fare": "+"}, prune="none").trees[0]
    node = tree.node(np.flatnonzero(tree.held)[0])
    assert node.rates == pytest.approx([count / node.rows for count in node.counts])
    assert node.shares != pytest.approx(node.rates)
    assert "of rows, held at" in Words(tree.schema).prediction_of(node)


def test_signs_are_typed_by_column():
    assert OPTIONS["monotone"].parse("age=+, weight, kg = -") == {"age": "+", "weight, kg": "-"}
    with pytest.raises(TreelabError, match="a sign for each column"):
        OPTIONS["monotone"].parse("age=up")


@pytest.mark.parametrize(
    ("source", "monotone", "cause"),
    [
        (TITANIC, {"Agee": "+"}, "no column 'Agee'"),
        (TITANIC, {"Sex": "+"}, "in no order"),
        (PENGUINS, {"body_mass_g": "+"}, "two classes"),
    ],
)
def test_a_constraint_that_cannot_hold_is_refused(source, monotone, cause):
    with pytest.raises(TreelabError, match=cause):
        model_of(source, monotone=monotone)


def test_the_gain_table_says_what_was_barred():
    session = Session(experiment_of(TITANIC, features=("Pclass", "Fare"), monotone={"Pclass": "+", "Fare": "-"}))
    view = session.view()
    barred = why_feature(view.words, view.table, 0)
    assert barred.code == "barred"
    assert "Pclass ≤ 2.5 takes the share of Survived = 1 from 55.8% to 24.2%" in barred.why
    assert "is barred" in why_feature(view.words, view.table, 1).why


def test_a_split_by_hand_that_breaks_a_constraint_is_refused_or_dropped():
    session = Session(experiment_of(TITANIC, features=("Pclass", "Fare")))
    session.split_by(Split.cut(0, 2.5))
    session.dropping_edits(lambda same: same.change({"monotone": {"pclass": "+"}}))
    assert not session.timeline.tree.edited
    session.select(())
    with pytest.raises(TreelabError, match="never falls as Pclass rises"):
        session.split_by(Split.cut(0, 1.5))


def test_the_sign_off_ranks_rows_as_the_constrained_tree_does():
    (X, y), (later, later_y) = wavy(0), wavy(1)
    tree = TreeClassifier(monotone={"a": "+", "b": "-"}, event=True, max_depth=6).fit(X, y > 0)
    assert tree.model_.trees[0].held.any()
    area = roc_auc_score(later_y > 0, tree.predict_proba(later)[:, 1])
    assert tree.segments(later, later_y > 0).attrs["auc"] == pytest.approx(area)


def test_the_seed_of_a_hold_out_cannot_turn_a_constraint_round():
    x = np.random.default_rng(0).normal(size=400)
    table = pd.DataFrame({"x": x, "shop": range(400), "y": np.where(x > np.sort(x)[200], "high", "low")})
    for seed in range(6):
        given = {"features": ["x"], "group": "shop", "test_size": 0.25, "seed": seed}
        assert model_of(table.to_csv(index=False), monotone={"x": "+"}, **given).leaves == 2


def test_whoever_reads_an_export_is_told_of_the_constraints():
    X, y = wavy(0)
    tree = TreeClassifier(monotone={"a": "+", "b": "-"}, event=True, max_depth=6).fit(X, y > 0)
    assert "Monotone constraints on a, b hold some answers at a bound" in tree.export(format="text")
    findings = tree.export(format="html", X=X, y=y > 0).partition("What was found")[2].partition("</ul>")[0]
    assert "never falls as a rises" in findings
    assert "Monotone" not in TreeClassifier(max_depth=2).fit(X, y > 0).export(format="text")


def test_a_root_that_a_constraint_keeps_whole_says_so():
    tree = TreeClassifier(monotone={"x": "-"}, event="b").fit(pd.DataFrame({"x": [1.5, 2, 3, 4]}), list("aabb"))
    assert "ruled out by the monotone constraint." in tree.notes_[-1]
    tree.set_params(monotone={"x": "+"}, min_samples_leaf=2).fit(pd.DataFrame({"x": [1.5, 2, 2, 2]}), list("aabb"))
    assert "or the limit on a branch's size. Lower min_samples_leaf" in tree.notes_[-1]
