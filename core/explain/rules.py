"""A node's rule: the conditions on its path, merged into one for each feature."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from ..tree.branches import Blank, Blanks, Branch, Interval, Known, Levels
from ..tree.node import Node
from ..tree.tree import Tree
from .labels import Words

OR_BLANK = {
    Blanks.ALWAYS: "or blank",
    Blanks.IN_PART: "or blank, in part",
    Blanks.BY_SURROGATE: "or blank, by surrogate",
}
# A set of up to so many categories is always named by its own members, and never by those that it lacks.
SHORT_SET = 3


@dataclass(frozen=True)
class Condition:
    """What a feature's value must be. As first made, it lets everything through."""

    interval: Interval | None = None
    levels: frozenset[int] | None = None
    only_blanks: bool = False
    blanks: Blanks = Blanks.ALWAYS


# By feature, in the order in which the path first meets them.
Conditions = Mapping[int, Condition]


def _blanks_through(earlier: Blanks, later: Blanks) -> Blanks:
    """How a blank passes two branches in turn."""
    if later is Blanks.NEVER or earlier is Blanks.ALWAYS:
        return later
    return earlier


def _levels_taking(parent: Node, branch: Branch) -> frozenset[int]:
    """The categories that the branch holds, and those that follow blanks into it."""
    count = len(parent.tree.schema.features[branch.feature].levels)
    levels = frozenset(branch.holds.levels(count))
    if branch.blanks is Blanks.ALWAYS and parent.split is not None:
        return levels | parent.split.unplaced_levels(count)
    return levels


def narrowed(conditions: Conditions, node: Node) -> Conditions:
    """The parent's conditions, with the node's own branch added."""
    parent, branch = node.parent, node.branch
    if parent is None or branch is None:
        return conditions
    old = conditions.get(branch.feature, Condition())
    new = replace(old, blanks=_blanks_through(old.blanks, branch.blanks))
    match branch.holds:
        case Interval() as interval:
            new = replace(new, interval=interval if old.interval is None else old.interval & interval)
        case Levels():
            levels = _levels_taking(parent, branch)
            new = replace(new, levels=levels if old.levels is None else old.levels & levels)
        case Blank():
            new = replace(new, only_blanks=True)
        case Known():
            pass  # It keeps out blanks alone, which is noted above.
    return {**conditions, branch.feature: new}


def conditions_of(node: Node) -> Conditions:
    conditions: Conditions = {}
    for step in node.lineage():
        conditions = narrowed(conditions, step)
    return conditions


def leaf_conditions(tree: Tree) -> Iterator[tuple[Node, Conditions]]:
    """Each leaf from top to bottom, with its conditions."""
    stack: list[tuple[Node, Conditions]] = [(tree.root, {})]
    while stack:
        node, conditions = stack.pop()
        if node.is_leaf:
            yield node, conditions
        else:
            stack += [(child, narrowed(conditions, child)) for child in reversed(node.children)]


def _say_levels(words: Words, feature: int, levels: frozenset[int]) -> str:
    """By the categories that are left out, where those are fewer."""
    count = len(words.schema.features[feature].levels)
    if len(levels) > SHORT_SET and 0 < count - len(levels) < len(levels):
        left_out = sorted(set(range(count)) - levels)
        return f"{words.feature(feature)} {words.levels(feature, left_out, opposite=True)}"
    return f"{words.feature(feature)} {words.levels(feature, sorted(levels))}"


def _say_interval(words: Words, feature: int, interval: Interval) -> str:
    name = words.feature(feature)
    if interval.above is None or interval.up_to is None:
        return f"{name} {words.values(feature, interval)}"
    if words.schema.features[feature].ordered and interval.above < interval.up_to:
        lowest, highest = words.value(feature, interval.above + 1), words.value(feature, interval.up_to)
        return f"{name} = {lowest}" if interval.above + 1 == interval.up_to else f"{name} from {lowest} to {highest}"
    return f"{words.value(feature, interval.above)} < {name} ≤ {words.value(feature, interval.up_to)}"


def _say(words: Words, feature: int, condition: Condition) -> str:
    if condition.only_blanks or condition.levels == frozenset():
        return f"{words.feature(feature)} is blank"
    if condition.levels is not None:
        text = _say_levels(words, feature, condition.levels)
    elif condition.interval is not None:
        text = _say_interval(words, feature, condition.interval)
    else:
        return f"{words.feature(feature)} is not blank"
    if condition.blanks is Blanks.NEVER or feature not in words.schema.with_blanks:
        return text
    return f"({text} {OR_BLANK[condition.blanks]})"


def premise(words: Words, conditions: Conditions) -> str:
    return " and ".join(_say(words, feature, condition) for feature, condition in conditions.items())


def if_then(words: Words, node: Node, conditions: Conditions) -> str:
    outcome = f"{words.target} = {words.answer(node.prediction)}"
    if not node.is_leaf:
        # Its rows get the answers of the leaves below it, and not its own.
        outcome = f"split further (as a leaf it would say {outcome})"
    if not conditions:
        return f"always {outcome}" if node.is_leaf else f"all rows are {outcome}"
    return f"if {premise(words, conditions)} then {outcome}"


def rule_of(words: Words, node: Node) -> str:
    return if_then(words, node, conditions_of(node))
