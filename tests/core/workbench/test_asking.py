import numpy as np
import pytest
from making import DIABETES, IRIS, TITANIC, WEATHER, experiment_of
from treelab.core import TreelabError
from treelab.core.workbench.comparing import contenders, first_disagreement
from treelab.core.workbench.session import Session
from treelab.core.workbench.sizes import Sizes
from treelab.core.workbench.stability import RESAMPLES, win_shares
from treelab.core.workbench.what_if import WhatIf


def finished(source, **values):
    session = Session(experiment_of(source, **values))
    session.run()
    return session


def test_the_first_disagreement_on_titanic():
    rivals = contenders(experiment_of(TITANIC, max_depth=4))
    found = first_disagreement(rivals)
    assert [node.path for node in found.nodes] == [(1,)] * 4
    assert found.reasons[-1].startswith("splits on Age ≤ 6.5")
    assert "Not Age" in found.reasons[0]


def test_trees_that_agree():
    assert first_disagreement(contenders(experiment_of("x,y\n" + "1,a\n5,b\n" * 4))) is None


def test_a_clear_winner_is_sure_and_close_rivals_are_not():
    done, shares = list(win_shares(Session(experiment_of(IRIS, ignore=["petal_width"])).view().table.rows))[-1]
    assert (done, shares.argmax(), shares.max()) == (RESAMPLES, 2, 1)
    shares = list(win_shares(Session(experiment_of(WEATHER, algorithm="id3")).view().table.rows))[-1][1]
    assert 0.3 < shares[0] < 0.8


@pytest.mark.parametrize("source", [TITANIC, DIABETES])
def test_each_size_on_the_curve_can_be_adopted(source):
    session = Session(experiment_of(source, max_depth=3))
    session.split_on(2)
    sizes = Sizes.of(session.timeline.training_set, session.timeline.tree)
    assert sizes.leaves[-1] == 2
    assert (np.diff(sizes.traces[0].training) >= -1e-12).all()
    for place, leaves in enumerate(sizes.leaves):
        session.change(sizes.settings(place), finish=True)
        assert session.timeline.tree.leaves == sizes.tree(place).leaves == leaves


def test_what_if_follows_changed_values():
    session = finished(TITANIC, max_depth=2)
    trial = WhatIf.of(session.state.experiment, session.timeline.model, 0)
    assert (trial.truth, np.flatnonzero(trial.reach).tolist()) == ("0", [0, 2, 6])
    assert np.flatnonzero(trial.with_value(2, "3").reach).tolist() == [0, 2, 5]
    assert trial.nudged(1, -1).texts[1] == "female"
    assert trial.nudged(2, 1).texts[2] == "23"
    with pytest.raises(TreelabError, match="Age takes a number"):
        trial.with_value(2, "old")
