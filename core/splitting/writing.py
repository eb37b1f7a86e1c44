"""Writing a split that the search found into the table of tests."""

import math
from typing import NamedTuple

from ..base.arrays import Floats, Ints
from ..base.jit import inline, kernel
from ..tree.records import Kind, Tests
from .records import EncodedRows, FeatureScores, NodeStats, Scratch, SearchParams
from .scan import NO_KEY


class Draft(NamedTuple):
    """Tests as a kernel writes them. A cut is a rank, and two rows hold the values on either side of it."""

    tests: Tests
    members: Ints
    below: Ints
    above: Ints
    drawn: Floats
    used: Ints  # how many tests and members there are so far


@inline
def add_test(draft: Draft, feature: int, kind: int, cut: int) -> int:
    tests, test = draft.tests, int(draft.used[0])
    draft.used[0] += 1
    tests.feature[test], tests.kind[test], tests.cut[test], tests.rest[test] = feature, kind, cut, 0
    tests.flipped[test], tests.agreement[test] = False, 1.0
    tests.first_member[test], tests.members[test] = draft.used[1], 0
    draft.below[test], draft.above[test], draft.drawn[test] = -1, -1, math.nan
    return test


@inline
def add_cut(data: EncodedRows, scratch: Scratch, stats: NodeStats, draft: Draft, feature: int, cut: int) -> int:
    test = add_test(draft, feature, Kind.CUT.value, cut)
    below, above = -1, NO_KEY << 32
    for i in range(stats.start, stats.start + stats.rows):
        key = data.ranks[feature, scratch.rows[i]] + 0
        packed = key << 32 | scratch.rows[i]
        below = max(below, packed if key <= cut else -1)
        above = min(above, packed if key > cut else NO_KEY << 32)
    draft.below[test], draft.above[test] = below & 0xFFFFFFFF, above & 0xFFFFFFFF
    return test


@inline
def add_subsets(scratch: Scratch, draft: Draft, feature: int, levels: int) -> int:
    """Write the subsets that `work.flag` marks."""
    test = add_test(draft, feature, Kind.SUBSETS.value, 0)
    for j in range(levels):
        draft.members[draft.used[1] + j] = 2 * scratch.level[scratch.present[j]] + scratch.flag[scratch.present[j]]
    draft.tests.members[test] = levels
    draft.used[1] += levels
    return test


@kernel
def write_split(
    data: EncodedRows,
    params: SearchParams,
    scratch: Scratch,
    stats: NodeStats,
    scores: FeatureScores,
    feature: int,
    draft: Draft,
) -> int:
    """Write a scored feature's split. Returns its test. Subsets are read from the scratch space."""
    cut = scores.cut[feature]
    if cut < 0:
        return add_test(draft, feature, Kind.KNOWN.value, 0)
    if data.levels[feature] == 0:
        test = add_cut(data, scratch, stats, draft, feature, cut)
        draft.drawn[test] = scores.drawn[feature]
        return test
    if not params.binary:
        return add_test(draft, feature, Kind.EACH.value, 0)
    if params.one_hot:
        return add_test(draft, feature, Kind.LEVEL.value, cut)
    return add_subsets(scratch, draft, feature, scratch.counts[0])
