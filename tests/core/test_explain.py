import numpy as np
import pytest
from making import DIABETES, TITANIC, WEATHER, experiment_of
from treelab.core.analysis.gains import GainTable
from treelab.core.analysis.profile import Cuts, Mix
from treelab.core.explain.labels import Words
from treelab.core.explain.leaf_reasons import why_leaf
from treelab.core.explain.reasons import why_feature
from treelab.core.explain.rules import rule_of
from treelab.core.explain.working import working
from treelab.core.growing.grower import bare_root
from treelab.core.models.model import fit
from treelab.tui.cli.naming import as_flag


class Root:
    def __init__(self, source, **values):
        training_set = experiment_of(source, **values).training_set
        self.table, self.words = GainTable.at(training_set, bare_root(training_set), 0), Words(training_set.schema)
        self.place = {field.name: place for place, field in enumerate(training_set.schema.features)}

    def why(self, name):
        return why_feature(self.words, self.table, self.place[name]).worded(as_flag)

    def working(self, name):
        lines = working(self.words, self.table, self.place[name])
        return {line.label: " ".join(line.equation.steps) if line.equation else line.text for line in reversed(lines)}


def test_quinlans_gains():
    measures = Root(WEATHER, algorithm="id3").table.measures
    assert measures["gain"].values == pytest.approx([0.246750, 0.029223, 0.151836, 0.048127], abs=1e-6)
    assert measures["gain_ratio"].values == pytest.approx([0.156428, 0.018773, 0.151836, 0.048849], abs=1e-6)


def test_the_working_goes_from_counts_to_gain():
    lines = Root(WEATHER, algorithm="id3").working("outlook")
    assert lines["H(D)"] == "= −5/14·log₂(5/14) − 9/14·log₂(9/14) = 0.940"
    assert lines["H(D₂)"] == "= −2/5·log₂(2/5) − 3/5·log₂(3/5) = 0.971"
    assert lines["H(D|A)"] == "= 4/14·0.000 + 5/14·0.971 + 5/14·0.971 = 0.694"
    assert lines["Gain(D, A)"] == "= H(D) − H(D|A) = 0.9403 − 0.6935 = 0.247"
    assert lines["GainRatio"] == "= Gain/SplitInfo = 0.2467/1.5774 = 0.156"
    assert lines["Gain/H(D)"] == "= 0.2467/0.9403 = 0.262"
    assert lines["Gini(D)"] == "= 1 − (5/14)² − (9/14)² = 0.459"


@pytest.mark.parametrize(
    ("algorithm", "headings"),
    [
        ("id3", ["Information gain", "Gain ratio", "Gini decrease", "Counts"]),
        ("c45", ["Gain ratio", "Information gain", "Gini decrease", "Counts"]),
        ("cart", ["Gini decrease", "Information gain", "Gain ratio", "Counts"]),
    ],
)
def test_the_algorithms_own_measure_comes_first(algorithm, headings):
    root = Root(WEATHER, algorithm=algorithm)
    lines = working(root.words, root.table, root.table.winner)
    assert [line.label for line in lines if line.is_heading] == headings
    assert lines[0].text == "D: 14 rows, A: outlook"
    assert lines[1].equation.result == f"{root.table.deciding.values[root.table.winner]:.3f}"


def test_the_working_shows_fractional_rows_the_penalty_and_the_guard():
    lines = Root(TITANIC, algorithm="c45").working("Age")
    assert lines["Gain(D, A)"].startswith("= |D′|/|D|·(H(D′) − H(D′|A)) = 714/891·(0.974")
    assert lines["Penalty"] == "= log₂(69)/891 = 0.0069"
    assert lines["guard"].endswith("< average net gain 0.058")
    assert lines["blanks"].startswith("177 are left out")


def test_a_gain_that_has_paid_its_penalty_is_called_the_net_gain():
    root = Root(TITANIC, algorithm="c45")
    lines = root.working("Age")
    net_gain = lines["NetGain"].split()[-1]
    assert net_gain != lines["Gain(D, A)"].split()[-1]
    assert f"Its net gain of {net_gain} is below" in root.why("Age")
    assert lines["guard"].startswith(f"fails: net gain {net_gain} <")


def test_the_working_for_regression():
    lines = Root("x,y\n1,1.5\n1,2.5\n5,7.5\n5,8.5\n").working("x")
    assert lines["MSE(D)"] == "= Σ(y − 5.000)²/|D| = 37.000/4 = 9.250"
    assert lines["ΔMSE(D, A)"] == "= MSE(D) − MSE(D|A) = 9.250 − 0.250 = 9.000"


