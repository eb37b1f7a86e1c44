"""The SQL export gives the model's answers on a table as each engine loads it, or else the query fails."""

import csv
import io
import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest
from making import TITANIC, as_csv, experiment_of, written
from treelab.core.export import FORMATS, ExportRequest, export
from treelab.core.models.model import fit

ZONED = ["2021-03-01T10:00:00+02:00", "2021-03-01T09:00:00Z", "2021-03-01T05:00:00-05:00", "2021-03-02T01:00:00+14:00"]
DAYS = ["2020-12-31", "2021-01-02", "2021-02-01", "2021-11-13", ""]
TIMES = ["2021-03-01T10:00:00", "2021-03-01 10:00:01.5", "2021-03-01T11:30:00", "2021-04-02 00:00:00"]
CODES = {"categorical": ["c"]}


class Case:
    """A column whose every value has a class of its own, so that any misreading shows."""

    def __init__(self, cells, **values):
        rows = [[place, cell, f"class {cell}"] for place, cell in enumerate(cells * 2)]
        self.path = written(as_csv([["place", "c", "y"], *rows]).replace('""', ""))
        experiment = experiment_of(self.path, target="y", features=["c"], header=True, sep=",", prune="none", **values)
        model = fit(experiment.training_set)
        self.wanted = [model.schema.classes[code] for code in model.predict(model.read(experiment.table)[0])]
        assert len(set(self.wanted)) > 1
        self.sql = export(ExportRequest(model, reading=experiment.choices.reading), FORMATS["sql"]).data.decode()

    def in_sqlite(self, kind):
        """TEXT is what the shell's .import gives, with '' for an empty cell."""
        with closing(sqlite3.connect(":memory:")) as lite, self.path.open(encoding="utf-8") as stream:
            lite.execute(f"CREATE TABLE data (place, c {kind}, y)")
            lite.executemany("INSERT INTO data VALUES (?, ?, ?)", list(csv.reader(stream))[1:])
            return [row[-1] for row in lite.execute(self.sql)]

    def in_duckdb(self, kind=None, zone="UTC"):
        with duckdb.connect(config={"threads": 1}) as duck:
            duck.execute(f"SET TimeZone = '{zone}'")
            duck.read_csv(str(self.path), header=True, **({"dtype": {"c": kind}} if kind else {})).create("data")
            return [row[0] for row in duck.execute(f"SELECT prediction FROM ({self.sql}) ORDER BY place").fetchall()]

    def in_postgres(self, psql, kind, setting=""):
        return psql(
            f"CREATE TEMP TABLE data (place INT, c {kind}, y TEXT);\n\\copy data FROM '{self.path}' CSV HEADER\n"
            f"{setting}; SELECT prediction FROM ({self.sql}) AS scored ORDER BY place"
        )


