import gzip
import io
import json
import sqlite3
import sys
import threading
from contextlib import closing
from pathlib import Path

import duckdb
import pandas as pd
import pytest
from making import output_of, treelab
from treelab.core import TreelabError, read_table
from treelab.core.base.progress import Cancelled, Monitor
from treelab.core.experiment import model_file
from treelab.core.io.formats.database.parsing import redefined
from treelab.core.io.options import ReadOptions
from treelab.core.io.table import Table
from treelab.core.io.trained import Trained

ROWS = "CREATE TABLE data (x INTEGER, y TEXT); INSERT INTO data VALUES (1, 'a'), (2, 'a'), (3, 'b'), (4, 'b');"


def database(script, name="d.sqlite"):
    if name.endswith("duckdb"):
        with duckdb.connect(name) as connection:
            connection.execute(script)
    else:
        with closing(sqlite3.connect(name)) as connection:
            connection.executescript(script)
    return name


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(params=["d.sqlite", "d.duckdb"])
def name(request):
    return request.param


@pytest.fixture(params=["d.sqlite", "d.duckdb", "d.csv", "d.parquet"])
def source(request):
    frame = pd.DataFrame({"x": [1, 2, 3, 4], "y": list("aabb")})
    if request.param == "d.csv":
        frame.to_csv("d.csv", index=False)
    elif request.param == "d.parquet":
        frame.to_parquet("d.parquet")
    else:
        database(ROWS, request.param)
    return request.param


def test_types_are_those_of_the_same_csv(name):
    database(
        "CREATE TABLE t (n BIGINT, f DOUBLE, s TEXT, d DATE, e TEXT); INSERT INTO t VALUES "
        "(9007199254740993, 1.5, 'é', '2020-01-02', NULL), (NULL, NULL, NULL, NULL, NULL), "
        "(2, 2, 'b', '2021-03-04', NULL)",
        name,
    )
    Path("t.csv").write_text("n,f,s,d,e\n9007199254740993,1.5,é,2020-01-02,\nNA,,,,\n2,2,b,2021-03-04,\n", "utf-8")
    pd.testing.assert_frame_equal(read_table(name), read_table("t.csv"))


def test_mixed_cells_and_blobs():
    database("CREATE TABLE t (m, b); INSERT INTO t VALUES (1, x'ff00'), ('', NULL), (2.5, x'61')")
    pd.DataFrame({"m": [1, None, 2.5], "b": [b"\xff\0", None, b"a"]}).to_parquet("t.parquet")
    pd.testing.assert_frame_equal(read_table("d.sqlite"), read_table("t.parquet"))


def test_the_largest_table_is_taken_unless_one_is_named(name):
    database(ROWS + 'CREATE TABLE "a ""b" AS SELECT 7 AS z; CREATE VIEW v AS SELECT *, x AS w FROM data', name)
    frame = read_table(name)
    assert list(frame) == ["x", "y"] and "'v' (a view)" in frame.attrs["notes"][0]
    assert list(read_table(name, sheet='a "b')) == ["z"]
    assert list(read_table(name, sheet="v")) == ["x", "y", "w"]
    with pytest.raises(TreelabError, match="no table 'dta'"):
        read_table(name, sheet="dta")


def test_gzipped_and_damaged(name):
    data = Path(database(ROWS, name)).read_bytes()
    Path("zipped").write_bytes(gzip.compress(data))
    assert len(read_table("zipped")) == 4
    Path("cut").write_bytes(data[:200])
    with pytest.raises(TreelabError, match=r"can be read|cannot read"):
        read_table("cut")


def test_commits_in_a_log_are_read_and_left_there(name):
    is_sqlite = name.endswith("sqlite")
    with closing(sqlite3.connect(name, isolation_level=None) if is_sqlite else duckdb.connect(name)) as writer:
        if is_sqlite:
            writer.execute("PRAGMA journal_mode = WAL")
        for statement in ROWS.split(";")[:2]:
            writer.execute(statement)
        before = files()
        assert len(read_table(name)) == 4
        assert files() == before
    assert len(read_table(name)) == 4


def test_a_query_filters_and_derives(source):
    frame = read_table(source, query="SELECT *, x * 2 AS twice, y AS x FROM data WHERE x > 2;")
    assert frame.to_dict("list") == {"x": [3, 4], "y": ["b", "b"], "twice": [6, 8], "x_2": ["b", "b"]}


def test_a_query_sees_text_as_treelab_reads_it():
    Path("t.csv").write_text("p;d;z\n1,5;31/01/2020;007\n2,5;01/02/2021;NA\n", "utf-8")
    frame = read_table("t.csv", query="SELECT p * 2 AS p, year(d) AS y, coalesce(z, 'no') AS z FROM data")
    assert frame.to_dict("list") == {"p": [3, 5], "y": [2020, 2021], "z": ["007", "no"]}


