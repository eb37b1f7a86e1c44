"""A leaf that is to grow, and what grows from it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..base.arrays import Array
from ..splitting.records import EncodedRows
from ..splitting.writing import CutSides
from ..tree.records import Band
from ..tree.split import Split
from ..tree.tree import Tree
from .training_set import Sample

# About as many ranks as stay in the processor's cache.
CACHED_CELLS = 1 << 19


@dataclass(frozen=True)
class HandSplit:
    split: Split
    blank: int  # -1 leaves it to the rule for blanks
    weighted_gain: float


@dataclass(frozen=True, kw_only=True)
class Sprout:
    """A leaf that is to grow, with its rows."""

    holder: int  # the number of the piece that holds the leaf; 0 is the tree itself
    node: int
    depth: int
    seed: int
    band: Band
    last_depth: int
    sample: Sample
    data: EncodedRows
    # Each row's number in the training set, where `data` is a copy of some of its rows.
    origin: Array | None = None
    by_hand: HandSplit | None = None
    # The stack holds this many times the sample's rows.
    room: int = 2

    def offshoot(self, holder: int, piece: Tree, node: int, sample: Sample) -> "Sprout":
        """A leaf of the piece that grew from this sprout, to grow further."""
        return Sprout(
            holder=holder,
            node=node,
            depth=int(piece.nodes.depth[node]),
            seed=int(piece.nodes.seed[node]),
            band=piece.band(node),
            last_depth=self.last_depth,
            sample=sample,
            data=self.data,
            origin=self.origin,
        )

    def compacted(self) -> "Sprout":
        """Rows that lie far apart are copied together, which keeps a subtree in the processor's cache."""
        data = self.data
        close_together = 5 * len(self.sample.rows) > len(data.target) or data.ranks.size < CACHED_CELLS
        if close_together or self.last_depth - self.depth < 2:
            return self
        rows = self.sample.rows.astype(np.intp)

        def own(array: Array) -> Array:
            return array.take(rows, axis=-1) if array.size else array

        copy = data._replace(
            ranks=own(data.ranks),
            target=own(data.target),
            weight=own(data.weight),
            target_rank=own(data.target_rank),
            values=own(data.values),
        )
        origin = self.sample.rows if self.origin is None else self.origin[rows]
        sample = Sample(np.arange(len(rows), dtype=np.uint32), self.sample.fraction)
        return replace(self, data=copy, origin=origin, sample=sample)


@dataclass(frozen=True)
class Piece:
    """What grew from a sprout. Its cuts are still ranks."""

    holder: int
    node: int
    tree: Tree
    sides: CutSides


class Growth(NamedTuple):
    """A sprout's subtree as far as it got, with ranks for thresholds; and the rows of each leaf that is to grow on."""

    tree: Tree
    sides: CutSides
    unfinished: dict[int, Sample]
