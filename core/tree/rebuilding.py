"""New arrays from old: dropping and moving subtrees, and adding grown ones."""

from collections.abc import Sequence

import numpy as np

from ..base import jit
from ..base.arrays import Ints, joined, pick, ranges, starts
from .flat import FlatTree
from .numbering import list_by_levels
from .records import Nodes, Stop


def relink(tree: FlatTree, source: Ints, stop: Ints) -> tuple[FlatTree, Ints]:
    """See `Tree.relinked`."""
    old = tree.nodes
    child_count = np.where(source >= 0, old.children[source], 0)
    listed = np.empty(len(tree), np.int64)
    depth = np.empty(len(tree), np.int64)
    count = jit.call(len(tree) / 2, list_by_levels, old.first_child[source], child_count, listed, depth)
    kept = listed[:count].copy()

    # A new node has the rows of its old self (`kept`), and the split of its source (`giver`).
    giver = source[kept]
    children = child_count[kept]
    is_split = children > 0
    test_count = np.where(is_split, old.tests[giver], 0)
    nodes = Nodes(
        parent=np.concatenate([[-1], np.arange(count).repeat(children)]),
        first_child=starts(children) + 1,
        children=children,
        depth=depth[:count].copy(),
        first_test=starts(test_count),
        tests=test_count,
        blank=np.where(is_split, old.blank[giver], 0),
        stop=np.where(is_split, Stop.SPLIT.value, stop[kept]),
        seed=old.seed[kept],
        manual=is_split & old.manual[giver],
        rows=old.rows[kept],
        counts=old.counts.take(kept, axis=0),
        weight=old.weight[kept],
        impurity=old.impurity[kept],
        weighted_gain=np.where(is_split, old.weighted_gain[giver], 0.0),
        value=old.value.take(kept, axis=0),
        floor=old.floor[kept],
        ceiling=old.ceiling[kept],
    )
    tests = pick(tree.tests, ranges(old.first_test[giver], test_count))
    members = tree.members[ranges(tests.first_member, tests.members)]
    tests = tests._replace(first_member=starts(tests.members))
    return FlatTree(tree.schema, nodes, tests, members, tree.decision), kept


def graft(tree: FlatTree, pieces: Sequence[tuple[int, FlatTree]]) -> FlatTree:
    """See `Tree.grafted`."""
    if len(tree) == 1 and len(pieces) == 1:
        _, whole = pieces[0]
        return FlatTree(tree.schema, whole.nodes, whole.tests, whole.members, tree.decision)
    node_parts, test_parts, member_parts = [tree.nodes], [tree.tests], [tree.members]
    node_count, test_count, member_count = len(tree), len(tree.tests.feature), len(tree.members)
    renumbered: list[tuple[int, Nodes]] = []
    for leaf, piece in pieces:
        # The piece's root is not appended, so its node 1 gets the next free number.
        shift = node_count - 1
        own = piece.nodes
        moved = own._replace(
            parent=np.where(own.parent == 0, leaf, own.parent + shift),
            first_child=own.first_child + shift,
            first_test=own.first_test + test_count,
        )
        renumbered.append((leaf, moved))
        node_parts.append(Nodes._make(array[1:] for array in moved))
        test_parts.append(piece.tests._replace(first_member=piece.tests.first_member + member_count))
        member_parts.append(piece.members)
        node_count += len(piece) - 1
        test_count += len(piece.tests.feature)
        member_count += len(piece.members)

    # Each leaf takes on everything of its piece's root, but keeps its parent.
    nodes = joined(node_parts)
    for leaf, moved in renumbered:
        for array, new in zip(nodes, moved, strict=True):
            if array is not nodes.parent:
                array[leaf] = new[0]
    return FlatTree(tree.schema, nodes, joined(test_parts), np.concatenate(member_parts), tree.decision)
