import json
import runpy
import sqlite3
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from making import experiment_of, output_of, written
from treelab.core import TreeClassifier, TreeRegressor, load, read_table
from treelab.core.base.errors import TreelabError
from treelab.core.experiment import model_file
from treelab.core.experiment.reopening import reopen_unaltered
from treelab.core.io.options import ColumnOptions, ReadOptions
from treelab.core.io.sources import Source
from treelab.core.io.table import Table
from treelab.core.settings.choices import OPTIONS
from treelab.core.workbench.columns import retyped
from treelab.core.workbench.manual_splits import typed_cut
from treelab.core.workbench.replay import with_choices

ORDER = ["NA", "<25", "Poor", "Fair", "Good", "Very Good", "1,000-2,000", "a=b"]
UNSEEN = 3


def graded(blanks=0.1):
    """The levels, their places in the order, and a class. No row is Fair."""
    random = np.random.default_rng(0)
    places = random.choice(np.delete(np.arange(len(ORDER)), UNSEEN), 120).astype(float)
    other = places + random.integers(0, 4, 120)
    y = np.where((places > 1) & (places < 6), "mid", "end")
    y[random.random(120) < 0.15] = "end"
    places[random.random(120) < blanks] = np.nan
    ranks = pd.DataFrame({"grade": places, "other": other})
    return ranks.assign(grade=ranks.grade.map(dict(enumerate(ORDER)))), ranks, y


@pytest.mark.parametrize(
    "settings",
    [
        *({"algorithm": name} for name in ("cart", "id3", "c45", "c45-textbook", "cls")),
        {"missing": "surrogate", "prune": "none"},
        {"splitter": "random", "max_depth": 4},
        {"one_hot": True, "max_depth": 4},
    ],
)
def test_levels_give_the_tree_that_their_places_give(settings):
    levels, ranks, y = graded()
    ordered = TreeClassifier(ordinal={"grade": ORDER}, **settings).fit(levels, y)
    numbered = TreeClassifier(**settings).fit(ranks, y)
    ordered.save("m.treelab")
    levels.loc[:20, "grade"] = ORDER[UNSEEN]
    ranks.loc[:20, "grade"] = UNSEEN
    assert ordered.get_n_leaves() > 2
    assert load("m.treelab").predict_proba(levels) == pytest.approx(numbered.predict_proba(ranks))
    assert load("m.treelab").ordinal == {"grade": ORDER}


@pytest.mark.parametrize("missing", ["learned", "surrogate", "fractional", "impute"])
def test_exported_code_agrees_on_listed_unknown_and_blank_levels(missing):
    levels, _, y = graded()
    tree = TreeClassifier(ordinal={"grade": ORDER}, missing=missing, max_depth=4).fit(levels, y)
    new = pd.DataFrame([(grade, other) for grade in [*ORDER, "Odd", None] for other in (1, 5, 9, None)])
    new.columns = levels.columns
    with pytest.warns(UserWarning, match="'Odd' never came up"):
        expected = tree.predict(new).tolist()
    tree.export("tree.py")
    assert list(map(runpy.run_path("tree.py")["predict"], new.to_dict("records"))) == expected
    database = sqlite3.connect(":memory:")
    new.to_sql("data", database, index=False)
    assert pd.read_sql(tree.export(format="sql", table="data"), database).prediction.tolist() == expected
    database.close()


def test_an_ordered_column_may_be_monotone():
    levels, ranks, _ = graded(blanks=0)
    y = ranks.grade + 4 * (ranks.grade == 2)
    tree = TreeRegressor(ordinal={"grade": ORDER}, monotone={"grade": "+"}, prune="none").fit(levels[["grade"]], y)
    steps = np.diff(tree.predict(pd.DataFrame({"grade": ORDER})))
    assert steps.min() >= 0 < steps.max()


