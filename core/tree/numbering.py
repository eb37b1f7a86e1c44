"""The order in which a finished tree's nodes are numbered."""

from ..base.arrays import Ints
from ..base.jit import kernel


@kernel
def list_by_levels(first_child: Ints, children: Ints, listed: Ints, depth: Ints) -> int:
    """List the nodes that the root reaches, a level at a time, each with its depth. Returns their count."""
    listed[0] = 0
    depth[0] = 0
    count = 1
    place = 0
    while place < count:
        node = listed[place]
        for child in range(first_child[node], first_child[node] + children[node]):
            listed[count] = child
            depth[count] = depth[place] + 1
            count += 1
        place += 1
    return count
