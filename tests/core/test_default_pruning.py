"""The default tree on the kinds of table where a count of errors is not enough."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from making import TITANIC, experiment_of, mixed, shape
from sklearn.ensemble import AdaBoostClassifier
from sklearn.metrics import roc_auc_score
from treelab.core import TreeClassifier, TreeRegressor
from treelab.core.analysis.gains import GainTable
from treelab.core.analysis.split_counts import NodeRows
from treelab.core.explain.prunes import prune_working
from treelab.core.growing.grower import bare_root
from treelab.core.growing.training_set import TrainingSet
from treelab.core.models.model import fit
from treelab.core.pruning import curve
from treelab.core.pruning.ranking import roc_auc
from treelab.core.pruning.record import Scale
from treelab.core.pruning.steps import after
from treelab.core.pruning.weakest_link import PruningPath
from treelab.core.settings.model_settings import Settings
from treelab.core.workbench.session import Session
from treelab.core.workbench.sizes import Sizes
from treelab.core.workbench.stability import win_shares


def rare_events(seed, rows):
    """15% of one segment and 1% of the rest: both say no."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame({"plan": random.choice(list("abcd"), rows), "noise": random.normal(size=rows).round(1)})
    return X, pd.Series(random.random(rows) < np.where(X.plan == "a", 0.15, 0.01), name="target")


@pytest.mark.parametrize("seed", range(3))
def test_a_segment_of_rare_events_is_kept(seed, compiled):
    model = TreeClassifier().fit(*rare_events(seed, 3000))
    X, y = rare_events(99, 20_000)
    assert roc_auc_score(y, model.predict_proba(X)[:, 1]) > 0.78
    assert model.get_n_leaves() <= 8


def test_a_third_class_that_is_never_the_commonest_keeps_its_segment(compiled):
    X, event = rare_events(0, 3000)
    y = np.where(event, "rare", np.where(np.arange(3000) % 5 == 0, "other", "usual"))
    assert TreeClassifier().fit(X, y).model_.trees[0].split(0).feature == 0


def test_the_auc_along_the_path_is_that_of_each_subtree():
    X, y = mixed(0, 120, blanks=0)
    model = TreeClassifier(prune="none").fit(X, y)
    tree = model.model_.trees[0]
    path = PruningPath.of(tree, Scale.LOG_LOSS)
    areas = roc_auc(path, tree.nodes.value, path.strengths())
    assert len(areas) > 4
    for strength, area in zip(path.strengths(), areas, strict=True):
        model.model_ = replace(model.model_, trees=[after(None, tree, path.steps(strength))[0]])
        assert area == pytest.approx(roc_auc_score(y, model.predict_proba(X)[:, 1]))


def test_each_step_says_which_reason_kept_or_dropped_its_split(compiled):
    X, y = rare_events(0, 1500)
    session = Session(experiment_of(X.assign(target=y).to_csv(index=False)))
    session.run()
    assert str(session.view().story).endswith("Pruning keeps it: it ranks the rows better.")
    sizes = Sizes.of(session.timeline.training_set, session.timeline.tree)
    assert [trace.unit for trace in sizes.traces] == ["error rate", "ROC AUC"]
    assert shape(sizes.tree(sizes.suggested)) == shape(session.timeline.tree)
    leaf = next(leaf for leaf in session.timeline.tree.root.walk() if session.timeline.prune_at(leaf.id))
    prune = session.timeline.prune_at(leaf.id)
    assert "neither makes fewer errors nor ranks" in prune.summary
    labels = [line.label for line in prune_working(session.timeline.training_set, prune)]
    assert labels.count("g(t)") == 2


def test_weak_effects_under_much_noise_are_kept(compiled):
    random = np.random.default_rng(0)
    X = random.integers(0, 10, (20_000, 3))
    claims = random.poisson(np.where(X[:, 0] < 2, 0.15, 0.05))
    model = TreeRegressor().fit(X, claims)
    assert model.model_.trees[0].split(0).threshold == 1.5
    assert model.get_n_leaves() <= 4


def test_twenty_rows_of_noise_are_not_learned():
    random = np.random.default_rng(0)
    leaves = [TreeRegressor().fit(random.normal(size=(20, 3)), random.normal(size=20)).get_n_leaves() for _ in range(9)]
    assert np.median(leaves) == 1
    assert max(leaves) <= 5


def test_a_small_table_of_classes_is_not_pruned_and_says_so():
    X, y = mixed(0, 29)
    model = TreeClassifier().fit(X, y)
    assert model.model_.pruning.too_few_rows
    assert model.get_n_leaves() == TreeClassifier(prune="none").fit(X, y).get_n_leaves()


TALLY = "smoker,ill\nyes,yes\nyes,no\nno,yes\nno,no\n"


