"""Leaves by their numbers: the one that each row reaches, and those that a user names."""

from collections.abc import Iterable, Sequence

import numpy as np

from ..base.arrays import Ints
from ..base.errors import TreelabError, listing
from ..base.notes import Setting
from ..base.options import is_whole
from ..tree.node import Node
from ..tree.routing import Rows, visits_in_batches
from ..tree.tree import TIED, Tree

# Rounding to so many digits makes near shares tie. The odd nudge keeps simple fractions off the rounding's edge.
TIE_DIGITS = 9
TIE_NUDGE = TIED / 7
MOST_LEAVES_NAMED = 30


def require_one_tree(trees: Sequence[Tree], setting: str = "leaf") -> None:
    if len(trees) > 1:
        raise TreelabError(
            Setting(setting), " goes by the leaves of one tree, and this model is a forest.", code="needs-one-tree"
        )


def _typed_leaves(text: str) -> list[int]:
    """The numbers in text such as '3, 7'."""
    try:
        return [int(each) for each in text.split(",")]
    except ValueError:
        raise TreelabError(f"Give leaves by their numbers, such as 3,7, and not {text!r}.", code="not-a-leaf") from None


def _leaves_below(node: Node) -> str:
    return listing(sorted(each.id for each in node.walk() if each.is_leaf), MOST_LEAVES_NAMED)


def _leaf_numbered(tree: Tree, number: int) -> Node:
    if not is_whole(number) or not 0 <= number < len(tree):
        raise TreelabError(
            f"There is no leaf {number!r}. The leaves are {_leaves_below(tree.root)}.", code="not-a-leaf"
        )
    node = tree.node(number)
    if not node.is_leaf:
        raise TreelabError(f"Node {number} is split further, into the leaves {_leaves_below(node)}.", code="not-a-leaf")
    return node


def chosen_leaves(trees: Sequence[Tree], numbers: int | str | Iterable[int]) -> list[Node]:
    require_one_tree(trees, "segment")
    (tree,) = trees
    if isinstance(numbers, str):
        numbers = _typed_leaves(numbers)
    wanted = list(numbers) if isinstance(numbers, Iterable) else [numbers]
    if not wanted:
        raise TreelabError(
            Setting("segment"), f" needs one of the leaves {_leaves_below(tree.root)}.", code="not-a-leaf"
        )
    return list(dict.fromkeys(_leaf_numbered(tree, number) for number in wanted))


def leaf_numbers(tree: Tree, rows: Rows) -> Ints:
    """A fractional row gets the leaf that holds the most of it; of equal parts, the lowest number."""
    leaves = np.empty(rows.size, np.int64)
    for found in visits_in_batches(tree, rows):
        parts = np.round(found.fraction + TIE_NUDGE, TIE_DIGITS)
        order = np.lexsort((found.leaf, -parts, found.row))
        reached, first = np.unique(found.row[order], return_index=True)
        leaves[reached] = found.leaf[order[first]]
    return leaves
