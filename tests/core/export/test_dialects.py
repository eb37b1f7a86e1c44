"""What holds of each dialect's SQL, whether or not its engine is at hand."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import sqlglot
from engines import sql_of
from making import as_csv, model_of
from treelab.core import TreeClassifier
from treelab.core.export.dialects import DIALECTS

AWKWARD = "a`b\"c]d\\e'é"


def model_of_every_kind():
    """Each row differs from the others in a column of its own, so that the tree uses them all."""
    usual = {"n": "1", AWKWARD: "x\\", "day": "2021-01-01", "time": "9:30", "code": "07"}
    unusual = {"n": "2.5", AWKWARD: "É'", "day": "2021-02-01", "time": "17:45", "code": "08"}
    rows = [[*(usual | {name: cell}).values(), name] for name, cell in unusual.items()] + [[*usual.values(), "usual"]]
    model = model_of(as_csv([[*usual, "y"], *rows * 2]), categorical=["code"], missing="fractional", prune="none")
    assert len(model.used) == len(usual)
    return model, list(usual), rows


@pytest.mark.parametrize("name", DIALECTS)
def test_sqlglot_reads_it_back_and_it_says_whether_it_was_run(name):
    model, _, _ = model_of_every_kind()
    leaf = next(node.id for node in model.trees[0] if node.is_leaf)
    sql = sql_of(model, dialect=name, table="shop.people", segment=leaf, leaf=True, proba=True)
    query = sqlglot.parse_one(sql, read=DIALECTS[name].syntax)
    assert AWKWARD in {column.name for column in query.find_all(sqlglot.exp.Column)}
    assert ("not run" in sql) == (name in ("bigquery", "snowflake", "spark", "sqlserver"))


def test_awkward_names_on_each_engine(engine):
    model, names, rows = model_of_every_kind()
    engine.load(dict.fromkeys(names, "TEXT"), [row[:-1] for row in rows])
    assert engine.column(sql_of(model, dialect=engine.name), "prediction") == [row[-1] for row in rows]


def test_a_tree_too_deep_and_bushy_to_nest(engine):
    rows = [[x, x.bit_count() + 10 * x] for x in range(300)]
    model = model_of(as_csv([["x", "y"], *rows]), task="regression", prune="none")
    engine.load({"x": "INT"}, [[x] for x, _ in rows])
    assert engine.column(sql_of(model, dialect=engine.name), "prediction") == [y for _, y in rows]


def test_a_blank_shared_among_more_leaves_than_a_chain_holds(engine):
    model = model_of(
        "x,y\n" + "".join(f"{x},{x}\n" for x in range(60)) + "59,59\n",
        task="regression",
        missing="fractional",
        prune="none",
    )
    engine.load({"x": "INT"}, [[59], [None]])
    got = engine.columns(sql_of(model, dialect=engine.name, leaf=True))
    assert float(got["prediction"][1]) == pytest.approx(model.trees[0].root.prediction)
    assert got["leaf"][0] == got["leaf"][1]


@pytest.mark.parametrize("table", ["x", "cell", "t"])
def test_a_segment_of_a_table_named_as_the_querys_own(engine, table):
    model = model_of("n,y\n1,a\n2,a\n3,b\n4,b\n", prune="none")
    engine.load({"n": "INT"}, [[1], [4]])
    engine.run(f"ALTER TABLE data RENAME TO {table}")
    assert engine.column(sql_of(model, dialect=engine.name, table=table, segment=1), "n") == [1]


def test_an_estimator_writes_sql_where_only_sql_is_meant(lite):
    X = pd.DataFrame({"n": [1, 2, 3, 4]})
    tree = TreeClassifier(prune="none").fit(X, [False, False, True, True])
    lite.load({"n": "INT"}, X.to_numpy().tolist())
    assert lite.column(tree.export(segment=np.array([2])), "n") == [3, 4]
    assert lite.column(tree.export(dialect="SQLite"), "prediction") == [0, 0, 1, 1]


def test_sqlglot_is_loaded_only_to_write_sql():
    script = "import sys, treelab.tui.cli.export; sys.exit('sqlglot' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
