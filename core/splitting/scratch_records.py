"""The arrays that the kernels work in, a record for each job. A kernel allocates nothing, so they are made here."""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Array, Bools, Floats, Ints
from ..base.progress import monitor
from ..criteria.median_sums import MedianSums, new_median_sums
from .records import EncodedRows, FeatureScores, SearchParams

MOST_BUCKETS = 2048
RADIX_BITS = 11

# The tally holds the statistics of several sets of rows, a set in each of its rows:
NOTHING = 0  # always empty, to be added where the blanks are not
TOTAL = 1  # the node
BLANK = 2  # its rows that are blank in the feature in hand
KNOWN = 3  # and the others
LEFT = 4  # the left side of the split in hand
DISCARDED = 5  # where blanks land when rows are tallied by key, which saves a test for each row
FIRST = 6  # the first bucket of keys, or level; the others follow

# A tally's columns:
SIZE = 0  # what the rows count for against the limits on rows
WEIGHT = 1  # their weight; for classes, that of the first class present, and the others follow
MOMENT = 2  # in regression, Σ w·(y − centre)
SPREAD = 3  # in regression, Σ w·|y − centre|, which bounds the moment of any part of the rows


class OpenRows(NamedTuple):
    """The rows of the nodes that are still to be split, as a stack with the node in hand on top."""

    row: Array  # uint32
    fraction: Floats  # the part of the row that is there


class RowStats(NamedTuple):
    """One entry for each row of the node in hand."""

    column: Array  # uint32: the tally's column that takes its weight
    weight: Floats
    size: Floats
    value: Floats  # in regression, its target
    moment: Floats  # in regression, weight × (target − centre)
    key: Array  # int32: its rank or level in the feature in hand; -1 is a blank
    branch: Array  # int32: its branch under the split in hand; -1 where that cannot place it


class Sorting(NamedTuple):
    order: Ints  # the sorted entries, each a key and a row's position in the node
    spare: Ints
    digit_counts: Ints


class Buckets(NamedTuple):
    """One entry for each bucket of a number's ranks."""

    least_cost: Floats  # of any cut inside it
    promising: Bools  # whether it may hold the best cut; one place up, since the blanks come first


class Levels(NamedTuple):
    """The categories of the feature in hand. They have local numbers, by which all but `present` are indexed."""

    present: Ints  # the local numbers of those that hold rows
    code: Ints  # the feature's own code
    sort_key: Floats
    goes_right: Bools


class Branches(NamedTuple):
    """One entry for each branch of the split in hand."""

    weight: Floats  # of the rows that the split places
    rows: Ints
    next_place: Ints  # in the stack
    blank_takers: Ints  # the branches that unplaced rows enter


class Surrogates(NamedTuple):
    """Each feature's split that agrees most with the chosen one."""

    agreement: Floats  # the weight that it sends the same way
    cut: Ints
    flipped: Bools


class Scratch(NamedTuple):
    stack: OpenRows
    rows: RowStats
    tally: Floats
    class_column: Ints  # each class's column in the tally
    sorting: Sorting
    buckets: Buckets
    levels: Levels
    branches: Branches
    surrogates: Surrogates
    medians: MedianSums
    # One flag, which another thread sets to stop the work. A kernel then leaves off early, and its result is dropped.
    cancelled: Bools


class Search(NamedTuple):
    """All that the search of a node reads and writes."""

    data: EncodedRows
    params: SearchParams
    scratch: Scratch
    scores: FeatureScores


def new_sorting(rows: int) -> Sorting:
    return Sorting(
        order=np.empty(rows + 1, np.int64),
        spare=np.empty(rows + 1, np.int64),
        digit_counts=np.empty(2**RADIX_BITS, np.int64),
    )


def new_scratch(data: EncodedRows, params: SearchParams, rows: int, stacked_rows: int) -> Scratch:
    """Room for a node of `rows` rows, and for `stacked_rows` in all open nodes. Untouched pages cost nothing."""
    most_levels = int(data.levels.max(initial=0))
    buckets = min(rows, max(most_levels, MOST_BUCKETS)) + 2
    levels = most_levels + 2
    features = len(data.levels) if params.surrogates else 0
    return Scratch(
        stack=OpenRows(row=np.empty(stacked_rows, np.uint32), fraction=np.empty(stacked_rows)),
        rows=RowStats(
            column=np.empty(rows, np.uint32),
            weight=np.empty(rows),
            size=np.empty(rows),
            value=np.empty(rows),
            moment=np.empty(rows),
            key=np.empty(rows, np.int32),
            branch=np.empty(rows, np.int32),
        ),
        tally=np.empty((FIRST + buckets, WEIGHT + params.classes if params.classes else SPREAD + 1)),
        class_column=np.empty(params.classes, np.int64),
        sorting=new_sorting(rows),
        buckets=Buckets(least_cost=np.empty(buckets), promising=np.empty(buckets + 1, np.bool_)),
        levels=Levels(
            present=np.empty(levels, np.int64),
            code=np.empty(levels, np.int64),
            sort_key=np.empty(levels),
            goes_right=np.empty(levels, np.bool_),
        ),
        branches=Branches(
            weight=np.empty(levels),
            rows=np.empty(levels, np.int64),
            next_place=np.empty(levels, np.int64),
            blank_takers=np.empty(levels, np.int64),
        ),
        surrogates=Surrogates(
            agreement=np.empty(features), cut=np.empty(features, np.int64), flipped=np.empty(features, np.bool_)
        ),
        medians=new_median_sums(rows if len(data.target_rank) else 0),
        cancelled=monitor().cancel_flag,
    )
