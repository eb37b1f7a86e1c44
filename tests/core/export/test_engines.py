"""The SQL export gives the model's answers on a table as each engine loads it, or else the query fails."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from engines import Duck, Lite, MySql, Postgres, sql_of
from making import TITANIC, as_csv, experiment_of, written
from treelab.core.models.model import fit

ZONED = ["2021-03-01T10:00:00+02:00", "2021-03-01T09:00:00Z", "2021-03-01T05:00:00-05:00", "2021-03-02T01:00:00+14:00"]
DAYS = ["2020-12-31", "2021-01-02", "2021-02-01", "2021-11-13", ""]
TIMES = ["2021-03-01T10:00:00", "2021-03-01 10:00:01.5", "2021-03-01T11:30:00", "2021-04-02 00:00:00"]
CODES = {"categorical": ["c"]}


class Case:
    """A column whose every value has a class of its own, so that any misreading shows."""

    def __init__(self, cells, **values):
        self.cells = cells * 2
        self.path = written(
            as_csv([["pad", "c", "y"], *([0, cell, f"class {cell}"] for cell in self.cells)]).replace('""', "")
        )
        values = {"target": "y", "features": ["c"], "header": True, "sep": ",", "prune": "none"} | values
        experiment = experiment_of(self.path, **values)
        self.model = model = fit(experiment.training_set)
        self.reading = experiment.choices.reading
        self.wanted = [model.schema.classes[code] for code in model.predict(model.read(experiment.table)[0])]
        assert len(set(self.wanted)) > 1

    def said(self, engine, dialect):
        sql = sql_of(self.model, dialect=dialect, reading=self.reading)
        return engine.column(f"SELECT place, prediction FROM ({sql}) AS scored", "prediction")

    def check(self, engine, kind, cells=None, wanted=None):
        engine.load({"c": kind}, [[cell or None] for cell in cells or self.cells])
        for dialect in engine.dialects:
            assert self.said(engine, dialect) == (wanted or self.wanted), (kind, dialect)

    def check_refusal(self, engine, kind, cells=None):
        engine.load({"c": kind}, [[cell or None] for cell in cells or self.cells])
        for dialect in engine.dialects:
            with pytest.raises(Exception, match=engine.refusal):
                self.said(engine, dialect)

    def check_as_duckdb_guesses(self, duck):
        duck.load_csv(self.path)
        for dialect in duck.dialects:
            assert self.said(duck, dialect) == self.wanted, dialect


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
# MySQL's own types for some of the readable cells.
IN_MYSQL = {
    "bits": ["BOOLEAN"],
    "numbers": ["DOUBLE", "FLOAT", "DECIMAL(9, 2)"],
    "a number for a blank": ["DECIMAL(9, 2)"],
    "codes": ["DECIMAL(9, 2)", "DOUBLE"],
    "leading zeros": ["INT", "DECIMAL(9, 2)"],
    "times of day": ["TIME"],
    "times with seconds": ["TIME(1)"],
    "long durations": ["TIME"],
    "times as categories": ["TIME"],
    "spellings": ["VARCHAR(9) CHARACTER SET latin1", "CHAR(9)"],
    "days": ["DATE", "DATETIME", "TIMESTAMP NULL"],
    "times": ["DATETIME(6)"],
    "days as categories": ["DATE"],
}


@pytest.mark.parametrize("name", READABLE)
def test_each_engine_agrees_with_the_model(engine, name):
    cells, values, kinds, sqlite_kinds = READABLE[name]
    own_kinds = {Lite: sqlite_kinds, Duck: kinds, Postgres: kinds, MySql: IN_MYSQL.get(name, [])}
    case = Case(cells, **values)
    for kind in ["TEXT", *own_kinds[type(engine)]]:
        case.check(engine, kind)
    if isinstance(engine, Duck):
        case.check_as_duckdb_guesses(engine)


@pytest.mark.parametrize("name", UNREADABLE)
def test_what_cannot_be_read_stops_the_query(engine, name):
    cells, values, kind = UNREADABLE[name]
    case = Case(cells, **values)
    case.check_refusal(engine, kind)
    if kind != "TEXT":
        case.check(engine, "TEXT")


@pytest.mark.parametrize("word", ["---", "E5", "1-2", "1.2.3", "5 kg"])
def test_no_word_is_taken_for_the_number_that_it_begins_with(engine, word):
    Case(["1", "5", ""]).check_refusal(engine, "TEXT", [word])


@pytest.mark.parametrize("engine", ["lite", "my_sql"], indirect=True)
def test_infinity_is_never_taken_for_zero(engine):
    Case(["1", "5", ""]).check_refusal(engine, "TEXT", ["inf"])


def test_an_empty_text_is_a_blank(engine):
    for cells in (["1", "5", ""], ["red", "blue", ""], DAYS):
        case = Case(cells)
        engine.load({"c": "TEXT"}, [[cell] for cell in case.cells])
        assert case.said(engine, engine.name) == case.wanted


@pytest.mark.parametrize("words", [("yes", "no"), ("T", "F"), ("Y", "N"), ("True", "False")])
def test_yes_and_no_as_1_and_0(engine, words):
    case = Case([*words, ""])
    for kind in ("INT", "REAL", "BOOLEAN"):
        case.check(engine, kind, ["1", "0", ""] * 2)


def test_yes_and_no_as_bits_in_mysql(my_sql):
    for cells in (["yes", "no", ""], ["1", "0", ""]):
        case = Case(cells, **CODES)
        my_sql.load({"c": "BIT(1)"}, [[1], [0], [None]] * 2)
        assert case.said(my_sql, "mysql") == case.wanted


def test_bits_that_duckdb_holds_as_booleans(duck):
    Case(["1", "0", ""]).check(duck, "BOOLEAN")


def test_whole_numbers_that_a_float_would_merge(engine):
    case = Case([str(2**60 + step) for step in range(3)])
    case.check(engine, "BIGINT")
    if isinstance(engine, Lite | MySql):
        case.check(engine, "TEXT")
    else:
        with pytest.raises(Exception, match=r"text \+ integer|\+\(VARCHAR"):
            case.check(engine, "TEXT")


def test_a_short_float_on_the_cut(engine):
    """C4.5 cuts at a value of the data, which a short float may hold as a little more."""
    case = Case(["0.1", "0.3", "1.1", "1234567", "1234568"], algorithm="c45", min_samples_leaf=1)
    engine.load({"c": "FLOAT4"}, [[cell] for cell in case.cells])
    assert case.said(engine, engine.name) == case.wanted


def test_a_batch_with_only_yes_and_no_of_three_answers(duck):
    case = Case(["yes", "no", "maybe"])
    case.check(duck, "BOOLEAN", ["yes", "no"], case.wanted[:2])


def test_a_capital_that_training_never_saw(engine):
    case = Case(["école", "lycée", ""])
    case.check(engine, "TEXT", ["ÉCOLE", "LYCÉE"], case.wanted[:2])


def test_accents_and_kept_cases_stay_apart(engine):
    Case(["resume", "résumé", "resumé", "ss", "😀", "😁", ""]).check(engine, "TEXT")
    case = Case(["ab", "AB", "Ab", ""], keep_case=True)
    case.check(engine, "TEXT")
    case.check(engine, "TEXT", ["AB  ", "aB"], [case.wanted[1], case.wanted[3]])


def test_backslashes_and_quotes(engine):
    Case(["a\\", "a\\n", "a\\'", "a%", "an", ""]).check(engine, "TEXT")


@pytest.mark.parametrize(
    "setting",
    ["SET sql_mode = 'NO_BACKSLASH_ESCAPES'", "SET sql_mode = 'ANSI'", "SET collation_connection = utf8mb4_unicode_ci"],
)
def test_mysql_in_any_mode(my_sql, setting):
    case = Case(["a\\", "a\\n", "é", "e", ""])
    my_sql.load({"c": "TEXT"}, [[cell] for cell in case.cells])
    my_sql.run(setting)
    assert case.said(my_sql, "mysql") == case.wanted


@pytest.mark.parametrize("zone", ["UTC", "America/New_York", "Asia/Kathmandu"])
def test_zoned_times_in_any_session(duck, zone):
    duck.run(f"SET TimeZone = '{zone}'")
    Case(ZONED).check_as_duckdb_guesses(duck)


def test_days_first_as_duckdb_loads_them(duck):
    cells, _, _ = UNREADABLE["days first"]
    Case(cells).check_as_duckdb_guesses(duck)
    as_categories = Case([*cells, ""], **CODES)
    as_categories.check(duck, "TEXT")
    with pytest.raises(duckdb.Error, match="must be loaded as text"):
        as_categories.check_as_duckdb_guesses(duck)


@pytest.mark.parametrize("style", ["ISO", "SQL, DMY", "SQL, MDY", "German", "Postgres"])
def test_postgres_in_any_date_style_and_zone(postgre_sql, style):
    postgre_sql.run(f"SET DateStyle = '{style}'")
    for cells, kind in [(DAYS, "DATE"), (TIMES, "TIMESTAMP"), (ZONED, "TIMESTAMPTZ")]:
        for zone in ("UTC", "Asia/Kathmandu"):
            postgre_sql.run(f"SET TimeZone = '{zone}'")
            Case(cells).check(postgre_sql, kind)


@pytest.mark.parametrize("dialect", [None, "duckdb"])
def test_a_large_table_gains_one_column_and_keeps_its_order(dialect):
    experiment = experiment_of(TITANIC, max_depth=3, features=["Sex", "Age"])
    model = fit(experiment.training_set)
    wanted = model.predict(model.read(experiment.table)[0]).tolist()
    copies = 400
    table = pd.concat([pd.read_csv(TITANIC)[["Sex", "Age"]]] * copies)
    with duckdb.connect(config={"threads": 4}) as duck:
        duck.from_df(table).create("data")
        scored = duck.sql(sql_of(model, dialect=dialect)).df()
    assert list(scored) == ["Sex", "Age", "prediction"]
    assert np.array_equal(scored.prediction, wanted * copies)
