from pathlib import Path

import numpy as np
import pytest
from making import DIABETES, TITANIC, WEATHER, experiment_of, mixed, model_of, shape
from treelab.core import TreelabError
from treelab.core.base.progress import Cancelled, Monitor
from treelab.core.explain.prunes import prune_working
from treelab.core.pruning.steps import Action
from treelab.core.tree.records import Kind, Stop
from treelab.core.tree.split import Split
from treelab.core.workbench import columns
from treelab.core.workbench.opening import Request, open_session, rescue
from treelab.core.workbench.session import Session

FARE, PCLASS = 5, 0


def session_of(source=TITANIC, **values):
    return Session(experiment_of(source, **values))


def small(classes=2, seed=0):
    X, y = mixed(seed, 70, classes)
    return X.assign(y=y).to_csv(index=False)


@pytest.mark.parametrize(
    "values",
    [
        {},
        {"algorithm": "id3"},
        {"algorithm": "cls"},
        {"algorithm": "c45"},
        {"algorithm": "id3", "max_leaf_nodes": 8},
        {"prune": "reduced-error"},
        {"missing": "surrogate", "cp": 0.05},
        {"missing": "impute", "max_leaf_nodes": 5},
        {"task": "regression"},
    ],
    ids=str,
)
def test_stepping_gives_the_fitted_tree_and_back_restores_each_state(values):
    session, seen = session_of(small(3), **values), []
    while not session.timeline.finished:
        seen = [*seen[: session.timeline.position], (shape(session.timeline.tree), session.state.cursor)]
        session.step()
    fitted = model_of(small(3), **values)
    assert shape(session.timeline.tree) == shape(fitted.trees[0])
    assert session.timeline.model.pruning == fitted.pruning
    for state in reversed(seen[: session.timeline.position]):
        session.back()
        assert (shape(session.timeline.tree), session.state.cursor) == state
    session.run()
    assert shape(session.timeline.tree) == shape(fitted.trees[0])


def test_the_largest_weighted_gain_goes_first():
    session = session_of()
    session.step()
    session.step()
    view = session.view()
    assert view.words.branch_to(view.node) == "Sex = female"
    assert str(view.story) == "Split on Pclass ≤ 2.5, with the winning Δgini of 0.099."


@pytest.mark.parametrize(
    ("values", "actions"),
    [
        ({"algorithm": "c45"}, {Action.COLLAPSE, Action.PESSIMISTIC, Action.RAISE}),
        ({"ccp_alpha": 0.01, "max_depth": 4}, {Action.WEAKEST_LINK}),
        ({"cp": 0.01, "max_depth": 4}, {Action.WEAKEST_LINK}),
        ({"prune": "reduced-error", "max_depth": 4}, {Action.REDUCED_ERROR}),
    ],
)
def test_each_prune_is_a_step_with_its_two_figures(values, actions):
    session, met = session_of(**values), set()
    session.run()
    while session.timeline.prunes_done > 1:
        session.back()
        view = session.view()
        prune = view.prune
        met.add(prune.action)
        assert prune.figure <= prune.against + 0.1 + 1e-6
        assert prune.leaves > view.node.leaves_below
        assert prune_working(view.table.training_set, prune)[1].equation.result
    assert met == actions


def test_automatic_pruning_leaves_hand_splits_alone():
    for values in ({"ccp_alpha": 0.5}, {"algorithm": "c45"}, {"prune": "reduced-error"}, {}):
        session = session_of(small(), **values)
        session.step()
        session.select((0,))
        session.split_on(3)
        session.run()
        tree = session.timeline.tree
        assert tree.nodes.manual[tree.find((0,))]
        assert tree.split(tree.find((0,))).feature == 3


def test_a_typed_threshold_is_kept_as_typed():
    session = session_of()
    session.split_by(Split(FARE, Kind.CUT, 50))
    tree = session.timeline.tree
    assert (tree.split(0).threshold, tree.nodes.rows.tolist()) == (50, [891, 731, 160])
    with pytest.raises(TreelabError, match="same way"):
        session.split_by(Split(FARE, Kind.CUT, 1000))


