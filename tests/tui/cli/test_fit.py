from making import WEATHER, output_of, treelab, written


def test_a_table_is_replaced_by_a_model_only_with_force():
    other = written("a,b\n1,2\n", "other.csv")
    refused = treelab("fit", WEATHER, "-o", other)
    assert (refused.returncode, other.read_text()) == (2, "a,b\n1,2\n")
    assert "--force" in refused.stderr
    output_of("fit", WEATHER, "-o", other, "--force")
    assert other.read_text().startswith("{")
