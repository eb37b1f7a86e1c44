import bz2
import gzip
import io
import json
import pickle
import shutil
import sys
import zipfile
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from making import written
from pyarrow import parquet
from treelab.core import TreelabError, read_table
from treelab.core.data.clock import Clock
from treelab.core.io import size
from treelab.core.io.options import ReadOptions
from treelab.core.io.sources import Source
from treelab.core.io.table import Table

FRAME = pd.DataFrame({"age": [31, 0, 52.5, None], "town": ["Ely", "Rye", "Ely", "Rye"], "y": list("abab")})


def table_of(path, **options):
    return Table.read(Source.open(Path(path)), ReadOptions(**options))


def assert_is_frame(path):
    clean = read_table(written(FRAME.to_csv(index=False), "clean.csv"))
    pd.testing.assert_frame_equal(read_table(path), clean, check_dtype=False)


def as_stream(path):
    table = pa.table(FRAME)
    with pa.ipc.new_stream(path, table.schema) as stream:
        stream.write(table)


WRITERS = {
    **{
        f"json {orient}": lambda path, orient=orient: FRAME.to_json(path, orient=orient)
        for orient in ("records", "columns", "index", "split")
    },
    "json table": lambda path: FRAME.to_json(path, orient="table", index=False),
    "json lines": lambda path: FRAME.to_json(path, orient="records", lines=True, compression="gzip"),
    "json lists": lambda path: written(json.dumps(FRAME.to_dict("list")), path),
    "json rows": lambda path: written(json.dumps([list(FRAME), *FRAME.to_numpy().tolist()]), path),
    "json utf-16": lambda path: written(FRAME.to_json(orient="records", indent=2), path, "utf-16"),
    "feather": FRAME.to_feather,
    "arrow stream": as_stream,
    "stata 114": lambda path: FRAME.to_stata(path, write_index=False),
    "stata 118": lambda path: FRAME.to_stata(path, write_index=False, version=118),
    "sas transport": lambda path: pyreadstat.write_xport(FRAME, path),
    "spss": lambda path: pyreadstat.write_sav(FRAME, path, compress=True),
}


@pytest.mark.parametrize("form", WRITERS)
def test_every_format_reads_as_the_csv(form):
    WRITERS[form]("data")
    assert_is_frame("data")


