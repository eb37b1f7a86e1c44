"""Growing by levels gives the kernels' trees, node for node."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import PENGUINS, TITANIC, mixed, model_of, shape
from treelab.core import TreeClassifier, TreeRegressor
from treelab.core.base import jit
from treelab.core.growing import pieces
from treelab.core.growing.levelwise import growth


def both_ways(fit):
    """The tree by levels however small the table is, and by the kernels however large."""
    trees = []
    for least_cells, unused in [(0, "grow_depth_first"), (np.inf, "grow_levels")]:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(growth, "LEAST_CELLS", least_cells)
            patch.delattr(pieces, unused)
            trees.append(fit().trees[0])
    return trees


def assert_same(by_levels, by_kernel):
    assert shape(by_levels) == shape(by_kernel)
    for ours, theirs in zip(by_levels.nodes, by_kernel.nodes, strict=True):
        assert np.allclose(ours, theirs, rtol=1e-9, atol=1e-12)


LIMITS = [
    {},
    {"min_samples_leaf": 5},
    {"min_samples_split": 12, "max_depth": 4},
    {"min_weight_fraction_leaf": 0.05},
    {"min_impurity_decrease": 0.005},
    {"min_impurity_split": 0.2},
    {"max_leaf_nodes": 9},
    {"missing": "impute"},
]


@given(
    seed=st.integers(0, 10**6),
    classes=st.sampled_from([0, 2, 3, 6]),
    blanks=st.sampled_from([0, 0.1, 0.7]),
    weighted=st.booleans(),
    limits=st.sampled_from(LIMITS),
)
def test_generated_tables(seed, classes, blanks, weighted, limits):
    X, y = mixed(seed, 120, classes, blanks)
    random = np.random.default_rng(seed)
    X["many"] = random.choice(list("abcdefghijklmnop"), len(X))
    X["twin"] = -X.k
    weight = 10.0 ** random.uniform(-1.5, 1.5, len(X)) if weighted else None
    estimator = (TreeClassifier if classes else TreeRegressor)(prune="none", features=list(X), **limits)
    assert_same(*both_ways(lambda: estimator.fit(X, y, weight).model_))


@pytest.mark.parametrize(
    ("path", "values"),
    [
        (TITANIC, {}),
        (PENGUINS, {}),
        (TITANIC, {"criterion": "entropy"}),
        (PENGUINS, {"criterion": "entropy"}),
        (TITANIC, {"target": "Fare", "prune": "none"}),
    ],
)
def test_real_tables(path, values):
    assert_same(*both_ways(lambda: model_of(path, **values)))


def test_a_tree_goes_on_in_the_kernels_once_they_are_ready(monkeypatch):
    whole = model_of(TITANIC, prune="none").trees[0]
    levels_grown = []
    find_winners = growth.find_winners
    monkeypatch.setattr(growth, "find_winners", lambda level: levels_grown.append(level) or find_winners(level))
    monkeypatch.setattr(jit, "expect", lambda work: len(levels_grown) >= 3)
    monkeypatch.setattr(jit, "call", lambda work, kernel, *arguments: kernel(*map(jit.plain, arguments)))
    assert_same(model_of(TITANIC, prune="none").trees[0], whole)
    assert len(levels_grown) == 3


@pytest.mark.parametrize("halvings", [9, 30])
def test_weights_that_fade_with_age_give_one_tree(halvings, monkeypatch):
    X, y = mixed(0, 400, classes=0, blanks=0)
    weight = 0.5 ** np.linspace(0, halvings, len(X))
    as_it_comes = TreeRegressor(prune="none").fit(X, y, weight).model_.trees[0]
    monkeypatch.setattr(growth, "LEAST_CELLS", np.inf)
    assert_same(as_it_comes, TreeRegressor(prune="none").fit(X, y, weight).model_.trees[0])
