"""Short ways to build sqlglot's expressions.

sqlglot's own builders copy their arguments, which for a large tree takes longer than all the rest. These share them.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce

from sqlglot import exp

from ...base.errors import TreelabError

Sql = exp.Expr
# A condition, and what a CASE gives where it holds.
When = tuple[Sql, Sql]

# SQLite and DuckDB limit an expression's depth to 1,000, and a long chain of one operator counts in full.
LONGEST_CHAIN = 50


def checked(text: str) -> str:
    if "\0" in text:
        raise TreelabError(f"SQL cannot hold the NUL character in {text!r}.")
    return text


def quoted(name: str) -> exp.Identifier:
    return exp.Identifier(this=checked(name), quoted=True)


def bare(name: str) -> exp.Identifier:
    """One of the query's own names, which needs no quotes."""
    return exp.Identifier(this=name, quoted=False)


def column(table: exp.Identifier, name: exp.Identifier) -> Sql:
    return exp.Column(this=name, table=table)


def named(value: Sql, name: exp.Identifier) -> Sql:
    return exp.Alias(this=value, alias=name)


def select(columns: Iterable[Sql], source: Sql | None = None) -> exp.Select:
    query = exp.Select(expressions=list(columns))
    if source is not None:
        query.set("from_", exp.From(this=source))
    return query


def as_table(query: Sql, name: exp.Identifier) -> Sql:
    return exp.Subquery(this=query, alias=exp.TableAlias(this=name))


def call(function: str, *arguments: Sql) -> Sql:
    """A function by its very name, where sqlglot would write another."""
    return exp.Anonymous(this=function, expressions=list(arguments))


def case(whens: Iterable[When], otherwise: Sql | None = None, of: Sql | None = None) -> Sql:
    clauses = [exp.If(this=condition, true=result) for condition, result in whens]
    if not clauses and otherwise is not None:
        return otherwise
    return exp.Case(this=of, ifs=clauses, default=otherwise)


def coalesce(first: Sql, second: Sql) -> Sql:
    return exp.Coalesce(this=first, expressions=[second])


def equal(left: Sql, right: Sql) -> Sql:
    return exp.EQ(this=left, expression=right)


def unequal(left: Sql, right: Sql) -> Sql:
    return exp.NEQ(this=left, expression=right)


def truth(holds: bool) -> Sql:
    """Not every engine has TRUE and FALSE."""
    return equal(exp.Literal.number(1), exp.Literal.number(int(holds)))


def is_null(value: Sql) -> Sql:
    return exp.Is(this=value, expression=exp.Null())


def is_not_null(value: Sql) -> Sql:
    return exp.Is(this=value, expression=exp.Null(), negate=True)


def like(text: Sql, pattern: str) -> Sql:
    return exp.Like(this=text, expression=exp.Literal.string(pattern))


def among(value: Sql, choices: Sequence[Sql]) -> Sql:
    if not choices:
        return truth(False)
    return equal(value, choices[0]) if len(choices) == 1 else exp.In(this=value, expressions=list(choices))


def negated(condition: Sql) -> Sql:
    if isinstance(condition, exp.EQ):
        return unequal(condition.this, condition.expression)
    return exp.Not(this=exp.Paren(this=condition) if isinstance(condition, exp.Connector) else condition)


def on_one_line(expression: Sql, syntax: str) -> Sql:
    """sqlglot gives each item of a long list a line, which buries the model under words that nobody reads."""
    text = expression.sql(syntax)
    # A line break within a string would be indented with the rest.
    return expression if "\n" in text else exp.Var(this=text)


def in_groups(terms: Sequence[Sql], join: Callable[[Sequence[Sql]], Sql]) -> Sql:
    """The terms joined, a bounded number at a time."""
    while len(terms) > 1:
        groups = [terms[at : at + LONGEST_CHAIN] for at in range(0, len(terms), LONGEST_CHAIN)]
        terms = [join(group) if len(group) > 1 else group[0] for group in groups]
    return terms[0]


def _chain(operator: type[exp.Binary], terms: Sequence[Sql], looser: tuple[type[Sql], ...]) -> Sql:
    """Terms of the `looser` kinds get brackets, which sqlglot never adds by itself."""

    def join(group: Sequence[Sql]) -> Sql:
        bracketed = [exp.Paren(this=term) if isinstance(term, looser) else term for term in group]
        return reduce(lambda left, right: operator(this=left, expression=right), bracketed)

    return in_groups(terms, join)


def all_of(conditions: Sequence[Sql]) -> Sql:
    return _chain(exp.And, conditions, (exp.And, exp.Or)) if conditions else truth(True)


def any_of(conditions: Sequence[Sql]) -> Sql:
    return _chain(exp.Or, conditions, (exp.And, exp.Or)) if conditions else truth(False)


def total(terms: Sequence[Sql]) -> Sql:
    return _chain(exp.Add, terms, (exp.Add,))


def product(factors: Sequence[Sql]) -> Sql:
    return _chain(exp.Mul, factors, (exp.Add, exp.Mul))
