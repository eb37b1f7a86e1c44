"""Which branch a value takes. Growing and predicting both ask here."""

import math

from ..base.arrays import Floats, Ints
from ..base.jit import inline
from .records import Kind, Tests


@inline
def branch_of(tests: Tests, members: Ints, test: int, value: float) -> int:
    """The branch, or -1 if the test cannot place the value. A blank is NaN."""
    if math.isnan(value):
        return -1
    kind = tests.kind[test]
    if kind == Kind.CUT:
        return int((value > tests.cut[test]) != tests.flipped[test])
    if kind == Kind.EACH:
        return int(value)
    if kind == Kind.LEVEL:
        return int(value != tests.cut[test])
    if kind == Kind.KNOWN:
        return 0
    # Subsets: a binary search for the level among the members, each of which is 2 × level + side.
    level = int(value)
    low = tests.first_member[test]
    count = tests.members[test]
    while count > 1:
        half = count >> 1
        low += half * (members[low + half] >> 1 <= level)
        count -= half
    return int(members[low] & 1) if members[low] >> 1 == level else -1


@inline
def share_of(weight: Floats, children: Ints, node: int, child: int) -> float:
    """The part of a fractional row that enters the child, from those two arrays of the nodes."""
    return float(weight[child] / weight[node] if weight[node] > 0.0 else 1 / children[node])
