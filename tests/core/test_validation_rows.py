import pytest
from making import DIABETES, TITANIC, experiment_of, json_of, output_of, shape, written
from treelab.core import TreeClassifier, TreelabError, load, read_table
from treelab.core.analysis.validation_effect import validation_effect
from treelab.core.models.model import fit
from treelab.core.settings.row_numbers import as_ranges, ranges_in
from treelab.core.tree.records import Stop
from treelab.core.workbench.session import Session

HEADER = "size,colour,target\n"
# Among the big, colour tells the training rows apart, and gets the validation rows wrong.
TRAINING = (
    "big,red,yes\nbig,red,yes\nbig,red,yes\nbig,blue,no\nsmall,red,no\nsmall,red,no\nsmall,red,no\nsmall,blue,no\n"
)
VALIDATION = "big,blue,yes\nbig,red,yes\nsmall,red,no\n"
BOTH = HEADER + TRAINING + VALIDATION


@pytest.mark.parametrize("text", ["4,5,8-11", "4, 5, 8 - 11", "4，5，8–11", "4、5、8-11,", "8-11 5 4"])
def test_rows_are_named_as_people_type_them(text):
    assert as_ranges(row for rows in ranges_in(text) for row in rows) == "4-5,8-11"


@pytest.mark.parametrize(
    ("rows", "cause"), [("0", "from 1"), ("5-2", "from 1"), ("x", "from 1"), ("12", "has 11 rows"), ("1-11", "no row")]
)
def test_rows_that_make_no_sense_are_refused(rows, cause):
    with pytest.raises(TreelabError, match=cause):
        experiment_of(BOTH, validation_rows=rows)


@pytest.mark.parametrize(
    ("prune", "leaves", "accuracy"), [("none", 3, 2 / 3), ("early", 2, 1), ("reduced-error", 2, 1)]
)
def test_rows_named_by_number_or_by_file_judge_the_pruning(prune, leaves, accuracy):
    options = ["--algorithm", "id3", "--prune", prune]
    by_number = json_of("fit", written(BOTH), *options, "--validation-rows", "9-11")
    validation = written(HEADER + VALIDATION, "validation.csv")
    by_file = json_of("fit", written(HEADER + TRAINING), *options, "--validation", validation, "-o", "m.treelab")
    for result in (by_number, by_file):
        assert (result["leaves"], result["train"]["rows"]) == (leaves, 8)
        assert result["validation"]["accuracy"] == pytest.approx(accuracy)
    assert "validation" in output_of("export", "m.treelab", "--format", "html")


def test_a_tie_does_not_split():
    tie = experiment_of(HEADER + TRAINING + "big,red,yes\nbig,red,no\n", prune="early", validation_rows="9-10")
    root = fit(tie.training_set).trees[0].root
    assert (root.stop, root.rows) == (Stop.PRUNED, 8)


def test_a_splits_effect_names_the_rows_that_change():
    training_set = experiment_of(BOTH, algorithm="id3", prune="early", validation_rows="9-11").training_set
    tree = fit(training_set).trees[0]
    made = validation_effect(training_set, tree, 0)
    assert (made.weight, made.loss_without, made.loss_with, made.helped.tolist()) == (3, 2, 0, [9, 10])
    refused = validation_effect(training_set, tree, tree.root.children[0].id)
    assert (refused.loss_without, refused.loss_with, refused.harmed.tolist()) == (0, 1, [9])
    assert validation_effect(training_set, tree, tree.root.children[1].id) is None


@pytest.mark.parametrize(("path", "values"), [(TITANIC, {}), (TITANIC, {"algorithm": "id3"}), (DIABETES, {})])
def test_stepping_stops_early_as_fitting_does(path, values):
    experiment = experiment_of(path, prune="early", **values)
    fitted = fit(experiment.training_set)
    session = Session(experiment)
    while not session.timeline.finished:
        session.step()
    assert shape(session.timeline.tree) == shape(fitted.trees[0])
    assert session.timeline.model.pruning == fitted.pruning
    assert 1 < fitted.leaves < 30


def test_an_estimator_takes_the_rows_by_number():
    X = read_table(written(BOTH))
    y = X.pop("target")
    model = TreeClassifier(algorithm="id3", prune="early", validation_rows="9-11").fit(X, y)
    assert (model.get_n_leaves(), model.model_.trees[0].root.rows) == (2, 8)
    model.save("m.treelab")
    assert load("m.treelab").validation_rows == "9-11"
