"""What the search kernels pass to each other."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..base.arrays import Array, Bools, Floats, Ints

# Two gains tie when they differ by less than this share of the node's weight (or of its error, in regression).
TIE = 1e-11
# Weka's slack, for C4.5's ties and for comparing sums of fractional rows with a limit.
SLACK = 1e-6
# C4.5 admits a gain this far below the average.
GUARD_SLACK = 1e-3
MOST_BUCKETS = 2048
RADIX_BITS = 11


class EncodedRows(NamedTuple):
    """Training rows, encoded."""

    ranks: Array  # int32 [feature, row]: a number's rank or a category's code; -1 is a blank
    levels: Ints  # each feature's count of categories; 0 for a number
    target: Floats  # the class's code, or the value
    weight: Floats
    target_rank: Array  # int32, for absolute error only
    values: Floats  # [feature, row], for random cuts only


class SearchParams(NamedTuple):
    """The settings, as numbers."""

    criterion: int
    classes: int  # 0 for regression
    binary: bool
    one_hot: bool
    by_ratio: bool
    splits_on_zero_gain: bool
    places_blanks: bool
    shares_blanks: bool
    surrogates: int
    random_cuts: bool
    bounded: bool
    max_features: int
    max_depth: int
    min_split: float
    min_leaf: float
    min_leaf_weight: float
    min_impurity: float
    min_weighted_gain: float
    many_levels: float  # C4.5 leaves features with this many categories out of the average gain


class NodeStats(NamedTuple):
    """The node that is being searched."""

    start: int  # where its rows begin in Work.rows
    rows: int
    width: int  # the columns in use in a tally
    weight: float
    cost: float  # weight × impurity
    tolerance: float
    seed: int
    plain: bool  # every row counts once and weighs one


class ScanParams(NamedTuple):
    """How one feature's splits are judged."""

    criterion: int
    regression: bool
    width: int
    whole: int  # the tally that is divided: all rows, or those with a known value
    places_blanks: bool
    min_leaf: float
    min_leaf_weight: float
    tolerance: float


class Candidate(NamedTuple):
    """A feature's best split. Its cost is the branches' weighted impurity; infinite if no split is allowed."""

    cost: float
    cut: int
    blank: int  # the branch that blanks were placed in, or -1
    left_weight: float
    cuts: int  # how many cuts were allowed


class Status(IntEnum):
    NOT_DRAWN = 0
    VALID = 1
    ALL_BLANK = 2
    ONE_VALUE = 3
    TOO_SMALL = 4  # or, in a bounded search, beaten by an earlier feature
    PENALISED = 5


class FeatureScores(NamedTuple):
    """Each feature's result at a node."""

    status: Ints
    weighted_gain: Floats  # gain × the node's weight, after C4.5's penalty
    information: Floats  # split information × the node's weight
    cut: Ints
    blank: Ints
    cuts: Ints
    drawn: Floats  # the threshold that the random splitter drew
    order: Ints  # the order in which features are drawn


class Scratch(NamedTuple):
    """Scratch space. The arrays from `slot` to `keys` hold one entry for each of the node's rows."""

    rows: Array  # uint32: the rows of the open nodes, as a stack
    fraction: Floats  # the part of each row that is there
    slot: Array  # uint32: the row's column in a tally
    weight: Floats
    size: Floats  # what the row counts for against the limits on rows
    moment: Floats  # weight × (target − the node's prediction)
    branch: Array  # int32
    keys: Array  # int32: the ranks of the feature in hand
    order: Ints  # key << 32 | position, for sorting
    spare: Ints
    counts: Ints
    tally: Floats
    # One entry for each bucket, level or branch.
    flag: Bools
    level: Ints
    present: Ints
    amount: Floats
    # For absolute error.
    place: Ints
    sums: Floats


# A tally's rows. Buckets, or levels, follow FIRST; the row before them takes the blanks.
NOTHING, TOTAL, BLANK, KNOWN, LEFT, FIRST = 0, 1, 2, 3, 4, 6
# A tally's columns: the size, then a weight for each class present, or these three for regression.
SIZE, WEIGHT, MOMENT, SPREAD = 0, 1, 2, 3
POSITION = 0xFFFFFFFF


def new_scores(features: int) -> FeatureScores:
    kinds = (np.int64, np.float64, np.float64, np.int64, np.int64, np.int64, np.float64, np.int64)
    return FeatureScores(*(np.zeros(features, kind) for kind in kinds))  # type: ignore[arg-type]


def new_scratch(data: EncodedRows, params: SearchParams, rows: int, stack: int) -> Scratch:
    """Room for a node of `rows` rows, and for `stack` rows in all open nodes. Untouched pages cost nothing."""
    levels = int(data.levels.max(initial=0))
    buckets = min(rows, max(levels, MOST_BUCKETS)) + 2
    each = max(buckets, levels, params.classes) + 2
    absolute = rows + 1 if len(data.target_rank) else 1
    return Scratch(
        rows=np.empty(stack, np.uint32),
        fraction=np.empty(stack),
        slot=np.empty(rows, np.uint32),
        weight=np.empty(rows),
        size=np.empty(rows),
        moment=np.empty(rows),
        branch=np.empty(rows, np.int32),
        keys=np.empty(rows, np.int32),
        order=np.empty(rows + 1, np.int64),
        spare=np.empty(rows + 1, np.int64),
        counts=np.empty(max(2**RADIX_BITS, each) + 1, np.int64),
        tally=np.empty((FIRST + buckets, params.classes + 1 if params.classes else SPREAD + 1)),
        flag=np.empty(each, np.bool_),
        level=np.empty(each, np.int64),
        present=np.empty(each, np.int64),
        amount=np.empty(each),
        place=np.empty(absolute, np.int64),
        sums=np.empty((absolute, 7)),
    )
