"""A tree's nodes and tests, as parallel arrays."""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints


class Stop(IntEnum):
    """Why a node is a leaf. Model files hold these numbers."""

    SPLIT = 0
    OPEN = 1  # not split yet
    PURE = 2
    EMPTY = 3
    DEPTH = 4
    FEW_ROWS = 5
    LOW_IMPURITY = 6
    NO_CANDIDATE = 7
    NO_GAIN = 8
    SMALL_GAIN = 9
    LEAF_LIMIT = 10
    COLLAPSED = 11
    PRUNED = 12
    BY_HAND = 13


class Kind(IntEnum):
    """The kinds of test. Model files hold these numbers."""

    CUT = 0  # values up to the cut go left
    SUBSETS = 1  # each listed level has its side; any other counts as a blank
    LEVEL = 2  # one level goes left, the rest right
    EACH = 3  # a branch for each level
    KNOWN = 4  # any value goes left, and blanks right


SHARED = -1  # as a node's `blank`: blanks enter every branch, in part


class Band(NamedTuple):
    """What monotone constraints hold a node's answer to: its value, or its share of the second of two classes."""

    floor: float = -math.inf
    ceiling: float = math.inf


class Nodes(NamedTuple):
    """The root is node 0. A node's children stand together, after it."""

    parent: Ints
    first_child: Ints
    children: Ints
    depth: Ints
    # A split's own test, then its surrogates.
    first_test: Ints
    tests: Ints
    blank: Ints  # the branch of a row that no test can place, or SHARED
    stop: Ints
    seed: Ints
    manual: Bools
    rows: Floats  # training rows, whatever they weigh; fractional ones in part
    counts: Floats  # [node, class]: those rows in each class; no columns for regression
    weight: Floats
    impurity: Floats
    weighted_gain: Floats  # the split's gain × the node's weight
    value: Floats  # [node, class]: each class's weight; for regression, the one prediction
    # Its Band.
    floor: Floats
    ceiling: Floats


class Tests(NamedTuple):
    feature: Ints
    kind: Ints
    cut: Floats  # the threshold, or the level that stands alone
    rest: Ints  # what a whole-number threshold has beyond `cut`, where a float cannot hold it
    flipped: Bools  # a surrogate cut whose low values go right
    agreement: Floats
    # The test's part of the tree's `members`, each 2 × level + side, ascending.
    first_member: Ints
    members: Ints


def new_nodes(count: int, classes: int) -> Nodes:
    """Nodes with nothing written in them yet."""
    return Nodes(
        parent=np.empty(count, np.int64),
        first_child=np.empty(count, np.int64),
        children=np.empty(count, np.int64),
        depth=np.empty(count, np.int64),
        first_test=np.empty(count, np.int64),
        tests=np.empty(count, np.int64),
        blank=np.empty(count, np.int64),
        stop=np.empty(count, np.int64),
        seed=np.empty(count, np.int64),
        manual=np.empty(count, np.bool_),
        rows=np.empty(count),
        counts=np.empty((count, classes)),
        weight=np.empty(count),
        impurity=np.empty(count),
        weighted_gain=np.empty(count),
        value=np.empty((count, max(1, classes))),
        floor=np.empty(count),
        ceiling=np.empty(count),
    )


def new_tests(count: int) -> Tests:
    """Tests with nothing written in them yet."""
    return Tests(
        feature=np.empty(count, np.int64),
        kind=np.empty(count, np.int64),
        cut=np.empty(count),
        rest=np.empty(count, np.int64),
        flipped=np.empty(count, np.bool_),
        agreement=np.empty(count),
        first_member=np.empty(count, np.int64),
        members=np.empty(count, np.int64),
    )
