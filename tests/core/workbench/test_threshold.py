"""A threshold changes what a tree says, and nothing else."""

import pytest
from making import TITANIC, experiment_of, model_of
from treelab.core.analysis.segments import Segments
from treelab.core.workbench.session import Session

SMALL = {"features": ("Sex", "Pclass", "SibSp")}


def test_the_tree_stays_as_it_stands_and_the_change_can_be_undone():
    session = Session(experiment_of(TITANIC, **SMALL))
    session.step()
    session.select((0,))
    session.split_on(0 if session.timeline.tree.split(0).feature else 1)
    session.select((1,))
    session.prune()
    session.back()
    before = session.state

    session.change({"threshold": 0.1})
    timeline = session.timeline
    assert (timeline.position, session.state.cursor) == (before.timeline.position, before.cursor)
    assert timeline.arena.nodes is before.timeline.arena.nodes
    assert timeline.model.settings.threshold == 0.1
    assert set(session.view().tree.predictions) == {1}

    session.change({"threshold": 0.1})
    assert session.timeline.arena.nodes is before.timeline.arena.nodes

    session.undo()
    session.undo()
    assert set(session.view().tree.predictions) == {0, 1}


@pytest.mark.parametrize("pruning", ["cost-complexity", "reduced-error", "early", "pessimistic"])
def test_pruning_takes_no_notice_of_it(pruning):
    plain, moved = (model_of(TITANIC, **SMALL, prune=pruning, threshold=share).trees[0] for share in (None, 0.05))
    assert plain.leaves > 1
    assert [node.split for node in plain] == [node.split for node in moved]


def test_segments_and_the_threshold_mean_the_same_event():
    # Of all the rows b is the rarer, and of the two thirds that the tree grows on, neither is.
    rows = "x,y\n" + "1,c\n" * 5 + "2,b\n" * 4
    for seed in range(4):
        model = model_of(rows, prune="reduced-error", threshold=0.4, seed=seed)
        assert Segments.of(model).event == model.decision.event == model.schema.classes.index("b")


def test_another_event_turns_a_monotone_constraint_round():
    session = Session(experiment_of("x,y\n" + "1,a\n2,a\n3,b\n" * 3, monotone={"x": "+"}))
    session.run()
    grown = session.timeline.arena.nodes
    session.change({"threshold": 0.2, "event": "b"})
    assert session.timeline.arena.nodes is grown
    assert session.timeline.tree.leaves == 2
    session.change({"event": "a"})
    assert session.timeline.tree.leaves == 1


@pytest.mark.parametrize("seed", range(4))
def test_a_threshold_is_for_the_class_that_the_segments_were_of(seed):
    rows = "".join(f"{row},{row % 13}.5,{'ab'[row > 100]}\n" for row in range(200))
    session = Session(experiment_of("shop,x,y\n" + rows, group="shop", test_size=0.3, seed=seed, max_depth=2))
    session.run()
    shown = Segments.of(session.timeline.model, None).event
    session.change({"threshold": 0.55})
    assert session.timeline.tree.decision.event == shown
