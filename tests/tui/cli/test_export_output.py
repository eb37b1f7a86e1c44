from making import TITANIC, WEATHER, json_of, output_of, treelab, written


def test_an_export_replaces_a_table_only_by_force():
    output_of("fit", WEATHER, "--algorithm", "id3", "-o", "m.treelab")
    table = written("a,b\n1,2\n", "other.csv")
    command = ("export", "m.treelab", "--format", "rules", "-o", table)
    refused = treelab(*command)
    assert (refused.returncode, table.read_text()) == (2, "a,b\n1,2\n")
    assert "--force" in refused.stderr
    output_of(*command, "--force")
    assert "if outlook = sunny" in table.read_text()


def test_a_report_is_never_counted_on_other_rows():
    output_of("fit", WEATHER, "--algorithm", "id3", "-o", "m.treelab")
    fewer = written("".join(WEATHER.read_text("utf-8").splitlines(keepends=True)[:-3]))
    refused = treelab("export", "m.treelab", "--format", "html", "--data", fewer)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "own training rows" in refused.stderr


def test_a_saved_forests_report_has_the_out_of_bag_score_of_its_fit():
    accuracy = json_of("fit", TITANIC, "--forest", 5, "--max-depth", 3, "-o", "m.treelab")["oob"]["accuracy"]
    report = output_of("export", "m.treelab", "--format", "html", "--tree", 1)
    assert f"had not drawn, the forest is right {accuracy:.1%}" in report
