"""The saved model, the Python export and the SQL export all predict as the tree in memory does."""

import csv
import math
import sqlite3
from contextlib import closing
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest
from engines import sql_of
from hypothesis import given
from hypothesis import strategies as st
from making import DIABETES, PENGUINS, TITANIC, as_csv, experiment_of, model_of, written
from treelab.core.experiment import model_file
from treelab.core.export import FORMATS, ExportRequest, export
from treelab.core.settings.choices import Choices

BLANK_RULES = [{"missing": rule} for rule in ("learned", "surrogate", "fractional", "impute")]


def check(model, rows):
    """`rows` holds dicts of Python values, with None for a blank."""
    names = list(rows[0])
    query = written(
        as_csv([[*names, "pad"], *(["" if v is None else str(v) for v in (*row.values(), 1)] for row in rows)]),
        "query.csv",
    )
    table = experiment_of(query, header=True, sep=",", keep_rows=True, skip_rows=0, target="pad", features=names).table
    said = model.predict(model.read(table)[0]).tolist()
    wanted = pytest.approx(said) if model.schema.regression else [model.schema.labels[code] for code in said]

    model_file.save(model_file.Saved(model, Choices(settings=model.settings)), Path("m.treelab"))
    again = model_file.load(Path("m.treelab")).model
    assert again.predict(again.read(table)[0]).tolist() == said

    queries = {dialect: sql_of(again, table='my "table"', dialect=dialect) for dialect in (None, "sqlite", "duckdb")}
    module = {}
    exec(export(ExportRequest(again), FORMATS["python"]).data.decode(), module)
    assert [module["predict"](row) for row in rows] == wanted

    with closing(sqlite3.connect(":memory:")) as lite:
        lite.execute(
            'CREATE TABLE "my ""table""" (' + ",".join('"' + name.replace('"', '""') + '"' for name in names) + ")"
        )
        cells = [[str(v) if isinstance(v, date) else v for v in row.values()] for row in rows]
        lite.executemany(f'INSERT INTO "my ""table""" VALUES ({",".join("?" * len(names))})', cells)
        for sql in (queries[None], queries["sqlite"]):
            assert [row[-1] for row in lite.execute(sql)] == wanted
    with duckdb.connect(config={"threads": 1}) as duck:
        duck.register('my "table"', pa.Table.from_pylist([row | {"place": place} for place, row in enumerate(rows)]))
        for sql in (queries[None], queries["duckdb"]):
            assert [row[-1] for row in sorted(duck.execute(sql).fetchall(), key=lambda row: row[-2])] == wanted


def typed_rows(path, model):
    kinds = {field.name: str if field.categorical else float for field in model.schema.features}
    with path.open(encoding="utf-8") as stream:
        return [
            {name: None if row[name] in ("", "NA") else kind(row[name]) for name, kind in kinds.items()}
            for row in csv.DictReader(stream)
        ]


@pytest.mark.parametrize(
    "values",
    [*BLANK_RULES, {"algorithm": "c45"}, {"one_hot": True}, {"forest": 3}, {"forest": 2, "algorithm": "id3"}],
    ids=str,
)
@pytest.mark.parametrize("path", [TITANIC, PENGUINS], ids=lambda path: path.stem)
def test_samples_with_blanks_and_unseen_categories(path, values):
    model = model_of(path, max_depth=4, **values)
    rows = typed_rows(path, model)[:120]
    holes = [row | {name: "unheard of" if isinstance(row[name], str) else None} for row in rows[:12] for name in row]
    check(model, [*rows, *holes, dict.fromkeys(rows[0])])


@pytest.mark.parametrize("values", [{}, {"missing": "fractional"}, {"forest": 3}], ids=str)
def test_regression(values):
    model = model_of(DIABETES, max_depth=3, **values)
    rows = typed_rows(DIABETES, model)[:50]
    check(model, [*rows, rows[0] | {"bmi": None, "ltg": None}])


def test_dates_on_and_beside_the_threshold():
    model = model_of("day,y\n2021-01-01,a\n2021-01-05,b\n2021-03-01 10:00:00,b\n2021-03-01 10:00:04,c\n", prune="none")
    check(model, [{"day": day} for day in (date(2021, 1, 3), date(2021, 1, 4), None)])
    check(
        model,
        [{"day": datetime(2021, *rest)} for rest in ((1, 3), (1, 3, 0, 0, 1), (3, 1, 10, 0, 2), (3, 1, 10, 0, 2, 1))],
    )