# The cells, the options, and types that the column may have in DuckDB and PostgreSQL and, after those, in SQLite.
READABLE = {
    "yes and no": (["yes", "no", ""], {}, ["BOOLEAN"], []),
    "T and F": (["T", "F", ""], {}, ["BOOLEAN"], []),
    "Y and N": (["Y", "N", ""], {}, ["BOOLEAN"], []),
    "True and False": (["True", "False", ""], {}, ["BOOLEAN"], []),
    "bits": (["1", "0", ""], {}, ["INT"], ["INT"]),
    "numbers": (["-3", "2.5", "9", "10", "1e3", ""], {}, ["DOUBLE PRECISION", "REAL", "DECIMAL(9, 2)"], ["REAL"]),
    "NaN": (["1.5", "NaN", "2.5", "7"], {}, ["DOUBLE PRECISION"], ["REAL"]),
    "blank words": (["1", "NA", "20", "?", " 3 ", "null", "-", "#N/A"], {}, [], ["REAL"]),
    "a number for a blank": (["-5", "-999", "3.5", ""], {"na_values": ["-999"]}, ["DECIMAL(9, 2)"], ["REAL"]),
    "codes": (["1", "2", "10", "2.5", "0", ""], CODES, ["DECIMAL(9, 2)", "DOUBLE PRECISION"], ["REAL"]),
    "leading zeros": (["007", "010", "100", ""], CODES, ["INT", "DECIMAL(9, 2)"], ["INT", "REAL"]),
    "times of day": (["9:30", "10:00", "17:45"], {}, ["TIME"], []),
    "times with seconds": (["9:30:05", "09:30:06.5", "17:45", ""], {}, ["TIME"], []),
    "long durations": (["2:50:00", "26:00:00", "100:00:01", ""], {}, ["INTERVAL"], []),
    "minutes and seconds": (["3:45", "59:10.5", "1:02:03", ""], {}, [], []),
    "times as categories": (["9:30", "10:00", "17:45"], CODES, ["TIME"], []),
    "limits": (["<0.5", "0.5", "7", "50", ">50", "60+"], {}, [], ["REAL"]),
    "yes in several ways": (["Y", "Yes", "N", "no", ""], {}, ["BOOLEAN"], []),
    "spellings": (["École", "ÉCOLE", "red\t", "Red", "blue", "NA"], {}, [], []),
    "days": (DAYS, {}, ["DATE", "TIMESTAMP"], ["DATE"]),
    "times": (TIMES, {}, ["TIMESTAMP"], []),
    "times in UTC": (["2021-03-01T10:00:00Z", "2021-03-01T11:00:00+00:00"], {}, ["TIMESTAMPTZ"], []),
    "days as categories": (DAYS, CODES, ["DATE"], []),
}
# The cells, the options, and a type in which they cannot be told for what they were.
UNREADABLE = {
    "thousands": (["1,200", "900", "15,000"], {}, "TEXT"),
    "money": (["$5", "$12", "$7"], {}, "TEXT"),
    "decimal commas": (["1,5", "1,7", "2,5"], {}, "TEXT"),
    "thousands with points": (["1.200", "900", "15.000"], {"decimal": ","}, "TEXT"),
    "days first": (["31/12/2020", "02/01/2021", "01/02/2021"], {}, "TEXT"),
    "zones": (ZONED, {}, "TEXT"),
    "codes that are one number": (["1.1", "1.10", "2"], CODES, "DOUBLE PRECISION"),
    "codes that differ by a zero": (["07", "7", "8"], CODES, "INT"),
    "codes too long for a float": ([str(10**18 + step) for step in range(3)], CODES, "DOUBLE PRECISION"),
}


@pytest.mark.parametrize("name", READABLE)
def test_sqlite_and_duckdb_agree_with_the_model(name):
    cells, values, kinds, sqlite_kinds = READABLE[name]
    case = Case(cells, **values)
    for kind in ["TEXT", *sqlite_kinds]:
        assert case.in_sqlite(kind) == case.wanted, kind
    for kind in [None, "TEXT", *kinds]:
        assert case.in_duckdb(kind, "America/New_York") == case.wanted, kind


@pytest.mark.parametrize("name", UNREADABLE)
def test_what_cannot_be_read_stops_the_query(name):
    cells, values, kind = UNREADABLE[name]
    case = Case(cells, **values)
    with pytest.raises(sqlite3.OperationalError, match="integer overflow"):
        case.in_sqlite(kind)
    with pytest.raises(duckdb.Error, match="treelab: c "):
        case.in_duckdb(kind)
    if kind != "TEXT":
        assert case.in_sqlite("TEXT") == case.in_duckdb("TEXT") == case.wanted


@pytest.mark.parametrize("words", [("yes", "no"), ("T", "F"), ("Y", "N"), ("True", "False")])
@pytest.mark.parametrize("kind", ["INT", "REAL"])
def test_sqlite_holds_yes_and_no_as_1_and_0(words, kind):
    case = Case([*words, ""])
    written("place,c,y\n" + "0,1,\n0,0,\n0,,\n" * 2)
    assert case.in_sqlite(kind) == case.wanted


def test_bits_that_duckdb_holds_as_booleans():
    case = Case(["1", "0", ""])
    assert case.in_duckdb("BOOLEAN") == case.wanted


def test_whole_numbers_that_a_float_would_merge():
    case = Case([str(2**60 + step) for step in range(3)])
    assert case.in_sqlite("TEXT") == case.in_sqlite("INT") == case.in_duckdb() == case.wanted
    with pytest.raises(duckdb.BinderException):
        case.in_duckdb("TEXT")


def test_a_batch_with_only_yes_and_no_of_three_answers():
    case = Case(["yes", "no", "maybe"])
    written("place,c,y\n0,yes,\n1,no,\n")
    assert case.in_duckdb() == case.wanted[:2]


@pytest.mark.parametrize("word", ["---", "E5", "1-2", "1.2.3", "5 kg", "inf"])
def test_sqlite_takes_no_word_for_the_number_that_it_begins_with(word):
    case = Case(["1", "5", ""])
    written(f"place,c,y\n0,{word},\n")
    with pytest.raises(sqlite3.OperationalError, match="integer overflow"):
        case.in_sqlite("TEXT")


def test_a_capital_that_training_never_saw():
    case = Case(["école", "lycée", ""])
    written("place,c,y\n0,ÉCOLE,\n1,LYCÉE,\n")
    assert case.in_sqlite("TEXT") == case.wanted[:2]


