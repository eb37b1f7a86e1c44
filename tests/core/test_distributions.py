"""What a model keeps of its columns, and how other rows are set against that."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from treelab.core import TreeClassifier, TreelabError, load
from treelab.core.analysis import distributions
from treelab.core.analysis.round_numbers import roundest


def customers(rows=600, seed=0):
    random = np.random.default_rng(seed)
    X = pd.DataFrame({"income": random.lognormal(10, 1, rows), "plan": random.choice(list("abc"), rows)})
    return X, (X.income > 30_000) | (X.plan == "a")


def fitted():
    return TreeClassifier(max_depth=2).fit(*customers())


@pytest.mark.parametrize(
    ("above", "up_to", "number"),
    [
        (0.2871, 0.4133, 0.4),
        (0.41, 0.48, 0.45),
        (0, 1, 1),
        (-3.2, 7, 0),
        (-0.38, -0.31, -0.35),
        (0.3, 0.1 + 0.2, 0.1 + 0.2),
    ],
)
def test_the_roundest_number_in_a_range(above, up_to, number):
    assert roundest(above, up_to) == number


def test_a_model_file_holds_counts_between_round_edges_and_no_value_of_a_row():
    fitted().save("m.treelab")
    X, _ = customers()
    income, plan = json.loads(Path("m.treelab").read_bytes())["distributions"]
    assert all(edge % 100 == 0 for edge in income["edges"])
    assert income["rows"] == [*np.histogram(X.income, [0, *income["edges"], np.inf])[0], 0]
    assert min(income["rows"][:-1]) >= 30
    assert plan["rows"] == [*X.plan.value_counts().sort_index(), 0, 0]
    assert load("m.treelab")._saved.distributions == fitted()._saved.distributions


@pytest.mark.parametrize("damage", [{"rows": [1]}, {"edges": [2, 1]}, {"levels": [7]}, {"feature": 9}])
def test_a_damaged_record_is_refused(damage):
    fitted().save("m.treelab")
    record = json.loads(Path("m.treelab").read_bytes())
    record["distributions"][0] |= damage
    Path("m.treelab").write_text(json.dumps(record), encoding="utf-8")
    with pytest.raises(TreelabError, match="is damaged"):
        load("m.treelab")


def test_the_column_that_moved_is_named_with_how_it_moved():
    later, _ = customers(seed=1)
    later["income"] *= 3
    table = fitted().drift(later)
    assert table[["column", "verdict"]].to_numpy().tolist() == [["income", "moved far"], ["plan", "steady"]]
    edge = float(table.how[0].split()[1])
    shares = [(X.income >= edge).mean() for X in (later, customers()[0])]
    assert table.how[0] == f"≥ {edge:.0f} in {shares[0]:.0%} of rows, up from {shares[1]:.0%}"
    now, before = (X.plan.value_counts(normalize=True) for X in (later, customers()[0]))
    assert table.psi[1] == pytest.approx(((now - before) * np.log(now / before)).sum())


def test_new_categories_count_with_the_blanks():
    later, _ = customers(seed=1)
    later.loc[:299, "plan"] = "d"
    with pytest.warns(UserWarning, match="never came up"):
        assert fitted().drift(later).how[0] == "blank or new in 50% of rows, up from 0%"


def test_a_few_rows_are_not_taken_for_a_move():
    tree = fitted()
    table = pd.concat(tree.drift(customers(12, seed)[0]) for seed in range(1, 21))
    high = table[table.psi > 0.25]
    assert len(high) >= 20
    assert (high.verdict == "too few rows").mean() > 0.9


def test_a_file_without_the_record_says_that_it_is_unknown():
    fitted().save("m.treelab")
    record = json.loads(Path("m.treelab").read_bytes())
    del record["distributions"]
    Path("m.treelab").write_text(json.dumps(record), encoding="utf-8")
    with pytest.raises(TreelabError, match="is unknown"):
        load("m.treelab").drift(customers()[0])


def test_a_pickle_holds_the_bins_and_no_value_of_a_row():
    X, _ = customers()
    pickled = pickle.dumps(fitted())
    inner_values = np.sort(X.income)[1:-1]
    assert not any(value.tobytes() in pickled for value in inner_values)
    assert pickle.loads(pickled).drift(X).psi.tolist() == [0, 0]


def test_a_later_change_to_the_training_array_is_no_change_to_the_model():
    X = np.random.default_rng(0).normal(size=(200, 1))
    tree, before = TreeClassifier(max_depth=1).fit(X, X[:, 0] > 0), X.copy()
    X += 5
    assert tree.drift(before).psi.tolist() == [0]


@pytest.mark.parametrize("count", [None, "cases"])
def test_the_sample_of_a_long_table_is_fair_to_cycles_and_to_counts(count):
    X = pd.DataFrame({"shift": np.arange(10_000) % 2, "cases": 1})
    X.loc[7, "cases"] = 30_000
    tree = TreeClassifier(max_depth=1, features=["shift"], count=count).fit(X, X["shift"])
    assert sum(tree._saved.distributions[0].rows) == 5000
    assert tree.drift(X).psi[0] < 0.005


def test_bins_that_are_made_at_once_are_those_that_are_made_later(monkeypatch):
    later = fitted()._saved.distributions
    monkeypatch.setattr(distributions, "MOST_WAITING_VALUES", 0)
    assert fitted()._saved.distributions == later


@pytest.mark.parametrize(("usual", "moved_to"), [(0, 100), (0, -100), (9000, 8900), (-9000, -8900)])
def test_a_move_away_from_a_columns_usual_value_shows(usual, moved_to):
    random = np.random.default_rng(0)
    arrears = np.where(random.random(4000) < 0.08, random.uniform(-8990, 8990, 4000).round(), usual)
    X = pd.DataFrame({"arrears": arrears})
    tree = TreeClassifier(max_depth=2).fit(X, arrears != usual)
    X.loc[(arrears == usual) & (X.index % 2 == 0), "arrears"] = moved_to
    assert tree.drift(X).verdict.tolist() == ["moved far"]
