import numpy as np
import pandas as pd
import pytest
from treelab.core import ForestClassifier, TreeClassifier, TreelabError, TreeRegressor, load
from treelab.core.api.own_rows import own_rows

pytestmark = pytest.mark.filterwarnings("ignore:Set aside", "ignore:No values are shown")

RANDOM = np.random.default_rng(0)
X = pd.DataFrame({"size": RANDOM.normal(size=60), "colour": RANDOM.choice(["red", "blue", None], 60)})
Y = pd.Series(np.where(X["size"] + RANDOM.normal(size=60) / 2 > 0, "yes", "no"), name="sold")
WEIGHTS = RANDOM.uniform(1, 3, 60)

CASES = {
    "frame": (TreeClassifier(), X, Y, {}),
    "array": (TreeClassifier(), X[["size"]].to_numpy(), np.where(Y == "yes", 10, 2), {}),
    "classes alike but for case": (TreeClassifier(), X, np.where(Y == "yes", "A", "a"), {}),
    "classes like blanks": (TreeClassifier(), X, np.where(Y == "yes", "NA", "?"), {}),
    "a class that is a blank in X": (TreeClassifier(na_values=[0]), X, (Y == "yes") * 1, {}),
    "a value that is a blank in X": (TreeRegressor(na_values=[0]), X, (Y == "yes") * 1, {}),
    "tally": (TreeClassifier(), pd.DataFrame({"a": list("ppqq")}), [0, 1, 0, 1], {"sample_weight": [30, 5, 4, 41]}),
    "booleans": (TreeClassifier(), X, Y == "yes", {}),
    "y named as a feature": (TreeClassifier(), X, Y.rename("size"), {}),
    "identifier": (TreeClassifier(), X.assign(id=[f"P{n:03}" for n in range(60)]), Y, {}),
    "weights": (TreeClassifier(), X, Y, {"sample_weight": WEIGHTS}),
    "groups": (TreeClassifier(prune="reduced-error"), X, Y, {"groups": np.arange(60) // 3}),
    "validation": (TreeClassifier(prune="reduced-error", validation_rows="1-15"), X, Y, {}),
    "few numbers": (TreeRegressor(), X, (Y == "yes") * 2, {}),
    "exposure": (TreeRegressor(exposure="years"), X.assign(years=WEIGHTS), (Y == "yes") * 2, {}),
    "forest": (ForestClassifier(3), X, Y, {}),
}


@pytest.mark.parametrize("case", CASES)
def test_the_arguments_of_fit_are_the_models_own_rows(case, tmp_path):
    estimator, rows, y, more = CASES[case]
    estimator.fit(rows, y, **more).save(tmp_path / "m.treelab")
    for each in (estimator, load(tmp_path / "m.treelab")):
        given = own_rows(each, rows, y, **more)
        assert given.difference is None
        assert given.experiment.train.schema.features == estimator.model_.schema.features
        assert given.experiment.train.schema.classes == each.model_.schema.classes


def test_on_other_rows_the_model_is_counted_anew():
    given = own_rows(TreeClassifier().fit(X, Y), X[:40], Y[:40])
    assert given.difference == "it gives 40 training rows, where the model had 60"
    assert given.model.trees[0].nodes.rows[0] == 40


@pytest.mark.parametrize("form", ["html", "markdown", "latex"])
def test_a_report_needs_the_models_own_rows(form):
    tree = TreeClassifier(max_depth=2).fit(X, Y, WEIGHTS)
    assert "colour" in tree.export(format=form, X=X, y=Y, sample_weight=WEIGHTS)
    with pytest.raises(TreelabError, match="Give both X and y"):
        tree.export(format=form)
    with pytest.raises(TreelabError, match="lack the weights"):
        tree.export(format=form, X=X, y=Y)
