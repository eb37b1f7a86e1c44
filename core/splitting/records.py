"""What the search kernels pass to each other. `scratch_records` has the arrays that they work in."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..base.arrays import Array, Floats, Ints
from ..tree.records import Band

# Two gains tie when they differ by less than this share of the node's weight (or of its error, in regression).
TIE = 1e-11
# A bounded search keeps whatever is within this many tolerances of the best, so that it misses no tie.
ROOM_FOR_TIES = 4
# Weka's slack, for C4.5's ties and for comparing sums of fractional rows with a limit.
SLACK = 1e-6

# As a split's cut: it parts the blanks from the known values.
BLANK_OR_NOT = -1
# As a candidate's cut: the search was put off. Its cost is that of some cut, and not yet of the best.
PUT_OFF = -2
# As the branch of a split's blanks: the split was judged without them.
UNPLACED = -1


class EncodedRows(NamedTuple):
    """Training rows, encoded."""

    ranks: Array  # int32 [feature, row]: a number's rank or a category's code; -1 is a blank
    levels: Ints  # each feature's count of categories; 0 for a number
    directions: Ints  # each feature's monotone constraint: FALLING, FREE or RISING
    target: Floats  # the class's code, or the value
    weight: Floats
    target_rank: Array  # int32; empty unless the criterion sorts the values
    values: Floats  # [feature, row]; empty unless cuts are drawn at random


class SearchParams(NamedTuple):
    """The settings, as numbers."""

    criterion: int  # its code
    statistics: int  # the criterion's Statistics
    opaque: bool  # whether the criterion is, so that nothing may be assumed of it
    classes: int  # 0 for regression
    # The algorithm's choices, each a member of the enum with its name.
    branching: int
    cutting: int
    selection: int
    stopping: int
    leaf_limit: int
    blanks: int
    surrogates: int  # the most that a split keeps
    tie: float  # gains this close are equal
    bounded: bool  # whether cuts that cannot beat an earlier feature's may be passed over
    max_features: int
    max_depth: int
    min_split: float
    min_leaf: float
    min_leaf_weight: float
    min_impurity: float
    min_weighted_gain: float
    guard_slack: float  # a gain this far below the average is still ranked by its ratio
    many_levels: float  # features with this many categories are left out of the average gain


class Span(NamedTuple):
    """Where a node's rows stand in the stack of open rows."""

    start: int
    rows: int


class NodeStats(NamedTuple):
    """The node that is being searched."""

    start: int  # where its rows begin in the stack
    rows: int
    width: int  # the columns in use in a tally
    size: float  # what its rows count for against the limits on rows
    weight: float
    centre: float  # its leaf value, in regression
    reach: float  # how far from that its furthest row lies
    cost: float  # weight × impurity
    tolerance: float  # costs this close are equal
    seed: int
    pure: bool  # all its rows have the same target
    plain: bool  # every row counts once and weighs one
    band: Band


class KeyRange(NamedTuple):
    """The least and the greatest known key among a node's rows. `high` is -1 if all are blank."""

    low: int
    high: int


class ScanParams(NamedTuple):
    """How one feature's splits are judged."""

    criterion: int
    regression: bool
    centre: float
    reach: float
    width: int
    whole: int  # the tally that is divided: all rows, or those with a known value
    places_blanks: bool  # whether each split is tried with the blanks on either side
    min_leaf: float
    min_leaf_weight: float
    tolerance: float
    direction: int
    band: Band


class Effort(IntEnum):
    """How far the search of a number's cuts goes."""

    EVERY_CUT = 0
    # Cuts that cannot beat an earlier feature's are passed over.
    BOUNDED = 1
    # And if that still leaves many rows to sort, the feature is put off: a later one may well rule it out.
    FIRST_LOOK = 2


class Candidate(NamedTuple):
    """A feature's best split so far."""

    cost: float  # the sum of the branches' costs; infinite if no split is allowed
    cut: int  # the last key on the left, or what else the search goes by
    blank: int  # the branch that blanks were placed in, or UNPLACED
    left_weight: float
    cuts: int  # how many cuts were allowed
    least_cost: float  # if the search was put off, the least that it can still find


class Status(IntEnum):
    NOT_DRAWN = 0
    VALID = 1
    ALL_BLANK = 2
    ONE_VALUE = 3
    TOO_SMALL = 4  # or, in a bounded search, beaten by an earlier feature
    PENALISED = 5
    PUT_OFF = 6  # only while a node's features are being compared


class FeatureScores(NamedTuple):
    """Each feature's result at a node."""

    status: Ints
    known_weight: Floats  # of the rows that are not blank in it
    weighted_gain: Floats  # gain × the node's weight, after any penalty on cuts
    most_gain: Floats  # for one that is put off, the most that its weighted gain can be
    information: Floats  # split information × the node's weight; only where gain ratio selects
    cut: Ints  # a number's last rank on the left, the level that stands alone, or BLANK_OR_NOT
    blank: Ints
    cuts: Ints
    levels: Ints  # how many of its categories hold rows
    drawn: Floats  # the threshold that was drawn at random, or NaN
    order: Ints  # the order in which features are drawn


def new_scores(features: int) -> FeatureScores:
    return FeatureScores(
        status=np.zeros(features, np.int64),
        known_weight=np.zeros(features),
        weighted_gain=np.zeros(features),
        most_gain=np.zeros(features),
        information=np.zeros(features),
        cut=np.zeros(features, np.int64),
        blank=np.zeros(features, np.int64),
        cuts=np.zeros(features, np.int64),
        levels=np.zeros(features, np.int64),
        drawn=np.zeros(features),
        order=np.zeros(features, np.int64),
    )