def test_an_interval_is_a_duration():
    frame = read_table(database(ROWS, "d.duckdb"), query="SELECT to_hours(x * 24) AS t FROM data")
    assert frame["t"].tolist() == [pd.Timedelta(days=days) for days in (1, 2, 3, 4)]


def test_a_search_index_is_not_taken_for_the_table():
    database(ROWS + "CREATE VIRTUAL TABLE f USING fts5(a); INSERT INTO f VALUES ('a'), ('b'), ('c'), ('d'), ('e')")
    assert list(read_table("d.sqlite")) == ["x", "y"]
    assert len(read_table("d.sqlite", sheet="f")) == 5


def test_a_test_file_goes_through_the_query():
    database(ROWS.replace("(1, 'a')", "(0, 'a'), (7, 'b'), (8, 'b')"), "later.sqlite")
    query = "SELECT x * 1.5 AS z, y FROM data WHERE x > 0"
    report = output_of("fit", database(ROWS), "--query", query, "--test", "later.sqlite", "--json")
    assert json.loads(report)["test"]["rows"] == 5


def test_sqlite_has_its_table_functions():
    assert len(read_table(database(ROWS), query="SELECT value FROM json_each('[1, 2]')")) == 2


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM data",
        "SELECT * FROM data; DROP TABLE data",
        "ATTACH 'new.db' AS data",
        "VACUUM INTO 'data.db'",
        "PRAGMA user_version = 3 -- data",
        "COPY data TO 'new.csv'",
        "SELECT load_extension('data')",
        "SELECT * FROM data, read_csv('other.csv')",
        "SELECT * FROM data, 'other.csv'",
        "SELECT * FROM data, glob('*')",
        "SELECT * FROM data, enable_logging(storage = 'file', storage_path = 'logs')",
        "SELECT * FROM data, enable_profiling(format = 'json', save_location = 'profile.json')",
        "-- data",
    ],
)
def test_a_query_can_only_read_its_source(source, query):
    Path("other.csv").write_text("a,b\n1,2\n", "utf-8")
    before = files()
    with pytest.raises(TreelabError, match="query"):
        read_table(source, query=query)
    assert files() == before


def test_bad_queries_say_why(source):
    with pytest.raises(TreelabError, match=r"query failed: .*nope.*Tables: 'data'"):
        read_table(source, query="SELECT nope FROM data")
    with pytest.raises(TreelabError, match="gives no rows"):
        read_table(source, query="SELECT * FROM data WHERE x > 9")


def test_an_endless_query_can_be_cancelled(name):
    database(ROWS, name)
    monitor = Monitor()
    threading.Timer(0.3, setattr, (monitor, "cancelled", True)).start()
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT count(*) FROM n"
    with monitor.watching(), pytest.raises(Cancelled):
        read_table(name, query=endless)


def test_only_sqlite_works_without_the_extra(monkeypatch):
    Path("t.csv").write_text("x,y\n1,2\n", "utf-8")
    monkeypatch.setitem(sys.modules, "duckdb", None)
    assert len(read_table(database(ROWS), query="SELECT * FROM data")) == 4
    with pytest.raises(TreelabError, match="pip install duckdb"):
        read_table("t.csv", query="SELECT * FROM data")


def test_a_url_is_refused_without_its_password():
    with pytest.raises(TreelabError, match="mysql://") as refusal:
        read_table("mysql://ann:secret@host.invalid/shop")
    assert "secret" not in str(refusal.value)
    done = treelab("mysql://ann:secret@host.invalid/shop")
    assert (done.returncode, "secret" in str(done.stderr), "mysql://" in str(done.stderr)) == (2, False, True)


@pytest.mark.parametrize(
    "arguments",
    [
        ["sample:iris", "mysql://ann:secret@host.invalid/shop"],
        ["sample:iris", "-o", "postgresql+psycopg2://ann:secret@host.invalid/shop"],
        ["sample:iris", "--max-depth=jdbc:postgresql://host.invalid/shop?user=ann&password=secret"],
        ["host=host.invalid dbname=shop password=secret"],
        ["Server=host.invalid;Uid=ann;Pwd=secret"],
    ],
)
def test_no_address_is_quoted_with_its_password_wherever_it_stands(arguments):
    done = treelab("fit", *arguments)
    assert done.returncode == 2
    assert "PostgreSQL" in done.stderr
    assert "secret" not in done.stderr


def test_a_web_address_can_be_a_class():
    Path("t.csv").write_text("x,y\n" + "1,https://a.invalid/@ann\n2,none\n" * 3, "utf-8")
    assert treelab("fit", "t.csv", "--target", "y", "--event", "https://a.invalid/@ann").returncode == 0


