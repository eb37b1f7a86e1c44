"""What a query's text tells without running it. sqlglot is slow to import, so only those who need this import it."""

import logging
from collections.abc import Iterator

import sqlglot
from sqlglot import TokenType, exp
from sqlglot.errors import SqlglotError

# By the engines' names. A model that records no engine is read as the most lenient.
DIALECTS = {"SQLite": "sqlite", "DuckDB": "duckdb", "PostgreSQL": "postgres", None: "duckdb"}

# With no handler, Python would print sqlglot's remarks on standard error.
logging.getLogger("sqlglot").addHandler(logging.NullHandler())


def _statements(query: str, engine: str | None) -> list[exp.Expr] | None:
    """None if sqlglot cannot parse them."""
    try:
        parsed = sqlglot.parse(query, DIALECTS.get(engine))
    except (SqlglotError, RecursionError):
        return None
    return [each for each in parsed if each and not isinstance(each, exp.Semicolon)]


def is_other_than_a_select(query: str, engine: str) -> bool:
    """For wording a refusal only: it is the engine that refuses."""
    statements = _statements(query, engine)
    if statements is None:
        return False
    if len(statements) != 1:
        return True
    return not isinstance(statements[0], exp.Query) or statements[0].find(exp.DML, exp.Into) is not None


def orders_its_rows(query: str, engine: str) -> bool:
    """Whether it has an ORDER BY outside all brackets. Tokens tell this even of a query that cannot be parsed."""
    try:
        tokens = sqlglot.tokenize(query, DIALECTS[engine])
    except SqlglotError:
        return False
    depth = 0
    for token in tokens:
        if token.token_type is TokenType.L_PAREN:
            depth += 1
        elif token.token_type is TokenType.R_PAREN:
            depth -= 1
        elif token.token_type is TokenType.ORDER_BY and depth == 0:
            return True
    return False


def _columns_in(value: exp.Expr) -> set[str]:
    return {column.name.casefold() for column in value.find_all(exp.Column)}


def _changes_columns_by_pattern(statement: exp.Expr) -> bool:
    """As DuckDB's COLUMNS('pay.*') * 12 does, whose results keep their names."""
    selected = (each for select in statement.find_all(exp.Select) for each in select.expressions)
    return any(each.find(exp.Columns) and not isinstance(each, exp.Columns) for each in selected)


def _values_of_later_arm(union: exp.SetOperation) -> Iterator[tuple[str, exp.Expr]]:
    """They go under the first arm's names. Where a star hides those, a value may go under any column that it uses."""
    values = [each.unalias().unnest() for each in union.right.selects]
    if any(each.is_star for each in union.selects):
        return ((name, value) for value in values for name in _columns_in(value))
    return zip((each.output_name.casefold() for each in union.selects), values, strict=False)


def _named_values(statement: exp.Expr) -> Iterator[tuple[str, exp.Expr]]:
    for alias in statement.find_all(exp.Alias):
        yield alias.alias.casefold(), alias.this.unnest()
    for union in statement.find_all(exp.SetOperation):
        if not union.args.get("by_name"):
            yield from _values_of_later_arm(union)


def redefined(query: str, engine: str | None) -> set[str] | None:
    """The names, case folded, of the columns that the query makes out of their namesakes, as in ln(pay) AS pay.

    None if the query cannot be parsed, or if its text does not tell.
    """
    statements = _statements(query, engine)
    if statements is None or any(map(_changes_columns_by_pattern, statements)):
        return None
    # For each name that the query gives, the columns that its value is made of.
    made_of: dict[str, set[str]] = {}
    for statement in statements:
        for name, value in _named_values(statement):
            if not (isinstance(value, exp.Column) and value.name.casefold() == name):
                made_of.setdefault(name, set()).update(_columns_in(value))
        for select in statement.find_all(exp.Select):
            # PostgreSQL names pay::int after its column.
            for cast in (each for each in select.expressions if isinstance(each, exp.Cast)):
                made_of.setdefault(cast.output_name.casefold(), set()).update(_columns_in(cast))
        for table_alias in statement.find_all(exp.TableAlias):
            # As in WITH t(pay) AS (SELECT ln(pay) ...).
            for column in table_alias.columns:
                made_of.setdefault(column.name.casefold(), set()).update(_columns_in(table_alias.parent or statement))
    return {name for name in made_of if name in _ingredients(name, made_of)}


def _ingredients(name: str, made_of: dict[str, set[str]]) -> set[str]:
    """Through any names between, as when a subquery gives ln(pay) AS x and the query x AS pay."""
    found: set[str] = set()
    waiting = [name]
    while waiting:
        new = made_of.get(waiting.pop(), set()) - found
        found |= new
        waiting += new
    return found
