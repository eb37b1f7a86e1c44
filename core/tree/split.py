"""One test as a plain value, for everything that words, draws, exports or edits a split."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Ints
from ..data.columns import EXACT
from ..data.dataset import Schema
from .branches import Blank, Blanks, Branch, Interval, Known, Levels, Values
from .records import SHARED, Kind, Tests, new_tests


@dataclass(frozen=True)
class Split:
    """The fields mirror the stored test. To learn what a split does, ask for its `branches`."""

    feature: int
    kind: Kind
    # Exact: an int where a float cannot hold it. For Kind.LEVEL, and for a cut of ordered categories, a level's code.
    threshold: float = 0
    left: tuple[int, ...] = ()
    right: tuple[int, ...] = ()
    flipped: bool = False
    agreement: float = 1.0

    @classmethod
    def cut(cls, feature: int, threshold: float) -> "Split":
        """Values up to the threshold, against those above it."""
        return cls(feature, Kind.CUT, threshold)

    @classmethod
    def subsets(cls, feature: int, left: Iterable[int], right: Iterable[int]) -> "Split":
        """One set of categories against another."""
        return cls(feature, Kind.SUBSETS, left=tuple(sorted(left)), right=tuple(sorted(right)))

    @property
    def is_cut(self) -> bool:
        """Whether its branches are the intervals on either side of `threshold`."""
        return self.kind is Kind.CUT

    @property
    def is_multiway(self) -> bool:
        """Whether each category has a branch of its own."""
        return self.kind is Kind.EACH

    @property
    def is_on_blanks(self) -> bool:
        """Whether it asks only if the value is blank."""
        return self.kind is Kind.KNOWN

    @property
    def kind_name(self) -> str:
        """The kind of test, as JSON output names it."""
        return self.kind.name.lower()

    def branch_count(self, schema: Schema) -> int:
        return len(schema.features[self.feature].levels) if self.is_multiway else 2

    def holds(self, index: int) -> Values:
        """The values that take one branch."""
        is_first = index == 0
        match self.kind:
            case Kind.CUT:
                takes_low_values = is_first != self.flipped
                return Interval(up_to=self.threshold) if takes_low_values else Interval(above=self.threshold)
            case Kind.SUBSETS:
                return Levels(self.left if is_first else self.right)
            case Kind.LEVEL:
                return Levels((int(self.threshold),), all_but=not is_first)
            case Kind.EACH:
                return Levels((index,))
            case Kind.KNOWN:
                return Known() if is_first else Blank()

    def branch(self, index: int, blank: int | None = None, has_surrogates: bool = False) -> Branch:
        """One of `branches`, without the cost of making the others."""
        if blank == SHARED:
            blanks = Blanks.IN_PART
        elif has_surrogates:
            blanks = Blanks.BY_SURROGATE
        else:
            blanks = Blanks.ALWAYS if blank == index else Blanks.NEVER
        return Branch(self.feature, index, self.holds(index), blanks)

    def branches(self, schema: Schema, blank: int | None = None, has_surrogates: bool = False) -> list[Branch]:
        """What each branch holds.

        Where blanks go is settled by the node that uses the split: `blank` is their branch, or SHARED.
        `Node.branches` fills that in.
        """
        return [self.branch(index, blank, has_surrogates) for index in range(self.branch_count(schema))]

    def unplaced_levels(self, count: int) -> set[int]:
        """Those of the feature's `count` categories that no branch holds. They go where blanks go."""
        if self.kind is not Kind.SUBSETS:
            return set()
        return set(range(count)).difference(self.left, self.right)


def exact_cut(tests: Tests, test: int) -> float:
    """The test's threshold: an int where a float would round it."""
    cut, rest = float(tests.cut[test]), int(tests.rest[test])
    if rest or EXACT < abs(cut) <= 2**63:
        return int(cut) + rest
    return cut


def set_cut(tests: Tests, test: int, threshold: float) -> None:
    tests.cut[test] = threshold
    tests.rest[test] = threshold - int(float(threshold)) if isinstance(threshold, int) else 0


def read_split(tests: Tests, members: Ints, test: int) -> Split:
    first = tests.first_member.item(test)
    # Each member is 2 × level + side.
    own = members[first : first + tests.members.item(test)].tolist()
    return Split(
        feature=tests.feature.item(test),
        kind=Kind(tests.kind.item(test)),
        threshold=exact_cut(tests, test),
        left=tuple(member // 2 for member in own if member % 2 == 0),
        right=tuple(member // 2 for member in own if member % 2 == 1),
        flipped=bool(tests.flipped[test]),
        agreement=float(tests.agreement[test]),
    )


def write_splits(splits: Sequence[Split]) -> tuple[Tests, Ints]:
    """The splits as tests, and the members that those refer to."""
    tests = new_tests(len(splits))
    members: list[int] = []
    for test, split in enumerate(splits):
        tests.feature[test] = split.feature
        tests.kind[test] = split.kind
        tests.flipped[test] = split.flipped
        tests.agreement[test] = split.agreement
        tests.first_member[test] = len(members)
        tests.members[test] = len(split.left) + len(split.right)
        set_cut(tests, test, split.threshold)
        members += sorted([2 * level for level in split.left] + [2 * level + 1 for level in split.right])
    return tests, np.array(members, np.int64)
