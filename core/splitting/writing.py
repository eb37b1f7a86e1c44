"""Writing a split that the search found into the table of tests."""

import math
from typing import NamedTuple

import numpy as np

from ..base.arrays import Array, Floats, Ints, pick
from ..base.jit import inline, kernel
from ..settings.algorithms import Branching
from ..tree.records import Kind, Tests, new_tests
from .records import BLANK_OR_NOT, EncodedRows, NodeStats
from .scan import NO_KEY
from .scratch_records import Levels, Search
from .sorting import KEY_SHIFT, POSITION

NO_ROW = -1


class CutSides(NamedTuple):
    """For each test that is a cut, what its threshold is made from."""

    # A row with the value just below the cut, and one with the value just above; else NO_ROW.
    below: Ints
    above: Ints
    drawn: Floats  # the threshold that was drawn at random, or NaN


class Draft(NamedTuple):
    """Tests as a kernel writes them, with ranks for thresholds."""

    tests: Tests
    members: Ints
    sides: CutSides
    # Arrays of one number, so that a kernel can count them up.
    tests_used: Ints
    members_used: Ints


def written(draft: Draft) -> Draft:
    """A copy of the part of a draft that is in use."""
    used = slice(draft.tests_used[0])
    members = draft.members[: draft.members_used[0]].copy()
    return draft._replace(tests=pick(draft.tests, used), members=members, sides=pick(draft.sides, used))


def no_sides(tests: int) -> CutSides:
    return CutSides(below=np.full(tests, NO_ROW), above=np.full(tests, NO_ROW), drawn=np.full(tests, math.nan))


def new_draft(tests: int, members: int) -> Draft:
    return Draft(
        tests=new_tests(tests),
        members=np.empty(members, np.int64),
        sides=CutSides(below=np.empty(tests, np.int64), above=np.empty(tests, np.int64), drawn=np.empty(tests)),
        tests_used=np.zeros(1, np.int64),
        members_used=np.zeros(1, np.int64),
    )


@inline
def add_test(draft: Draft, feature: int, kind: int, cut: int) -> int:
    test = int(draft.tests_used[0])
    draft.tests_used[0] += 1
    tests = draft.tests
    tests.feature[test] = feature
    tests.kind[test] = kind
    tests.cut[test] = cut
    tests.rest[test] = 0
    tests.flipped[test] = False
    tests.agreement[test] = 1.0
    tests.first_member[test] = draft.members_used[0]
    tests.members[test] = 0
    draft.sides.below[test] = NO_ROW
    draft.sides.above[test] = NO_ROW
    draft.sides.drawn[test] = math.nan
    return test


@inline
def add_cut(draft: Draft, data: EncodedRows, stacked_rows: Array, stats: NodeStats, feature: int, cut: int) -> int:
    test = add_test(draft, feature, Kind.CUT.value, cut)
    # Each row rides in the low half of its key, so that min and max find the rows without a branch.
    beyond_all = NO_KEY << KEY_SHIFT
    below = -1
    above = beyond_all
    for i in range(stats.start, stats.start + stats.rows):
        key = data.ranks[feature, stacked_rows[i]] + 0
        entry = key << KEY_SHIFT | stacked_rows[i]
        below = max(below, entry if key <= cut else -1)
        above = min(above, entry if key > cut else beyond_all)
    draft.sides.below[test] = below & POSITION
    draft.sides.above[test] = above & POSITION
    return test


@inline
def add_subsets(draft: Draft, levels: Levels, count: int, feature: int) -> int:
    test = add_test(draft, feature, Kind.SUBSETS.value, 0)
    for j in range(count):
        local = levels.present[j]
        draft.members[draft.members_used[0] + j] = 2 * levels.code[local] + levels.goes_right[local]
    draft.tests.members[test] = count
    draft.members_used[0] += count
    return test


@kernel
def write_split(search: Search, stats: NodeStats, feature: int, draft: Draft) -> int:
    """Write a scored feature's split. Returns its test. Subsets are read from the scratch space."""
    data, params, scratch, scores = search
    cut = scores.cut[feature]
    if cut == BLANK_OR_NOT:
        return add_test(draft, feature, Kind.KNOWN.value, 0)
    if data.levels[feature] == 0:
        test = add_cut(draft, data, scratch.stack.row, stats, feature, cut)
        draft.sides.drawn[test] = scores.drawn[feature]
        return test
    if params.branching == Branching.EACH_LEVEL:
        return add_test(draft, feature, Kind.EACH.value, 0)
    if params.branching == Branching.ONE_AGAINST_REST:
        return add_test(draft, feature, Kind.LEVEL.value, cut)
    return add_subsets(draft, scratch.levels, scores.levels[feature], feature)
