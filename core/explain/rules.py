"""A node's rule: the conditions on its path, merged into one for each feature."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from ..tree.records import SHARED, Kind
from ..tree.split import levels_in
from ..tree.tree import Tree
from .labels import Words


@dataclass(frozen=True)
class Condition:
    """What a feature's value must be."""

    above: float | None = None
    up_to: float | None = None
    levels: frozenset[int] | None = None
    any_value: bool = True
    # Whether a blank can get here, and if so only in part or only by a surrogate.
    blank: bool = True
    how: str = ""


Conditions = Mapping[int, Condition]


def narrowed(conditions: Conditions, tree: Tree, node: int) -> Conditions:
    """The parent's conditions, with the node's own branch added."""
    parent, branch = int(tree.nodes.parent[node]), tree.branch(node)
    split, blank = tree.split(parent), tree.nodes.blank[parent]
    how = "in part" if blank == SHARED else "by surrogate" if tree.nodes.tests[parent] > 1 else ""
    old = conditions.get(split.feature, Condition())
    new = replace(old, blank=old.blank and bool(how or blank == branch), how=old.how or how)
    if split.kind is Kind.KNOWN:
        new = replace(new, any_value=old.any_value and branch == 0)
    elif split.kind is Kind.CUT and branch:
        new = replace(new, above=split.threshold if old.above is None else max(old.above, split.threshold))
    elif split.kind is Kind.CUT:
        new = replace(new, up_to=split.threshold if old.up_to is None else min(old.up_to, split.threshold))
    else:
        count = len(tree.schema.features[split.feature].levels)
        levels = frozenset(levels_in(split, branch, count, with_unlisted=not how and blank == branch))
        new = replace(new, levels=levels if old.levels is None else levels & old.levels)
    return {**conditions, split.feature: new}


def _say(words: Words, feature: int, condition: Condition) -> str:
    name, levels = words.feature(feature), condition.levels
    if not condition.any_value or levels == frozenset():
        return f"{name} is blank"
    if levels is not None:
        count = len(words.schema.features[feature].levels)
        opposite = len(levels) > 3 and 0 < count - len(levels) < len(levels)
        text = f"{name} {words.levels(feature, sorted(set(range(count)) - levels if opposite else levels), opposite)}"
    elif condition.up_to is not None:
        lower = "" if condition.above is None else f"{words.value(feature, condition.above)} < "
        text = f"{lower}{name} ≤ {words.value(feature, condition.up_to)}"
    elif condition.above is not None:
        text = f"{name} > {words.value(feature, condition.above)}"
    else:
        return f"{name} is not blank"
    return (
        f"({text} or blank{condition.how and ', ' + condition.how})"
        if condition.blank and feature in words.schema.with_blanks
        else text
    )


def said(words: Words, conditions: Conditions) -> str:
    return " and ".join(_say(words, feature, condition) for feature, condition in conditions.items()) or "always"


def rule(words: Words, tree: Tree, node: int) -> str:
    conditions: Conditions = {}
    for step in tree.lineage(node)[1:]:
        conditions = narrowed(conditions, tree, step)
    return if_then(words, tree, node, conditions)


def if_then(words: Words, tree: Tree, node: int, conditions: Conditions) -> str:
    outcome = f"{words.target} = {words.answer(tree.predictions[node])}"
    return f"if {said(words, conditions)} then {outcome}" if conditions else f"always {outcome}"


def leaf_conditions(tree: Tree) -> Iterator[tuple[int, Conditions]]:
    """Each leaf from top to bottom, with its conditions."""
    stack: list[tuple[int, Conditions]] = [(0, {})]
    while stack:
        node, conditions = stack.pop()
        if tree.is_leaf[node]:
            yield node, conditions
        stack += [(child, narrowed(conditions, tree, child)) for child in reversed(tree.children(node))]
