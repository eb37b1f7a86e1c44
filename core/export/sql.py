"""The model as one SELECT, for SQLite, DuckDB and PostgreSQL."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ..base.errors import TreelabError
from ..base.progress import checkpoint
from ..tree.branches import Blanks, Branch
from ..tree.node import Node
from ..tree.tree import TIED, Tree
from .leaves import TIE_DIGITS, TIE_NUDGE, require_one_tree
from .predictions import require_classes
from .request import Export, ExportRequest
from .sql_literals import chain, double, name, string
from .sql_reading import LEGEND, read_row
from .sql_terms import Term


class _TreeSql:
    def __init__(self, tree: Tree, terms: Sequence[Term]) -> None:
        self.tree = tree
        self.terms = terms

    def _condition(self, node: Node, branch: Branch) -> str:
        """True where a row at the node goes wholly down the branch."""
        term = self.terms[branch.feature]
        if branch.blanks is Blanks.ALWAYS:
            return term.is_in_or_unplaced(branch, node.branches)
        if branch.blanks is not Blanks.BY_SURROGATE:
            return term.is_in(branch.holds)
        in_turn = " ".join(
            f"WHEN {self.terms[side.feature].is_in(side.holds)} THEN {side.index}"
            for split in node.splits
            for side in split.branches(self.tree.schema)
        )
        return f"CASE {in_turn} ELSE {node.default_branch} END = {branch.index}"

    def _factor(self, node: Node, branch: Branch) -> str:
        """The part of a row at the node that goes down the branch."""
        whens = f"WHEN {self._condition(node, branch)} THEN 1e0"
        if branch.blanks is Blanks.IN_PART and (share := node.children[branch.index].share_of_parent):
            whens += f" WHEN {self.terms[branch.feature].is_unplaced(node.branches)} THEN {double(share)}"
        return f"CASE {whens} ELSE 0e0 END"

    def _leaves(self, term: Callable[[Node, Branch], str], skip_last: bool) -> Iterator[tuple[Node, list[str]]]:
        """Each leaf, with a term for each branch on its path.

        A row that no earlier WHEN took can only be in a split's last branch, so that one may go unsaid.
        With the largest branch last, a leaf's terms then number at most the logarithm of the leaves.
        """
        stack: list[tuple[Node, list[str]]] = [(self.tree.root, [])]
        while stack:
            checkpoint()
            node, terms = stack.pop()
            if node.is_leaf:
                yield node, terms
                continue
            children, branches = node.children, node.branches
            smallest_first = sorted(branches, key=lambda branch: children[branch.index].leaves_below)
            if skip_last:
                largest = smallest_first.pop()
                stack.append((children[largest.index], terms))
            stack += [(children[branch.index], [*terms, term(node, branch)]) for branch in reversed(smallest_first)]

    def case(self, result: Callable[[Node], str], blended: Callable[[], str]) -> str:
        """The result of the one leaf that a row reaches, or the blend for a row that reaches several."""
        if self.tree.root.is_leaf:
            return result(self.tree.root)
        leaves = list(self._leaves(self._condition, skip_last=not self.tree.shares_blanks))
        whens = [f"WHEN {chain(' AND ', terms)} THEN {result(leaf)}" for leaf, terms in leaves if terms]
        last_leaf, _ = leaves[-1]
        otherwise = blended() if self.tree.shares_blanks else result(last_leaf)
        return "\n    ".join(["CASE", *whens, f"ELSE {otherwise}"]) + "\n  END"

    def blend(self, column: int) -> str:
        """One class's share, or the value, summed over the leaves by the part of the row in each."""
        terms = [
            chain(" * ", [*factors, double(answer)])
            for leaf, factors in self._leaves(self._factor, skip_last=False)
            if (answer := leaf.answer[column])
        ]
        return f"({chain(' + ', terms) or '0e0'})"

    def answer(self, column: int) -> str:
        """One class's share, or the value."""
        return self.case(lambda leaf: double(leaf.answer[column]), lambda: self.blend(column))

    def leaf_number(self) -> str:
        """By the rule in leaves.py."""
        return self.case(lambda leaf: str(leaf.id), self._leaf_with_most)

    def _leaf_with_most(self) -> str:
        parts = {leaf.id: chain(" * ", factors) for leaf, factors in self._leaves(self._factor, skip_last=False)}
        numbers = sorted(parts)
        return _likeliest([str(number) for number in numbers], lambda place: parts[numbers[place]])


