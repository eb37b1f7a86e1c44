import pytest
from making import DIABETES, PENGUINS, WEATHER, experiment_of, shape
from treelab.core.growing.grower import Grower
from treelab.core.models.model import fit
from treelab.core.tree.records import Stop
from treelab.core.workbench.timeline import Timeline


def test_starting_leaves_the_roots_full_search_to_the_gain_table(monkeypatch):
    searched, grow = [], Grower.grow

    def noting(grower, *arguments):
        searched.append(grower.training_set.params.max_features)
        return grow(grower, *arguments)

    monkeypatch.setattr(Grower, "grow", noting)
    timeline = Timeline.start(experiment_of(WEATHER).training_set)
    assert (timeline.tree.nodes.counts.tolist(), timeline.node_of(1), timeline.finished) == ([[5, 9]], 0, False)
    assert searched == [1]


@pytest.mark.parametrize(
    ("source", "settings"),
    [
        (PENGUINS, {"algorithm": "c45"}),
        (PENGUINS, {"algorithm": "cls"}),
        (PENGUINS, {"missing": "surrogate", "splitter": "random"}),
        (PENGUINS, {"prune": "reduced-error", "max_features": 2}),
        (DIABETES, {}),
    ],
)
def test_the_first_step_makes_the_split_that_a_fit_makes(source, settings):
    training_set = experiment_of(source, max_depth=1, **settings).training_set
    start = Timeline.start(training_set)
    assert shape(start.forward().tree) == shape(start.at(1).tree) == shape(fit(training_set).trees[0])


@pytest.mark.parametrize(
    ("source", "settings", "why"),
    [
        (WEATHER, {"min_samples_split": 15}, Stop.FEW_ROWS),
        (WEATHER, {"min_impurity_decrease": 0.5}, Stop.SMALL_GAIN),
        (WEATHER, {"max_leaf_nodes": 2}, Stop.LEAF_LIMIT),
        ("a,b,y\n" + "p,p,no\np,q,yes\nq,p,yes\nq,q,no\n" * 2, {}, Stop.NO_GAIN),
    ],
)
def test_a_root_that_stays_a_leaf_says_why_from_the_start(source, settings, why):
    timeline = Timeline.start(experiment_of(source, algorithm="id3", **settings).training_set)
    assert (timeline.finished, timeline.tree.nodes.stop[0]) == (True, why)