@pytest.mark.parametrize("form", ["json records", "feather", "stata 114", "stata 118", "spss"])
def test_a_file_that_was_cut_short_is_refused_by_its_format(form):
    WRITERS[form]("data")
    whole = Path("data").read_bytes()
    with pytest.raises(TreelabError, match=f"(?i){form.split()[0]}"):
        read_table(written(whole[: len(whole) // 2]))


def test_damaged_text_in_a_feather_file_is_refused():
    FRAME.to_feather("data", compression="uncompressed")
    with pytest.raises(TreelabError, match="Feather"):
        read_table(written(Path("data").read_bytes().replace(b"ElyRye", b"\x82lyRye")))


def test_json_keeps_digits_and_flattens_objects():
    rows = '{"n": 9007199254740993, "at": {"town": "\\ud800"}, "ok": true}\n\n{"n": 1, "at": null, "x": 1.5e3}\n'
    frame = read_table(written(rows))
    assert list(frame) == ["n", "at.town", "ok", "x"]
    assert frame.iloc[0, :3].tolist() == [9007199254740993, "\ufffd", "True"]
    assert frame.x[1] == 1500


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"a": 1}\n{"a": }\n', "line 2 is not valid JSON"),
        ('{"a": {"x": 1}, "b": {"x": 2}}', "its rows or its columns"),
        ('{"train": [{"x": 1}], "test": [{"x": 2}]}', "several tables"),
        ("[1, 2, 3]", "not a table"),
        ('```json\n[{"a": 1},\n{"a": 2}]\n```', "line 1 is not valid JSON"),
        ('[ // rows\n{"a": 1},\n{"a": 2}]', "line 1 is not valid JSON"),
        ("[]", "no rows"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=range(8),
)
def test_json_that_is_no_table_says_why(text, cause):
    with pytest.raises(TreelabError, match=cause):
        read_table(written(text))


def test_one_of_several_json_tables_can_be_chosen():
    assert read_table(written('{"train": [{"x": 1}], "test": [{"x": 2}]}'), sheet="test").x.tolist() == [2]


@pytest.mark.parametrize("header", ["[id],[name]", "<A>,<B>", "{a},b", "ORC,PAR1", "[1],[2]x", "BZh,CDF"])
def test_a_text_table_is_not_taken_for_another_format(header):
    assert len(read_table(written(f"{header}\n1,a\n2,b\n"), header=True)) == 2


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_labels_make_categories_only_where_every_code_has_one(write):
    labels = {"sex": {1: "man", 2: "woman"}, "age": {99: "refused"}}
    write(pd.DataFrame({"sex": [1, 2, 1], "age": [30, 99, 41]}), "data", variable_value_labels=labels)
    frame = read_table("data")
    assert frame.to_dict("list") == {"sex": ["man", "woman", "man"], "age": [30, 99, 41]}
    assert "99 ('refused')" in frame.attrs["notes"][0]
    assert read_table("data", na_values=["refused"]).age.isna().tolist() == [False, True, False]

    write(pd.DataFrame({"sex": [2, 3], "age": [99, 99]}), "new", variable_value_labels=labels)
    trained = table_of("data")
    sex, age = table_of("new").like([trained.column(0).field, trained.column(1).field])
    assert (sex.values.tolist(), age.values.tolist()) == ([1, -1], [99, 99])


def test_statas_short_floats_read_as_stata_shows_them():
    pd.DataFrame({"x": np.float32([4.3, np.nan])}).to_stata("data")
    assert read_table("data").x.dropna().tolist() == [4.3]


def test_a_missing_extra_is_named(monkeypatch):
    WRITERS["spss"]("data")
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(TreelabError, match=r"SPSS.*pip install pyreadstat"):
        read_table("data")


def zipped(name):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(name, "a,b\n1,2\n")
    return stream.getvalue()


REFUSED = {
    "libsvm": b"# made by hand\n+1 1:0.5 7:1e-3\n-1\n-1 qid:2 2:1 # a remark\n",
    "pickle": pickle.dumps(FRAME),
    "RData": gzip.compress(b"RDX3\nX\n\0\0\0\3"),
    "HDF5": b"\x89HDF\r\n\x1a\n\0",
    "zip archive": zipped("data.csv"),
    "Word": zipped("word/document.xml"),
    "bzip2": bz2.compress(b"a,b\n1,2\n"),
    "PDF": b"%PDF-1.7\n",
    "HTML": FRAME.to_html().encode(),
    "XML": b"<rows>\n<row a='1'/>\n</rows>\n",
    "treelab model": b'{\n"format": "treelab"}',
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_format_that_is_not_read_is_named(name):
    with pytest.raises(TreelabError, match=name) as raised:
        read_table(written(REFUSED[name]))
    assert "encoding" not in str(raised.value)


def test_a_separator_or_an_old_model_makes_any_text_a_table():
    path = written("1 12:30\n2 13:45\n")
    assert len(table_of(path, sep="space", header=False)) == len(table_of(path, first_rules=True, header=False)) == 2
    lines = written('{"a": 1, "b": 2}\n' * 3)
    assert "a" not in table_of(lines, first_rules=True).sheet.names
    assert Source.open(lines).sheet(ReadOptions(first_rules=True), ["a"]).names == ["a", "b"]


def test_a_folder_of_parquet_is_one_table_with_its_partitions():
    FRAME.to_parquet("table", partition_cols=["town"])
    Path("table/_SUCCESS").touch()
    frame = read_table("table")
    assert list(frame) == ["town", "age", "y"]
    assert (frame.town.tolist(), frame.y.tolist()) == (["Ely", "Ely", "Rye", "Rye"], list("aabb"))

    sha256 = table_of("table").origin.sha256
    shutil.copytree("table", "copy")
    assert table_of("copy").origin.sha256 == sha256
    Path("copy/town=Ely").rename("copy/town=Ash")
    assert table_of("copy").origin.sha256 != sha256


@pytest.mark.parametrize(
    ("add", "cause"),
    [
        (lambda: FRAME.to_csv("table/b.csv"), "b.csv is not one"),
        (lambda: FRAME.assign(z=1).to_parquet("table/b.parquet"), "only one of them has 'z'"),
        (lambda: FRAME.assign(y=1).to_parquet("table/b.parquet"), "disagree"),
        (lambda: Path("table/_delta_log").mkdir(), "Delta Lake"),
    ],
)
def test_a_folder_that_is_not_one_table_is_refused(add, cause):
    Path("table").mkdir()
    FRAME.to_parquet("table/a.parquet")
    add()
    with pytest.raises(TreelabError, match=cause):
        read_table("table")


def stored(column, **options):
    parquet.write_table(pa.table({"x": column}), "x.parquet", **options)
    return "x.parquet"


def test_old_timestamps_do_not_wrap_round_but_for_old_models():
    path = stored([datetime(9999, 12, 31)], use_deprecated_int96_timestamps=True)
    assert read_table(path).x[0].year == 9999
    assert table_of(path, first_rules=True).sheet.cells[0].texts(0, 1)[0].startswith("1816")


@pytest.mark.parametrize("start", [10**17, 10**30])
def test_long_decimals_stay_apart(start):
    column = pa.array([Decimal(start + 1), Decimal(start + 2), None], pa.decimal128(38, 2))
    assert read_table(stored(column)).x.nunique() == 2


@pytest.mark.parametrize(("kind", "most"), [(pa.date32(), 2**31 - 1), (pa.timestamp("us", "Asia/Tokyo"), 2**63 - 1)])
def test_infinite_dates_keep_their_ends(kind, most):
    frame = read_table(stored(pa.array([-most, 0, most, None], kind)))
    assert [moment.date() for moment in frame.x[:3]] == [date.min, date(1970, 1, 1), date.max]
    assert "2 dates" in frame.attrs["notes"][0]


@pytest.mark.parametrize(("value", "clock"), [(time(1, 30), Clock.TIME), (timedelta(minutes=90), Clock.DURATION)])
def test_time_columns_are_seconds(value, clock):
    column = table_of(stored([value, None])).column(0)
    assert (column.field.clock, column.values[0], column.missing) == (clock, 5400, 1)


def long_texts():
    return pa.array(["x" * 100_000] * 300)


SWELLING = {
    "rows": lambda: stored(np.zeros(3_000_000, np.int8)),
    "text": lambda: stored(long_texts()),
    "differences": lambda: stored(long_texts(), use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY"),
    "lists": lambda: stored(pa.ListArray.from_arrays([0, 300], long_texts())),
    "feather": lambda: long_texts().to_pandas().to_frame("x").to_feather("x", compression="zstd") or "x",
    "json": lambda: written("".join(f'{{"k{row}": 1}}\n' for row in range(2000))),
    "arff": lambda: written("@relation r\n" + "@attribute a real\n" * 2000 + "@data\n" + "{}\n" * 2000),
}


@pytest.mark.parametrize("kind", SWELLING)
def test_a_small_file_that_would_swell_is_refused(kind, monkeypatch):
    monkeypatch.setattr(size, "free_memory", lambda: 50_000_000)
    path = Path(SWELLING[kind]())
    assert path.stat().st_size < 200_000
    with pytest.raises(TreelabError, match="too large"):
        read_table(path)


def test_a_file_of_nothing_but_repeats_is_refused_however_much_memory_is_free(monkeypatch):
    monkeypatch.setattr(size, "free_memory", lambda: 10**15)
    column = pa.DictionaryArray.from_arrays(np.zeros(3000, np.int32), ["x" * 1_000_000])
    with pytest.raises(TreelabError, match="would expand to 3,000 MB"):
        read_table(stored(column, compression="zstd", store_schema=False))