@pytest.mark.parametrize("zone", ["UTC", "America/New_York", "Asia/Kathmandu"])
def test_zoned_times_in_any_session(zone):
    case = Case(ZONED)
    assert case.in_duckdb(zone=zone) == case.wanted


def test_days_first_as_duckdb_loads_them():
    cells, _, _ = UNREADABLE["days first"]
    case = Case(cells)
    assert case.in_duckdb() == case.wanted
    as_categories = Case([*cells, ""], **CODES)
    assert as_categories.in_sqlite("TEXT") == as_categories.in_duckdb("TEXT") == as_categories.wanted
    with pytest.raises(duckdb.Error, match="must be loaded as text"):
        as_categories.in_duckdb()


def titanic_sql(**values):
    experiment = experiment_of(TITANIC, max_depth=3, **values)
    model = fit(experiment.training_set)
    wanted = model.predict(model.read(experiment.table)[0]).tolist()
    return export(ExportRequest(model), FORMATS["sql"]).data.decode(), wanted


def test_a_large_table_gains_one_column_and_keeps_its_order():
    sql, wanted = titanic_sql(features=["Sex", "Age"])
    copies = 400
    table = pd.concat([pd.read_csv(TITANIC)[["Sex", "Age"]]] * copies)
    with duckdb.connect(config={"threads": 4}) as duck:
        duck.from_df(table).create("data")
        scored = duck.sql(sql).df()
    assert list(scored) == ["Sex", "Age", "prediction"]
    assert np.array_equal(scored.prediction, wanted * copies)


@pytest.fixture(scope="module")
def psql():
    """Runs a script on a server of the tests' own, which listens only on a socket in its folder."""
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if initdb is None:
        pytest.skip("PostgreSQL's server is not installed")
    programs = Path(initdb).resolve().parent
    # The server refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
    with tempfile.TemporaryDirectory() as folder:

        def manage(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)

        def run(script):
            command = [programs / "psql", "-XqAt", "-v", "ON_ERROR_STOP=1", "-h", folder, "-U", "tests", "postgres"]
            done = subprocess.run(command, input=script, env=environment, capture_output=True, encoding="utf-8")
            if done.returncode:
                raise RuntimeError(done.stderr)
            return done.stdout.removesuffix("\n").split("\n")

        if user:
            shutil.chown(folder, user)
        manage("initdb", "-U", "tests", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        manage("pg_ctl", "start", "-w", "-l", f"{folder}/log", "-o", f"-k {folder} -c listen_addresses=''")
        try:
            yield run
        finally:
            manage("pg_ctl", "stop", "-m", "immediate")


@pytest.mark.parametrize("name", READABLE)
def test_postgres_agrees_with_the_model(psql, name):
    cells, values, kinds, _ = READABLE[name]
    case = Case(cells, **values)
    for kind in ["TEXT", *kinds]:
        assert case.in_postgres(psql, kind) == case.wanted, kind


@pytest.mark.parametrize("name", UNREADABLE)
def test_postgres_names_what_it_cannot_read(psql, name):
    cells, values, kind = UNREADABLE[name]
    with pytest.raises(RuntimeError, match="treelab: c "):
        Case(cells, **values).in_postgres(psql, kind)


@pytest.mark.parametrize("style", ["ISO", "SQL, DMY", "SQL, MDY", "German", "Postgres"])
def test_postgres_in_any_date_style_and_zone(psql, style):
    for cells, kind in [(DAYS, "DATE"), (TIMES, "TIMESTAMP"), (ZONED, "TIMESTAMPTZ")]:
        case = Case(cells)
        for zone in ("UTC", "Asia/Kathmandu"):
            setting = f"SET DateStyle = '{style}'; SET TimeZone = '{zone}'"
            assert case.in_postgres(psql, kind, setting) == case.wanted, (kind, zone)


@pytest.mark.parametrize("values", [{"missing": "fractional"}, {"missing": "surrogate"}, {"forest": 3}], ids=str)
def test_postgres_blends_and_follows_surrogates(psql, values):
    sql, wanted = titanic_sql(**values)
    header = next(csv.reader(io.StringIO(TITANIC.read_text("utf-8"))))
    columns = ", ".join(f'"{name}" TEXT' for name in header)
    load = f"CREATE TEMP TABLE data ({columns});\n\\copy data FROM '{TITANIC}' CSV HEADER\n"
    assert psql(f"{load}SELECT prediction FROM ({sql}) AS scored") == list(map(str, wanted))
