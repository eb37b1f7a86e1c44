"""A tree or a forest, laid out once for all the rows that are sent down it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Array, Floats, Ints, joined, starts
from ..data.columns import blanks
from .flat import FlatTree
from .records import Kind, Tests
from .split import exact_cut
from .walking import FEATURE, FIRST_CHILD, Forks, Ways

# Few rows go deeper than this, so work is estimated as if none did.
USUAL_DEPTH = 20


def _forks(tree: FlatTree) -> Forks:
    nodes = tree.nodes
    return Forks(nodes.first_child, nodes.children, nodes.first_test, nodes.tests, nodes.blank, nodes.weight)


def _end_to_end(trees: Sequence[FlatTree]) -> tuple[Ints, Forks, Tests, Ints]:
    """Each tree's root, and the forks, tests and members of them all."""
    if len(trees) == 1:
        return np.zeros(1, np.int64), _forks(trees[0]), trees[0].tests, trees[0].members
    node_counts = np.array([len(tree) for tree in trees])
    test_counts = np.array([len(tree.tests.feature) for tree in trees])
    member_counts = np.array([len(tree.members) for tree in trees])
    roots = starts(node_counts)
    forks = joined([_forks(tree) for tree in trees])
    forks.first_child[:] += roots.repeat(node_counts)
    forks.first_test[:] += starts(test_counts).repeat(node_counts)
    tests = joined([tree.tests for tree in trees])
    tests.first_member[:] += starts(member_counts).repeat(test_counts)
    return roots, forks, tests, np.concatenate([tree.members for tree in trees])


def _ways(roots: Ints, forks: Forks, tests: Tests, members: Ints) -> Ways:
    splits = np.flatnonzero(forks.children)
    own = forks.first_test[splits]
    is_plain = (tests.kind[own] == Kind.CUT.value) & ~tests.flipped[own]
    cuts = np.full(len(forks.children), np.nan)
    cuts[splits] = np.where(is_plain, tests.cut[own], np.nan)
    links = np.zeros((len(cuts), 2), np.uint32)
    links[splits, FEATURE] = tests.feature[own]
    links[:, FIRST_CHILD] = forks.first_child
    return Ways(roots, forks, tests, members, cuts, links)


@dataclass(frozen=True, eq=False)
class Routes:
    ways: Ways
    # Each node's class shares, or its value.
    answers: Floats
    # The features that are tested, ascending, and the places among them of those with a cut that no float holds.
    used: list[int]
    with_inexact_cuts: frozenset[int]
    # The nodes of the largest tree, and about how many nodes a row passes in all the trees.
    most_nodes: int
    steps: int

    @classmethod
    def of(cls, trees: Sequence[FlatTree]) -> "Routes":
        roots, forks, tests, members = _end_to_end(trees)
        is_used = np.bincount(tests.feature) > 0
        places = np.cumsum(is_used) - 1
        return cls(
            ways=_ways(roots, forks, tests._replace(feature=places[tests.feature]), members),
            answers=np.concatenate([tree.answers for tree in trees]) if len(trees) > 1 else trees[0].answers,
            used=np.flatnonzero(is_used).tolist(),
            with_inexact_cuts=frozenset(places[tests.feature[tests.rest != 0]].tolist()),
            most_nodes=max(map(len, trees)),
            steps=len(trees) * (1 + min(trees[0].depth, USUAL_DEPTH)),
        )

    def by_places_among_cuts(self, columns: Sequence[Array], too_large: Iterable[int]) -> tuple[Ways, list[Array]]:
        """The ways and the used features' columns, where some hold whole numbers too large to compare as floats.

        In those, values and cuts both become places among the cuts.
        """
        ways = self.ways
        columns = list(columns)
        tests = ways.tests._replace(cut=ways.tests.cut.copy())
        for place in too_large:
            own = np.flatnonzero((tests.feature == place) & (tests.kind == Kind.CUT))
            cuts: Array = np.array([exact_cut(tests, test) for test in own.tolist()], np.object_)
            ladder = np.unique(cuts)
            tests.cut[own] = np.searchsorted(ladder, cuts)
            blank = blanks(columns[place])
            exact_values = np.where(blank, 0, columns[place]).astype(object)
            columns[place] = np.where(blank, np.nan, np.searchsorted(ladder, exact_values))
        return _ways(ways.roots, ways.forks, tests, ways.members), columns
