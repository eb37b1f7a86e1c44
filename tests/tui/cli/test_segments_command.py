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
