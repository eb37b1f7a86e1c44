"""A regression's segments agree with pandas."""

import numpy as np
import pandas as pd
import pytest
from treelab.core import TreeRegressor

RANDOM = np.random.default_rng(0)
POLICIES = pd.DataFrame({"area": RANDOM.choice(list("ab"), 200), "years": RANDOM.uniform(0.2, 2, 200)})
CLAIMS = pd.Series(RANDOM.poisson(POLICIES.years * np.where(POLICIES.area == "a", 1, 4)), name="claims")


def test_leaves_have_the_mean_and_spread_of_their_rows():
    X = POLICIES[["area"]]
    table = TreeRegressor(max_depth=1).fit(X[:150], CLAIMS[:150]).segments(X[150:], CLAIMS[150:])
    before, now = CLAIMS[:150].groupby(X.area), CLAIMS[150:].groupby(X.area)
    assert table.rule.tolist() == ["area = b", "area = a"]
    expected = [before.mean(), before.std(ddof=0), before.size() / 150, now.size(), now.mean()]
    assert np.allclose(table[["value", "spread", "share", "new_rows", "actual"]], np.array(expected).T[::-1])
    assert table.attrs["actual"] == pytest.approx(CLAIMS[150:].mean())


def test_a_rate_is_set_against_counts_over_exposure():
    tree = TreeRegressor(max_depth=1, exposure="years").fit(POLICIES[:150], CLAIMS[:150])
    table = tree.segments(POLICIES[150:], CLAIMS[150:])
    sums = POLICIES.assign(claims=CLAIMS)[150:].groupby("area").sum()
    assert np.allclose(table.actual, (sums.claims / sums.years)[::-1])
    assert tree.segments(POLICIES[["area"]]).actual.isna().all()


def test_counted_rows_are_signed_off_by_their_cases():
    X = POLICIES[["area"]].assign(n=np.arange(200) % 3 + 1)
    table = TreeRegressor(max_depth=1, count="n").fit(X, CLAIMS).segments(X, CLAIMS)
    assert table.attrs["new_rows"] == X.n.sum()
    assert table.attrs["actual"] == pytest.approx(np.average(CLAIMS, weights=X.n))


def test_a_median_is_set_against_a_median():
    X, skewed = POLICIES[["area"]], np.exp(CLAIMS / 2 + POLICIES.years)
    tree = TreeRegressor(max_depth=1, criterion="absolute_error").fit(X[:150], skewed[:150])
    assert np.allclose(tree.segments(X[150:], skewed[150:]).actual, skewed[150:].groupby(X.area).median()[::-1])
    on_own_rows = tree.segments(X[:150], skewed[:150]).attrs
    assert on_own_rows["actual"] == pytest.approx(on_own_rows["expected"])
    assert tree.segments(X).actual.isna().all()


def test_weighted_values_are_set_against_weighted_rows():
    X, weights = POLICIES[["area"]], np.where(CLAIMS > 3, 10.0, 1.0)
    tree = TreeRegressor(max_depth=1).fit(X, CLAIMS, weights)
    table = tree.segments(X, CLAIMS, weights)
    assert np.allclose(table.actual, table.expected)
    with pytest.warns(UserWarning, match="not weighted"):
        tree.segments(X, CLAIMS)
