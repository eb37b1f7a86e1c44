import pytest
from making import WEATHER, json_of, output_of, treelab, written


def test_a_table_is_replaced_by_a_model_only_with_force():
    other = written("a,b\n1,2\n", "other.csv")
    refused = treelab("fit", WEATHER, "-o", other)
    assert (refused.returncode, other.read_text()) == (2, "a,b\n1,2\n")
    assert "--force" in refused.stderr
    output_of("fit", WEATHER, "-o", other, "--force")
    assert other.read_text().startswith("{")


@pytest.mark.parametrize(
    ("rows", "wrong_every", "pointed_out"), [(1000, 200, True), (1000, 9, False), (200, 200, False)]
)
def test_a_feature_that_all_but_decides_a_large_table_is_pointed_out(rows, wrong_every, pointed_out):
    lines = [f"{row % 7},{(row % 3 == 0) != (row % wrong_every == 0)},{row % 3 == 0}\n" for row in range(rows)]
    path = written("x,refunded,churn\n" + "".join(lines))
    notes = json_of("fit", path, "--max-depth", "1")["notes"]
    assert any("--ignore refunded" in note for note in notes) == pointed_out


def test_a_single_leaf_is_explained_in_text_and_in_json():
    arguments = ("fit", WEATHER, "--min-samples-leaf", "10")
    [note] = json_of(*arguments)["notes"]
    assert "single leaf" in note
    assert "--min-samples-leaf" in note
    assert note in output_of(*arguments)
