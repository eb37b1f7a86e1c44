"""Which leaves a row reaches in one tree, in SQL."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

from ...base.progress import checkpoint
from ...tree.branches import Blanks, Branch
from ...tree.node import Node
from ...tree.tree import Tree
from ..dialects import Dialect
from .greatest import with_greatest
from .literals import double, number
from .syntax import Sql, When, all_of, case, equal, product, total
from .terms import Term

# SQL Server nests ten CASEs at most, and a surrogate, a blend and a decision add theirs.
MOST_NESTED = 6

# A number that each leaf has, such as one class's share.
Figure = Callable[[Node], float]
Result = Callable[[Node], Sql]


def _smallest_first(node: Node) -> list[tuple[Branch, Node]]:
    return sorted(zip(node.branches, node.children, strict=True), key=lambda pair: pair[1].leaves_below)


def _paths(top: Node, term: Callable[[Node, Branch], Sql], skip_last: bool) -> Iterator[tuple[Node, list[Sql]]]:
    """Each leaf below the node, with a term for each branch on its path.

    A row that no earlier WHEN took can only be in a split's last branch, so that one may go unsaid.
    With the largest branch last, a leaf's terms then number at most the logarithm of the leaves.
    """
    stack: list[tuple[Node, list[Sql]]] = [(top, [])]
    while stack:
        checkpoint()
        node, terms = stack.pop()
        if node.is_leaf:
            yield node, terms
            continue
        ways = _smallest_first(node)
        if skip_last:
            _, largest = ways.pop()
            stack.append((largest, terms))
        stack += [(child, [*terms, term(node, branch)]) for branch, child in reversed(ways)]


class Routing:
    def __init__(self, tree: Tree, terms: Mapping[int, Term], dialect: Dialect) -> None:
        self.tree = tree
        self.terms = terms
        self._dialect = dialect

    def condition(self, node: Node, branch: Branch) -> Sql:
        """True where a row at the node goes wholly down the branch."""
        term = self.terms[branch.feature]
        if branch.blanks is Blanks.ALWAYS:
            return term.is_in_or_unplaced(branch, node.branches)
        if branch.blanks is not Blanks.BY_SURROGATE:
            return term.is_in(branch.holds)
        in_turn = [
            (self.terms[side.feature].is_in(side.holds), number(side.index))
            for split in node.splits
            for side in split.branches(self.tree.schema)
        ]
        return equal(case(in_turn, number(node.default_branch or 0)), number(branch.index))

    def _factor(self, node: Node, branch: Branch) -> Sql:
        """The part of a row at the node that goes down the branch."""
        whens = [(self.condition(node, branch), double(1))]
        if branch.blanks is Blanks.IN_PART and (share := node.children[branch.index].share_of_parent):
            whens.append((self.terms[branch.feature].is_unplaced(node.branches), double(share)))
        return case(whens, double(0))

    @cached_property
    def _factors(self) -> list[tuple[Node, list[Sql]]]:
        """Each leaf, with the factors of the part of a row that reaches it."""
        return list(_paths(self.tree.root, self._factor, skip_last=False))

    def _flat_case(self, node: Node, result: Result) -> Sql:
        *earlier, (last_leaf, _) = _paths(node, self.condition, skip_last=True)
        return case([(all_of(terms), result(leaf)) for leaf, terms in earlier], result(last_leaf))

    def _nested_case(self, node: Node, result: Result, levels_left: int) -> Sql:
        """One CASE follows the largest branches down, and only the others nest. So a long chain stays flat."""
        if not levels_left:
            return self._flat_case(node, result)
        whens: list[When] = []
        while not node.is_leaf:
            checkpoint()
            *smaller, (_, largest) = _smallest_first(node)
            for branch, child in smaller:
                whens.append((self.condition(node, branch), self._nested_case(child, result, levels_left - 1)))
            node = largest
        return case(whens, result(node))

    def by_leaf(self, result: Result, blended: Callable[[], Sql]) -> Sql:
        """The result of the one leaf that a row reaches, or the blend for a row that reaches several."""
        root = self.tree.root
        if root.is_leaf or not self.tree.shares_blanks:
            return self._nested_case(root, result, MOST_NESTED)
        whole_paths = _paths(root, self.condition, skip_last=False)
        return case([(all_of(terms), result(leaf)) for leaf, terms in whole_paths], blended())

    def blend(self, figure: Figure) -> Sql:
        """The figure, summed over the leaves by the part of the row in each."""
        terms = [product([*factors, double(amount)]) for leaf, factors in self._factors if (amount := figure(leaf))]
        return total(terms or [double(0)])

    def figure(self, figure: Figure) -> Sql:
        return self.by_leaf(lambda leaf: double(figure(leaf)), lambda: self.blend(figure))

    def leaf_with_most(self) -> Sql:
        """By the rule in leaves.py."""
        parts = {leaf.id: product(factors) for leaf, factors in self._factors}
        leaves = sorted(parts)
        return with_greatest([number(leaf) for leaf in leaves], [parts[leaf] for leaf in leaves], self._dialect)

    def leaf_number(self) -> Sql:
        return self.by_leaf(lambda leaf: number(leaf.id), self.leaf_with_most)
