"""Under weights, every export shows the true counts and rates, and names what is weighted."""

import json
import re
from dataclasses import replace

import pytest
from making import ROOT, experiment_of
from treelab.core.analysis.gains import GainTable
from treelab.core.experiment import model_file
from treelab.core.explain.labels import Words
from treelab.core.explain.true_counts import true_mix
from treelab.core.explain.working import working
from treelab.core.export import FORMATS, ExportRequest, export
from treelab.core.export.predictions import explanations
from treelab.core.models.model import fit

# Of the nine rows with k = u, four are bad. At five times the weight they are 80%.
LOANS = "k,w,y\n" + "u,5,bad\n" * 4 + "u,1,good\n" * 5 + "v,1,good\n" * 11
WEIGHTS = [{"class_weight": {"bad": 5}}, {"weight": "w"}]
SHARE = "44% of rows, 80% by weight"


def loans(**values):
    experiment = experiment_of(LOANS, target="y", features=["k"], prune="none", **values)
    return experiment, fit(experiment.training_set)


def text_of(name, model, **options):
    return export(ExportRequest(model, **options), FORMATS[name]).data.decode()


@pytest.mark.parametrize("values", WEIGHTS, ids=str)
@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("text", [f"[9 rows]  → bad ({SHARE})"]),
        ("rules", [f"then y = bad  [support 9 (45%), confidence {SHARE}]"]),
        ("dot", ["20 rows, weighted gini 0.494", "bad: 4, good: 16", "bad: 4, good: 5", f"y = bad\\n{SHARE}"]),
        ("mermaid", ["bad#58; 4, good#58; 16", "44#37; of rows"]),
        ("html", ["bad: 4, good: 5; by weight, bad: 20, good: 5", "36 in all, on 20 rows"]),
    ],
)
def test_true_counts_and_rates(name, wanted, values):
    experiment, model = loans(**values)
    text = text_of(name, model, experiment=experiment)
    for words in [*wanted, "predictions go by weight"]:
        assert words in text


@pytest.mark.parametrize("name", ["text", "rules", "dot", "mermaid"])
def test_nothing_is_said_of_weights_that_are_even(name):
    _, model = loans(class_weight={"bad": 1})
    assert "weight" not in text_of(name, model)


def test_json_has_true_figures_beside_the_weighted():
    _, model = loans(weight="w")
    leaf = json.loads(text_of("json", model))["nodes"][1]
    assert (leaf["rows"], leaf["weight"], leaf["counts"]) == (9, 25, {"bad": 4, "good": 5})
    assert (leaf["shares"]["bad"], leaf["rates"]["bad"]) == pytest.approx((0.8, 4 / 9))


def test_an_explanation_gives_the_true_rate_and_the_probability_stays_weighted():
    experiment, model = loans(weight="w")
    rows = model.rows_of(experiment.train)
    assert explanations(model.trees[0], rows).texts(0, 1) == [f"k = u → bad ({SHARE})"]
    assert model.answer(rows)[0].tolist() == pytest.approx([0.8, 0.2])


def test_the_working_and_the_mix():
    experiment, model = loans(weight="w")
    table, words = GainTable.at(experiment.training_set, model.trees[0], 0), Words(model.schema)
    lines = working(words, table, 0)
    assert lines[0].label == "weighted"
    assert "bad: 4, good: 5; by weight, bad: 20, good: 5" in [line.text for line in lines]
    mix = true_mix(table.rows, 0)
    assert (mix.weights.tolist(), mix.answers[0, 0]) == ([9, 11], pytest.approx(4 / 9))


def test_a_weighted_mean_says_so_even_where_the_weights_sum_to_the_rows():
    table = "k,w,y\nu,0.5,1.5\nu,0.5,2.5\nv,1,7.5\nv,2,10.5\n"
    model = fit(experiment_of(table, target="y", task="regression", weight="w", max_depth=1).training_set)
    assert "[2 rows]  → 9.500 (weighted)" in text_of("text", model)


def test_a_version_1_file_shows_only_what_it_knows():
    model = model_file.load(ROOT / "tests/files/version-1-row-weights.treelab").model
    assert not model.counts_known
    for name in ("text", "rules", "dot", "json"):
        assert not re.search(r"\bnan\b|% of rows", text_of(name, model), re.IGNORECASE)
    assert "by weight, " in text_of("dot", model)
    root = json.loads(text_of("json", model))["nodes"][0]
    assert (root["counts"], root["rates"], root["rows"] is None) == (None, None, model.rows_are_weights)


def test_a_weight_is_not_called_rows_where_the_rows_are_unknown():
    _, model = loans(weight="w")
    nodes = model.trees[0].editable().nodes
    nodes.rows[:] = nodes.weight
    nodes.counts[:] = float("nan")
    old = replace(model, trees=[replace(model.trees[0], nodes=nodes)], rows_are_weights=True)
    assert "[weight 25]  → bad (80% by weight)" in text_of("text", old)
    assert "weighted support 25 (69%)" in text_of("rules", old)
