"""Predictions and SQL give each row the same leaf and shares."""

import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import pytest
from making import TITANIC, WEATHER, experiment_of, model_of
from treelab.core import TreelabError
from treelab.core.export import FORMATS, ExportRequest, export
from treelab.core.export.predictions import Wanted, predict_table


@pytest.mark.parametrize("missing", ["learned", "fractional"])
def test_sql_agrees_with_predictions(missing):
    values = {"target": "Survived", "features": ["Age", "Sex"], "max_depth": 3, "missing": missing}
    model = model_of(TITANIC, **values)
    output, _ = predict_table(model, experiment_of(TITANIC, **values).table, Wanted(proba=True, leaf=True, keep=()))
    wanted = dict(zip(output.names, output.cells, strict=True))
    sql = export(ExportRequest(model, leaf=True, proba=True), FORMATS["sql"]).data.decode()
    frame = pd.read_csv(TITANIC)
    with closing(sqlite3.connect(":memory:")) as lite, duckdb.connect() as duck:
        frame.to_sql("data", lite)
        duck.read_csv(str(TITANIC)).create("data")
        for got in (pd.read_sql(sql, lite), duck.sql(sql).df()):
            assert got.leaf.tolist() == wanted["leaf"].values.tolist()
            assert np.allclose(got.p_1, wanted["p_1"].values)
    assert model.trees[0].is_leaf[wanted["leaf"].values].all()


@pytest.mark.parametrize(("values", "form", "words"), [({"forest": 2}, "sql", "forest"), ({}, "rules", "not suit")])
def test_leaves_need_one_tree_and_sql(values, form, words):
    with pytest.raises(TreelabError, match=words):
        export(ExportRequest(model_of(WEATHER, **values), leaf=True), FORMATS[form])
