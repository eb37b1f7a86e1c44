"""What stands beside a score, so that it is not taken for more than it is."""

import numpy as np
import pandas as pd
import pytest
from making import experiment_of, written
from treelab.core import TreelabError
from treelab.core.experiment.scores import all_scores
from treelab.core.explain.labels import Words
from treelab.core.explain.tables import score_grids, score_note
from treelab.core.models.model import fit


def scored(text, **values):
    experiment = experiment_of(text, **values)
    model = fit(experiment.training_set)
    return model, all_scores(model, experiment.train, experiment.test, experiment.choices.scoring.cv)


@pytest.mark.parametrize(
    ("values", "weighted"), [({"weight": "w"}, True), ({"count": "w"}, False), ({"class_weight": "balanced"}, False)]
)
def test_grids_say_what_is_weighted(values, weighted):
    model, scores = scored("x,w,y\n1,3,a\n2,5,a\n4,2,b\n", **values)
    assert ["weight" in grid.title for grid in score_grids(Words(model.schema), scores)] == [weighted, weighted]


PAY = "hours,pay\n20,low\n22,low\n50,high\n55,high\n"


def test_a_test_file_with_no_known_class_is_refused():
    test = written("hours,pay\n21,low.\n52,high.\n", "test.csv")
    with pytest.raises(TreelabError, match=r"has 'high\.', 'low\.', where training has 'high', 'low'"):
        experiment_of(PAY, test=str(test))


def test_some_unknown_classes_are_named_with_the_near_miss():
    test = written("hours,pay\n21,low\n52,high.\n53,high.\n", "test.csv")
    [note] = experiment_of(PAY, test=str(test)).notes
    assert (
        str(note) == "Training never saw 'high.' as pay, so the tree is wrong on 2 held-out rows. Did you mean 'high'?"
    )


def sales(start="2024-01-01", days=100):
    return pd.DataFrame({"day": pd.date_range(start, periods=days), "sales": np.arange(days) * 1.5}).to_csv(index=False)


@pytest.mark.parametrize(("values", "key", "later_rows"), [({"cv": 4}, "cv", 20), ({"test_size": 0.25}, "test", 15)])
def test_a_tree_that_splits_on_a_date_is_scored_on_later_rows_too(values, key, later_rows):
    model, scores = scored(sales(), max_depth=3, **values)
    assert scores[key].figures["r2"] > 0.9 > 0 > scores["later"].figures["r2"]
    assert scores["later"].rows == later_rows
    assert score_grids(Words(model.schema), scores)[0].header[-1] == "later"
    assert score_note(model, scores).code == "scored-later"


def test_there_is_no_later_score_without_a_shuffled_one():
    future = written(sales("2025-01-01", 10), "future.csv")
    for values in ({}, {"time": "day", "cv": 4}, {"test": str(future)}):
        assert "later" not in scored(sales(), max_depth=3, **values)[1]


def test_folds_without_the_event_do_not_lift_its_recall():
    rows = "".join(f"{row % 7}.5,{'yes' if row < 3 else 'no'}\n" for row in range(200))
    _, scores = scored("x,y\n" + rows, cv=10)
    assert scores["cv"].confusion[1, 1] == 0
    assert scores["cv"].figures["recall"] == 0.5


def test_a_class_with_a_weight_may_be_absent_from_an_early_fold():
    rows = "".join(f"{day},{day % 5}.5,{'fraud' if day > 80 else 'ab'[day % 2]}\n" for day in range(100))
    _, scores = scored("day,x,y\n" + rows, time="day", cv=5, class_weight={"fraud": 5})
    assert scores["cv"].confusion[2].sum() == 19
    with pytest.raises(TreelabError, match="no class 'frod'"):
        experiment_of("day,x,y\n" + rows, class_weight={"frod": 5})


@pytest.mark.parametrize("role", ["count", "weight"])
def test_a_test_file_without_the_count_or_the_weight_is_remarked_on(role):
    test = written("plan,y\na,yes\nb,no\n", "test.csv")
    experiment = experiment_of("plan,n,y\na,12,yes\na,8,no\nb,4,yes\nb,36,no\n", test=str(test), **{role: "n"})
    assert "test.csv: it has no 'n', so each of its rows counts once" in map(str, experiment.notes)
