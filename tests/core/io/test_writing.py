import csv
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from making import TITANIC, as_csv, experiment_of, model_of, written
from python_calamine import CalamineWorkbook
from treelab.core.data.columns import ColumnKind
from treelab.core.export.predictions import Wanted, predict_table
from treelab.core.io.cells import Typed
from treelab.core.io.writing import would_run, write_table

TRAIN = "x,y\n1,=1+1\n1,=1+1\n5,+ve\n5,+ve\n"
QUERY = as_csv([("code", "x", "note"), ("007", 1, "@SUM(A1)"), ("12", -5.5, "two\rlines"), ("9007199254740993", 5, "")])


def predicted(file=None, query=QUERY, train=TRAIN, raw=False, **wanted):
    model = model_of(train, prune="none") if isinstance(train, str) else train
    output, notes = predict_table(model, experiment_of(query).table, Wanted(**wanted))
    stream = io.BytesIO()
    notes += write_table(output, stream, file and Path(file), raw)
    if file:
        return written(stream.getvalue(), file)
    return list(csv.DictReader(io.StringIO(stream.getvalue().decode(), newline=""))), list(map(str, notes))


@pytest.mark.parametrize("text", ["=1+1", "@SUM(A1)", "+1+1", "-2+3", "\t=1", " =1", "-cmd|' /C calc'!A0", "+A1"])
def test_formulas(text):
    assert would_run(text)


@pytest.mark.parametrize("text", ["-5", "+1.5e3", "-", "+", "+ve", "- not known", "-5%", "-$3", "-inf", "a=b", ""])
def test_what_is_no_formula(text):
    assert not would_run(text)


def test_csv_keeps_every_cell_and_disarms_formulas():
    rows, notes = predicted(proba=True)
    assert rows[0] == {"code": "007", "x": "1", "note": "'@SUM(A1)", "prediction": "'=1+1", "p_+ve": "0", "p_=1+1": "1"}
    assert (rows[1]["note"], rows[1]["x"], rows[2]["prediction"]) == ("two\rlines", "-5.5", "+ve")
    assert notes[-1].startswith("3 cells")
    assert predicted(raw=True)[0][0]["prediction"] == "=1+1"


def test_a_workbook_holds_text_as_text():
    rows = CalamineWorkbook.from_path(predicted("out.xlsx")).get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert rows[1] == ["007", 1, "@SUM(A1)", "=1+1"]
    assert rows[3][0] == "9007199254740993"


def test_parquet_is_never_altered():
    frame = pd.DataFrame(
        {
            "x": pd.array([1, None, 5], "Int16"),
            "when": pd.to_datetime(["2021-01-01"] * 3, utc=True),
            "y": ["=a", "b", "b"],
        }
    )
    frame.to_parquet("in.parquet")
    result = pd.read_parquet(predicted("out.parquet", Path("in.parquet")), dtype_backend="numpy_nullable")
    assert (str(result.x.dtype), result.when.tolist(), result.y[0], result.prediction[0]) == (
        "Int16",
        frame.when.tolist(),
        "=a",
        "=1+1",
    )
    assert pd.read_parquet(predicted("out.parquet")).code.tolist() == ["007", "12", "9007199254740993"]


def test_keep_and_a_name_that_clashes():
    rows, notes = predicted(keep=("code", "x"), name="x")
    assert list(rows[0]) == ["code", "x_input", "x"]
    assert "x is kept" in notes[0]


def test_explanations():
    rows = predicted(query=TITANIC, train=model_of(TITANIC, max_depth=2), explain=True)[0]
    assert rows[1]["explanation"] == "Sex = female and Pclass ≤ 2.5 → 1 (95%)"
    assert rows[5]["explanation"] == "Sex = male and (Age > 6.5 or blank) → 0 (83%) [Age is blank or unseen]"
    blended = predicted(
        query=TITANIC, train=model_of(TITANIC, algorithm="id3", features=["Age"], max_depth=1), explain=True
    )[0]
    assert blended[5]["explanation"].startswith("93% by (Age > 6.5")


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_long_run_of_numbers_is_written_as_a_short_one_is(dtype):
    values = np.array([0.25, -0.0, 0.0, np.nan, 3.0] * 100, dtype)
    matrix = np.stack([values, values], axis=1)
    assert Typed(ColumnKind.NUMERIC, matrix[:, 0]).texts(0, 500) == ["0.25", "-0", "0", "", "3"] * 100


@pytest.mark.parametrize("file", ["out.xlsx", "out.parquet"])
def test_codes_that_would_merge_as_numbers_stay_text(file):
    table = "version,size,y\n1.1,1,a\n1.1,2,a\n1.10,1,b\n1.10,2,b\n"
    path = predicted(file, query=table, train=model_of(table, categorical=["version", "size"]))
    frame = pd.read_parquet(path) if file.endswith("parquet") else pd.read_excel(path, engine="calamine", dtype=object)
    assert frame["version"].tolist() == ["1.1", "1.1", "1.10", "1.10"]
    assert frame["size"].tolist() == [1, 2, 1, 2]
