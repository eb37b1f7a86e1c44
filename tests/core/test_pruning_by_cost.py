"""With costs, they are what pruning counts, and what its words say."""

import numpy as np
import pytest
from making import TITANIC, WEATHER, experiment_of, model_of
from treelab.core import TreelabError
from treelab.core.homework.exercise import as_it_stands
from treelab.core.pruning.validation import JudgingRows, validate
from treelab.core.workbench.session import Session
from treelab.core.workbench.sizes import Sizes

# Both values of x are mostly "good", so the split saves no error. It does gather the costly class.
ROWS = "x,y\n" + ("a,good\n" * 12 + "a,bad\n" * 8 + "b,good\n" * 20) * 3


@pytest.mark.parametrize("pruning", [{"cp": 0.05}, {"prune": "reduced-error"}, {"prune": "early"}])
def test_a_split_that_saves_cost_and_no_errors_is_kept(pruning):
    assert model_of(ROWS, **pruning).leaves == 1
    assert model_of(ROWS, **pruning, cost="bad=5").leaves == 2


def test_cp_is_a_share_of_the_roots_cost():
    # The root says bad, and costs 96. Its children cost 36 and 0.
    saved = (96 - 36) / 96
    assert model_of(ROWS, cost="bad=5", cp=saved - 0.001).leaves == 2
    assert model_of(ROWS, cost="bad=5", cp=saved + 0.001).leaves == 1


def test_the_curve_is_of_mean_cost():
    experiment = experiment_of(ROWS, cost="bad=5", test_size=0.25)
    tree = model_of(ROWS, cost="bad=5", test_size=0.25).trees[0]
    trace = Sizes.of(experiment.training_set, tree, experiment.test).traces[0]
    assert (trace.unit, trace.leaves[trace.best]) == ("mean cost", 2)
    for figures in (trace.training, trace.validated, trace.held_out):
        assert figures[-1] == pytest.approx(0.8, abs=0.02)
        assert figures[0] < 0.5


def test_a_nodes_validation_loss_is_the_cost_of_its_rows():
    settings = {"cost": "1=3,0:1=0.5", "max_depth": 3, "missing": "fractional", "threshold": 0.9}
    training_set = experiment_of(TITANIC, **settings).training_set
    tree = model_of(TITANIC, **settings).trees[0]
    losses = validate(training_set, tree, JudgingRows.of_training(training_set, training_set.cases)).losses
    died, survived = tree.nodes.value.T
    assert np.allclose(tree.errors, np.minimum(0.5 * died, 3 * survived))
    assert np.allclose(losses, tree.errors)


def story_at_root(experiment):
    session = Session(experiment)
    session.run()
    return str(session.view().story)


def test_the_words_say_cost():
    assert "it lowers the cost" in story_at_root(experiment_of(ROWS, cost="bad=5"))
    named = experiment_of(ROWS, cost="bad=5", prune="reduced-error", validation_rows="1-40")
    assert "Validation cost: 12 with the split, 32 without." in story_at_root(named)


def test_pessimistic_pruning_cannot_count_costs():
    assert model_of(ROWS, algorithm="c45", cost="bad=5").pruning.method == "cost-complexity"
    with pytest.raises(TreelabError, match="cannot count cost"):
        model_of(ROWS, prune="pessimistic", cost="bad=5")


@pytest.mark.parametrize("given", [{"cost": "no=2"}, {"threshold": 0.0}])
def test_a_worksheet_takes_neither(given):
    experiment = experiment_of(WEATHER, **given)
    with pytest.raises(TreelabError, match=f"Leave out {next(iter(given))}"):
        as_it_stands(experiment.train, experiment.choices.settings)


def test_the_score_beside_the_tree_is_its_cost():
    session = Session(experiment_of(ROWS, cost="bad=5"))
    session.run()
    assert session.view().score == "training cost 36, against 96 for always saying bad"
    session.change({"test_size": 0.25})
    assert session.view().score.startswith("held-out cost ")
    assert session.view().score.endswith("against 24 for always saying bad")