def test_a_pruned_node_stays_a_leaf_until_it_is_grown():
    session = session_of(max_depth=3)
    session.step()
    session.select((1,))
    session.prune()
    session.run()
    assert session.timeline.tree.nodes.stop[2] == Stop.BY_HAND
    session.select((1,))
    session.grow()
    assert shape(session.timeline.tree) == shape(model_of(TITANIC, max_depth=3).trees[0])


def test_every_act_can_be_undone_and_redone():
    session = session_of(max_depth=3)
    acts = [
        Session.step,
        lambda s: s.split_on(FARE),
        Session.run,
        lambda s: s.change({"algorithm": "c45"}),
        Session.prune,
        Session.grow,
        lambda s: s.change({"target": "Sex"}),
        Session.back,
        Session.rewind,
    ]

    def now():
        return shape(session.timeline.tree), session.state.experiment.choices.given

    states = [now()]
    for act in acts:
        act(session)
        states.append(now())
    for state in states[-2::-1]:
        session.undo()
        assert now() == state
    for state in states[1:]:
        session.redo()
        assert now() == state


def test_edits_outlive_a_change_of_settings_but_not_of_held_out_rows():
    session = session_of(max_depth=3)
    session.split_on(FARE)
    session.change({"algorithm": "id3", "ignore": ["Pclass"]})
    tree = session.timeline.tree
    assert (tree.schema.features[tree.split(0).feature].name, tree.nodes.manual[0]) == ("Fare", True)
    session.dropping_edits(lambda session: session.change({"test_size": 0.25}))
    assert not session.timeline.tree.edited
    assert session.take_notices()[-1].code.endswith("edits-dropped")


def test_settings_that_no_longer_fit_give_way():
    session = session_of(missing="surrogate", one_hot=True)
    session.change({"algorithm": "c45"})
    assert session.state.experiment.choices.given == {"algorithm": "c45"}
    with pytest.raises(TreelabError, match="needs algorithm='cart'"):
        session.change({"criterion": "gini"})
    session.change(columns.as_target(session.state.experiment, 9))
    assert session.state.experiment.choices.given == {"target": "Fare"}


def test_columns_go_on_and_off_and_change_kind():
    session = session_of()

    def after(change, index):
        session.change(change(session.state.experiment, index))
        return {column.name: column.field.kind for column in session.state.experiment.train.features}

    assert "Name" in after(columns.toggled, 3)
    assert "Sex" not in after(columns.toggled, 4)
    assert after(columns.retyped, 9)["Fare"] == "categorical"
    assert after(columns.retyped, 9)["Fare"] == "numeric"
    after(columns.retyped, 1)
    assert session.state.experiment.roles.regression


@pytest.mark.parametrize("source", [TITANIC, DIABETES])
def test_saved_work_reopens_with_its_edits(source):
    session = session_of(source, max_depth=3, test_size=0.25)
    session.split_on(FARE)
    session.step()
    session.prune()
    assert session.unsaved
    session.save(Path("work.treelab"))
    again = open_session(Request(Path("work.treelab")))
    assert not session.unsaved
    assert shape(again.timeline.tree) == shape(session.timeline.tree)
    for each in (session, again):
        each.run()
    assert shape(again.timeline.tree) == shape(session.timeline.tree)
    assert np.array_equal(again.state.experiment.test.rows, session.state.experiment.test.rows)


def test_saving_after_stepping_back_keeps_the_edits():
    session = session_of()
    session.split_on(PCLASS)
    session.back()
    assert open_session(Request(rescue(session, session.state))).timeline.tree.nodes.manual[0]


def test_a_stopped_act_changes_nothing():
    session, monitor = session_of(WEATHER), Monitor()
    before, monitor.cancelled = session.state, True
    with pytest.raises(Cancelled), monitor.watching():
        session.run()
    assert session.state is before


def test_a_tree_that_ends_as_one_leaf_says_why():
    session = session_of(max_depth=2, ccp_alpha=0.9)
    session.run()
    assert [note.code for note in session.take_notices()] == ["finished", "one-leaf"]
    session.back()
    session.step()
    assert session.take_notices()[-1].code == "one-leaf"
    session.change({"ccp_alpha": 0.8})
    assert session.take_notices()[-1].code == "one-leaf"
    session.change({"ccp_alpha": 0.0})
    assert not session.take_notices()
