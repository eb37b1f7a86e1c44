"""A column that arrives blank or in other units is remarked on, and an ordinary one is not."""

import json
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from making import ROOT, TITANIC, experiment_of, written
from treelab.core import TreeClassifier, TreelabError, load, read_table
from treelab.core.data.columns import Extent
from treelab.core.io.inference.numbers import same_unit
from treelab.core.models.model import fit
from treelab.core.workbench.what_if import WhatIf

pytestmark = pytest.mark.filterwarnings("error")
HEIGHTS = "height,y\n" + "".join(f"{height},{height > 175}\n" for height in range(150, 201, 2))


def loaded_after_training_on(values):
    X = pd.DataFrame({"x": values, "unused": 7.5})
    TreeClassifier(prune="none", features=["x", "unused"]).fit(X, np.arange(len(X)) % 2).save("m.treelab")
    return load("m.treelab")


@pytest.mark.parametrize(
    ("trained", "asked", "words"),
    [
        ([150, 200], [1.6, 1.9], "x: holds 1.6 to 1.9, far outside the 150 to 200 of training"),
        ([2700, 6300], [3.1, 5], "holds 3.1 to 5, far outside the 2700 to 6300"),
        ([0, 90], [0, 0, 0, 4000], "holds 0 to 4000, far outside the 0 to 90"),
        ([-9000, -20], [-1.5], "holds -1.5, far outside"),
        ([1, 5, np.inf], [900], "the 1 to 5 of"),
        (["2020-01-01", "2020-03-01"], ["1970-01-19"], "1970-01-19, far outside the 2020-01-01 to 2020-03-01"),
        ([150, 200], [None, None], "x: blank in all 2 rows, where training had 150 to 200"),
        (["fir", "yew"], [np.nan] * 3000, "x: blank in all 3,000 rows"),
    ],
)
def test_a_column_unlike_its_training_is_named(trained, asked, words):
    with pytest.warns(UserWarning, match=words):
        loaded_after_training_on(trained).predict(pd.DataFrame({"x": asked}))


@pytest.mark.parametrize(
    ("trained", "asked"),
    [
        ([150, 200], [120, 230]),
        ([150, 200], [160, 170, 9999]),
        ([5, 500], [0]),
        ([2020, 2021], [2026, 2027]),
        (["2020-01-01", "2020-01-02"], ["2023-06-01"]),
        ([150, 200], [None]),
        ([150, 200, None, None], [None] * 3),
        ([150, 200], [None, 160] + [None] * 3000),
    ],
)
def test_ordinary_rows_pass_in_silence(trained, asked):
    assert len(loaded_after_training_on(trained).predict(pd.DataFrame({"x": asked, "unused": None}))) == len(asked)


def test_a_test_file_and_a_typed_value_get_the_note():
    test = written("height,y\n1.6,False\n1.9,True\n", "metres.csv")
    experiment = experiment_of(HEIGHTS, test=str(test))
    assert [note.code for note in experiment.notes] == ["far-outside-training"]
    trial = WhatIf.of(experiment, fit(experiment.training_set), 0)
    assert trial.with_value(0, "").notes == trial.with_value(0, "210").notes == []
    assert "150 to 200" in str(trial.with_value(0, "1.8").notes[0])


def test_the_range_is_that_of_the_training_rows_alone():
    train = experiment_of(HEIGHTS, test_size=0.8).train
    assert train.schema.features[0].extent == Extent(train.features[0].extremes, 0) != Extent((150, 200), 0)


def test_only_a_tested_features_range_is_saved_and_it_is_checked():
    loaded_after_training_on([150, 200])
    record = json.loads(Path("m.treelab").read_bytes())
    assert [feature["extent"] for feature in record["features"]] == [{"ends": [150, 200], "blank_share": 0}, None]
    record["features"][0]["extent"]["ends"].reverse()
    with pytest.raises(TreelabError, match="damaged"):
        load(written(json.dumps(record), "m.treelab"))


def test_an_older_file_knows_no_range_but_tells_of_a_blank_column():
    model, titanic = load(ROOT / "tests" / "files" / "version-2.treelab"), read_table(TITANIC)
    model.predict(titanic.assign(Age=titanic.Age * 365))
    with pytest.warns(UserWarning, match="Sex: blank in all 891 rows"):
        model.predict(titanic.assign(Sex=None))


@pytest.mark.parametrize(
    ("trained", "asked", "cause"),
    [
        (["$40", "$90"], ["€50", "€60"], "in €, and was in \\$"),
        ([f"{kilos} kg" for kilos in range(40, 100, 3)], ["110 lb", "120 lb"], "in lb, and was in kg"),
        ([0.001, 0.8], ["0.5%", "0.9%"], "training had fractions"),
        (["0,5", "3,125"], ["1.125", "1.250"], "decimal mark or a thousands separator"),
    ],
)
def test_numbers_that_mean_something_else_than_in_training_are_refused(trained, asked, cause):
    with pytest.raises(TreelabError, match=cause):
        loaded_after_training_on(trained).predict(pd.DataFrame({"x": asked}))


@pytest.mark.parametrize(
    ("trained", "asked"),
    [
        (["5.5", "1965.25"], ["1.125", "1500"]),
        (["$0.50", "$780.50"], ["$3", "$1,250"]),
        (["$40", "$90"], ["40 USD", "90 USD"]),
        ([40, 90], ["40%", "90%"]),
        (["40,5", "9.000,5"], ["40", "9.000"]),
    ],
)
def test_the_same_numbers_may_be_written_otherwise(trained, asked):
    with warnings.catch_warnings(action="ignore"):
        assert loaded_after_training_on(trained).predict(pd.DataFrame({"x": asked})).tolist() == [0, 1]


def test_spellings_of_one_unit_are_told_from_other_units():
    assert all(same_unit(*pair) for pair in [("kg", "Kgs"), ("°C", "C"), ("lb", "lbs."), ("€", "EUR")])
    assert not any(same_unit(*pair) for pair in [("m", "ms"), ("mW", "MW"), ("USD", "CAD"), ("°C", "°F")])
