from pathlib import Path

import pytest
from making import experiment_of, json_of, output_of, written
from treelab.core import TreelabError
from treelab.core.workbench.columns import toggled
from treelab.core.workbench.replay import with_choices

TABLE = "x,y,part\n1.5,a,{0}\n2.5,a,{0}\n3.5,b,{0}\n4.5,b,{0}\n1.2,a,{1}\n4.2,a,{1}\n"
PARTS = TABLE.format("train", "test")


@pytest.mark.parametrize(
    ("others", "marked", "condition"),
    [
        ("train", "test", "part=test"),
        ("train", "test", "Part = TEST"),
        ("0", "1", "part=1.0"),
        ("2020-01-31", "2021-01-31", "part=2021-01-31"),
        ("train", "", "part="),
        ("n<5", "n>=5", "part=n>=5"),
    ],
)
def test_the_marked_rows_are_held_out_and_the_marker_is_no_feature_or_target(others, marked, condition):
    experiment = experiment_of(TABLE.format(others, marked), test_where=condition)
    assert (experiment.train.rows.tolist(), experiment.test.rows.tolist()) == ([0, 1, 2, 3], [4, 5])
    assert [column.name for column in experiment.train.features] == ["x"]
    assert experiment.train.target.name == "y"


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"test_where": "part"}, "a column and a value"),
        ({"test_where": "parts=test"}, "parts"),
        ({"test_where": "part=tset"}, "tset"),
        ({"test_where": "part="}, "marks no row"),
        ({"test_where": "part=test", "test_size": 0.5}, "give one"),
        ({"test_where": "part=test", "features": ["x", "part"]}, "cannot also be a feature"),
        ({"test_where": "y=a", "target": "y"}, "is the target"),
    ],
)
def test_refusals(values, words):
    with pytest.raises(TreelabError, match=words):
        experiment_of(PARTS, **values)


def test_the_workbench_takes_a_marker_and_keeps_it_from_the_features():
    experiment, _ = with_choices(experiment_of(PARTS, target="y"), {"test_where": "part=test"})
    assert len(experiment.test) == 2
    with pytest.raises(TreelabError, match="cannot be a feature"):
        toggled(experiment, 2)


def test_the_marker_survives_saving():
    fitted = json_of("fit", written(PARTS), "--test-where", "part=test", "-o", "m.treelab")
    assert (fitted["test"]["rows"], fitted["test"]["accuracy"]) == (2, 0.5)
    output_of("export", "m.treelab", "-o", "report.html")
    assert "held-out" in Path("report.html").read_text("utf-8")
