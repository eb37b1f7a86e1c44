import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from making import ROOT
from sklearn.metrics import mean_gamma_deviance
from treelab.core.criteria import CRITERIA

GAMMA_FILE = '''
"""Half the gamma deviance: the mean of y / mean − log(y / mean) − 1."""

import math

from ..base.jit import inline
from .base import MeanCriterion


@inline
def half_deviance(truth, prediction):
    return truth / prediction - math.log(truth / prediction) - 1.0


@inline
def saving(weight, moment, centre):
    mean = centre + moment / weight
    return weight * half_deviance(mean, centre) if mean > 0.0 else -math.inf


GAMMA = MeanCriterion(
    name="gamma",
    noun="deviance",
    gain="Δdeviance",
    symbol="Dev",
    gain_symbol="ΔDev",
    heading="Deviance removed",
    loss=half_deviance,
    saving=saving,
    written_loss="(y/{leaf} − log(y/{leaf}) − 1)",
)
'''
USING_IT = """
import json
import numpy as np
from treelab.core import TreeRegressor

table = np.loadtxt("claims.csv", delimiter=",")
X, y = table[:, :-1], table[:, -1]
deep = TreeRegressor(criterion="gamma", max_depth=1).fit(X, y)
pruned = TreeRegressor(criterion="gamma", min_samples_leaf=20).fit(X, y)
root_impurity = deep.model_.trees[0].root.impurity
print(json.dumps([deep.predict(X).tolist(), root_impurity, pruned.get_n_leaves()]))
"""


def run_in_copy(*arguments):
    environment = os.environ | {"PYTHONPATH": str(Path("copy").resolve())}
    done = subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_regression_criterion_is_one_file_and_one_line():
    for package in ("core", "tui", "sample_data"):
        shutil.copytree(ROOT / package, Path("copy/treelab", package))
    criteria = Path("copy/treelab/core/criteria")
    (criteria / "gamma.py").write_text(GAMMA_FILE, "utf-8")
    registry = criteria / "__init__.py"
    registry.write_text(registry.read_text("utf-8").replace('NAMES = ("gini",', 'NAMES = ("gamma", "gini",'), "utf-8")

    random = np.random.default_rng(0)
    X = random.integers(0, 1000, (300, 3)) / 8
    y = random.gamma(20, np.where(X[:, 0] > 80, 9, 0.3) + 2 * (X[:, 1] > 60))
    np.savetxt("claims.csv", np.column_stack([X, y]), delimiter=",")
    predictions, root_impurity, pruned_leaves = json.loads(run_in_copy("-c", USING_IT))

    def deviance_after(left):
        return mean_gamma_deviance(y, np.where(left, y[left].mean(), y[~left].mean()))

    least = min(deviance_after(column <= value) for column in X.T for value in np.unique(column)[:-1])
    assert mean_gamma_deviance(y, predictions) == pytest.approx(least)
    assert root_impurity == pytest.approx(mean_gamma_deviance(y, np.full(len(y), y.mean())) / 2)
    assert 3 <= pruned_leaves <= 6
    options = ["--task", "regression", "--criterion", "gamma", "--working", "c1"]
    working = run_in_copy("-m", "treelab.tui.cli", "gains", "claims.csv", *options)
    assert "Σ(y/" in working
    assert "Δdeviance" in working


@pytest.mark.parametrize(
    ("name", "impurity"), [("gini", 1 - (9 / 14) ** 2 - (5 / 14) ** 2), ("entropy", 0.9402859586706311)]
)
def test_the_cost_of_classes_is_their_weight_times_the_textbooks_impurity(name, impurity):
    assert CRITERIA[name].costs(np.array([[9.0, 5.0], [4.0, 0.0]])) == pytest.approx([14 * impurity, 0])


@pytest.mark.parametrize(("name", "value"), [("squared_error", 4), ("absolute_error", 2.5)])
def test_a_criterion_gives_the_leaf_value(name, value):
    values = np.array([10.0, 1.0, 3.0, 2.0])
    assert CRITERIA[name].leaf_value(values, np.ones(4), np.argsort(values), 4) == value
