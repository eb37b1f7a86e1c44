"""The derivation, as Markdown and as LaTeX."""

import html
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from making import CHINESE, DIABETES, IRIS, WEATHER, as_csv, experiment_of, model_of, output_of
from treelab.core.analysis.gains import GainTable
from treelab.core.base.errors import TreelabError
from treelab.core.export import FORMATS, ExportRequest, export
from treelab.core.models.model import fit
from treelab.core.workbench.timeline import Timeline

AWKWARD_LEVELS = ["[*a]--b,,", r"\end{forest} ^~", "<i>`q`\"' $1$ & www.a.org"]
AWKWARD = as_csv(
    [("a_b | {c} 50% #1", "Ωμέγα я", "y")]
    + [(AWKWARD_LEVELS[row % 3], row * 1e-7, ["- %yes=", "1. n_o_"][row % 3 == 0 or row == 10]) for row in range(12)]
)
HELD_OUT = {"algorithm": "id3", "validation_rows": "2,5,7,12"}


def exported(source, values, form="markdown", **options):
    experiment = experiment_of(source, **values)
    return export(ExportRequest(fit(experiment.training_set), experiment=experiment, **options), FORMATS[form])


def derived(source, values, form="markdown", **options):
    return exported(source, values, form, **options).data.decode()


def test_the_weather_table_is_worked_as_in_the_book():
    text = derived(WEATHER, {"algorithm": "id3"})
    in_order = [
        "The root holds 14 rows (no: 5, yes: 9)",
        r"$H(D) = -\frac{5}{14}\cdot \log_{2}(\frac{5}{14}) - \frac{9}{14}\cdot \log_{2}(\frac{9}{14}) = 0.940$",
        "sunny (no: 3, yes: 2): $H(D_{3})",
        "= 0.9403 - 0.6935 = 0.247$",
        "hot (no: 2, yes: 2)",
        "= 0.029$",
        "**Split on outlook (3 branches).** It has the largest gain.",
        "it gets 4 rows (yes: 4): rows 3, 7, 12, 13.",
        "**Leaf: play = yes.** All its rows have the same class.",
        "**Split on windy",
        "**Split on humidity",
        "```mermaid",
    ]
    places = [text.index(part) for part in in_order]
    assert places == sorted(places)


@pytest.mark.parametrize(
    ("source", "values", "own", "other"),
    [
        (WEATHER, {"algorithm": "id3"}, "Gain", "SplitInfo"),
        (WEATHER, {"algorithm": "c45-textbook"}, "GainRatio", "Gini"),
        (CHINESE, {"algorithm": "c45"}, "Penalty", "Gini"),
        (WEATHER, {}, "Gini", "H(D)"),
        (DIABETES, {"max_depth": 1, "prune": "none"}, "MSE", "Gini"),
    ],
)
def test_only_the_algorithm_s_own_measure_is_worked(source, values, own, other):
    text = derived(source, values)
    assert rf"\mathrm{{{own}}}" in text
    assert other not in text


def test_a_node_s_impurity_is_of_all_its_rows_though_every_feature_has_blanks():
    text = derived("a,y\np,yes\np,yes\nq,no\nq,no\n,no\n", {"algorithm": "id3", "missing": "fractional"})
    assert r"$H(D) = -\frac{3}{5}" in text
    assert "not blank, 4 of 5 (no: 2, yes: 2): $H(D')" in text
    assert "5 (×0.5)" in text


