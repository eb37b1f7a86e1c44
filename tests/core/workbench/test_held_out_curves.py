import numpy as np
import pytest
from making import DIABETES, TITANIC, experiment_of
from treelab.core.experiment.scores import score_on
from treelab.core.models.model import Model
from treelab.core.workbench.session import Session
from treelab.core.workbench.sizes import Sizes


def sizes_of(experiment):
    timeline = Session(experiment).timeline
    return Sizes.of(timeline.training_set, timeline.tree, experiment.test), timeline.model


@pytest.mark.parametrize("source", [TITANIC, DIABETES])
def test_the_held_out_line_is_each_subtrees_own_score(source):
    experiment = experiment_of(source, max_depth=3, test_size=0.25)
    sizes, model = sizes_of(experiment)
    trace = sizes.traces[0]
    assert (trace.low < trace.validated).all()
    assert (trace.validated < trace.high).all()
    for place in set(range(len(sizes))) - {sizes.suggested}:
        subtree = Model([sizes.tree(place)], model.settings, model.pruning)
        name, value = score_on(subtree, experiment.test, experiment.train).headline
        assert trace.held_out[trace.nearest(sizes.leaves[place])] == pytest.approx(
            value if name == "RMSE" else 1 - value
        )


def test_held_out_classes_weigh_as_in_training():
    sizes, _ = sizes_of(experiment_of(TITANIC, max_depth=1, test_size=0.25, class_weight="balanced"))
    errors, ranking = sizes.traces
    assert np.allclose([errors.held_out[-1], ranking.held_out[-1]], 0.5, atol=0.01)


def test_with_nothing_held_out_there_is_no_line():
    assert sizes_of(experiment_of(DIABETES, max_depth=1))[0].traces[0].held_out is None


def test_a_class_that_training_never_saw_is_always_wrong():
    rows = [f"{day},{day % 2},{'ab'[day % 2] if day < 38 else 'c'}" for day in range(40)]
    experiment = experiment_of("\n".join(["day,x,y", *rows]), time="day", test_size=0.25)
    assert sizes_of(experiment)[0].traces[0].held_out[0] == pytest.approx(2 / 10)
