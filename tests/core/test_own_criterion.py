"""A criterion that is a Python function of the class shares."""

import itertools
import json
import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from treelab.core import ForestClassifier, TreeClassifier, TreeRegressor, load
from treelab.core.analysis.gains import GainTable
from treelab.core.base import jit
from treelab.core.base.errors import TreelabError
from treelab.core.experiment import model_file
from treelab.core.experiment.experiment import Experiment
from treelab.core.experiment.reopening import reopen
from treelab.core.explain.derivations import gain_lines
from treelab.core.export import ExportRequest, export, format_for
from treelab.core.models.model import fit
from treelab.core.settings.choices import Choices
from treelab.core.tree.records import Stop


def gini(shares):
    return 1 - shares @ shares


def wavy(shares):
    """Asymmetric, not concave, and not zero when pure."""
    return 2 + np.sin(15 * shares[0]) + shares[-1] ** 2


def table(classes=2, rows=150, seed=0):
    rng = np.random.default_rng(seed)
    x = pd.DataFrame({"a": rng.normal(size=rows), "b": rng.normal(size=rows), "c": rng.choice(list("pqrst"), rows)})
    y = pd.qcut(x.a + x.b + (x.c == "q") + rng.normal(size=rows), classes, labels=False).to_numpy()
    x.loc[rng.random(rows) < 0.1, "b"] = np.nan
    return x, y


@pytest.mark.parametrize(
    "options",
    [
        *({"missing": rule, "max_depth": 4} for rule in ("learned", "surrogate", "fractional", "impute")),
        *({"prune": method} for method in ("cost-complexity", "early", "reduced-error", "pessimistic")),
        {"ccp_alpha": 0.01},
        {"monotone": {"a": "+"}, "max_depth": 4},
        {"class_weight": {0: 0.3, 1: 1.7}, "max_depth": 4},
        {"one_hot": True, "max_leaf_nodes": 6},
    ],
    ids=str,
)
def test_gini_as_a_function_grows_the_built_in_tree(options):
    x, y = table()
    x = x if "one_hot" in options else x.drop(columns="c")
    own = TreeClassifier(criterion=gini, **options).fit(x, y)
    assert own.get_n_leaves() > 1
    np.testing.assert_allclose(own.predict_proba(x), TreeClassifier(**options).fit(x, y).predict_proba(x))


@pytest.mark.parametrize("changed", [lambda p: 1e-15 * gini(p), lambda p: 1e15 * gini(p), lambda p: 5 + gini(p)])
def test_scale_and_offset_change_no_split(changed):
    x, y = table(3)
    trees = [TreeClassifier(criterion=each, prune="none").fit(x, y).model_.trees[0] for each in (gini, changed)]
    assert trees[0].nodes.stop.tolist() == trees[1].nodes.stop.tolist()
    assert trees[0].tests.cut.tolist() == trees[1].tests.cut.tolist()


def test_every_node_is_measured_on_all_classes_in_their_order():
    x, y = table(3)

    def lopsided(shares):
        return gini(shares) + 3 * shares[0] * shares[1] + shares[2]

    fitted = TreeClassifier(criterion=lopsided, prune="none").fit(x, np.array(["z", "a", "m"])[y])
    nodes = fitted.model_.trees[0].nodes
    assert (nodes.value == 0).any()
    np.testing.assert_allclose(nodes.impurity, [lopsided(value / value.sum()) for value in nodes.value])


@pytest.mark.parametrize("column", ["a", "c"])
@pytest.mark.parametrize("seed", range(4))
def test_the_best_split_is_found_though_the_function_is_not_concave(column, seed):
    x, y = table(seed=seed)
    if column == "a":
        sides = [x.a <= value for value in np.sort(x.a)[:-1]]
    else:
        sides = [x.c.isin(some) for size in (1, 2) for some in itertools.combinations("pqrst", size)]

    def cost(labels):
        return len(labels) * wavy(np.bincount(labels, minlength=2) / len(labels))

    best = max(cost(y) - cost(y[left]) - cost(y[~left]) for left in sides)
    root = TreeClassifier(criterion=wavy, max_depth=1).fit(x[[column]], y).model_.trees[0].root
    assert root.gain * len(y) == pytest.approx(best)


