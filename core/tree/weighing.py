"""Whether a tree's weights say anything other than its true counts."""

from enum import Enum, auto
from weakref import WeakKeyDictionary

import numpy as np

from .flat import FlatTree


class Weighing(Enum):
    # Every case weighs 1.
    EVEN = auto()
    WEIGHTED = auto()
    # Version 1 of the model file kept the true rows of some weighted trees, but not their classes; of others, neither.
    CLASSES_UNKNOWN = auto()
    ROWS_UNKNOWN = auto()


# Each node that is worded asks, and the answer takes a pass over the whole tree.
_known: WeakKeyDictionary[FlatTree, Weighing] = WeakKeyDictionary()


def _find_weighing(tree: FlatTree) -> Weighing:
    nodes = tree.nodes
    rows_equal_weights = np.allclose(nodes.rows, nodes.weight, rtol=1e-9, atol=1e-9)
    if np.isnan(nodes.counts).any():
        return Weighing.ROWS_UNKNOWN if rows_equal_weights else Weighing.CLASSES_UNKNOWN
    if rows_equal_weights and (tree.schema.regression or np.allclose(nodes.counts, nodes.value, rtol=1e-9, atol=1e-9)):
        return Weighing.EVEN
    return Weighing.WEIGHTED


def weighing_of(tree: FlatTree) -> Weighing:
    if tree not in _known:
        _known[tree] = _find_weighing(tree)
    return _known[tree]
