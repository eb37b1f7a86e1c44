"""Counts, groups, times and thin text: named by the user, and by default."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from making import TITANIC, experiment_of, written
from treelab.core import TreeClassifier, TreelabError
from treelab.core.data.columns import Column, ColumnKind, Field
from treelab.core.experiment import model_file
from treelab.core.experiment.folds import folds
from treelab.core.experiment.importance import by_permutation
from treelab.core.experiment.reopening import reopen
from treelab.core.experiment.scores import all_scores, cross_validate, node_scores
from treelab.core.growing.training_set import TrainingSet
from treelab.core.io.formats.frames import frame_sheet
from treelab.core.io.frame_roles import frame_roles
from treelab.core.io.options import ColumnOptions, ReadOptions
from treelab.core.io.role_guesses import Role
from treelab.core.io.table import Table
from treelab.core.models.model import fit
from treelab.core.workbench.columns import as_target, toggled
from treelab.core.workbench.replay import with_choices

TALLY = "smoker,n,ill\nyes,900,yes\nyes,100,no\nno,200,yes\nno,800,no\n"


def panel(name="customer_id", values=40, rows_each=5, decides=True):
    """A label and an income for each value of a column, or else a label for each row."""
    random = np.random.default_rng(0)
    who = np.tile(np.arange(values), rows_each)
    labels = random.choice(["a", "b"], values)[who] if decides else random.choice(["a", "b"], len(who))
    return pd.DataFrame({name: [f"C{each}" for each in who], "income": random.random(values)[who], "y": labels})


def opened(frame, **values):
    return experiment_of(frame.to_csv(index=False), **values)


def features(experiment):
    return [column.name for column in experiment.train.features]


def codes(experiment):
    return [note.code for note in experiment.notes]


@pytest.mark.parametrize("option", ["count", "weight"])
def test_a_tally_is_held_out_and_scored_by_its_cases(option):
    experiment = experiment_of(TALLY, test_size=0.25, prune="none", **{option: "n"})
    train, test = experiment.train, experiment.test
    assert (train.counts + test.counts).tolist() == [900, 100, 200, 800]
    assert ("weights-are-counts" in codes(experiment)) == (option == "weight")
    model = fit(experiment.training_set)
    scores = all_scores(model, train, test, 4)
    assert scores["test"].rows == scores["test"].confusion.sum() == pytest.approx(500, abs=60)
    assert scores["cv"].rows == scores["train"].rows == 2000 - scores["test"].rows
    assert node_scores(model.trees[0], test).rows[0] == scores["test"].rows
    assert not scores["test"].weighted


def test_scores_go_by_weight_times_count():
    experiment = experiment_of("x,n,w,y\n1,3,2,a\n1,1,0.5,b\n2,4,1,b\n", count="n", weight="w", prune="none")
    score = all_scores(fit(experiment.training_set), experiment.train, None, None)["train"]
    assert (score.rows, score.weighted, score.confusion.tolist()) == (8, True, [[6, 0], [0.5, 4]])


def test_shuffling_a_tally_moves_its_cases_one_by_one():
    experiment = experiment_of("x,n,y\n1,900,a\n2,100,b\n", count="n", prune="none")
    assert by_permutation(fit(experiment.training_set), experiment.train)[0] == pytest.approx(0.18, abs=0.02)


def test_a_test_file_is_counted_too():
    test = written("smoker,n,ill\nyes,30,yes\nno,10,yes\n", "test.csv")
    assert experiment_of(TALLY, weight="n", test=str(test)).test.case_count == 40


def test_a_tally_is_one_even_if_only_some_of_its_columns_are_used():
    text = "a,b,n,y\n" + "".join(f"{a},{b},7,{y}\n" for a in "pq" for b in "rs" for y in "uv")
    assert experiment_of(text, weight="n", features=["a"]).train.case_count == 56


def test_sampling_weights_are_not_counts():
    random = np.random.default_rng(0)
    for values in (3, 1000):
        frame = pd.DataFrame({"x": random.integers(values, size=200), "w": random.integers(1, 900, 200)})
        assert opened(frame.assign(y=random.choice(["a", "b"], 200)), weight="w").train.counts is None
    assert experiment_of(TALLY.replace("900", "900.5"), weight="n").train.counts is None
    assert experiment_of(TALLY, weight="n", count="none").train.counts is None


@pytest.mark.parametrize(
    ("cell", "values", "words"),
    [
        ("-1", {"count": "n"}, "count is negative in data row 2"),
        ("1.5", {"count": "n"}, "not a whole number in data row 2"),
        ("", {"count": "n"}, "count is blank in data row 2"),
        ("2", {"count": "t"}, "not numbers"),
        ("2", {"group": "n"}, "two groups"),
        ("2", {"time": "n"}, "two times"),
        ("2", {"time": "t"}, "holds text"),
        ("2", {"group": "y", "target": "y"}, "is the target, so it cannot also be the group"),
        ("2", {"count": "n", "weight": "n"}, "is the weight, so it cannot also be the count"),
        ("2", {"count": "n", "features": ["n"]}, "cannot also be a feature"),
    ],
)
def test_a_column_that_cannot_serve_is_refused(cell, values, words):
    with pytest.raises(TreelabError, match=words):
        experiment_of(f"x,t,n,y\n5,p,2,a\n3,q,{cell},b\n4,p,2,a\n", **values)


@pytest.mark.parametrize("values", [{}, {"features": ["income"]}, {"ignore": ["customer_id"]}])
def test_random_labels_of_customers_score_as_chance(values):
    experiment = opened(panel(), prune="none", **values)
    assert (features(experiment), codes(experiment)) == (["income"], ["group-guessed"])
    assert cross_validate(experiment.train, experiment.choices.settings, 5).figures["accuracy"] < 0.7


def test_grouped_rows_are_out_of_bag_together():
    experiment = opened(panel(), forest=3)
    forest = fit(TrainingSet(experiment.train, experiment.choices.settings))
    assert all_scores(forest, experiment.train, None, None)["oob"].figures["accuracy"] < 0.7
    timed = replace(experiment.train, groups=None, times=experiment.train.rows)
    forest = fit(TrainingSet(timed, experiment.choices.settings))
    assert list(all_scores(forest, timed, None, None)) == ["train"]


def test_a_hold_out_parts_no_group_and_a_blank_is_a_group_of_its_own():
    frame = panel("family")
    frame.loc[:9, "family"] = None
    experiment = opened(frame, group="family", test_size=0.3)
    assert not set(experiment.train.groups) & set(experiment.test.groups)
    assert len({*experiment.train.groups, *experiment.test.groups}) == 50
    with pytest.raises(TreelabError, match=r"more folds than the training rows' .* groups"):
        folds(experiment.train, 50, 0)


@pytest.mark.parametrize("values", [{"features": ["customer_id"]}, {"time": "income"}, {"group": "none"}])
def test_the_default_group_can_be_turned_off(values):
    assert opened(panel(), **values).train.groups is None


@pytest.mark.parametrize(
    ("name", "is_group"),
    [("userid", True), ("StoreID", True), ("Patient No", True), ("uv_index", False), ("thyroid", False), ("NO", False)],
)
def test_only_an_identifiers_name_makes_a_group_of_numbers(name, is_group):
    experiment = opened(panel(name).assign(**{name: np.arange(200) % 40}))
    assert (experiment.train.groups is not None, name not in features(experiment)) == (is_group, is_group)


def test_the_group_is_the_identifier_that_holds_the_others():
    frame = panel(rows_each=4)
    frame.insert(0, "order_id", np.arange(160) % 80)
    assert opened(frame).roles.by_column[:2] == [Role.IDENTIFIER, Role.GROUP]


def test_the_latest_rows_are_held_out_and_folds_run_forward():
    days = pd.Series(pd.date_range("2024-01-01", periods=41)).sample(frac=1, random_state=0)
    frame = pd.DataFrame({"day": [None, *days[1:]], "x": np.arange(41) % 3, "y": np.arange(41) / 7})
    experiment = opened(frame, time="day", test_size=10)
    train = experiment.train
    assert (len(train), len(experiment.test), codes(experiment)) == (30, 10, ["blank-time"])
    assert train.times.max() < experiment.test.times.min()
    assert all(train.times[early.rows].max() < train.times[late.rows].min() for early, late in folds(train, 4, 0))
    assert features(experiment) == ["day", "x"]
    assert features(opened(frame, time="day", ignore=["day"])) == ["x"]


@pytest.mark.parametrize(
    ("frame", "used"),
    [
        (panel("store"), True),
        (panel("store").assign(y=np.arange(200) % 40 * 1.5), True),
        (panel("store", decides=False), False),
        (panel("store", rows_each=2), False),
        (panel("surname"), False),
        (panel("store_id"), False),
    ],
)
def test_thin_text_is_used_if_it_predicts(frame, used):
    experiment = opened(frame)
    assert (frame.columns[0] in features(experiment), "thin-text-used" in codes(experiment)) == (used, used)


def test_thin_text_may_be_the_only_feature_and_titanic_has_none():
    assert features(opened(panel("store").drop(columns="income"))) == ["store"]
    assert not experiment_of(TITANIC).roles.on_trial


def test_held_out_rows_have_no_say_on_thin_text():
    frame = panel("store", rows_each=9).assign(day=np.arange(360) / 2)
    frame.loc[:119, "y"] = np.random.default_rng(1).choice(["a", "b"], 120)
    experiment = opened(frame, target="y", time="day")
    assert "store" in features(experiment)
    assert "store" not in features(with_choices(experiment, {"test_size": 240})[0])


def test_each_fold_tries_thin_text_anew():
    train = opened(panel("store", decides=False), features=["store", "income"], prune="none").train
    settings = opened(panel(), prune="none").choices.settings
    tried = cross_validate(replace(train, on_trial=frozenset(["store"])), settings, 3)
    assert tried.figures == cross_validate(train.without(["store"]), settings, 3).figures
    assert tried.figures != cross_validate(train, settings, 3).figures


def test_the_workbench_can_make_the_group_a_feature_or_the_target():
    experiment = opened(panel())
    assert with_choices(experiment, toggled(experiment, 0))[0].train.groups is None
    experiment = opened(panel(), group="customer_id")
    assert with_choices(experiment, as_target(experiment, 0))[0].roles.target == 0


@pytest.mark.parametrize(
    ("text", "values", "then"),
    [
        (panel().to_csv(index=False), {}, {"features": ["customer_id", "income"]}),
        (panel("store").to_csv(index=False), {}, {"features": ["income"]}),
        (TALLY, {"weight": "n"}, {"count": "none"}),
    ],
)
def test_a_file_from_before_these_defaults_reopens_without_them(text, values, then):
    grown = experiment_of(text, test_size=0.5, max_depth=1, **values, **then)
    path = written("", "m.treelab")
    record = json.loads(model_file.encoded(model_file.Saved.of(fit(grown.training_set), grown), path.parent))
    choices = {name: value for name, value in record["choices"].items() if name not in ("count", "group", "time")}
    path.write_text(json.dumps(record | {"choices": choices | {"features": []}, "needs": []}))
    experiment = reopen(model_file.load(path), path)[0]
    assert experiment.train.rows_are_independent
    assert (features(experiment), experiment.train.rows.tolist()) == (features(grown), grown.train.rows.tolist())


def roles_of_frame(X, y, **given):
    target = Column(Field("y", ColumnKind.CATEGORICAL, ("a", "b")), (np.asarray(y) == "b").astype(np.int32))
    return frame_roles(Table(frame_sheet(X), ReadOptions()), ColumnOptions(), target, **given)


def test_a_frame_gets_the_same_defaults():
    frame = panel()
    assert len(set(roles_of_frame(frame.drop(columns="y"), frame.y).dataset.groups)) == 40
    assert roles_of_frame(panel("store").drop(columns="y"), frame.y).by_column == [Role.FEATURE, Role.FEATURE]
    tally = roles_of_frame(pd.DataFrame({"x": list("ppqq")}), list("abab"), weights=np.array([9.0, 1, 2, 8]))
    assert (tally.dataset.case_count, tally.dataset.weights) == (20, None)


@pytest.mark.parametrize("decides", [True, False])
def test_under_a_time_the_group_stays_if_its_past_would_give_its_label_away(decides):
    months = panel(decides=decides).assign(month=np.repeat(np.arange(5), 40))
    months.loc[199, "y"] = {"a": "b", "b": "a"}[months.y[199]]
    assert (opened(months, target="y", time="month").train.groups is not None) == decides
    with pytest.warns(UserWarning, match="customer_id"):
        tree = TreeClassifier(time="month").fit(months.drop(columns="y"), months.y)
    assert any("stay together" in note for note in tree.notes_) == decides