@pytest.mark.parametrize("function", [lambda p: p @ p, lambda p: 0])
def test_a_mixed_node_that_cannot_gain_is_a_leaf_and_is_not_called_pure(function):
    x = pd.DataFrame({"a": [0, 0, 0, 1, 1, 1]})
    fitted = TreeClassifier(criterion=function, prune="none").fit(x, [0, 0, 1, 0, 1, 1])
    assert fitted.model_.trees[0].root.stop is Stop.NO_GAIN


def test_the_gain_table_and_the_working_use_the_function(tmp_path):
    (tmp_path / "t.csv").write_text("a,y\n" + "u,no\nu,no\nu,yes\nv,no\nv,yes\nv,yes\n")

    def convex(shares):
        return shares @ shares

    experiment = Experiment.open(tmp_path / "t.csv", Choices().changed({"criterion": convex, "prune": "none"}))
    training_set = experiment.training_set
    model = fit(training_set)
    gains = GainTable.at(training_set, model.trees[0], 0)
    assert gains.winner is None
    assert gains.deciding.values[0] == pytest.approx(1 / 2 - 5 / 9)
    assert gains.division(0).gain(training_set.criterion) == pytest.approx(1 / 2 - 5 / 9)
    assert "convex(3/6, 3/6)" in str(gain_lines(training_set.criterion, gains.division(0), {}))
    for name in ("html", "markdown", "latex"):
        assert b"convex" in export(ExportRequest(model, experiment=experiment), format_for(name, None, False)).data


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda p: 1 / 0, "raised ZeroDivisionError"),
        (lambda: 1, "raised TypeError"),
        (lambda p: np.nan, "returned nan"),
        (lambda p: np.inf, "returned inf"),
        (lambda p: -0.5, "returned -0.5"),
        (lambda p: "0.5", "returned '0.5'"),
        (lambda p: None, "returned None"),
        (lambda p: p, "returned array"),
    ],
)
def test_a_faulty_function_is_named_with_what_it_did(function, words):
    with pytest.raises(TreelabError, match=rf"lambda\(\) {words}.* for the class shares \[0.5, 0.5\]"):
        TreeClassifier(criterion=function, max_depth=2).fit(*table())


def test_regression_refuses_a_function():
    with pytest.raises(TreelabError, match="does not suit regression"):
        TreeRegressor(criterion=gini).fit(*table())


def test_the_function_is_never_handed_to_the_compiler(monkeypatch):
    def interpreted(function, arguments):
        assert "FunctionCriterion" not in repr(arguments)
        return lambda *given: function(*map(jit.plain, given))

    monkeypatch.setenv("TREELAB_COMPILE", "always")
    monkeypatch.setattr(jit, "_compiled", {})
    monkeypatch.setattr(jit, "_compile", interpreted)
    for prune in ("cost-complexity", "early", "pessimistic"):
        assert TreeClassifier(criterion=gini, prune=prune).fit(*table()).get_n_leaves() > 1


def test_a_forest_clones_and_pickles():
    x, y = table()
    forest = clone(ForestClassifier(criterion=partial(wavy), n_estimators=3, max_depth=3)).fit(x, y)
    assert forest.model_.title.endswith("wavy()")
    copy = pickle.loads(pickle.dumps(forest))
    np.testing.assert_array_equal(copy.fit(x, y).predict_proba(x), forest.predict_proba(x))


@pytest.mark.parametrize(("function", "name"), [(gini, "gini"), (lambda p: 1 - p.max(), "lambda")])
def test_a_saved_model_keeps_only_the_name(tmp_path, function, name):
    x, y = table()
    path = tmp_path / "m.treelab"
    fitted = TreeClassifier(criterion=function, max_depth=3).fit(x, y)
    fitted.save(path)
    record = json.loads(path.read_text())
    assert record["choices"]["criterion"] == {"criterion_function": name}
    assert "criterion_function" in record["needs"]

    loaded = load(path)
    assert loaded.model_.title == f"CART, {name}()"
    np.testing.assert_array_equal(loaded.predict_proba(x), fitted.predict_proba(x))
    for form in ("python", "sql", "dot", "svg", "json"):
        assert loaded.export(format=form) == fitted.export(format=form)
    loaded.save(tmp_path / "again.treelab")
    assert load(tmp_path / "again.treelab").criterion == loaded.criterion
    for needs_it in (lambda: clone(loaded).fit(x, y), lambda: reopen(model_file.load(path), path)):
        with pytest.raises(TreelabError, match=rf"^This model was grown by the Python function {name}\(\)"):
            needs_it()
    np.testing.assert_array_equal(loaded.set_params(criterion=function).fit(x, y).predict(x), fitted.predict(x))