def _likeliest(labels: Sequence[str], share: Callable[[int], str]) -> str:
    """The class with the largest share; the first, on a tie."""
    if len(labels) <= 2:
        return f"CASE WHEN {share(len(labels) - 1)} > {double(0.5 + TIED / 2)} THEN {labels[-1]} ELSE {labels[0]} END"
    # SQLite cannot name the columns of VALUES, but a first SELECT can.
    rows = ", ".join(f"({code}, {label})" for code, label in enumerate(labels) if code)
    classes = f"SELECT 0 AS code, {labels[0]} AS label UNION ALL SELECT * FROM (VALUES {rows}) AS v"
    shares = " ".join(f"\n      WHEN {code} THEN {share(code)}" for code in range(len(labels)))
    scored = f"SELECT c.code, c.label, CASE c.code {shares} END AS share FROM ({classes}) AS c"
    rounded = f"ROUND(s.share + {double(TIE_NUDGE)}, {TIE_DIGITS})"
    return f"(SELECT s.label FROM ({scored}) AS s ORDER BY {rounded} DESC, s.code LIMIT 1)"


def _mean(trees: Sequence[_TreeSql], column: int) -> str:
    """One class's share, or the value. A forest's follows the rule in models/combining.py."""
    if len(trees) == 1:
        return trees[0].answer(column)
    return f"({chain(' + ', [each.answer(column) for each in trees])}) / {len(trees)}"


def _prediction(request: ExportRequest, trees: Sequence[_TreeSql]) -> str:
    schema = request.model.schema
    labels = [string(label) if isinstance(label, str) else str(label) for label in request.labels]
    if schema.regression:
        return _mean(trees, 0)
    if len(trees) > 1:
        return _likeliest(labels, partial(_mean, trees))
    own = trees[0]
    return own.case(lambda leaf: labels[int(leaf.prediction)], lambda: _likeliest(labels, own.blend))


def _new_columns(request: ExportRequest, trees: Sequence[_TreeSql]) -> dict[str, str]:
    """Each one's expression, under its name as SQL writes it."""
    columns = {"prediction": _prediction(request, trees)}
    if request.proba:
        require_classes(request.model.schema)
        for code, label in enumerate(request.model.schema.classes):
            columns[name(f"p_{label}")] = _mean(trees, code)
    if request.leaf:
        require_one_tree(request.trees)
        columns["leaf"] = trees[0].leaf_number()
    return columns


def as_sql(request: ExportRequest) -> Export:
    fields = request.model.schema.features
    # The engines ignore the case of ASCII letters alone, as bytes.lower does.
    names = [field.name.encode().lower() for field in fields]
    for feature in {feature for tree in request.trees for feature in tree.used}:
        if names.count(names[feature]) > 1:
            raise TreelabError(
                f"SQL cannot tell '{fields[feature].name}' from the column whose name differs only by case. Rename one."
            )
    terms = [Term(field) for field in fields]
    columns = _new_columns(request, [_TreeSql(tree, terms) for tree in request.trees])
    row = read_row(request.trees, request.reading)
    selected = ["\n".join(["(", f"  SELECT {value}", *row, f") AS {alias}"]) for alias, value in columns.items()]
    lines = [
        f"-- {request.heading}",
        *LEGEND,
        f"SELECT *, {', '.join(selected)}",
        f"FROM {'.'.join(map(name, request.table.split('.')))} AS t",
        # DuckDB runs the subquery as a join, which would shuffle a large table.
        "ORDER BY ROW_NUMBER() OVER ()",
    ]
    return Export.of(lines)
