"""The engines that SQL is written for. sqlglot knows their syntax; here is what else the export must know of them."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from ..base.errors import unknown


class TypeTest(Enum):
    """How a query can find out whether a column holds text, without failing where it does not."""

    # A literal takes the type of the column beside it, and only text keeps its spelling.
    LITERAL = auto()
    # A number sorts before any text.
    ORDER = auto()
    # Only text has a character set.
    CHARSET = auto()


@dataclass(frozen=True)
class Dialect:
    name: str
    title: str
    # sqlglot's name for it.
    syntax: str
    # Whether treelab's tests run its SQL on the engine itself.
    is_run: bool = True
    # With none, the query stops wherever the column's type would matter.
    type_tests: tuple[TypeTest, ...] = ()
    # Whether a table within a subquery may refer to the outer query's row. If not, it must drop columns.
    nests: bool = True
    # Whether SELECT * can leave columns out.
    drops_columns: bool = False
    has_regex: bool = True
    # Whether a float's text has all the digits that tell it from its neighbours.
    shows_every_digit: bool = True
    # Whether CASE GREATEST(a, b) WHEN a … is at hand, and works out the greatest only once.
    picks_by_greatest: bool = True
    # One that tells cases and accents apart, where the engine's usual collation does not.
    exact_collation: str | None = None

    @property
    def about(self) -> str:
        return self.title if self.is_run else f"{self.title}; not run on that engine by treelab's tests"


SQLITE = Dialect(
    "sqlite",
    "SQLite",
    "sqlite",
    type_tests=(TypeTest.ORDER,),
    has_regex=False,
    shows_every_digit=False,
    picks_by_greatest=False,
)
# Keeps to what the three have in common, which SQLite's syntax can say.
PORTABLE = replace(
    SQLITE, name="portable", title="SQLite, DuckDB and PostgreSQL alike", type_tests=(TypeTest.ORDER, TypeTest.LITERAL)
)
DUCKDB = Dialect(
    "duckdb", "DuckDB", "duckdb", type_tests=(TypeTest.LITERAL,), drops_columns=True, picks_by_greatest=False
)
POSTGRES = Dialect("postgres", "PostgreSQL", "postgres", type_tests=(TypeTest.LITERAL,))
MYSQL = Dialect(
    "mysql",
    "MySQL 8.0.17 or later",
    "mysql",
    type_tests=(TypeTest.CHARSET,),
    shows_every_digit=False,
    exact_collation="utf8mb4_0900_bin",
)
BIGQUERY = Dialect("bigquery", "BigQuery", "bigquery", is_run=False, nests=False, drops_columns=True)
SNOWFLAKE = Dialect("snowflake", "Snowflake", "snowflake", is_run=False, nests=False, drops_columns=True)
SPARK = Dialect("spark", "Spark 4 or later", "spark", is_run=False, nests=False, drops_columns=True)
SQL_SERVER = Dialect(
    "sqlserver",
    "SQL Server 2022 or later",
    "tsql",
    is_run=False,
    has_regex=False,
    shows_every_digit=False,
    exact_collation="Latin1_General_100_BIN2",
)

DIALECTS = {
    each.name: each for each in (PORTABLE, SQLITE, DUCKDB, POSTGRES, MYSQL, BIGQUERY, SNOWFLAKE, SPARK, SQL_SERVER)
}
OTHER_NAMES = {"postgresql": POSTGRES, "tsql": SQL_SERVER, "mssql": SQL_SERVER}


def dialect_named(name: str | None) -> Dialect:
    if name is None:
        return PORTABLE
    if found := (DIALECTS | OTHER_NAMES).get(name.lower()):
        return found
    raise unknown("dialect", name, DIALECTS)