@pytest.mark.parametrize("values", [{}, {"missing": "fractional"}], ids=str)
def test_a_deep_chain_stays_flat(values):
    model = model_of("x,y\n" + "".join(f"{n}.5,{'ab'[n % 2]}\n" for n in range(130)), prune="none", **values)
    assert model.trees[0].depth > 100
    check(model, [{"x": n + 0.5} for n in range(130)])


AWKWARD = st.text("ab'\"\\<&;%_{}#-É中\n*/", min_size=1, max_size=4).map(lambda text: f"x{text}z")
NUMBERS = st.floats(allow_nan=False) | st.floats(-3, 3).map(lambda value: round(value, 1))


@given(st.data())
def test_generated_tables_and_names(data):
    base = data.draw(st.sampled_from([0, 2**53, -(2**62)]))
    names = data.draw(st.lists(AWKWARD, min_size=3, max_size=3, unique_by=str.casefold))
    levels, labels = (data.draw(st.lists(AWKWARD, min_size=3, max_size=3, unique_by=str.casefold)) for _ in range(2))
    cells = [NUMBERS, st.integers(base - 3, base + 3), st.sampled_from(levels)]
    rows = data.draw(
        st.lists(
            st.tuples(*(cell | cell | st.none() for cell in cells), st.sampled_from(labels)), min_size=4, max_size=16
        )
    )
    rows = [(0.5, 1, levels[0], labels[0]), *rows]
    settings = data.draw(
        st.sampled_from(
            [*BLANK_RULES, {"algorithm": "id3"}, {"algorithm": "c45", "min_samples_leaf": 1}, {"one_hot": True}]
        )
    )
    text = as_csv([[*names, "y"], *(["" if cell is None else str(cell) for cell in row] for row in rows)])
    model = model_of(
        text, header=True, sep=",", keep_rows=True, skip_rows=0, target="y", features=names, prune="none", **settings
    )
    queries = [dict(zip(names, row, strict=False)) for row in rows]
    tree = model.trees[0]
    for cut in tree.tests.cut[(tree.tests.feature == 0) & (tree.tests.kind == 0)].tolist():
        queries += [row | {names[0]: value} for row in queries[:3] for value in (cut, math.nextafter(cut, math.inf))]
    check(model, [*queries, queries[0] | {names[2]: "unseen"}])


@pytest.mark.parametrize(
    ("levels", "given"),
    [
        (("yes", "no"), (True, False)),
        (("Y", "N"), (1, 0)),
        (("True", "False"), (1.0, 0.0)),
        (("1", "0"), (True, False)),
        (("007", "010"), (Decimal("7.00"), Decimal("10.00"))),
    ],
    ids=str,
)
def test_python_takes_categories_as_a_database_gives_them(levels, given):
    first, second = levels
    model = model_of("c,y\n" + f"{first},a\n{second},b\n,blank\n" * 2, categorical=["c"], prune="none")
    module = {}
    exec(export(ExportRequest(model), FORMATS["python"]).data.decode(), module)
    assert [module["predict"]({"c": value}) for value in (*given, None)] == ["a", "b", "blank"]


def module_of(table):
    module = {}
    exec(export(ExportRequest(model_of(table, prune="none")), FORMATS["python"]).data.decode(), module)
    return module


def test_the_python_module_takes_a_cut_at_infinity():
    predict = module_of("log,y\n-inf,a\n-inf,a\n1,b\n2,b\n")["predict"]
    assert [predict({"log": value}) for value in (-math.inf, 2)] == ["a", "b"]


def test_the_python_module_tells_a_decimal_point_from_a_thousands_separator():
    predict = module_of("x;y\n1,5;low\n2,5;low\n7,5;high\n8,5;high\n")["predict"]
    assert [predict({"x": text}) for text in ("1.5", "1,5", "1.500", "1.000,5")] == ["low", "low", "high", "high"]


@pytest.mark.parametrize("asked", [[True, False], [1, 0], ["TRUE", "FALSE"]])
def test_a_truth_stands_for_yes_or_no_in_the_model_as_in_its_exports(asked):
    table = "x,y\nYes,a\nYes,a\nYes,a\nNo,b\nNo,b\n"
    model = model_of(table)
    query = experiment_of(as_csv([["x", "pad"], *([str(value), value] for value in asked)]), header=True).table
    assert model.predict(model.read(query)[0]).tolist() == [0, 1]
    assert [module_of(table)["predict"]({"x": value}) for value in asked] == ["a", "b"]