def test_predict_runs_the_models_query_unless_given_another(source):
    query = "SELECT x * 10 AS x, y FROM data"
    output_of("fit", source, "--query", query, "--target", "y", "--features", "x", "--prune", "none", "-o", "m.treelab")

    def predicted(*options):
        return "".join(pd.read_csv(io.StringIO(output_of("predict", "m.treelab", source, *options)))["prediction"])

    assert predicted() == "aabb"
    assert predicted("--query", "none") == "aaaa"
    assert predicted("--query", query + " WHERE x > 3") == "b"


def test_a_file_that_the_query_does_not_fit():
    Path("new.csv").write_text("x,z\n1,2\n3,4\n", "utf-8")

    def read(query, *features):
        return Table.like_training(Path("new.csv"), Trained(ReadOptions(query=query), features, 0))

    table = read("SELECT x, x * 2 AS z, y FROM t WHERE x > 1", "x", "z")
    assert len(table) == 2 and table.sheet.notes[-1].code == "query-not-run"
    with pytest.raises(TreelabError, match="lacks 'w'"):
        read("SELECT x * 2 AS w FROM t", "w")
    with pytest.raises(TreelabError, match="changes 'x'"):
        read("SELECT x * 2 AS x FROM t", "x")


def test_a_redefined_column_is_told_from_a_plain_one():
    for columns in ("ln(x) AS x", 'ln(x) "x", y', "x * y x", "x / 2 x"):
        assert redefined(f"SELECT {columns} FROM t", "SQLite") == {"x"}
    for columns in ("x", "y, x", "y * x AS z, x", "t.x", "t.x AS x", "x /* ln(x) AS x, */", "y AS x"):
        assert redefined(f"SELECT {columns} FROM t WHERE x > 1", "SQLite") == set()


@pytest.mark.parametrize(
    "query, engine",
    [
        ("SELECT ln([X]) AS [x] FROM t; -- logs", "SQLite"),
        ("SELECT * REPLACE (x * 2 AS x) FROM t", "DuckDB"),
        ("SELECT x: x * 2 FROM t", "DuckDB"),
        ("SELECT z AS x FROM (SELECT ln(x) AS z FROM t) AS u", "PostgreSQL"),
        ("WITH u(x) AS (SELECT ln(x) FROM t) SELECT * FROM u", "PostgreSQL"),
        ("SELECT x::int FROM t", "PostgreSQL"),
        ("SELECT * FROM t UNION ALL SELECT x * 12, y FROM u", "SQLite"),
        ("SELECT x FROM t UNION ALL SELECT x FROM u UNION ALL (SELECT x * 12 FROM v)", "SQLite"),
    ],
)
def test_a_column_is_redefined_in_any_dialects_way(query, engine):
    assert "x" in redefined(query, engine)


def test_columns_that_are_changed_by_a_pattern_cannot_be_told():
    assert redefined("SELECT COLUMNS('x.*') * 12, y FROM t", "DuckDB") is None
    assert redefined("SELECT COLUMNS('x.*'), y FROM t UNION SELECT * FROM u", "DuckDB") == set()
    assert redefined("SELECT x, y FROM t UNION ALL BY NAME SELECT y, x FROM u", "DuckDB") == set()


def test_a_query_that_cannot_be_parsed_is_not_taken_to_change_nothing():
    Path("new.csv").write_text("x,z\n1,2\n3,4\n", "utf-8")
    with pytest.raises(TreelabError, match="no telling which columns"):
        Table.like_training(Path("new.csv"), Trained(ReadOptions(query="SELECT (x FROM t"), ["x"], 0))


def test_a_query_is_not_run_in_another_dialect():
    query = "SELECT x / 2 AS half, y FROM data"
    output_of("fit", database(ROWS), "--query", query, "--features", "half", "-o", "m.treelab")
    Path("labelled.csv").write_text("x,y\n3,b\n", "utf-8")
    with pytest.raises(TreelabError, match="written for SQLite, and DuckDB would run it"):
        Table.like_training(Path("labelled.csv"), model_file.load(Path("m.treelab")).trained)


def test_a_file_need_not_have_the_column_that_only_filtered_the_training_rows():
    Path("all.csv").write_text("x,year,y\n1,2020,a\n2,2021,a\n7,2020,b\n8,2021,b\n1,2022,b\n", "utf-8")
    output_of("fit", "all.csv", "--query", "SELECT * FROM data WHERE year < 2022", "-o", "m.treelab")
    Path("new.csv").write_text("name,x\nann,1\nbo,9\n", "utf-8")
    assert output_of("predict", "m.treelab", "new.csv").splitlines()[1:] == ["ann,1,a", "bo,9,b"]
