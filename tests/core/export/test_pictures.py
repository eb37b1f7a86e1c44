import json
import re
from xml.etree import ElementTree

import pytest
from making import CHINESE, TITANIC, WEATHER, as_csv, experiment_of, model_of, written
from treelab.core import TreelabError
from treelab.core.base.notes import Setting
from treelab.core.export import FORMATS, ExportRequest, export
from treelab.core.models.model import fit
from treelab.tui.cli.naming import as_flag

NAME, LEVEL, LABEL = '<script>"x"</script>', "R&amp;D \\N <b>", "it's\\"
AWKWARD = as_csv([(NAME, "y"), *[(LEVEL, LABEL), ("tab\x1b[2J", "b")] * 3])


def text_of(name, model, **options):
    return export(ExportRequest(model, **options), FORMATS[name]).data.decode()


def drawn(model, **options):
    return [
        element.text.strip()
        for element in ElementTree.fromstring(text_of("svg", model, **options)).iter()
        if element.tag.endswith("text")
    ]


def test_text_and_rules():
    model = model_of(WEATHER, algorithm="id3")
    assert "   ├─ humidity = high  [3 rows]  → no (100%)" in text_of("text", model)
    assert "if outlook = sunny and humidity = high then play = no  [support 3 (21%), confidence 100%]" in text_of(
        "rules", model
    )


@pytest.mark.parametrize("name", ["text", "rules", "dot", "mermaid"])
@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("learned", "or blank"),
        ("fractional", "blank enters every branch"),
        ("surrogate", "surrogate"),
        ("impute", "training mean"),
    ],
)
def test_exports_say_where_blanks_go(name, rule, words):
    assert words in text_of(name, model_of(TITANIC, features=["Age", "SibSp", "Pclass"], max_depth=2, missing=rule))


def test_json_is_a_flat_table():
    nodes = json.loads(text_of("json", model_of(TITANIC, max_depth=2)))["nodes"]
    assert (nodes[0]["feature"], nodes[0]["categories"], nodes[0]["children"]) == (
        "Sex",
        [["female"], ["male"]],
        [1, 2],
    )
    assert (nodes[2]["threshold"], nodes[2]["blanks"], nodes[3]["stop"]) == (6.5, 6, "depth")


def test_pictures_hold_the_users_text_as_text():
    texts = drawn(model_of(AWKWARD, encoding="utf-8"))
    assert {NAME, f"y = {LABEL} (100%)", LABEL} <= set(texts)
    assert f"{NAME} = {LEVEL}" in " ".join(texts)
    assert f"{NAME} = tab␛[2J" in " ".join(texts)


def test_a_title_holds_the_users_text_as_text():
    model = model_of(as_csv([("k", LEVEL), ("u", "a"), ("v", "b")]), target=LEVEL)
    assert f"Decision tree for {LEVEL}" in drawn(model)


def test_mermaid_has_no_raw_sign_in_a_label():
    labels = re.findall(r'"([^"]*)"', text_of("mermaid", model_of(AWKWARD, encoding="utf-8")))
    assert len(labels) == 9
    assert not re.search(r"[<>&\\`]", "".join(labels).replace("<br>", ""))


def test_png_pdf_and_chinese():
    model = model_of(CHINESE, algorithm="id3")
    assert export(ExportRequest(model), FORMATS["png"]).data.startswith(b"\x89PNG")
    assert export(ExportRequest(model), FORMATS["pdf"]).data.startswith(b"%PDF")
    assert "根蒂 = 蜷缩" in drawn(model)


def test_a_missing_font_gets_a_note_and_the_file_all_the_same(monkeypatch):
    monkeypatch.setenv("FONTCONFIG_FILE", str(written("<fontconfig></fontconfig>", "fonts.conf")))
    result = export(ExportRequest(model_of(CHINESE)), FORMATS["png"])
    assert result.data.startswith(b"\x89PNG")
    assert [note.code for note in result.notes] == ["no-font"]
    assert "fonts-noto-cjk" in str(result.notes[0])


def test_display_names():
    model = model_of(TITANIC, max_depth=1)
    assert {"sex", "Survived = lived (74%)"} <= set(drawn(model, renames={"Sex": "sex", "1": "lived"}))
    with pytest.raises(TreelabError, match="Did you mean 'Sex'"):
        ExportRequest(model, renames={"Sexx": "sex"})


def test_a_huge_tree_is_cut_and_says_so():
    result = export(ExportRequest(model_of(TITANIC, prune="none")), FORMATS["dot"])
    (note,) = result.notes
    assert (note.code, note.overruled_by) == ("drawing-cut", Setting("depth"))
    assert re.search(r"To fit a page, \d+ of the tree's \d+ nodes are drawn", result.data.decode())
    assert re.search(r"… \d+ leaves below.*dashed", result.data.decode())


@pytest.mark.parametrize("name", ["mermaid", "html"])
def test_an_export_names_settings_as_its_reader_does(name):
    experiment = experiment_of(TITANIC, max_depth=2, prune="none")
    model = fit(experiment.training_set)
    assert "(depth overrules)" in text_of(name, model, depth=1, experiment=experiment)
    assert "(--depth overrules)" in text_of(name, model, depth=1, experiment=experiment, naming=as_flag)


def test_a_forest_is_drawn_one_tree_at_a_time():
    forest = model_of(WEATHER, forest=3)
    with pytest.raises(TreelabError, match="forest of 3 trees") as refusal:
        text_of("text", forest)
    assert Setting("tree") in refusal.value.note.parts
    assert "all rows" in text_of("text", forest, tree=2)
