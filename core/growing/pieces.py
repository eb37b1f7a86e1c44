"""Growing in pieces: a leaf with its rows goes in, and a piece of tree comes out."""

import math
from dataclasses import replace

from ..base.arrays import pick
from ..criteria.base import Statistics
from ..settings.algorithms import Branching
from ..splitting.records import new_scores
from ..splitting.scratch_records import Search
from ..splitting.writing import NO_ROW, Draft, new_draft, written
from ..tree.records import Nodes, new_nodes
from ..tree.split import write_splits
from ..tree.tree import Tree
from .levelwise import grow_levels, suits_levels
from .loop import Limits, grow_depth_first, open_root
from .params import UNLIMITED
from .partition import new_waiting
from .samples import loaded, stacked
from .sprouts import Growth, HandSplit, Piece, Sprout
from .training_set import TrainingSet

# A node of more cells than this is split on its own, so that its children can go to other threads.
SUBTREE_CELLS = 1 << 19
# The most cells that one call visits, so that the work can be stopped.
CALL_CELLS = 1 << 25
# The same for the interpreter, so that a tree which turns out deep can change to compiled code.
INTERPRETED_CALL_CELLS = 1 << 16
# How many times as fast as the interpreter growing by levels is.
LEVELS_SPEED = 15


def work_to_search(training_set: TrainingSet, rows: int, levels: int | None = 1) -> float:
    """About how many cells the kernels visit, for choosing between the interpreter and the compiler."""
    params = training_set.params
    depth = min(1.2 * math.log2(rows + 1), params.max_depth, UNLIMITED if levels is None else levels)
    if params.statistics == Statistics.SORTED_VALUES:
        slower = 10
    elif params.surrogates or params.classes > 2:
        slower = 3
    else:
        slower = 1
    return 2.0 * slower * rows * (params.max_features + 2) * max(depth, 0.1)


def work_to_grow(training_set: TrainingSet, rows: int, levels: int | None = None) -> float:
    """The same for growing, which may go by levels in place of the interpreter."""
    work = work_to_search(training_set, rows, levels)
    return work / LEVELS_SPEED if suits_levels(training_set, rows) else work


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


def _by_kernel(training_set: TrainingSet, sprout: Sprout, alone: bool, work: float) -> Growth | None:
    """None if fractional rows entered so many branches that the stack could not hold even the first split."""
    data = sprout.data
    params = training_set.params
    rows = len(sprout.sample.rows)
    most_branches = max(2, int(data.levels.max())) if params.branching == Branching.EACH_LEVEL else 2
    most_cells = CALL_CELLS if training_set.expect(work) else INTERPRETED_CALL_CELLS
    limits = Limits(depth=sprout.last_depth, cells=0 if alone else most_cells, branches=most_branches)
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
    grown = training_set.call(work, grow_depth_first, search, nodes, draft, waiting, limits)
    if grown.nodes == 1 and grown.waiting:
        return None
    draft = written(draft)
    tree = Tree(training_set.schema, pick(nodes, slice(grown.nodes)), draft.tests, draft.members)
    still_waiting = zip(*pick(waiting, slice(grown.waiting)), strict=True)
    return Growth(tree, draft.sides, {int(node): stacked(scratch, start, held) for node, start, held in still_waiting})


def grow_piece(
    training_set: TrainingSet, sprout: Sprout, number: int, most_cells: int
) -> tuple[Piece | None, list[Sprout]]:
    """The piece with this number, and its leaves that are still to grow. A node of more cells is split alone."""
    rows = len(sprout.sample.rows)
    alone = rows * training_set.params.max_features > most_cells
    work = work_to_grow(training_set, rows, 1 if alone else sprout.last_depth - sprout.depth)
    growth: Growth | None
    if not training_set.expect(work) and sprout.by_hand is None and suits_levels(training_set, rows):
        growth = grow_levels(training_set, sprout)
    else:
        growth = _by_kernel(training_set, sprout, alone, work)
    if growth is None:
        return None, [replace(sprout, room=4 * sprout.room)]
    tree, sides, unfinished = growth
    if sprout.origin is not None:
        for neighbours in (sides.below, sides.above):
            given = neighbours != NO_ROW
            neighbours[given] = sprout.origin[neighbours[given]]
    sprouts = [sprout.offshoot(number, tree, node, sample) for node, sample in unfinished.items()]
    return Piece(sprout.holder, sprout.node, tree, sides), sprouts
