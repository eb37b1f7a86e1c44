"""An algorithm is a set of separate choices for the one grower. The kernels read each choice as its number."""

from dataclasses import dataclass
from enum import IntEnum


class Branching(IntEnum):
    """The candidate splits of a categorical feature."""

    EACH_LEVEL = 0
    TWO_SUBSETS = 1
    ONE_AGAINST_REST = 2


class Cutting(IntEnum):
    """The candidate splits of a numeric feature."""

    BEST = 0
    # As in J48: the gain pays log₂ of the number of cuts tried, and a large node asks more rows of each side.
    PENALISED = 1
    RANDOM = 2


class Selection(IntEnum):
    """Which feature wins."""

    GAIN = 0
    # The best gain ratio among the features whose gain is at least the average.
    GAIN_RATIO = 1
    CHANCE = 2


class Guard(IntEnum):
    """Which features have gain enough to be ranked by their ratio."""

    AVERAGE = 0
    # As in J48: a little less than the average will do, and features with very many categories do not count towards it.
    LENIENT = 1


class Threshold(IntEnum):
    """Where a cut's threshold lies between the two values that it parts."""

    MIDPOINT = 0
    # The largest training value that is not above the midpoint.
    TRAINING_VALUE = 1


class Stopping(IntEnum):
    """When a mixed node stays a leaf, the limits on size apart."""

    NO_GAIN = 0
    # A split that gains nothing is made all the same, since one below it may gain, as in XOR.
    NO_CANDIDATE = 1


class LeafLimit(IntEnum):
    """What the least size of a leaf asks of a split."""

    ROWS_IN_EVERY_BRANCH = 0
    # As in J48, which reads a weight as a count of rows.
    WEIGHT_IN_TWO_BRANCHES = 1


class BlankRule(IntEnum):
    """Where a split sends a blank. The names are the values of the `missing` setting."""

    LEARNED = 0
    SURROGATE = 1
    FRACTIONAL = 2
    IMPUTE = 3


@dataclass(frozen=True, kw_only=True)
class Algorithm:
    title: str
    # None leaves the criterion to the user and the task, and so allows regression.
    criterion: str | None = "entropy"
    branching: Branching = Branching.EACH_LEVEL
    cutting: Cutting = Cutting.BEST
    selection: Selection = Selection.GAIN
    guard: Guard = Guard.AVERAGE
    threshold: Threshold = Threshold.MIDPOINT
    stopping: Stopping = Stopping.NO_GAIN
    leaf_limit: LeafLimit = LeafLimit.ROWS_IN_EVERY_BRANCH
    # The defaults of the settings with these names.
    min_samples_leaf: int = 1
    missing: str = "fractional"
    prune: str = "none"


ALGORITHMS = {
    "cls": Algorithm(title="CLS", selection=Selection.CHANCE, stopping=Stopping.NO_CANDIDATE),
    "id3": Algorithm(title="ID3"),
    "c45": Algorithm(
        title="C4.5",
        cutting=Cutting.PENALISED,
        selection=Selection.GAIN_RATIO,
        guard=Guard.LENIENT,
        threshold=Threshold.TRAINING_VALUE,
        leaf_limit=LeafLimit.WEIGHT_IN_TWO_BRANCHES,
        min_samples_leaf=2,
        prune="pessimistic",
    ),
    "c45-textbook": Algorithm(title="C4.5 (textbook)", selection=Selection.GAIN_RATIO),
    "cart": Algorithm(
        title="CART",
        criterion=None,
        branching=Branching.TWO_SUBSETS,
        stopping=Stopping.NO_CANDIDATE,
        missing="learned",
        prune="cost-complexity",
    ),
}