@pytest.mark.parametrize(("counts", "leaves"), [([90, 10, 20, 80], 2), ([5000, 5000, 5000, 5000], 1)])
@pytest.mark.parametrize("prune", ["auto", "reduced-error", "pessimistic"])
def test_a_table_of_counts_is_pruned_by_its_cases(counts, leaves, prune):
    dataset = replace(experiment_of(TALLY).train, counts=np.array(counts, float))
    tree = fit(TrainingSet(dataset, Settings(prune=prune))).trees[0]
    if prune != "reduced-error":
        assert tree.root.rows == sum(counts)
    if prune != "reduced-error" or leaves == 2:
        assert tree.leaves == leaves


@pytest.mark.parametrize("settings", [{"algorithm": "c45"}, {"min_samples_leaf": 0.05, "class_weight": "balanced"}])
def test_counts_grow_the_tree_of_the_repeated_rows(settings):
    X, y = mixed(0, 60, blanks=0)
    rows = experiment_of(X.assign(y=y).to_csv(index=False)).train
    counts = np.arange(60) % 4 + 1
    counted = replace(rows, counts=counts.astype(float))
    repeated = rows.take(np.repeat(np.arange(60), counts))
    trees = [fit(TrainingSet(each, Settings(prune="none", **settings))).trees[0] for each in (counted, repeated)]
    assert shape(trees[0]) == shape(trees[1])


def test_groups_keep_pruning_and_forests_from_learning_who_is_who(compiled):
    random = np.random.default_rng(0)
    customers = pd.DataFrame(
        {"a": random.normal(size=150), "b": random.normal(size=150), "y": random.integers(0, 2, 150)}
    )
    rows = experiment_of(customers.loc[customers.index.repeat(8)].to_csv(index=False)).train
    grouped = replace(rows, groups=np.arange(1200) // 8)
    leaky, honest = (TrainingSet(each, Settings()) for each in (rows, grouped))
    assert Sizes.of(leaky, bare_root(leaky)).curves.errors.validated.min() < 0.05
    assert Sizes.of(honest, bare_root(honest)).curves.errors.validated.min() > 0.3
    out_of_bag = fit(TrainingSet(grouped, Settings(forest=30))).out_of_bag
    assert np.mean(out_of_bag.argmax(axis=1) == rows.target.values) < 0.65


@pytest.mark.parametrize("settings", [{"algorithm": "c45"}, {"prune": "pessimistic"}])
def test_the_scale_of_weights_that_are_no_counts_means_nothing(settings):
    X, y = mixed(0, 200)
    plain, shares = (TreeClassifier(**settings).fit(X, y, weight) for weight in (None, np.full(200, 1 / 200)))
    assert shape(shares.model_.trees[0]) == shape(plain.model_.trees[0])


def test_boosting_learns_over_c45():
    X, y = mixed(0, 200, blanks=0)
    X = X[["u", "k", "v"]]
    assert AdaBoostClassifier(TreeClassifier(algorithm="c45", max_depth=1), n_estimators=5).fit(X, y).score(X, y) > 0.7


@pytest.mark.parametrize("seed", range(6))
def test_gains_after_raising_are_what_the_search_would_give(seed):
    X, y = mixed(seed, 250)
    training_set = experiment_of(X.assign(y=y).to_csv(index=False), algorithm="c45").training_set
    tree = fit(training_set).trees[0]
    for node in tree.root.walk():
        if node.split:
            table = GainTable.at(training_set, tree, node.id)
            gain = table.rows.divide(node.split).gain(training_set.criterion)
            assert node.gain == pytest.approx(max(gain - np.nan_to_num(table.penalty[node.split.feature]), 0))


def test_resampling_finds_the_winner_under_a_large_least_leaf():
    training_set = experiment_of(TITANIC, min_samples_leaf=290, features=["Sex", "SibSp"]).training_set
    _, shares = next(win_shares(NodeRows(training_set, training_set.everything)))
    assert shares[0] > 0.8


def test_three_folds_choose_as_ten_do_on_a_middling_table(compiled, monkeypatch):
    X, y = mixed(0, 45_000)
    seen = slice(25_000)
    by_three = TreeClassifier().fit(X[seen], y[seen])
    monkeypatch.setattr(curve, "MIDDLING", curve.LARGE)
    by_ten = TreeClassifier().fit(X[seen], y[seen])
    assert [tree.model_.pruning.strength.folds for tree in (by_three, by_ten)] == [3, 10]
    assert 0.5 < by_three.get_n_leaves() / by_ten.get_n_leaves() < 2
    assert by_three.score(X[25_000:], y[25_000:]) == pytest.approx(by_ten.score(X[25_000:], y[25_000:]), abs=0.005)


@pytest.mark.parametrize(("middling", "large"), [(1000, 2000), (100, 2000), (100, 200)])
def test_a_fit_expects_as_many_folds_as_it_grows(middling, large, monkeypatch):
    monkeypatch.setattr(curve, "MIDDLING", middling)
    monkeypatch.setattr(curve, "LARGE", large)
    training_set = experiment_of(TITANIC).training_set
    assert curve.folds_to_grow(training_set) == (fit(training_set).pruning.strength.folds or 1)
