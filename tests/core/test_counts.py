"""The gains that follow from a table of counts, against those of the fused kernel."""

import numpy as np
import pytest
from making import experiment_of, mixed
from treelab.core.analysis.gains import GainTable
from treelab.core.criteria.entropy import ENTROPY
from treelab.core.growing.grower import bare_root
from treelab.core.splitting.counts import Counts, weighted_gains, weighted_information


def test_the_weather_tables_outlook():
    outlook = np.array([[3.0, 2.0], [0.0, 4.0], [2.0, 3.0]])
    first = np.array([0])
    assert weighted_gains(ENTROPY, outlook, first) / 14 == pytest.approx([0.247], abs=5e-4)
    assert weighted_information(outlook.sum(axis=1), first) / 14 == pytest.approx([1.577], abs=5e-4)


def test_placed_blanks_go_to_the_side_that_gains_more():
    counts = Counts(known=np.array([[2.0, 0.0], [0.0, 4.0]]), blanks=np.array([2.0, 0.0]))
    assert counts.cut_gains(ENTROPY, place_blanks=True) == pytest.approx([8])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("missing", ["learned", "fractional"])
@pytest.mark.parametrize(("criterion", "classes"), [("gini", 2), ("entropy", 4), ("squared_error", 0)])
def test_the_kernel_finds_the_best_gain_in_the_table_of_counts(seed, missing, criterion, classes):
    X, y = mixed(seed, 300, classes)
    text = X.assign(w=np.random.default_rng(seed).uniform(0.5, 2, len(X)), y=y).to_csv(index=False)
    training_set = experiment_of(text, criterion=criterion, missing=missing, weight="w").training_set
    table = GainTable.at(training_set, bare_root(training_set), 0)
    for feature, field in enumerate(training_set.schema.features):
        assert table.division(feature).gain(training_set.criterion) == pytest.approx(table.net_gain[feature])
        assert table.deciding.values[feature] == pytest.approx(table.net_gain[feature])
        if not field.categorical:
            ranks = table.rows.keys(feature)
            gains = table.rows.counts(ranks, ranks.max() + 1).cut_gains(training_set.criterion, missing == "learned")
            assert gains.max() / table.weight == pytest.approx(table.net_gain[feature])
