"""One call of the growing loop: a leaf with its rows goes in, and a piece of tree comes out."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Array, pick
from ..criteria.base import Statistics
from ..settings.algorithms import Branching
from ..splitting.records import EncodedRows, new_scores
from ..splitting.scratch_records import Search
from ..splitting.writing import NO_ROW, CutSides, Draft, new_draft, written
from ..tree.records import Band, Nodes, new_nodes
from ..tree.split import Split, write_splits
from ..tree.tree import Tree
from .loop import Limits, grow_depth_first, open_root
from .params import UNLIMITED
from .partition import new_waiting
from .samples import loaded, stacked
from .training_set import Sample, TrainingSet

# A node of more cells than this is split on its own, so that its children can go to other threads.
SUBTREE_CELLS = 1 << 19
# The most cells that one call visits, so that the work can be stopped.
CALL_CELLS = 1 << 25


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

    def compacted(self) -> "Sprout":
        """Rows that lie far apart are copied together, which keeps a subtree in the processor's cache."""
        data = self.data
        close_together = 5 * len(self.sample.rows) > len(data.target) or data.ranks.size < SUBTREE_CELLS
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
        origin = rows if self.origin is None else self.origin[rows]
        sample = Sample(np.arange(len(rows), dtype=np.uint32), self.sample.fraction)
        return replace(self, data=copy, origin=origin, sample=sample)


@dataclass(frozen=True)
class Piece:
    """What grew from a sprout. Its cuts are still ranks."""

    holder: int
    node: int
    tree: Tree
    sides: CutSides


def work_to_grow(training_set: TrainingSet, rows: int, levels: int | None = None) -> float:
    """About how many cells growing visits, for choosing between the interpreter and the compiler."""
    params = training_set.params
    depth = min(1.2 * math.log2(rows + 1), params.max_depth, UNLIMITED if levels is None else levels)
    if params.statistics == Statistics.SORTED_VALUES:
        slower = 10
    elif params.surrogates or params.classes > 2:
        slower = 3
    else:
        slower = 1
    return 2.0 * slower * rows * (params.max_features + 2) * max(depth, 0.1)


def _write_by_hand(training_set: TrainingSet, by_hand: HandSplit, nodes: Nodes, draft: Draft) -> None:
    """Give the root its split, as the draft's first test."""
    tests, members = write_splits([by_hand.split])
    for column, own in zip(draft.tests, training_set.in_ranks(tests), strict=True):
        column[0] = own[0]
    draft.members[: len(members)] = members
    draft.sides.below[0] = NO_ROW
    draft.sides.above[0] = NO_ROW
    draft.tests_used[0] = 1
    draft.members_used[0] = len(members)
    nodes.manual[0] = True
    nodes.blank[0] = by_hand.blank
    nodes.weighted_gain[0] = by_hand.weighted_gain


def grow_piece(
    training_set: TrainingSet, sprout: Sprout, number: int, most_cells: int
) -> tuple[Piece | None, list[Sprout]]:
    """The piece with this number, and its leaves that are still to grow. A node of more cells is split alone."""
    data = sprout.data
    params = training_set.params
    rows = len(sprout.sample.rows)
    alone = rows * params.max_features > most_cells
    most_branches = max(2, int(data.levels.max())) if params.branching == Branching.EACH_LEVEL else 2
    limits = Limits(depth=sprout.last_depth, cells=0 if alone else CALL_CELLS, branches=most_branches)
    most_splits = 2 if alone else rows + 2
    tests_each = 1 + params.surrogates
    nodes = new_nodes(2 * most_splits + 2 * most_branches, params.classes)
    scratch = loaded(data, params, sprout.sample, sprout.room)
    draft = new_draft(most_splits * tests_each, tests_each * (2 * most_splits + 4 * len(scratch.levels.code)))
    open_root(nodes, sprout.depth, sprout.seed, sprout.band)
    if sprout.by_hand:
        _write_by_hand(training_set, sprout.by_hand, nodes, draft)
    waiting = new_waiting(len(nodes.parent), 0, rows)
    search = Search(data, params, scratch, new_scores(len(data.levels)))
    work = work_to_grow(training_set, rows, 1 if alone else sprout.last_depth - sprout.depth)
    grown = training_set.call(work, grow_depth_first, search, nodes, draft, waiting, limits)
    if grown.nodes == 1 and grown.waiting:
        # Fractional rows entered so many branches that the stack could not hold even the first split.
        return None, [replace(sprout, room=4 * sprout.room)]

    draft = written(draft)
    if sprout.origin is not None:
        for neighbours in (draft.sides.below, draft.sides.above):
            given = neighbours != NO_ROW
            neighbours[given] = sprout.origin[neighbours[given]]
    tree = Tree(training_set.schema, pick(nodes, slice(grown.nodes)), draft.tests, draft.members)
    sprouts = [
        Sprout(
            holder=number,
            node=int(node),
            depth=int(nodes.depth[node]),
            seed=int(nodes.seed[node]),
            band=tree.band(node),
            last_depth=sprout.last_depth,
            sample=stacked(scratch, start, held),
            data=data,
            origin=sprout.origin,
        )
        for node, start, held in zip(*pick(waiting, slice(grown.waiting)), strict=True)
    ]
    return Piece(sprout.holder, sprout.node, tree, draft.sides), sprouts
