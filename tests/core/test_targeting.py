import math

import numpy as np
import pytest
from making import TITANIC
from sklearn.metrics import confusion_matrix, roc_auc_score, roc_curve
from treelab.core import TreeClassifier, read_table
from treelab.core.analysis.segments import Segments
from treelab.core.analysis.targeting import Targeting, targeting_of_segments


def titanic():
    X = read_table(TITANIC)
    return X[["Pclass", "Sex", "Fare"]], X["Survived"]


def test_the_points_are_those_of_scikit_learn():
    random = np.random.default_rng(0)
    scores = random.integers(0, 8, 200) / 8
    is_event = random.random(200) < scores
    cases = random.integers(1, 4, 200).astype(float)
    found = Targeting.of_rows(scores, is_event, cases)
    alarms, captured, thresholds = roc_curve(is_event, scores, sample_weight=cases, drop_intermediate=False)
    assert found.scores == pytest.approx(thresholds[1:])
    assert found.captured == pytest.approx(captured[1:])
    assert found.false_alarm_rate == pytest.approx(alarms[1:])
    assert found.auc == pytest.approx(roc_auc_score(is_event, scores, sample_weight=cases))
    assert found.ks == pytest.approx(np.abs(captured - alarms).max())
    counts = [found.true_negatives, found.false_positives, found.false_negatives, found.true_positives]
    for point, score in enumerate(found.scores):
        expected = confusion_matrix(is_event, scores >= score, sample_weight=cases)
        assert [each[point] for each in counts] == expected.ravel().tolist()


def test_rows_of_one_class_leave_figures_undefined():
    found = Targeting.of_rows(np.array([0.2, 0.7]), np.array([False, False]), np.ones(2))
    assert found.selected_share.tolist() == [0.5, 1]
    assert np.isnan([found.auc, found.ks, *found.captured, *found.lift]).all()
    assert math.isnan(Targeting.of_rows(np.array([0.2]), np.array([True]), np.zeros(1)).auc)


def test_the_leaves_give_the_points_of_their_rows_under_weights():
    X, y = titanic()
    tree = TreeClassifier(max_leaf_nodes=6, class_weight="balanced").fit(X, y)
    found = targeting_of_segments(Segments.of(tree._saved.model))
    expected = Targeting.of_rows(tree.predict_proba(X)[:, 1], y.to_numpy() == 1, np.ones(len(y)))
    assert found.scores == pytest.approx(expected.scores)
    assert found.lift == pytest.approx(expected.lift)
    assert found.total == expected.total