def test_splits_and_rules_name_the_levels():
    X = pd.DataFrame({"cut": ["Fair", "Good", "Premium", "Ideal", "Best"]})
    tree = TreeRegressor(ordinal={"cut": list(X.cut)}, prune="none").fit(X, [0, 10, 10, 30, 100])
    rules = tree.export(format="rules")
    for premise in ("if cut ≤ Fair then", "if cut from Good to Premium then", "if cut = Ideal then", "if cut > Ideal"):
        assert premise in rules
    root = json.loads(tree.export(format="json"))["nodes"][0]
    assert (root["threshold"], root["categories"][1]) == ("Ideal", ["Best"])


@pytest.mark.parametrize("form", ["parquet", "feather"])
def test_an_ordered_categorical_needs_no_option(form):
    levels, _, y = graded()
    frame = levels.assign(grade=pd.Categorical(levels.grade, ORDER, ordered=True))
    assert TreeClassifier(max_depth=1).fit(frame, y).model_.schema.features[0].levels == tuple(ORDER)
    path = Path(f"grades.{form}")
    getattr(frame.assign(y=pd.Categorical(y, ["mid", "end", "no row"], ordered=True)), f"to_{form}")(path)
    assert read_table(path).grade.dtype == frame.grade.dtype
    assert read_table(path, query="SELECT * FROM data").grade.dtype == frame.grade.dtype
    assert experiment_of(path).train.schema.classes == ("end", "mid")
    assert not experiment_of(path, categorical=["grade"]).train.features[0].field.ordered
    as_released = Table.read(Source.open(path), ReadOptions(first_rules=True))
    assert not as_released.columns(ColumnOptions())[0].field.ordered


def test_the_flag_may_be_repeated_and_the_order_is_saved():
    written("size,tier,y\n" + "small,1,a\nLarge,2,b\nlarge ,3,b\nLarge,1,b\n" * 3)
    orders = ["--ordinal", "size = SMALL < medium < large", "--ordinal", "tier=3<2<1"]
    assert "size ≤ medium" in output_of("fit", "data.csv", *orders, "--prune", "none", "-o", "m.treelab")
    experiment, _, _ = reopen_unaltered(model_file.load(Path("m.treelab")), Path("m.treelab"))
    schema = experiment.train.schema
    assert [field.levels for field in schema.features] == [("small", "medium", "Large"), ("3", "2", "1")]
    assert typed_cut(schema, 0, "Medium").threshold == 1
    with pytest.raises(TreelabError, match="no level 'huge'"):
        typed_cut(schema, 0, "huge")
    unordered, _ = with_choices(experiment, retyped(experiment, 0))
    assert [field.ordered for field in unordered.train.schema.features] == [False, True]


def test_any_name_and_level_can_be_typed():
    option = OPTIONS["ordinal"]
    orders = {"a=b;c": ORDER, "x<y": ['5"', '"q"', "p;q"]}
    assert option.parse(option.typed(orders)) == orders
    assert option.parse('age="<25"<1,000-2,000<a=b') == {"age": ["<25", "1,000-2,000", "a=b"]}


@pytest.mark.parametrize("text", ["age", "age=", "age=a", "age=<25<old", "age=a<", 'age="a<b', "a=x<y;a=y<x"])
def test_a_malformed_order_is_refused(text):
    with pytest.raises(TreelabError, match="double quotes"):
        OPTIONS["ordinal"].parse(text)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"ordinal": {"size": ["low", "high"]}}, "leaves out 'mid', on line 3"),
        ({"ordinal": {"size": ["low", "mid", "Low", "high"]}}, "names a level twice: 'low', 'Low'"),
        ({"ordinal": {"sise": ["low", "high"]}}, "Did you mean 'size'"),
        ({"ordinal": {"size": ["low", "high"]}, "numeric": ["size"]}, "both ordinal and numeric"),
    ],
)
def test_an_order_that_does_not_fit_is_refused(options, words):
    with pytest.raises(TreelabError, match=words):
        experiment_of(written("size,y\nlow,a\nmid,b\nhigh,b\n"), **options)
