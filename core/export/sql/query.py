"""The whole SELECT, and the comments above it."""

from collections.abc import Iterator, Sequence

from sqlglot import ErrorLevel, exp

from ...base.errors import TreelabError
from ...base.notes import Note
from ...base.text import printable
from ...explain.segments import segment_rule
from ...tree.node import Node
from ..dialects import DUCKDB, PORTABLE, SQL_SERVER, Dialect, dialect_named
from ..leaves import chosen_leaves
from ..request import Export, ExportRequest
from .answers import answer_in, mean, prediction
from .literals import number, numeral, string
from .routing import Routing
from .rows import NestedRow, Row, WidenedRow
from .segments import deciding_nodes, is_in_leaves
from .syntax import Sql, as_table, bare, case, equal, named, quoted

LINE_WIDTH = 100
SCORED_TABLE = "t"


def _require_distinct_names(request: ExportRequest) -> None:
    fields = request.model.schema.features
    # The engines ignore the case of ASCII letters alone, as bytes.lower does.
    names = [field.name.encode().lower() for field in fields]
    for feature in {feature for tree in request.trees for feature in tree.used}:
        if names.count(names[feature]) > 1:
            raise TreelabError(
                f"SQL cannot tell '{fields[feature].name}' from the column whose name differs only by case. Rename one."
            )


def _table(request: ExportRequest) -> exp.Table:
    parts = [quoted(part) for part in request.table.split(".")]
    return exp.Table(this=exp.Dot.build(parts) if len(parts) > 1 else parts[0])


def _segment_rows(request: ExportRequest, leaves: Sequence[Node], dialect: Dialect) -> exp.Select:
    """The WHERE clause goes by the table's own name, so that a nested one can move to another query."""
    *_, own_name = request.table.split(".")
    row_kind = NestedRow if dialect.nests else WidenedRow
    row = row_kind(request, dialect, quoted(own_name), deciding_nodes(leaves))
    rule = is_in_leaves(leaves, Routing(request.single, row.terms, dialect))
    if dialect is SQL_SERVER:
        # It cannot select a condition.
        condition = equal(row.evaluated(case([(rule, number(1))])), number(1))
    else:
        condition = row.evaluated(rule)
    query = row.selected([], _table(request))
    query.set("where", exp.Where(this=condition))
    return query


def _added_names(request: ExportRequest) -> dict[str, str]:
    """Each new column's name, by its usual one. An engine would answer with the table's own column of that name."""
    schema = request.model.schema
    usual = ["prediction"]
    if request.proba:
        usual += [f"p_{label}" for label in schema.classes]
    if request.leaf:
        usual.append("leaf")
    taken = {field.name.lower() for field in (*schema.features, schema.target)}
    names = {}
    for name in usual:
        names[name] = name
        while names[name].lower() in taken:
            names[name] += "_new"
    return names


def _renaming_notes(request: ExportRequest) -> list[Note]:
    return [
        Note(f"The table has a column '{usual}', so the new one is {name}.", code="output-renamed")
        for usual, name in _added_names(request).items()
        if name != usual
    ]


def _new_columns(request: ExportRequest, row: Row) -> list[Sql]:
    dialect = row.dialect
    trees = [Routing(tree, row.terms, dialect) for tree in request.trees]
    labels = [_label(label, dialect) for label in request.labels]
    names = _added_names(request)
    columns = [(bare(names["prediction"]), prediction(trees, labels, dialect))]
    if request.proba:
        for code, label in enumerate(request.model.schema.classes):
            columns.append((quoted(names[f"p_{label}"]), mean(trees, answer_in(code))))
    if request.leaf:
        columns.append((bare(names["leaf"]), trees[0].leaf_number()))
    return [named(row.evaluated(value), name) for name, value in columns]


def _label(label: object, dialect: Dialect) -> Sql:
    if isinstance(label, bool):
        return exp.Boolean(this=label)
    return string(label, dialect) if isinstance(label, str) else numeral(str(label))


def _scored_rows(request: ExportRequest, segment_rows: exp.Select | None, dialect: Dialect) -> exp.Select:
    alias = bare(SCORED_TABLE)
    if segment_rows is None:
        source: Sql = _table(request)
        source.set("alias", exp.TableAlias(this=alias))
    else:
        source = as_table(segment_rows, alias)
    row_kind = WidenedRow if dialect.drops_columns else NestedRow
    row = row_kind(request, dialect, alias, (node for tree in request.trees for node in tree))
    query = row.selected(_new_columns(request, row), source)
    # DuckDB runs a subquery as a join, which would shuffle a large table.
    if dialect in (PORTABLE, DUCKDB) and _has_subquery(query):
        place = exp.Ordered(this=exp.Window(this=exp.RowNumber(), over="OVER"), nulls_first=dialect is PORTABLE)
        query.set("order", exp.Order(expressions=[place]))
    return query


def _has_subquery(query: exp.Select) -> bool:
    return any(each.find(exp.Subquery) for each in query.expressions)


def _comments(request: ExportRequest, leaves: Sequence[Node], dialect: Dialect) -> Iterator[str]:
    yield request.heading
    yield f"For {dialect.about}."
    words = request.words()
    for leaf in leaves:
        yield printable(f"Leaf {leaf.id}: {segment_rule(words, leaf)}.")
    yield "The model's conditions are on cells that have been read as treelab would, whichever type their columns have."
    if dialect.syntax == "sqlite":
        yield 'A cell that cannot be read stops the query. SQLite calls that "integer overflow".'
    else:
        yield "A cell that cannot be read stops the query."


def written(request: ExportRequest) -> Export:
    dialect = dialect_named(request.dialect)
    _require_distinct_names(request)
    leaves = [] if request.segment is None else chosen_leaves(request.trees, request.segment)
    query = _segment_rows(request, leaves, dialect) if leaves else None
    notes = []
    if query is None or request.leaf or request.proba:
        query = _scored_rows(request, query, dialect)
        notes = _renaming_notes(request)
    text = query.sql(dialect.syntax, pretty=True, max_text_width=LINE_WIDTH, unsupported_level=ErrorLevel.RAISE)
    return Export.of([*(f"-- {line}" for line in _comments(request, leaves, dialect)), text], notes)
