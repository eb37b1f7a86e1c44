"""The leaf table and the sign-off agree with counts by hand, and with SciPy and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from making import TITANIC
from scipy.stats import binomtest, ks_2samp
from sklearn.metrics import roc_auc_score
from treelab.core import ForestClassifier, TreeClassifier, TreelabError, TreeRegressor, load

TALLY = pd.DataFrame({"plan": list("aabb"), "left": [True, False, True, False], "n": [12, 8, 4, 36]})
CASES = TALLY.loc[TALLY.index.repeat(TALLY.n)]
X, Y = CASES[["plan"]], CASES.left


def stump(**settings):
    return TreeClassifier(max_depth=1, **settings).fit(X, Y)


@pytest.mark.parametrize("settings", [{}, {"class_weight": {True: 9, False: 1}}])
def test_figures_are_of_true_rows_and_of_the_rarer_class(settings):
    table = stump(**settings).segments()
    assert table.rule.tolist() == ["plan = a", "plan = b"]
    figures = table[["rows", "events", "rate", "lift", "captured"]]
    assert np.allclose(figures, [[20, 12, 0.6, 2.25, 0.75], [40, 4, 0.1, 0.375, 1]])
    assert np.allclose(table.loc[0, ["low", "high"]].tolist(), binomtest(12, 20).proportion_ci(method="wilson"))


def test_counts_stand_for_cases():
    counted = TreeClassifier(max_depth=1, count="n").fit(TALLY[["plan", "n"]], TALLY.left)
    pd.testing.assert_frame_equal(counted.segments(TALLY[["plan", "n"]], TALLY.left), stump().segments(X, Y))
    with pytest.raises(TreelabError, match="count is negative"):
        counted.segments(TALLY.assign(n=-1))


def test_the_event_survives_saving():
    stump(event=False).save("m.treelab")
    loaded = load("m.treelab")
    assert loaded.event is False
    assert loaded.segments().rate.tolist() == [0.9, 0.4]


def test_a_leaf_that_no_new_row_reaches_has_a_finite_psi_and_no_rate():
    table = stump().segments(X[:20], Y[:20])
    assert table.psi.tolist() == pytest.approx([2 / 3 * np.log(3), (2 / 3 - 1e-4) * np.log(2 / 3 / 1e-4)])
    assert table.actual.isna().tolist() == [False, True]


@pytest.mark.parametrize("missing", ["learned", "fractional"])
def test_ks_and_auc_are_those_of_the_predicted_shares(missing):
    frame = pd.read_csv(TITANIC)
    rows, survived = frame[["Age", "Sex", "Pclass"]], frame.Survived
    tree = TreeClassifier(max_depth=3, missing=missing).fit(rows[:300], survived[:300])
    assert tree.segments(rows[:300]).attrs["psi"] == pytest.approx(0, abs=1e-9)
    shares, actual = tree.predict_proba(rows[300:])[:, 1], survived[300:]
    totals = tree.segments(rows[300:], actual).attrs
    assert totals["auc"] == pytest.approx(roc_auc_score(actual, shares))
    assert totals["ks"] == pytest.approx(ks_2samp(shares[actual == 1], shares[actual == 0]).statistic)
    assert totals["expected_events"] == pytest.approx(shares.sum())


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (lambda: stump(event="Tru"), "Did you mean 'True'"),
        (lambda: TreeRegressor(event=1).fit(X, CASES.n), "does not suit regression"),
        (lambda: ForestClassifier(2).fit(X, Y).segments(), "is a forest"),
        (lambda: TreeClassifier(max_depth=1).fit(X, CASES.n).segments(), "Name one with event"),
        (lambda: stump().segments(X, ["gone"] * len(X)), "none of its classes"),
        (lambda: stump().segments(y=Y), "needs the X"),
    ],
)
def test_what_has_no_segments_is_refused(act, words):
    with pytest.raises(TreelabError, match=words):
        act()
