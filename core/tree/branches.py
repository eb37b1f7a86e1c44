"""What a branch holds, in terms that do not depend on how its split is stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto


@dataclass(frozen=True)
class Interval:
    """The values with `above < value ≤ up_to`. An end that is None is open."""

    above: float | None = None
    up_to: float | None = None

    def __contains__(self, value: float) -> bool:
        return (self.above is None or value > self.above) and (self.up_to is None or value <= self.up_to)

    def __and__(self, other: "Interval") -> "Interval":
        lower_ends = [end for end in (self.above, other.above) if end is not None]
        upper_ends = [end for end in (self.up_to, other.up_to) if end is not None]
        return Interval(max(lower_ends, default=None), min(upper_ends, default=None))

    def levels(self, count: int) -> Sequence[int]:
        return [level for level in range(count) if level in self]


@dataclass(frozen=True)
class Levels:
    """The categories with these codes, or every category but those."""

    codes: tuple[int, ...]
    all_but: bool = False

    def levels(self, count: int) -> Sequence[int]:
        if not self.all_but:
            return self.codes
        left_out = set(self.codes)
        return [level for level in range(count) if level not in left_out]


@dataclass(frozen=True)
class Known:
    """Every value, but no blank."""

    def levels(self, count: int) -> Sequence[int]:
        return range(count)


@dataclass(frozen=True)
class Blank:
    """No value: only blanks."""

    def levels(self, count: int) -> Sequence[int]:
        return ()


# The values that take a branch. Each answers `levels(count)`: which of a feature's `count` categories it holds.
Values = Interval | Levels | Known | Blank


class Blanks(Enum):
    """Whether a blank enters a branch. A category that no branch holds counts as a blank."""

    NEVER = auto()
    ALWAYS = auto()
    IN_PART = auto()  # by the branch's share of the training weight
    BY_SURROGATE = auto()  # if the first surrogate that can place the row sends it here


@dataclass(frozen=True)
class Branch:
    feature: int
    # Its place among the split's branches.
    index: int
    holds: Values
    blanks: Blanks = Blanks.NEVER
