from making import WEATHER, output_of, treelab, written


def test_an_export_replaces_a_table_only_by_force():
    output_of("fit", WEATHER, "--algorithm", "id3", "-o", "m.treelab")
    table = written("a,b\n1,2\n", "other.csv")
    command = ("export", "m.treelab", "--format", "rules", "-o", table)
    refused = treelab(*command)
    assert (refused.returncode, table.read_text()) == (2, "a,b\n1,2\n")
    assert "--force" in refused.stderr
    output_of(*command, "--force")
    assert "if outlook = sunny" in table.read_text()
