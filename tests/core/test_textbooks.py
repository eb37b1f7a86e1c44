"""The rules as the textbooks give them, on tables made to show where they part from J48's."""

import pytest
from making import WEATHER, experiment_of, model_of, written
from treelab.core import TreeClassifier, read_table
from treelab.core.analysis.gains import GainTable
from treelab.core.explain.leaf_reasons import why_leaf
from treelab.core.growing.grower import bare_root
from treelab.core.models.model import fit
from treelab.core.tree.records import Stop

# One cut of x parts all rows but one, and colour all but two. J48 charges x for its many cuts.
FRUIT = "colour,x,target\n" + "".join(
    f"{colour},{place + 0.5},{label}\n"
    for place, (colour, label) in enumerate(zip("rrrrrggggggr", "aaaabbbbbbba", strict=True))
)


def root_of(source, **values):
    tree = model_of(source, **values).trees[0]
    return tree.schema.features[tree.split(0).feature].name, tree.split(0).threshold


def test_the_taught_c45_cuts_at_the_midpoint_and_pays_no_penalty():
    values = {"features": ["x"], "prune": "none"}
    assert root_of(FRUIT, algorithm="c45-textbook", **values) == ("x", 4.0)
    assert root_of(FRUIT, algorithm="c45", **values) == ("x", 3.5)
    training_set = experiment_of(FRUIT, algorithm="c45-textbook").training_set
    table = GainTable.at(training_set, bare_root(training_set), 0)
    assert table.deciding.key == "gain_ratio"
    assert table.net_gain == pytest.approx(table.measures["gain"].values)


def test_it_ranks_by_ratio_only_above_the_average_gain_and_does_not_prune():
    model = model_of(WEATHER, algorithm="c45-textbook")
    assert (model.leaves, str(model.pruning)) == (5, "none")
    assert root_of(WEATHER, algorithm="c45-textbook")[0] == "outlook"


def test_the_order_of_the_named_features_settles_a_tie():
    twins = "a,b,target\np,p,yes\np,p,yes\nq,q,no\n"
    assert root_of(twins)[0] == "a"
    assert root_of(twins, features=["b", "a"])[0] == "b"
    frame = read_table(written(twins))
    assert "b = p" in TreeClassifier(features=["b", "a"]).fit(frame[["a", "b"]], frame.target).export()


def test_the_floor_on_a_nodes_size_can_be_lifted():
    table = "a,b,target\np,u,yes\nq,u,no\nq,u,no\nq,v,no\nq,v,no\n,v,no\n"
    training_set = experiment_of(table, algorithm="id3").training_set
    tree = fit(training_set).trees[0]
    [stopped] = [node for node in tree.root.walk() if node.stop is Stop.FEW_ROWS]
    assert stopped.rows == pytest.approx(1.2)
    assert "min_samples_split=0" in str(why_leaf(training_set, tree, stopped.id))
    lifted = model_of(table, algorithm="id3", min_samples_split=0).trees[0]
    assert {node.stop for node in lifted.root.walk()} == {Stop.SPLIT, Stop.PURE}
