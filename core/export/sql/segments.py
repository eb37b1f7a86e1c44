"""The condition that a row is in some leaves, with no regard to the rest of the query."""

from collections.abc import Sequence

from ...explain.rules import Condition, Conditions, narrowed
from ...tree.branches import Blank, Blanks, Interval, Known, Values
from ...tree.node import Node
from .literals import number
from .routing import Routing
from .syntax import Sql, all_of, among, any_of
from .terms import Term


def _splits_above(leaf: Node) -> list[Node]:
    return leaf.lineage()[:-1]


def _meets_shared_blanks(leaf: Node) -> list[Node]:
    """The splits on its path that send a blank down several branches."""
    return [node for node in _splits_above(leaf) if node.default_branch is None]


def deciding_nodes(leaves: Sequence[Node]) -> list[Node]:
    """The nodes whose splits bear on whether a row is in the leaves."""
    if any(map(_meets_shared_blanks, leaves)):
        return list(leaves[0].lineage()[0].walk())
    return [node for leaf in leaves for node in _splits_above(leaf)]


def _category_condition(term: Term, condition: Condition) -> Sql:
    every_level = range(len(term.field.levels))
    levels = set() if condition.only_blanks else set(every_level)
    if condition.levels is not None:
        levels &= condition.levels
    if condition.interval is not None:
        levels &= set(condition.interval.levels(len(every_level)))
    if condition.blanks is Blanks.ALWAYS:
        return term.is_none_of(code for code in every_level if code not in levels)
    return term.is_one_of(sorted(levels))


def _merged_condition(term: Term, condition: Condition) -> Sql:
    if term.field.categorical:
        return _category_condition(term, condition)
    values: Values = Known()
    if condition.only_blanks:
        values = Blank()
    elif isinstance(condition.interval, Interval):
        values = condition.interval
    return term.is_in_or_blank(values) if condition.blanks is Blanks.ALWAYS else term.is_in(values)


def _wholly_in(leaf: Node, routing: Routing) -> Sql:
    """One condition for each feature, as in the rule's words. A split with surrogates needs one of its own."""
    merged: Conditions = {}
    with_surrogates = []
    for step in leaf.lineage():
        if step.parent is not None and step.branch is not None and step.branch.blanks is Blanks.BY_SURROGATE:
            with_surrogates.append(routing.condition(step.parent, step.branch))
        else:
            merged = narrowed(merged, step)
    by_feature = [_merged_condition(routing.terms[feature], condition) for feature, condition in merged.items()]
    return all_of([*by_feature, *with_surrogates])


def is_in_leaves(leaves: Sequence[Node], routing: Routing) -> Sql:
    ways = [_wholly_in(leaf, routing) for leaf in leaves]
    if sharing := dict.fromkeys(node for leaf in leaves for node in _meets_shared_blanks(leaf)):
        # A row that reaches several leaves belongs to the one that holds the most of it, wherever in the tree that is.
        is_shared = [routing.terms[node.branches[0].feature].is_unplaced(node.branches) for node in sharing]
        has_most_here = among(routing.leaf_with_most(), [number(leaf.id) for leaf in leaves])
        ways.append(all_of([any_of(list(dict.fromkeys(is_shared))), has_most_here]))
    return any_of(ways)
