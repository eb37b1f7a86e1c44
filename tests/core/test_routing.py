import pickle

import numpy as np
import pandas as pd
import pytest
from making import TITANIC, experiment_of, model_of
from treelab.core import ForestClassifier
from treelab.core.base.arrays import joined
from treelab.core.experiment.scores import node_scores
from treelab.core.growing.training_set import TrainingSet
from treelab.core.models.combining import CombinedAnswers
from treelab.core.models.forest import left_out_by
from treelab.core.tree import routing


@pytest.fixture(scope="module")
def tree_and_blank_rows():
    model = model_of(TITANIC, algorithm="c45")
    rows = model.rows_of(experiment_of(TITANIC).train).take(np.arange(200))
    values = {feature: column.astype(float) for feature, column in rows.values.items()}
    for column in values.values():
        column[::2] = np.nan
    return model.trees[0], routing.Rows(values, rows.size)


def test_rows_that_reach_every_leaf_come_in_bounded_batches(tree_and_blank_rows, monkeypatch):
    tree, rows = tree_and_blank_rows
    whole, answers = routing.visits(tree, rows), routing.answer(tree, rows)
    assert len(whole.row) > 100 * tree.leaves / 2
    monkeypatch.setattr(routing, "MOST_VISITS", rows.size)
    batches = list(routing.visits_in_batches(tree, rows))
    assert max(len(batch.row) for batch in batches) <= rows.size
    np.testing.assert_array_equal(joined(batches), whole)
    for batch in batches:
        np.testing.assert_allclose(np.bincount(batch.row - batch.row[0], batch.fraction), 1)
    np.testing.assert_array_equal(routing.answer(tree, rows), answers)


def test_one_row_may_reach_more_leaves_than_a_batch_has_room_for(tree_and_blank_rows, monkeypatch):
    tree, rows = tree_and_blank_rows
    monkeypatch.setattr(routing, "MOST_VISITS", 1)
    assert routing.visits(tree, rows.take(np.array([0]))).fraction.sum() == pytest.approx(1)
    assert routing.answer(tree, rows.take(np.arange(0))).shape == (0, 2)


def test_held_out_scores_by_node_add_up_over_batches(tree_and_blank_rows, monkeypatch):
    tree, _ = tree_and_blank_rows
    test = experiment_of(TITANIC).train
    whole = node_scores(tree, test)
    monkeypatch.setattr(routing, "BATCH_CELLS", 1)
    batched = node_scores(tree, test)
    assert batched.rows[0] == pytest.approx(len(test))
    np.testing.assert_allclose([batched.rows, batched.figure], [whole.rows, whole.figure])


@pytest.mark.parametrize("algorithm", ["cart", "c45"])
def test_a_forest_answers_as_its_trees_do_however_often_it_pauses(algorithm, monkeypatch):
    forest = model_of(TITANIC, algorithm=algorithm, forest=3, max_depth=4, prune="none")
    rows = forest.rows_of(experiment_of(TITANIC).train).take(np.arange(300))
    total = np.zeros((rows.size, 2))
    for tree in forest.trees:
        found = routing.visits(tree, rows)
        own = np.zeros_like(total)
        np.add.at(own, found.row, tree.answers[found.leaf] * found.fraction[:, None])
        total += own
    np.testing.assert_array_equal(forest.answer(rows), total / 3)
    monkeypatch.setattr(routing, "MOST_VISITS", 1)
    monkeypatch.setattr(routing, "BATCH_CELLS", 1)
    np.testing.assert_array_equal(forest.answer(rows), total / 3)


def test_predicting_leaves_no_routes_in_a_pickle():
    forest = model_of(TITANIC, forest=2, max_depth=2)
    rows = forest.rows_of(experiment_of(TITANIC).train).take(np.arange(5))
    answers = forest.answer(rows)
    routing.answer(forest.trees[0], rows)
    pickled = pickle.dumps(forest)
    assert b"Routes" not in pickled
    np.testing.assert_array_equal(pickle.loads(pickled).answer(rows), answers)


def test_a_forest_tells_apart_whole_numbers_that_floats_would_merge():
    X = pd.DataFrame({"constant": 0.0, "wide": 2**60 + np.arange(40) % 2})
    y = np.arange(40) % 2
    forest = ForestClassifier(3, max_features=2).fit(X, y)
    np.testing.assert_array_equal(forest.predict_proba(X)[:, 1], y)


def test_out_of_bag_answers_come_only_from_the_trees_that_left_a_row_out(monkeypatch):
    monkeypatch.setattr(routing, "BATCH_CELLS", 1)
    forest = model_of(TITANIC, forest=3, max_depth=3)
    train = experiment_of(TITANIC).train
    training_set = TrainingSet(train, forest.settings)
    expected = CombinedAnswers(len(train), 2)
    for number, tree in enumerate(forest.trees):
        own = left_out_by(training_set, number)
        expected.add(routing.answer(tree, forest.rows_of(train).take(own)), own)
    np.testing.assert_array_equal(forest.out_of_bag, expected.result())
