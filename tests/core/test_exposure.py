from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from making import experiment_of, json_of, output_of, treelab, written
from sklearn.metrics import mean_poisson_deviance, r2_score
from sklearn.tree import DecisionTreeRegressor
from treelab.core import TreeClassifier, TreeRegressor, load
from treelab.core.base.errors import TreelabError
from treelab.core.experiment import model_file
from treelab.core.experiment.reopening import reopen_unaltered
from treelab.core.workbench.columns import as_target
from treelab.core.workbench.replay import with_choices

LIMITS = {"max_depth": 2, "min_samples_leaf": 10}


@pytest.fixture
def policies():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"age": random.integers(18, 80, 200), "years": random.integers(1, 17, 200) / 8})
    frame["w"] = random.integers(1, 4, 200)
    frame["claims"] = random.poisson(frame.years * np.where(frame.age < 30, 1.5, 0.3))
    frame.to_csv("policies.csv", index=False)
    return frame


def expected_rates(frame):
    theirs = DecisionTreeRegressor(criterion="poisson", **LIMITS)
    return theirs.fit(frame[["age"]], frame.claims / frame.years, frame.years * frame.w).predict(frame[["age"]])


def test_the_command_line_predicts_rates_without_the_exposure(policies):
    options = ["--exposure", "years", "--weight", "w", "--max-depth", "2", "--min-samples-leaf", "10"]
    assert "claims per unit of years" in output_of("fit", "policies.csv", *options, "-o", "m.treelab")
    policies[["age"]].to_csv("new.csv", index=False)
    done = treelab("predict", "m.treelab", "new.csv", "-o", "said.csv")
    assert "A prediction is a rate" in str(done.stderr)
    assert pd.read_csv("said.csv").prediction.to_numpy() == pytest.approx(expected_rates(policies))
    _, model, notes = reopen_unaltered(model_file.load(Path("m.treelab")), Path("m.treelab"))
    assert (model.title, notes) == ("CART, poisson", [])


def test_an_estimator_takes_the_exposure_from_x(policies):
    X, y = policies[["age", "years"]], policies.claims
    tree = TreeRegressor(exposure="years", **LIMITS).fit(X, y, policies.w)
    assert tree.predict(X[["age"]]) == pytest.approx(expected_rates(policies))
    assert tree.set_aside_ == {"years": "exposure"}
    tree.save("m.treelab")
    assert load("m.treelab").exposure == "years"
    assert load("m.treelab").score(X, y) == pytest.approx(r2_score(y / X.years, tree.predict(X), sample_weight=X.years))
    reopen_unaltered(model_file.load(Path("m.treelab")), Path("m.treelab"), Path("policies.csv"))
    with pytest.raises(TreelabError, match="is for regression on counts"):
        TreeClassifier(exposure="years").fit(X, y)


def test_the_scores_hold_the_deviance_and_its_baseline(policies):
    options = ["--exposure", "years", "--weight", "w", "--max-depth", "2", "--min-samples-leaf", "10", "--cv", "3"]
    scores = json_of("fit", "policies.csv", *options)
    rates, weights = policies.claims / policies.years, policies.years * policies.w
    mean = np.full(len(rates), np.average(rates, weights=weights))
    for name, said in (("deviance", expected_rates(policies)), ("baseline_deviance", mean)):
        assert scores["train"][name] == pytest.approx(mean_poisson_deviance(rates, said, sample_weight=weights))
    assert scores["train"]["deviance"] < scores["cv"]["deviance"] < scores["cv"]["baseline_deviance"]


def test_a_test_file_is_scored_by_its_own_exposure(policies):
    scores = json_of("fit", "policies.csv", "--exposure", "years", "--max-depth", "2", "--test", "policies.csv")
    assert scores["test"] == scores["train"]
    policies.drop(columns="years").to_csv("bare.csv", index=False)
    with pytest.raises(TreelabError, match="the exposure 'years' is needed"):
        experiment_of(Path("policies.csv"), exposure="years", test="bare.csv")


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("3,,0", "'years' is blank in data row 3"),
        ("3,-1,0", "'years' is negative in data row 3"),
        ("3,0,2", "'years' is 0 though 'n' is not, in data row 3"),
        ("3,1,-2", "'n' is negative in data row 3"),
        ("3,long,1", "'years' are not numbers"),
    ],
)
def test_a_row_without_a_rate_is_refused(row, words):
    with pytest.raises(TreelabError, match=words):
        experiment_of(written(f"x,years,n\n5,1,0\n2,2,1\n{row}\n"), target="n", exposure="years")


def test_rows_that_say_nothing_weigh_nothing():
    train = experiment_of(written("x,years,n\n5,1,0\n2,2,1\n3,0,0\n4,,\n"), exposure="years").train
    assert train.target.values.tolist() == [0, 0.5, 0]
    assert train.weights.tolist() == [1, 2, 0]


def test_the_workbench_takes_up_an_exposure_and_drops_it_with_the_target(policies):
    classes = experiment_of(Path("policies.csv"), criterion="entropy")
    rated, _ = with_choices(classes, {"exposure": "years"})
    assert rated.training_set.criterion.name == "poisson"
    other, _ = with_choices(rated, as_target(rated, 2))
    assert (other.train.weights, other.training_set.criterion.name) == (None, "gini")
