"""The model as one flat SELECT, for SQLite and DuckDB."""

from collections.abc import Callable, Iterator, Sequence

from ..base.errors import TreelabError
from ..base.progress import checkpoint
from ..tree.records import SHARED
from ..tree.tree import TIED, Tree
from .request import Export, ExportRequest
from .sql_terms import Term, chain, double, name, string


class _TreeSql:
    def __init__(self, tree: Tree, terms: Sequence[Term]) -> None:
        self.tree, self.terms = tree, terms

    def _condition(self, node: int) -> str:
        """True where a row goes wholly from the parent into the node."""
        tree = self.tree
        parent, branch = int(tree.nodes.parent[node]), tree.branch(node)
        splits, blank = tree.splits(parent), int(tree.nodes.blank[parent])
        if len(splits) == 1:
            return self.terms[splits[0].feature].takes(splits[0], branch, blank == branch)
        sides = (
            f"WHEN {self.terms[split.feature].takes(split, side)} THEN {side}" for split in splits for side in (0, 1)
        )
        return f"CASE {' '.join(sides)} ELSE {blank} END = {branch}"

    def _factor(self, node: int) -> str:
        """The part of a row that goes from the parent into the node."""
        parent = int(self.tree.nodes.parent[node])
        own, share = f"WHEN {self._condition(node)} THEN 1e0", self.tree.blank_shares(parent).get(node, 0)
        if self.tree.nodes.blank[parent] != SHARED or not share:
            return f"CASE {own} ELSE 0e0 END"
        split = self.tree.split(parent)
        return f"CASE {own} WHEN {self.terms[split.feature].takes(split, None, True)} THEN {double(share)} ELSE 0e0 END"

    def _leaves(self, term: Callable[[int], str], skip_last: bool) -> Iterator[tuple[int, list[str]]]:
        """Each leaf, with a term for each branch on its path.

        A row that no earlier WHEN took can only be in a split's last branch, so that one may go unsaid.
        With the largest branch last, a leaf's terms then number at most the logarithm of the leaves.
        """
        tree = self.tree
        stack: list[tuple[int, list[str]]] = [(0, [])]
        while stack:
            checkpoint()
            node, terms = stack.pop()
            if tree.is_leaf[node]:
                yield node, terms
            children = sorted(tree.children(node), key=lambda child: tree.leaves_below[child])
            stack += [
                (child, terms if skip_last and child == children[-1] else [*terms, term(child)])
                for child in reversed(children)
            ]

    def case(self, result: Callable[[int], str], blended: Callable[[], str]) -> str:
        """The result of the one leaf that a row reaches, or the blend for a row that reaches several."""
        if len(self.tree) == 1:
            return result(0)
        leaves = list(self._leaves(self._condition, not self.tree.shares_blanks))
        whens = [f"WHEN {chain(' AND ', terms)} THEN {result(leaf)}" for leaf, terms in leaves if terms]
        otherwise = blended() if self.tree.shares_blanks else result(leaves[-1][0])
        return "\n    ".join(["CASE", *whens, f"ELSE {otherwise}"]) + "\n  END"

    def blend(self, column: int) -> str:
        """One class's share, or the value, summed over the leaves by the part of the row in each."""
        answers = self.tree.answers[:, column]
        terms = [
            chain(" * ", [*factors, double(answers[leaf])])
            for leaf, factors in self._leaves(self._factor, False)
            if answers[leaf]
        ]
        return f"({chain(' + ', terms) or '0e0'})"

    def amount(self, column: int) -> str:
        return self.case(lambda leaf: double(self.tree.answers[leaf, column]), lambda: self.blend(column))


def _likeliest(labels: Sequence[str], share: Callable[[int], str]) -> str:
    """The class with the largest share; the first, on a tie."""
    if len(labels) <= 2:
        return f"CASE WHEN {share(len(labels) - 1)} > {double(0.5 + TIED / 2)} THEN {labels[-1]} ELSE {labels[0]} END"
    # SQLite cannot name the columns of VALUES, but a first SELECT can.
    rows = ", ".join(f"({code}, {label})" for code, label in enumerate(labels) if code)
    classes = f"SELECT 0 AS code, {labels[0]} AS label UNION ALL SELECT * FROM (VALUES {rows}) AS v"
    shares = " ".join(f"\n      WHEN {code} THEN {share(code)}" for code in range(len(labels)))
    scored = f"SELECT c.code, c.label, CASE c.code {shares} END AS share FROM ({classes}) AS c"
    return f"(SELECT s.label FROM ({scored}) AS s ORDER BY ROUND(s.share + {double(TIED / 7)}, 9) DESC, s.code LIMIT 1)"


def _prediction(request: ExportRequest, trees: Sequence[_TreeSql]) -> str:
    schema = request.model.schema
    labels = [string(label) if isinstance(label, str) else str(label) for label in schema.labels]

    def mean(column: int) -> str:
        return f"({chain(' + ', [each.amount(column) for each in trees])}) / {len(trees)}"

    if len(trees) > 1:
        return mean(0) if schema.regression else _likeliest(labels, mean)
    own = trees[0]
    if schema.regression:
        return own.amount(0)
    return own.case(lambda leaf: labels[own.tree.predictions[leaf]], lambda: _likeliest(labels, own.blend))


def as_sql(request: ExportRequest) -> Export:
    fields = request.model.schema.features
    names = [field.name.encode().lower() for field in fields]
    for feature in {feature for tree in request.trees for feature in tree.used}:
        if names.count(names[feature]) > 1:
            raise TreelabError(
                f"SQL cannot tell '{fields[feature].name}' from the column whose name differs only by case. Rename one."
            )
    terms = [Term(field) for field in fields]
    lines = [
        f"-- {request.heading}",
        "-- A blank is NULL. Numbers are stored as numbers, and dates as dates or as ISO 8601 text in UTC.",
        "SELECT *,",
        f"  {_prediction(request, [_TreeSql(tree, terms) for tree in request.trees])} AS prediction",
        f"FROM {'.'.join(map(name, request.table.split('.')))} AS t",
    ]
    return Export.of(lines)
