"""Nodes and branches tell the truth about where a tree sends rows."""

import numpy as np
import pytest
from making import TITANIC, WEATHER, experiment_of, model_of
from treelab.core.base.notes import Note, Setting
from treelab.core.data.columns import as_floats
from treelab.core.explain.labels import Words
from treelab.core.tree.branches import Blank, Blanks, Interval, Known, Levels
from treelab.core.tree.records import Kind, Stop
from treelab.core.tree.routing import visits
from treelab.core.tree.split import Split


@pytest.mark.parametrize(
    ("split", "expected"),
    [
        (Split.cut(0, 2.5), [Interval(up_to=2.5), Interval(above=2.5)]),
        (Split(0, Kind.CUT, 2.5, flipped=True), [Interval(above=2.5), Interval(up_to=2.5)]),
        (Split.subsets(0, {2, 0}, {1}), [Levels((0, 2)), Levels((1,))]),
        (Split(0, Kind.LEVEL, 1.0), [Levels((1,)), Levels((1,), all_but=True)]),
        (Split(0, Kind.EACH), [Levels((0,)), Levels((1,)), Levels((2,))]),
        (Split(0, Kind.KNOWN), [Known(), Blank()]),
    ],
)
def test_each_kind_of_split_says_what_its_branches_hold(split, expected):
    schema = experiment_of(WEATHER).train.schema
    assert [branch.holds for branch in split.branches(schema)] == expected


def test_intervals_meet_and_hold_their_upper_end():
    both = Interval(above=1) & Interval(up_to=5) & Interval(up_to=3)
    assert both == Interval(1, 3)
    assert both.levels(6) == [2, 3]


def test_a_category_that_no_branch_holds_is_unplaced():
    assert Split.subsets(0, [0], [2]).unplaced_levels(4) == {1, 3}
    assert Split(0, Kind.LEVEL, 1).unplaced_levels(4) == set()


def admits(node, value):
    branch = node.branch
    count = len(node.tree.schema.features[branch.feature].levels)
    if np.isnan(value) or value in node.parent.split.unplaced_levels(count):
        return branch.blanks is not Blanks.NEVER
    if isinstance(branch.holds, Interval):
        return value in branch.holds
    return isinstance(branch.holds, Known) or value in branch.holds.levels(count)


@pytest.mark.parametrize(
    "settings", [{}, {"missing": "surrogate"}, {"missing": "fractional"}, {"algorithm": "c45"}], ids=str
)
def test_every_row_satisfies_the_branches_on_its_path(settings):
    model = model_of(TITANIC, max_depth=4, prune="none", **settings)
    tree, rows = model.trees[0], model.rows_of(experiment_of(TITANIC).train)
    values = {feature: as_floats(column) for feature, column in rows.values.items()}
    found = visits(tree, rows)
    for row, leaf in zip(found.row, found.leaf, strict=True):
        assert all(admits(node, values[node.branch.feature][row]) for node in tree.node(leaf).lineage()[1:])


def test_the_textbook_tree_reads_node_by_node():
    tree = model_of(WEATHER, algorithm="id3").trees[0]
    root = tree.root
    assert (root.parent, root.branch, root.rows, root.counts, root.leaves_below) == (None, None, 14, [5, 9], 5)
    assert (round(root.impurity, 3), round(root.gain, 3)) == (0.940, 0.247)
    assert [child.branch for child in root.children] == root.branches
    assert [child.is_last_child for child in root.children] == [False, False, True]
    assert [node.id for node in root.walk()] == tree.top_to_bottom.tolist()
    (overcast,) = [child for child in root.children if child.is_leaf]
    assert Words(tree.schema).branch_to(overcast) == "outlook = overcast"
    assert (overcast.split, overcast.stop, overcast.shares, overcast.prediction) == (None, Stop.PURE, [0, 1], 1)
    assert tree.node(overcast.id).parent == root


def test_counts_are_rows_and_class_weights_are_weighted():
    root = model_of(TITANIC, max_depth=1, prune="none", class_weight="balanced").trees[0].root
    assert root.counts == [549, 342]
    assert root.class_weights == pytest.approx([445.5, 445.5])


def test_words_name_a_setting_as_their_reader_does():
    schema, note = experiment_of(WEATHER).train.schema, Note("Raise ", Setting("max_depth"), code="too-shallow")
    assert Words(schema).say(note) == "Raise max_depth"
    assert Words(schema, naming=lambda mention: mention.name.upper()).say(note) == "Raise MAX_DEPTH"
