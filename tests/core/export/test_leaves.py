"""`predict`, the SQL on each engine and the Python export give each row the same class, shares and leaf."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from engines import sql_of
from making import DIABETES, PENGUINS, TITANIC, WEATHER, as_csv, experiment_of, model_of, written
from treelab.core import TreelabError
from treelab.core.export import FORMATS, ExportRequest, dialects, export
from treelab.core.export.leaves import leaf_numbers

SURVIVAL = {"target": "Survived", "features": ["Age", "Sex", "Embarked", "Fare"], "max_depth": 4}
SPECIES = {"target": "species", "max_depth": 3}
PORTS = {"target": "Embarked", "features": ["Age", "Sex", "Fare"], "max_depth": 3}
FRACTIONAL = {"missing": "fractional"}
TREES = {
    "learned": (TITANIC, SURVIVAL),
    "surrogate": (PENGUINS, SPECIES | {"missing": "surrogate"}),
    "impute": (TITANIC, SURVIVAL | {"missing": "impute", "one_hot": True}),
    "fractional": (TITANIC, SURVIVAL | FRACTIONAL | {"max_depth": 3}),
    "ordered": (
        TITANIC,
        SURVIVAL | {"features": ["Embarked", "Sex"], "ordinal": {"Embarked": ["S", "Q", "C"]}, "prune": "none"},
    ),
    "id3": (WEATHER, {"algorithm": "id3"}),
    "c45": (PENGUINS, SPECIES | {"algorithm": "c45"}),
    "regression": (DIABETES, {"max_depth": 2} | FRACTIONAL),
    "one leaf": (WEATHER, {"min_samples_leaf": 10}),
}
DECISIONS = {
    "costs": (TITANIC, SURVIVAL | FRACTIONAL | {"cost": "1=4"}),
    "threshold": (TITANIC, SURVIVAL | {"forest": 3, "threshold": 0.2}),
    "costs of three": (TITANIC, PORTS | {"forest": 3, "cost": "Q=9,C:S=3"}),
    "threshold of three": (TITANIC, PORTS | FRACTIONAL | {"event": "S", "threshold": 0.75}),
    "both": (TITANIC, PORTS | {"forest": 2, "event": "C", "threshold": 0.3, "cost": "Q=9"}),
}
FORESTS = {"forest": (PENGUINS, SPECIES | {"forest": 3}), "mean": (DIABETES, {"max_depth": 2, "forest": 3})}
MODELS = TREES | DECISIONS | FORESTS


class Scored:
    """A model, and what it says of some rows that have blanks and unseen categories in every column."""

    def __init__(self, path, values):
        self.model = model = model_of(path, **values)
        fields = model.schema.features
        self.kinds = {field.name: "TEXT" if field.categorical else "DOUBLE PRECISION" for field in fields}
        with path.open(encoding="utf-8") as stream:
            whole = [{name: _cell(row[name]) for name in self.kinds} for row in csv.DictReader(stream)]
        whole = whole[:: max(1, len(whole) // 50)]
        gaps = {field.name: "unheard of" if field.categorical else None for field in fields}
        holed = [row | {name: gap} for row in whole[::4] for name, gap in gaps.items()]
        self.rows = [*whole, *holed, gaps, dict.fromkeys(gaps)]

        text = as_csv([[*self.kinds, "pad"], *([*row.values(), 1] for row in self.rows)])
        table = experiment_of(written(text), target="pad", header=True, keep_rows=True, skip_rows=0).table
        read, _ = model.read(table)
        self.answers = model.answer(read)
        said = model.predict(read).tolist()
        self.said = pytest.approx(said) if model.schema.regression else [model.schema.labels[code] for code in said]
        self.leaves = leaf_numbers(model.trees[0], read).tolist()
        self.options = {"proba": not model.schema.regression, "leaf": len(model.trees) == 1}

    def load_into(self, engine):
        rows = [[_typed(row[name], kind) for name, kind in self.kinds.items()] for row in self.rows]
        engine.load(self.kinds, rows)

    def check_columns(self, engine, dialect):
        got = engine.columns(sql_of(self.model, dialect=dialect, **self.options))
        shares = [f"p_{label}" for label in self.model.schema.classes]
        leaf = ["leaf"] if self.options["leaf"] else []
        assert list(got) == ["place", *self.kinds, "prediction", *shares, *leaf]
        said = list(map(float, got["prediction"])) if self.model.schema.regression else got["prediction"]
        assert said == self.said
        if shares:
            assert np.allclose(np.array([got[name] for name in shares], float).T, self.answers)
        if leaf:
            assert got["leaf"] == self.leaves

    def check_segments(self, engine, dialect):
        leaves = [node.id for node in self.model.trees[0] if node.is_leaf]
        for segment in [*([leaf] for leaf in leaves), leaves[::2]]:
            got = engine.columns(sql_of(self.model, dialect=dialect, segment=segment))
            assert got["place"] == [place for place, leaf in enumerate(self.leaves) if leaf in segment], segment
            assert list(got) == ["place", *self.kinds]


def _cell(text):
    return None if text in ("", "NA") else text


def _typed(cell, kind):
    return cell if cell is None or kind == "TEXT" else float(cell)


@pytest.mark.parametrize("name", MODELS)
def test_sql_agrees_with_predictions(engine, name):
    scored = Scored(*MODELS[name])
    scored.load_into(engine)
    for dialect in engine.dialects:
        scored.check_columns(engine, dialect)


@pytest.mark.parametrize("name", MODELS)
def test_python_agrees_with_predictions(name):
    scored = Scored(*MODELS[name])
    module = {}
    exec(export(ExportRequest(scored.model, **scored.options), FORMATS["python"]).data.decode(), module)
    assert [module["predict"](row) for row in scored.rows] == scored.said
    if scored.options["proba"]:
        shares = [list(module["predict_proba"](row).values()) for row in scored.rows]
        assert np.array(shares) == pytest.approx(scored.answers)
    if scored.options["leaf"]:
        assert [module["predict_leaf"](row) for row in scored.rows] == scored.leaves
    else:
        assert "predict_leaf" not in module


@pytest.mark.parametrize("name", DECISIONS)
def test_the_decisions_that_are_tested_differ_from_the_greatest_share(name):
    scored = Scored(*DECISIONS[name])
    assert [scored.model.schema.labels[code] for code in scored.answers.argmax(axis=1)] != scored.said


def test_json_says_what_the_model_says_and_why():
    model = model_of(TITANIC, **SURVIVAL, cost="1=4", threshold=0.1)
    record = json.loads(export(ExportRequest(model), FORMATS["json"]).data)
    assert (record["costs"], record["event"], record["threshold"]) == ([[0, 1], [4, 0]], "1", 0.1)
    assert all((node["prediction"] == "1") == (node["shares"]["1"] >= 0.1) for node in record["nodes"])


@pytest.mark.parametrize("name", TREES)
def test_a_segment_selects_the_rows_of_its_leaves(engine, name):
    scored = Scored(*TREES[name])
    scored.load_into(engine)
    scored.check_segments(engine, engine.name)


def test_a_segment_with_its_leaves_and_shares(engine):
    scored = Scored(*TREES["learned"])
    scored.load_into(engine)
    segment = scored.leaves[:2]
    for dialect in engine.dialects:
        got = engine.columns(sql_of(scored.model, dialect=dialect, segment=segment, leaf=True, proba=True))
        assert got["leaf"] == [leaf for leaf in scored.leaves if leaf in segment]


def test_a_segments_clause_stands_alone_and_merges_its_ranges(engine):
    model = model_of("x,y\n" + "".join(f"{x},{'abcc'[x // 2]}\n" for x in range(8)), prune="none")
    leaf = next(node.id for node in model.trees[0] if node.is_leaf and node.prediction == 1)
    sql = sql_of(model, dialect=engine.name, segment=leaf)
    assert f"-- Leaf {leaf}: 1.5 < x ≤ 3.5." in sql
    assert sql.count("<= 3.5") == 1
    engine.load({"x": "INT"}, [[x] for x in range(8)])
    assert engine.column(f"SELECT x FROM data {sql[sql.index('WHERE') :]}", "x") == [2, 3]


@pytest.mark.parametrize("name", ["surrogate", "c45"])
def test_the_shape_for_engines_that_are_not_run(duck, monkeypatch, name):
    """They cannot nest, so their SQL has another shape. DuckDB can run that too."""
    monkeypatch.setitem(dialects.DIALECTS, "warehouse", replace(dialects.SNOWFLAKE, syntax="duckdb"))
    scored = Scored(*TREES[name])
    scored.load_into(duck)
    scored.check_columns(duck, "warehouse")
    scored.check_segments(duck, "warehouse")


@pytest.mark.parametrize(
    ("values", "form", "options", "words"),
    [
        ({"forest": 2}, "sql", {"leaf": True}, "forest"),
        ({"forest": 2}, "python", {"leaf": True}, "forest"),
        ({"forest": 2}, "sql", {"segment": 1}, "forest"),
        ({}, "rules", {"leaf": True}, "is for sql and python, and does not suit rules"),
        ({}, "python", {"segment": 0}, "does not suit python"),
        ({}, "json", {"dialect": "mysql"}, "does not suit json"),
        ({}, "sql", {"dialect": "mysq"}, "Did you mean 'mysql'"),
        ({}, "sql", {"segment": 0}, "Node 0 is split further, into the leaves 1, 2"),
        ({}, "sql", {"segment": [1, 9]}, "no leaf 9. The leaves are 1, 2"),
        ({}, "sql", {"segment": -1}, "no leaf -1"),
        ({}, "sql", {"segment": 1.5}, "no leaf 1.5"),
        ({}, "sql", {"segment": []}, "needs one of the leaves 1, 2"),
        ({}, "sql", {"segment": "1;2"}, "by their numbers"),
    ],
)
def test_refusals(values, form, options, words):
    with pytest.raises(TreelabError, match=words):
        export(ExportRequest(model_of(WEATHER, max_depth=1, prune="none", **values), **options), FORMATS[form])
