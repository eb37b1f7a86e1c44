import json
from pathlib import Path

import pytest
from making import WEATHER, json_of, output_of, treelab, written
from treelab.core import read_table

TALLY = "plan,n,left\na,12,yes\na,8,no\nb,4,yes\nb,36,no\n"


@pytest.mark.parametrize("flags", [("--count", "n"), ("--weight", "n", "--class-weight", "yes=3,no=1")])
def test_a_tally_is_set_against_itself_by_its_cases(flags):
    path = written(TALLY)
    output_of("fit", path, "--target", "left", "--max-depth", 1, *flags, "-o", "m.treelab")
    record = json_of("segments", "m.treelab", path, "-o", "s.xlsx")
    assert (record["event"], record["new_rows"], record["psi"]) == ("yes", 60, 0)
    assert [each["actual"] for each in record["segments"]] == [0.6, 0.1]
    assert read_table("s.xlsx").rate.tolist() == [0.6, 0.1]


def test_a_file_without_labels_has_drift_alone_and_is_not_replaced():
    output_of("fit", written(TALLY), "--target", "left", "--count", "n", "--max-depth", 1, "-o", "m.treelab")
    later = written("plan\na\na\nb\n", "later.csv")
    text = output_of("segments", "m.treelab", later, "--event", "no")
    assert "left = no in training: 44 of 60 rows" in text
    assert "3 rows with no labels. PSI 0.462" in text
    assert "--force" in treelab("segments", "m.treelab", "-o", later).stderr


def test_an_unknown_event_stops_the_fit():
    refused = treelab("fit", WEATHER, "--event", "yse")
    assert refused.returncode == 2
    assert "--event: There is no class 'yse'" in refused.stderr


def test_the_columns_that_moved_are_named_without_the_training_file():
    path = written(TALLY)
    output_of("fit", path, "--target", "left", "--count", "n", "--max-depth", 1, "-o", "m.treelab")
    Path(path).unlink()
    later = written("plan,n,left\na,90,yes\nb,10,no\n", "later.csv")
    text = output_of("segments", "m.treelab", later, "--thresholds", "-o", "s.xlsx")
    assert "moved far  a in 90% of rows, up from 33%" in text
    assert "Whom each threshold selects among the rows of later.csv" in text
    record = json_of("segments", "m.treelab", later)
    assert record["columns"][0]["psi"] == pytest.approx(record["psi"])
    assert [(each["threshold"], each["selected"]) for each in record["thresholds"]] == [(1, 0), (0.5, 90), (0, 100)]
    assert read_table("s.xlsx", sheet="thresholds on file rows").selected.tolist() == [0, 90, 100]
    assert read_table("s.xlsx", sheet="columns").verdict.tolist() == ["moved far"]


def test_an_older_model_says_that_what_moved_is_unknown():
    path = written(TALLY)
    output_of("fit", path, "--target", "left", "--count", "n", "--max-depth", 1, "-o", "m.treelab")
    record = json.loads(Path("m.treelab").read_bytes())
    del record["distributions"]
    written(json.dumps(record), "m.treelab")
    assert "Which columns moved is unknown" in output_of("segments", "m.treelab", path, "-o", "s.xlsx")
    assert json_of("segments", "m.treelab", path)["columns"] is None


def test_held_out_rows_stand_beside_the_training_rows_while_they_can_be_found():
    path = Path(written(TALLY))
    fitted = json_of("fit", path, "--target", "left", "--count", "n", "--test-size", 0.25, "-o", "m.treelab")
    held_out = fitted["test"]["rows"]
    record = json_of("segments", "m.treelab")
    assert (record["checked_on"], record["rows"], record["new_rows"]) == ("held-out", 60 - held_out, held_out)
    path.rename("moved.csv")
    without = treelab("segments", "m.treelab")
    assert without.returncode == 0
    assert "The held-out figures are left out" in without.stderr
    assert f"Held out: 4 of {held_out} rows" in output_of("segments", "m.treelab", "--data", "moved.csv")


def test_a_weighted_regression_is_set_against_itself_by_its_weights():
    path = written("plan,w,spend\na,0.5,10.5\na,1.5,20.5\nb,1,100.5\nb,0.25,200.5\nb,1,\n")
    flags = ("--target", "spend", "--task", "regression", "--weight", "w", "--prune", "none", "--features", "plan")
    output_of("fit", path, *flags, "-o", "m.treelab")
    for _ in range(2):
        record = json_of("segments", "m.treelab", path, "-o", "s.csv")
    assert [each[key] for each in record["segments"] for key in ("value", "actual")] == pytest.approx(
        [120.5, 120.5, 18, 18]
    )
    assert "weighted mean" in output_of("segments", "m.treelab", path)
    assert "need classes" in treelab("segments", "m.treelab", "--thresholds").stderr


def test_a_query_with_no_file_to_read_is_refused():
    output_of("fit", WEATHER, "-o", "m.treelab")
    refused = treelab("segments", "m.treelab", "--query", "SELECT * FROM data")
    assert (refused.returncode, "--query says how to read FILE" in refused.stderr) == (2, True)


def test_a_test_file_that_has_changed_is_not_passed_off_as_the_old_one():
    test_file = written(WEATHER.read_bytes(), "test.csv")
    output_of("fit", WEATHER, "--test", test_file, "-o", "m.treelab")
    assert "has changed" not in treelab("segments", "m.treelab").stderr
    written(WEATHER.read_bytes() + b"sunny,hot,high,FALSE,yes\n", "test.csv")
    assert "test.csv has changed since" in treelab("segments", "m.treelab").stderr
    assert "test.csv has changed since" in output_of("export", "m.treelab", "--format", "html")
