"""The four engines that the SQL export is run on, behind one face."""

import sqlite3
from contextlib import closing

import duckdb
import pytest
from treelab.core.export import FORMATS, ExportRequest, export


def sql_of(model, **options):
    return export(ExportRequest(model, **options), FORMATS["sql"]).data.decode()


class Engine:
    quote = '"'
    placeholder = "?"
    # What its error says when the query meets a cell that it cannot read.
    refusal = "treelab: c "

    def __init__(self, cursor):
        self.cursor = cursor

    @property
    def dialects(self):
        return [None, self.name]

    def run(self, sql):
        self.cursor.execute(sql)

    def load(self, kinds, rows):
        """Makes the table `data`, with the column `place` and then one of each name and type."""
        names = [self.quote + name.replace(self.quote, self.quote * 2) + self.quote for name in kinds]
        columns = ", ".join(f"{name} {kind}" for name, kind in zip(names, kinds.values(), strict=True))
        self.run("DROP TABLE IF EXISTS data")
        self.run(f"CREATE TABLE data (place INT, {columns})")
        one_row = f"({', '.join([self.placeholder] * (len(kinds) + 1))})"
        cells = [cell for place, row in enumerate(rows) for cell in (place, *row)]
        self.cursor.execute(f"INSERT INTO data VALUES {', '.join([one_row] * len(rows))}", cells)

    def columns(self, sql):
        """The result by column, with the rows in their places."""
        self.run(sql)
        names = [column[0] for column in self.cursor.description]
        rows = sorted(self.cursor.fetchall(), key=lambda row: row[0])
        return {name: [row[index] for row in rows] for index, name in enumerate(names)}

    def column(self, sql, name):
        return self.columns(sql)[name]


class Lite(Engine):
    name = "sqlite"
    refusal = "integer overflow"


class Duck(Engine):
    name = "duckdb"

    def load_csv(self, path):
        """With the types that DuckDB guesses."""
        self.run("DROP TABLE IF EXISTS data")
        self.cursor.read_csv(str(path), header=True).project("ROW_NUMBER() OVER () AS place, *").create("data")


class Postgres(Engine):
    name = "postgres"
    placeholder = "%s"


class MySql(Engine):
    name = "mysql"
    quote = "`"
    placeholder = "%s"
    dialects = ("mysql",)


@pytest.fixture
def lite():
    with closing(sqlite3.connect(":memory:")) as connection:
        yield Lite(connection.cursor())


@pytest.fixture
def duck():
    with duckdb.connect(config={"threads": 1}) as connection:
        connection.execute("SET TimeZone = 'America/New_York'")
        yield Duck(connection)


@pytest.fixture
def postgre_sql(postgres):
    return Postgres(postgres.cursor())


@pytest.fixture
def my_sql(mysql):
    return MySql(mysql.cursor())


@pytest.fixture(params=["lite", "duck", "postgre_sql", "my_sql"])
def engine(request):
    return request.getfixturevalue(request.param)
