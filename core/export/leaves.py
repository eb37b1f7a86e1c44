"""The number of the leaf that each row reaches."""

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Ints
from ..base.errors import TreelabError
from ..base.notes import Setting
from ..tree.routing import Rows, visits_in_batches
from ..tree.tree import TIED, Tree

# Rounding to so many digits makes near shares tie. The odd nudge keeps simple fractions off the rounding's edge.
TIE_DIGITS = 9
TIE_NUDGE = TIED / 7


def require_one_tree(trees: Sequence[Tree]) -> None:
    if len(trees) > 1:
        raise TreelabError(
            Setting("leaf"), " numbers the leaves of one tree, and this model is a forest.", code="needs-one-tree"
        )


def leaf_numbers(tree: Tree, rows: Rows) -> Ints:
    """A fractional row gets the leaf that holds the most of it; of equal parts, the lowest number."""
    leaves = np.empty(rows.size, np.int64)
    for found in visits_in_batches(tree, rows):
        parts = np.round(found.fraction + TIE_NUDGE, TIE_DIGITS)
        order = np.lexsort((found.leaf, -parts, found.row))
        reached, first = np.unique(found.row[order], return_index=True)
        leaves[reached] = found.leaf[order[first]]
    return leaves
