from pathlib import Path

import pytest
from making import WEATHER, output_of, treelab, written


def test_each_variant_can_have_a_file_of_its_own():
    output_of("worksheet", "sample:titanic", "--variants", "2", "-o", "sheet-{n}.html", "--key", "keys.tex")
    assert sorted(path.name for path in Path().iterdir()) == ["keys.tex", "sheet-1.html", "sheet-2.html"]
    second = Path("sheet-2.html").read_text("utf-8")
    assert "variant 2" in second
    assert "variant 1" not in second
    assert Path("keys.tex").read_text("utf-8").count("Key, variant") == 2


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (["sample:weather", "--key", "./sheet.md"], "both the sheet and the key"),
        (["sample:weather", "--key", "key.csv"], "names no format"),
        (["sample:weather", "--key", "nowhere/key.md"], "no folder"),
        (["sample:weather", "--key", "key.md", "--variants", "0"], "--variants takes"),
        (["sample:weather", "--key", "key.md", "--algorithm", "cls"], "draws at random"),
        (["sample:weather", "--key", "key.md", "--prune", "early"], "--validation-rows"),
        (["sample:weather", "--key", "key.md", "--prune", "pessimistic"], "only for pruning by validation rows"),
        (["sample:titanic", "--key", "key.md"], "--variants 1"),
    ],
)
def test_a_refusal_says_why_and_writes_nothing(arguments, why):
    refused = treelab("worksheet", "-o", "sheet.md", *arguments)
    assert (refused.returncode, list(Path().iterdir())) == (2, [])
    assert why in refused.stderr


def test_a_model_is_replaced_only_by_force_and_the_source_never():
    output_of("fit", WEATHER, "--algorithm", "id3", "-o", "m.treelab")
    model = Path("m.treelab").rename("key.md")
    command = ("worksheet", WEATHER, "--algorithm", "id3", "-o", "sheet.md", "--key", model)
    assert "--force" in treelab(*command).stderr
    assert not Path("sheet.md").exists()
    output_of(*command, "--force")
    assert "0.247" in model.read_text("utf-8")
    source = written(WEATHER.read_text("utf-8"), "table.md")
    assert "is an input" in treelab("worksheet", source, "-o", "sheet.md", "--key", source, "--force").stderr
