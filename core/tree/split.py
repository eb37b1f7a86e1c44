"""One test as a plain value, for everything that words, draws, exports or edits a split."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Ints
from ..data.columns import EXACT
from .records import Kind, Tests, new_tests


@dataclass(frozen=True)
class Split:
    feature: int
    kind: Kind
    # Exact: an int where a float cannot hold it. For Kind.LEVEL it is the level.
    threshold: float = 0
    left: tuple[int, ...] = ()
    right: tuple[int, ...] = ()
    flipped: bool = False
    agreement: float = 1.0


def exact_cut(tests: Tests, test: int) -> float:
    cut, rest = float(tests.cut[test]), int(tests.rest[test])
    return int(cut) + rest if rest or EXACT < abs(cut) <= 2**63 else cut


def set_cut(tests: Tests, test: int, threshold: float) -> None:
    tests.cut[test] = threshold
    tests.rest[test] = threshold - int(float(threshold)) if isinstance(threshold, int) else 0


def read_split(tests: Tests, members: Ints, test: int) -> Split:
    own = members[tests.first_member[test] :][: tests.members[test]].tolist()
    left, right = (tuple(member >> 1 for member in own if member & 1 == side) for side in (0, 1))
    flipped, agreement = bool(tests.flipped[test]), float(tests.agreement[test])
    return Split(
        int(tests.feature[test]), Kind(tests.kind[test]), exact_cut(tests, test), left, right, flipped, agreement
    )


def write_splits(splits: Sequence[Split]) -> tuple[Tests, Ints]:
    tests = new_tests(len(splits))
    members: list[int] = []
    for test, split in enumerate(splits):
        tests.feature[test], tests.kind[test] = split.feature, split.kind
        tests.flipped[test], tests.agreement[test] = split.flipped, split.agreement
        tests.first_member[test], tests.members[test] = len(members), len(split.left) + len(split.right)
        set_cut(tests, test, split.threshold)
        members += sorted([2 * level for level in split.left] + [2 * level + 1 for level in split.right])
    return tests, np.array(members, np.int64)


def levels_in(split: Split, branch: int, count: int, with_unlisted: bool = False) -> Sequence[int]:
    """Which of a feature's `count` categories take the branch.

    A category that a split by subsets does not list goes where blanks go; `with_unlisted` counts those in.
    """
    if split.kind is Kind.EACH:
        return (branch,)
    if split.kind is Kind.KNOWN:
        return () if branch else range(count)
    if split.kind is Kind.LEVEL:
        return [level for level in range(count) if level != split.threshold] if branch else (int(split.threshold),)
    sides = (split.left, split.right)
    return sorted(set(range(count)) - set(sides[1 - branch])) if with_unlisted else sides[branch]
