"""Array types, and the operations on records of parallel arrays."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

Record = TypeVar("Record", bound=tuple[Array, ...])


def pick(record: Record, index: Array | slice) -> Record:
    """A copy of some entries of each array in a named tuple."""
    if isinstance(index, slice):
        return type(record)(*[array[index].copy() for array in record])
    return type(record)(*[array[index] for array in record])


def copied(record: Record) -> Record:
    return pick(record, slice(None))


def joined(records: Sequence[Record]) -> Record:
    return type(records[0])(*map(np.concatenate, zip(*records, strict=True)))


def starts(counts: Ints) -> Ints:
    """Where each run begins when runs of these lengths stand end to end."""
    return np.asarray(counts.cumsum() - counts)


def ranges(first: Ints, counts: Ints) -> Ints:
    """The indices of several runs, end to end."""
    shifts = (first - starts(counts)).repeat(counts)
    return np.asarray(shifts + np.arange(len(shifts)))


def groups(keys: Array) -> list[tuple[int, Ints]]:
    """Each distinct key, with the positions that hold it."""
    if not len(keys):
        return []
    order = np.argsort(keys, kind="stable")
    ordered = keys[order]
    changes = np.flatnonzero(ordered[1:] != ordered[:-1]) + 1
    edges = [0, *changes.tolist(), len(keys)]
    return [(int(ordered[start]), order[start:stop]) for start, stop in pairwise(edges)]
