from pathlib import Path

import pytest
from making import WEATHER, output_of, treelab, written
from treelab.core.base.errors import TreelabError
from treelab.core.base.files import write_bytes
from treelab.core.experiment import model_file
from treelab.tui.cli.replacing import check_export_output, check_model_output, check_table_output


@pytest.fixture
def model():
    output_of("fit", WEATHER, "--algorithm", "id3", "-o", "m.treelab")
    return Path("m.treelab")


def file_of(name, text="a,b\n1,2\n"):
    Path(name).write_text(text, encoding="utf-8")
    return Path(name)


def test_a_model_replaces_a_plain_model_or_an_empty_file(model):
    check_model_output(model, [], force=False)
    check_model_output(file_of("empty.treelab", ""), [], force=False)
    saved = model_file.load(model)
    saved.model.trees[0].nodes.manual[0] = True
    model_file.save(saved, model)
    with pytest.raises(TreelabError, match="edited by hand"):
        check_model_output(model, [], force=False)
    check_model_output(model, [], force=True)


@pytest.mark.parametrize("name", ["other.csv", "damaged.treelab"])
def test_a_model_replaces_no_other_file(name):
    with pytest.raises(TreelabError, match="is not a"):
        check_model_output(file_of(name), [], force=False)


def test_an_export_replaces_no_model_or_table(model):
    check_export_output(file_of("tree.txt"), [], force=False)
    for path in (model.rename("misnamed.json"), file_of("other.csv")):
        with pytest.raises(TreelabError, match="force"):
            check_export_output(Path(path), [], force=False)


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.xlsx", "out.parquet"])
def test_predictions_replace_only_earlier_predictions(model, name):
    other = file_of(name)
    refused = treelab("predict", model, WEATHER, "-o", other)
    assert (refused.returncode, other.read_text()) == (2, "a,b\n1,2\n")
    assert "--force" in refused.stderr
    output_of("predict", model, WEATHER, "-o", other, "--force")
    first = other.read_bytes()
    output_of("predict", model, WEATHER, "-o", other, "--proba")
    assert other.read_bytes() != first


def test_not_even_force_replaces_an_input_or_a_read_only_file(model):
    assert "is an input" in treelab("predict", model, WEATHER, "-o", model, "--force").stderr
    kept = file_of("kept.csv")
    kept.chmod(0o444)
    assert "read-only" in treelab("predict", model, WEATHER, "-o", kept, "--force").stderr
    with pytest.raises(TreelabError, match="read-only"):
        write_bytes(kept, b"new")
    assert kept.read_text() == "a,b\n1,2\n"


def test_an_export_replaces_an_earlier_one_but_no_json_table(model):
    output_of("export", model, "-o", "tree.json")
    check_export_output(Path("tree.json"), [], force=False)
    with pytest.raises(TreelabError, match="is a table"):
        check_export_output(file_of("rows.json", '[{"a": 1}]'), [], force=False)


def test_predictions_are_not_written_into_the_folder_that_they_are_for():
    Path("table").mkdir()
    with pytest.raises(TreelabError, match="a part of the table"):
        check_table_output(Path("table/out.parquet"), [Path("table")], "prediction", "predictions", force=True)


@pytest.mark.parametrize(
    "command",
    [("segments", "m.treelab"), ("export", "m.treelab", "--format", "text"), ("predict", "m.treelab", WEATHER)],
)
def test_not_even_force_writes_over_a_models_test_file(command):
    test_file = written(WEATHER.read_bytes(), "test.csv")
    output_of("fit", WEATHER, "--test", test_file, "-o", "m.treelab")
    assert treelab(*command, "-o", test_file, "--force").returncode == 2
    assert test_file.read_bytes() == WEATHER.read_bytes()