@pytest.mark.parametrize(
    ("source", "values", "name", "words"),
    [
        (TITANIC, {}, "Pclass", "below Sex's 0.140"),
        (TITANIC, {"algorithm": "c45"}, "Age", "below the average"),
        (TITANIC, {"min_samples_leaf": 400}, "Sex", "Lower --min-samples-leaf"),
        (
            TITANIC,
            {"algorithm": "id3", "features": ["Name", "Sex"]},
            "Sex",
            "beats Name on ratio, which --algorithm c45",
        ),
        ("a,b,y\n5,5,p\n5,5,p\n7,7,q\n", {}, "b", "ties with a"),
        ("a,b,y\n5,5,p\n5,5,p\n7,5,q\n", {}, "b", "one value"),
        ("a,y\n" + "".join(f"{n}.5,{'pq'[n % 2]}\n" for n in range(12)), {"algorithm": "c45"}, "a", "penalty"),
    ],
)
def test_why_a_feature_lost(source, values, name, words):
    assert words in Root(source, **values).why(name)


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"max_depth": 2}, "Raise --max-depth"),
        ({"max_leaf_nodes": 3}, "Raise --max-leaf-nodes"),
        ({"min_samples_split": 400, "prune": "none"}, "Lower --min-samples-split"),
        ({"min_samples_leaf": 200, "prune": "none"}, "Lower --min-samples-leaf"),
        ({"min_impurity_decrease": 0.05, "prune": "none"}, "Lower --min-impurity-decrease"),
        ({"min_impurity_split": 0.4, "prune": "none"}, "Lower --min-impurity-split"),
        ({"ccp_alpha": 0.02}, "--ccp-alpha"),
        ({"algorithm": "c45"}, "Raise --confidence"),
    ],
)
def test_why_a_leaf_stopped(values, words):
    training_set = experiment_of(TITANIC, **values).training_set
    tree = fit(training_set).trees[0]
    assert any(words in why_leaf(training_set, tree, leaf).worded(as_flag) for leaf in np.flatnonzero(tree.is_leaf))


@pytest.mark.parametrize(
    "values",
    [
        {},
        {"algorithm": "id3"},
        {"algorithm": "cls"},
        {"algorithm": "c45"},
        {"max_features": 2},
        {"splitter": "random"},
        {"missing": "surrogate"},
        {"missing": "impute"},
        {"one_hot": True},
    ],
)
def test_the_tables_winner_is_the_trees_split_at_every_node(values):
    training_set = experiment_of(TITANIC, max_depth=4, prune="none", **values).training_set
    tree = fit(training_set).trees[0]
    for node in np.flatnonzero(~tree.is_leaf):
        table = GainTable.at(training_set, tree, node)
        assert table.split(table.winner) == tree.split(node)
        assert table.weight == pytest.approx(tree.nodes.weight[node])


@pytest.mark.parametrize(
    ("source", "name", "values"), [(TITANIC, "Age", {}), (TITANIC, "Age", {"algorithm": "id3"}), (DIABETES, "bmi", {})]
)
def test_the_split_curve_peaks_at_the_best_cut(source, name, values):
    root = Root(source, **values)
    feature = root.place[name]
    cuts = Cuts.of(root.table.rows, feature)
    places, gains = cuts.curve(0)
    assert gains.max() == pytest.approx(root.table.net_gain[feature])
    assert cuts.split(places[gains.argmax()]) == root.table.split(feature)


def test_each_categorys_mix():
    root = Root(TITANIC)
    mix = Mix.of(root.table.rows, root.place["Embarked"])
    assert (mix.levels.tolist(), mix.weights.tolist()) == ([0, 1, 2, -1], [168, 77, 644, 2])


def test_a_rule_merges_ranges_and_says_where_blanks_go():
    tree = fit(experiment_of("x,k,y\n1,u,a\n2,u,a\n4,u,b\n,u,b\n8,u,c\n9,u,c\n", prune="none").training_set).trees[0]
    rules = [rule_of(Words(tree.schema), node) for node in tree.root.walk() if node.is_leaf]
    assert rules == ["if x ≤ 3 then y = a", "if (3 < x ≤ 6 or blank) then y = b", "if x > 6 then y = c"]


def test_an_inner_node_s_rule_does_not_claim_an_answer():
    tree = fit(experiment_of("x,y\n1,a\n2,a\n4,b\n5,b\n8,c\n9,c\n", prune="none").training_set).trees[0]
    words = Words(tree.schema)
    assert [rule_of(words, node) for node in tree.root.walk() if not node.is_leaf] == [
        "all rows are split further (as a leaf it would say y = a)",
        "if x > 3 then split further (as a leaf it would say y = b)",
    ]
    assert rule_of(words, tree.folded([0]).root) == "always y = a"
