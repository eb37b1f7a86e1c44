"""The split search against a brute-force one, compared by gain since splits tie."""

import math
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import as_csv, experiment_of, mixed, shape
from treelab.core import TreeClassifier, TreeRegressor
from treelab.core.analysis.gains import GainTable
from treelab.core.growing.grower import Grower, bare_root
from treelab.core.growing.order import grown


def cost(criterion, rows):
    if not rows:
        return 0.0
    y, w = np.array([row[1] for row in rows], float), np.array([row[2] for row in rows], float)
    if criterion == "squared_error":
        return w @ (y - np.average(y, weights=w)) ** 2
    if criterion == "absolute_error":
        return min(w @ abs(y - centre) for centre in y)
    shares = np.array([w[y == label].sum() for label in set(y)]) / w.sum()
    return w.sum() * (1 - shares @ shares if criterion == "gini" else -shares @ np.log2(shares))


def brute_force(criterion, rows, categorical, missing, least):
    known, blank = [r for r in rows if r[0] != ""], [r for r in rows if r[0] == ""]
    values = sorted({row[0] for row in known})
    sizes = range(1, len(values) + 1)
    lefts = (
        [set(c) for n in sizes for c in combinations(values, n)] if categorical else [set(values[:n]) for n in sizes]
    )
    drops = []
    for chosen in lefts:
        left, right = [r for r in known if r[0] in chosen], [r for r in known if r[0] not in chosen]
        for a, b in [(left + blank, right), (left, right + blank)] if missing == "learned" else [(left, right)]:
            if min(len(a), len(b)) >= least:
                drops.append(cost(criterion, a + b) - cost(criterion, a) - cost(criterion, b))
    return max(drops, default=math.nan) / sum(row[2] for row in rows)


def rows_of(values):
    return st.lists(
        st.tuples(values | st.just(""), st.integers(0, 2), st.sampled_from([1, 1, 0.5, 3])), min_size=3, max_size=70
    )


def found(rows, criterion, **values):
    task = "regression" if "error" in criterion else "classification"
    options = {"target": "y", "weight": "w", "features": ["x"], "task": task, "header": True}
    training_set = experiment_of(
        as_csv([("x", "y", "w"), *rows]), criterion=criterion, **options, **values
    ).training_set
    table = GainTable.at(training_set, bare_root(training_set), 0)
    if division := table.division(0):
        assert division.gain(training_set.criterion) == pytest.approx(table.net_gain[0], abs=1e-9)
    return table.net_gain[0]


@given(
    rows_of(st.integers(-40, 40)),
    st.sampled_from(["gini", "entropy", "squared_error", "absolute_error"]),
    st.sampled_from(["learned", "fractional"]),
    st.integers(1, 3),
)
def test_best_cut(rows, criterion, missing, least):
    wanted = brute_force(criterion, rows, False, missing, least)
    assert found(rows, criterion, missing=missing, min_samples_leaf=least) == pytest.approx(
        wanted, abs=1e-9, nan_ok=True
    )


@given(
    rows_of(st.sampled_from("pqrstu")),
    st.sampled_from(["gini", "entropy", "squared_error"]),
    st.sampled_from(["learned", "fractional"]),
)
def test_best_subsets(rows, criterion, missing):
    wanted = brute_force(criterion, rows, True, missing, 1)
    assert found(rows, criterion, missing=missing, categorical=["x"]) == pytest.approx(wanted, abs=1e-9, nan_ok=True)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("criterion", "classes"), [("gini", 2), ("gini", 5), ("entropy", 3), ("squared_error", 0)])
@pytest.mark.parametrize("ties", [False, True])
def test_bounded_search_equals_plain_search(compiled, seed, criterion, classes, ties):
    X, y = mixed(seed, 4000, classes, blanks=0.1 * (seed % 2))
    # A copy and a mirror of a column tie with it at every node.
    X = X.assign(copy=X.u, mirror=-X.u, w=np.random.default_rng(seed).integers(1, 4, len(X)) if seed > 1 else 1)
    frame = X.assign(y=y.round() if ties else y).round(2 if ties else 9)
    task = "classification" if classes else "regression"
    training_set = experiment_of(
        frame.to_csv(index=False), criterion=criterion, weight="w", task=task, min_samples_leaf=1 + seed
    ).training_set
    bounded = grown(Grower(training_set), bare_root(training_set))
    training_set.params = training_set.params._replace(bounded=False)
    assert shape(grown(Grower(training_set), bare_root(training_set))) == shape(bounded)
    assert len(bounded) > 200


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"algorithm": "c45"},
        {"algorithm": "cls"},
        {"algorithm": "id3", "prune": "reduced-error"},
        {"missing": "surrogate", "cp": 0.005},
        {"missing": "impute", "one_hot": True, "max_leaf_nodes": 9},
        {"splitter": "random", "max_features": 2, "prune": "none"},
        {"criterion": "absolute_error", "max_depth": 5},
        {"criterion": "squared_error", "missing": "fractional", "max_depth": 5},
    ],
)
def test_compiled_and_interpreted_kernels_agree(compiled, monkeypatch, settings):
    regression = "error" in settings.get("criterion", "")
    X, y = mixed(1, classes=0 if regression else 3)
    kind = TreeRegressor if regression else TreeClassifier
    fast = kind(**settings).fit(X, y)
    answers = fast.predict(X)
    monkeypatch.setenv("TREELAB_COMPILE", "never")
    slow = kind(**settings).fit(X, y)
    assert shape(slow.model_.trees[0]) == shape(fast.model_.trees[0])
    assert slow.predict(X) == pytest.approx(answers)


@pytest.mark.parametrize(
    ("low", "high"),
    [
        (2e-9, 4e-9),
        (1750000003, 1750000004),
        (2**53, 2**53 + 1),
        (1 + 2**-52, 1 + 2**-51),
        (1.1e308, 1.7e308),
        (-1.7e308, 1.7e308),
        (5e-324, 1e-323),
        (-math.inf, 0.0),
        (0.0, math.inf),
        (-(2**63) + 1, 2**63 - 1),
    ],
)
@pytest.mark.parametrize("algorithm", ["cart", "c45"])
def test_any_two_values_can_be_parted(low, high, algorithm):
    X = pd.DataFrame({"x": [low] * 4 + [high] * 4})
    model = TreeClassifier(algorithm=algorithm, prune="none").fit(X, list("aaaabbbb"))
    assert "".join(model.predict(X)) == "aaaabbbb"
    assert low <= model.model_.trees[0].split(0).threshold < high


def test_a_threshold_has_no_float_noise():
    model = TreeClassifier(prune="none").fit([[46.9], [49.5]], [0, 1])
    assert repr(model.model_.trees[0].split(0).threshold) == "48.2"


def test_only_cart_and_cls_split_on_zero_gain():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]] * 2, [0, 1, 1, 0] * 2
    leaves = {
        name: TreeClassifier(algorithm=name, prune="none").fit(X, y).get_n_leaves()
        for name in ("cart", "cls", "id3", "c45")
    }
    assert leaves == {"cart": 4, "cls": 4, "id3": 1, "c45": 1}
