import numpy as np
import pytest
from making import TITANIC, WEATHER, experiment_of, mixed, model_of
from sklearn.tree import DecisionTreeRegressor
from treelab.core import TreeClassifier, TreelabError, TreeRegressor
from treelab.core.growing.grower import Grower, bare_root
from treelab.core.growing.order import grown
from treelab.core.models.model import fit
from treelab.core.pruning.held_back import growing_rows, judging_rows
from treelab.core.pruning.pessimistic import added_errors, z_score
from treelab.core.pruning.record import UNPRUNED
from treelab.core.pruning.validation import validate
from treelab.core.pruning.weakest_link import PruningPath


@pytest.mark.parametrize(("rows", "errors", "estimate"), [(6, 0, 1.237797), (16, 1, 2.475715)])
def test_pessimistic_estimates(rows, errors, estimate):
    assert errors + added_errors(rows, errors, 0.25, z_score(0.25)) == pytest.approx(estimate, abs=1e-6)


def test_c45_gives_quinlans_weather_tree():
    tree = model_of(WEATHER, algorithm="c45").trees[0]
    assert [tree.schema.features[tree.split(n).feature].name for n in tree.walk() if not tree.is_leaf[n]] == [
        "outlook",
        "windy",
        "humidity",
    ]


def test_titanic_has_as_many_leaves_as_in_weka_and_rpart():
    assert model_of(TITANIC, algorithm="c45").leaves == 23
    assert model_of(TITANIC, missing="surrogate", cp=0.01, min_samples_split=20, min_samples_leaf=7).leaves == 9


def test_the_cost_complexity_path_is_scikit_learns():
    random = np.random.default_rng(0)
    X, y = random.normal(size=(200, 3)), random.normal(size=200)
    ours = PruningPath.of(TreeRegressor(prune="none", min_samples_leaf=8).fit(X, y).model_.trees[0]).strengths()
    assert ours == pytest.approx(
        DecisionTreeRegressor(min_samples_leaf=8).cost_complexity_pruning_path(X, y).ccp_alphas
    )


def test_reduced_error_pruning_adds_no_validation_error():
    training_set = experiment_of(TITANIC, prune="reduced-error").training_set
    growing, validation = growing_rows(training_set), judging_rows(training_set)
    full, pruned = grown(Grower(training_set, growing), bare_root(training_set)), fit(training_set).trees[0]
    before, after = (validate(training_set, tree, validation).losses[tree.is_leaf].sum() for tree in (full, pruned))
    assert after <= before
    assert pruned.leaves < full.leaves / 2


def test_the_default_prunes_most_noise_away_and_keeps_a_clean_split():
    X, y = mixed(0, 200)
    noise = np.random.default_rng(0).permutation(y)
    assert TreeClassifier().fit(X, noise).get_n_leaves() < TreeClassifier(prune="none").fit(X, noise).get_n_leaves() / 4
    assert TreeClassifier().fit([[1], [2], [8]], list("aab")).get_n_leaves() == 2


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"prune": "none"}, "none"),
        ({"ccp_alpha": 0}, "none"),
        ({"ccp_alpha": 0.012345}, "cost-complexity, α = 0.012345"),
        ({"cp": 0.01}, "cost-complexity, cp = 0.01"),
        ({}, "none, as there are too few rows to cross-validate"),
        ({"algorithm": "c45"}, "pessimistic, confidence 0.25"),
        ({"prune": "reduced-error"}, "reduced-error, on 4 training rows held back"),
        ({"forest": 2, "cp": 0.1}, "cost-complexity, in each tree"),
    ],
)
def test_the_record_of_a_pruning_in_words(settings, words):
    assert str(model_of(WEATHER, **settings).pruning) == words


def test_a_sized_tree_is_not_pruned_by_default():
    assert model_of(TITANIC, max_depth=3).pruning == UNPRUNED


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"algorithm": "id3", "criterion": "gini"}, "criterion='gini'"),
        ({"algorithm": "c45", "missing": "surrogate"}, "missing='surrogate'"),
        ({"algorithm": "id3", "one_hot": True}, "one_hot"),
        ({"criterion": "squared_error"}, "classification"),
        ({"ccp_alpha": 0.1, "cp": 0.1}, "give one"),
        ({"cp": 0.1, "prune": "pessimistic"}, "cp is for"),
        ({"forest": 3, "prune": "pessimistic"}, "forest"),
        ({"class_weight": {"yse": 2}}, "Did you mean 'yes'"),
    ],
)
def test_settings_that_make_no_sense_are_refused_by_name(settings, named):
    with pytest.raises(TreelabError, match=named):
        model_of(WEATHER, **settings)
