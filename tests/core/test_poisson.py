import numpy as np
import pandas as pd
import pytest
from making import experiment_of, treelab, written
from sklearn.tree import DecisionTreeRegressor
from treelab.core import TreeRegressor
from treelab.core.analysis.every_candidate import every_candidate
from treelab.core.analysis.gains import GainTable
from treelab.core.base.errors import TreelabError
from treelab.core.criteria.poisson import POISSON
from treelab.core.growing.grower import bare_root


def claims(seed, rows=300):
    random = np.random.default_rng(seed)
    X = random.integers(0, 1000, (rows, 3)) / 8
    y = random.poisson(np.where(X[:, 0] > 80, 4, 0.1) + (X[:, 1] > 60))
    # Eighths add up exactly. With other weights, scikit-learn can take what rounding leaves of zero for a count.
    return X, y, random.integers(1, 17, rows) / 8


@pytest.mark.parametrize("seed", range(4))
def test_the_tree_is_scikit_learns(seed):
    X, y, weight = claims(seed)
    limits = {"criterion": "poisson", "max_depth": 3, "min_samples_leaf": 8}
    ours = TreeRegressor(**limits).fit(X, y, weight)
    theirs = DecisionTreeRegressor(**limits, random_state=0).fit(X, y, weight)
    assert ours.predict(X) == pytest.approx(theirs.predict(X))
    assert ours.model_.trees[0].root.impurity == pytest.approx(theirs.tree_.impurity[0])


@pytest.mark.parametrize("missing", ["learned", "surrogate", "fractional", "impute"])
def test_no_leaf_predicts_zero(missing):
    X, y, weight = claims(0, rows=120)
    X[::7, 0] = np.nan
    tree = TreeRegressor(criterion="poisson", prune="none", missing=missing).fit(X, y, weight).model_.trees[0]
    assert tree.leaves > 20
    assert tree.predictions.min() > 1e-6


def test_default_pruning_keeps_the_real_effects():
    X, y, _ = claims(1, rows=200)
    assert 2 <= TreeRegressor(criterion="poisson").fit(X, y).get_n_leaves() <= 6


def test_a_fold_without_any_count_has_a_finite_loss():
    assert 0 < POISSON.loss(2.0, 0.0) < np.inf
    y = np.append(np.zeros(39), 3)
    assert TreeRegressor(criterion="poisson").fit(np.arange(40.0)[:, None], y).predict([[0]])[0] > 0


def test_a_barred_cut_is_listed_with_its_true_gain():
    experiment = experiment_of(written("x,n\n1.5,0\n2.5,0\n3.5,2\n4.5,1\n"), criterion="poisson")
    table = GainTable.at(experiment.training_set, bare_root(experiment.training_set), 0)
    listed = every_candidate(table, 0)
    assert listed.gain == pytest.approx([table.rows.divide(listed.split(place)).gain(POISSON) for place in range(3)])
    assert table.split(0).threshold == 4


@pytest.mark.parametrize(
    ("y", "words"), [([1, -2, 3], "'target' is negative in data row 2"), ([0, 0, 0], "'target' is 0 in every")]
)
def test_a_target_that_is_no_count_is_refused(y, words):
    with pytest.raises(TreelabError, match=words):
        TreeRegressor(criterion="poisson").fit([[1], [2], [3]], y)


def test_a_worksheet_passes_over_draws_without_a_count():
    written("x,z,n\n" + "".join(f"{row % 7},{row % 5},{int(row == 0)}\n" for row in range(100)))
    options = ["--criterion", "poisson", "--variants", "1", "-o", "sheet.md", "--key", "key.md"]
    assert "nearly the same target in every row" in treelab("worksheet", "data.csv", *options).stderr


def test_a_category_without_a_count_joins_whichever_costs_least():
    """By rate the order is none, low, tiny and high, and no cut of it gains as much."""
    X = pd.DataFrame({"area": ["none", "low", "tiny", "high"], "years": [100, 1000, 1, 1000]})
    tree = TreeRegressor(max_depth=1, exposure="years", features=["area"]).fit(X, [0, 900, 1, 1010])
    none, low, tiny, high = tree.apply(X)
    assert none == tiny != low == high