def with_rival(heading, levels, rows=12):
    body = [("ab"[row % 2], levels[row // 2 % len(levels)], ["no", "yes"][row % 2]) for row in range(rows)]
    return as_csv([("cause", heading, "y"), *body])


@pytest.mark.parametrize(
    ("heading", "levels", "rows"),
    [
        ("doctor", ["Zola", "Zeno"], 12),
        ("姓名", ["张三", "李四"], 12),
        ("x", ["Zola Budd", "Zeno Elea"], 12),
        ("x", ["z@a.org", "z@b.org"], 12),
        ("x", ["Zola", "Zeno", "Zara", "Zack", "Zoe", "Zed"], 12),
        ("x", ["Zola", "Zeno"], 60),
    ],
)
def test_a_rival_that_may_be_people_is_worked_without_its_values(heading, levels, rows):
    table = with_rival(heading, levels, rows)
    values = {"algorithm": "id3", "features": ["cause", heading]}
    result = exported(table, values, "latex")
    assert not any(level in result.data.decode() for level in levels)
    assert "branch 2 (no: " in result.data.decode()
    assert [note.code for note in result.notes] == ["values-withheld"]
    assert levels[0] in derived(table, values, "latex", all_values=True)


def test_a_plain_rival_is_named_in_the_working_but_not_row_by_row():
    result = exported(with_rival("size", ["big", "small"]), {"algorithm": "id3"})
    assert "big (no: 3, yes: 3)" in result.data.decode()
    assert "| row | cause | y |" in result.data.decode()
    assert [note.code for note in result.notes] == ["rivals-named"]


def test_pruning_follows_the_tree_as_it_grew():
    text = derived(WEATHER, {"algorithm": "id3", "prune": "cost-complexity", "ccp_alpha": 0.5})
    growing, pruning = text.split("## Pruning")
    assert "**Split on humidity" in growing
    assert "The tree grew to 5 leaves, and pruning left 1" in pruning
    assert "node 1, all rows" in pruning
    assert "$g(t) = " in pruning


@pytest.mark.parametrize("prune", ["early", "reduced-error"])
def test_validation_rows_judge_each_step(prune):
    text = derived(WEATHER, HELD_OUT | {"prune": prune})
    assert "The root holds 10 rows" in text
    assert re.search(r"- with split: \d/4 = .*\n- without: \d/4 = ", text)


def test_a_split_by_hand_is_said_to_be_one():
    experiment = experiment_of(WEATHER, algorithm="id3")
    timeline = Timeline.start(experiment.training_set)
    windy = GainTable.at(experiment.training_set, timeline.tree, 0).division(3)
    model = timeline.split_at(0, windy).model
    text = export(ExportRequest(model, experiment=experiment), FORMATS["markdown"]).data.decode()
    assert "**Split on windy (2 branches).** It was chosen by hand. The best split of these rows is outlook" in text
    assert "It has not been split yet." in text


def test_it_keeps_to_a_size_that_can_be_read():
    wide = as_csv([("kind", "y")] + [(f"k{row % 30}", "ab"[row % 2]) for row in range(300)])
    result = exported(wide, {"algorithm": "id3"})
    assert result.data.decode().count("### Node") == 21
    assert "10 branches not drawn" in result.data.decode()
    assert [note.code for note in result.notes] == ["branches-cut"]
    shallow = derived(IRIS, {"prune": "none"}, depth=1)
    assert shallow.count("### Node") == 3
    assert shallow.count("#### A = ") == 6
    assert "leaves below it are left out" in shallow


def test_it_needs_the_rows_and_one_tree():
    with pytest.raises(TreelabError, match="derivation needs the training rows"):
        export(ExportRequest(fit(experiment_of(WEATHER).training_set)), FORMATS["latex"])
    with pytest.raises(TreelabError, match="is a forest"):
        export(ExportRequest(model_of(WEATHER, forest=2), experiment=experiment_of(WEATHER)), FORMATS["latex"])


def test_the_ending_gives_the_format():
    output_of("fit", "sample:weather", "--algorithm", "id3", "-o", "m.treelab")
    output_of("export", "m.treelab", "--rename", "outlook=sky", "-o", "d.tex")
    assert r"\textbf{Split on sky (3 branches).}" in Path("d.tex").read_text("utf-8")
    # The model file holds none of temperature's categories, so these come from the rows.
    assert "hot (no: 2, yes: 2)" in Path("d.tex").read_text("utf-8")


@pytest.mark.skipif(not shutil.which("pandoc"), reason="needs pandoc")
@pytest.mark.parametrize("dialect", ["gfm+tex_math_dollars", "markdown-smart"])
def test_markdown_is_read_back_as_the_user_s_text(dialect):
    source = derived(AWKWARD, {"algorithm": "id3"}).encode()
    command = ["pandoc", "--from", dialect, "--mathml", "--wrap=none", "--fail-if-warnings"]
    page = subprocess.run(command, input=source, capture_output=True, check=True).stdout.decode()
    cells = [html.unescape(cell) for cell in re.findall(r"<t[dh]\b[^>]*>([^<]*)</t[dh]>", page)]
    assert {*AWKWARD_LEVELS, "a_b | {c} 50% #1", "- %yes=", "1. n_o_"} <= set(cells)
    assert not re.search("<(em|i|ol|a href=.http)[ >:]", page)


@pytest.mark.skipif(not (shutil.which("xelatex") and shutil.which("pdftotext")), reason="needs XeLaTeX and Poppler")
@pytest.mark.parametrize(
    ("source", "values", "printed"),
    [
        (CHINESE, {"algorithm": "c45"}, ["蜷缩", "好瓜"]),
        (AWKWARD, {"algorithm": "id3"}, [*AWKWARD_LEVELS, "50% #1"]),
        (DIABETES, {"max_depth": 2, "ccp_alpha": 400}, ["MSE", "Step 1"]),
    ],
    ids=["chinese", "awkward", "regression"],
)
def test_the_latex_compiles(source, values, printed):
    Path("d.tex").write_bytes(exported(source, values, "latex").data)
    done = subprocess.run(["xelatex", "-no-shell-escape", "-interaction=nonstopmode", "d.tex"], capture_output=True)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, log
    assert "Missing character" not in log
    assert "Overfull" not in log
    pages = subprocess.run(["pdftotext", "d.pdf", "-"], capture_output=True, check=True).stdout.decode()
    for text in printed:
        assert "".join(text.split()) in "".join(pages.split())
