"""Drives the growing loop: hands it subtrees, side by side, and joins what comes back."""

import math
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from ..base import jit
from ..base.arrays import Array, Ints, pick
from ..base.parallel import spread, threads
from ..base.progress import stage
from ..splitting.random import mix
from ..splitting.records import EncodedRows, new_scores
from ..splitting.writing import Draft
from ..tree.branching import branch_of
from ..tree.records import Kind, Stop, new_nodes, new_tests
from ..tree.split import Split, set_cut, write_splits
from ..tree.tree import Tree
from .loop import Limits, grow_depth_first, open_node
from .samples import loaded, samples_at, stacked
from .training_set import UNLIMITED, Sample, TrainingSet

# A node of more cells than this is split on its own, so that its children can go to other threads.
SUBTREE_CELLS = 1 << 19
# A smaller table is still cut into a few subtrees for each thread, down to this size.
LEAST_SUBTREE_CELLS = 20_000
# The most cells that one call visits, so that the work can be stopped.
CALL_CELLS = 1 << 25


@dataclass(frozen=True)
class HandSplit:
    split: Split
    blank: int  # -1 leaves it to the rule for blanks
    weighted_gain: float


@dataclass
class _Sprout:
    """A leaf that is to grow, with its rows. `origin` gives each row of `data` its number in the problem."""

    holder: int  # the piece that holds the leaf; 0 is the tree itself
    node: int
    depth: int
    seed: int
    last_depth: int
    sample: Sample
    data: EncodedRows
    origin: Array | None = None
    by_hand: HandSplit | None = None
    room: int = 2

    def compacted(self) -> "_Sprout":
        """Rows that lie far apart are copied together, which keeps a subtree in the processor's cache."""
        data, rows = self.data, self.sample.rows
        if 5 * len(rows) > len(data.target) or data.ranks.size < SUBTREE_CELLS or self.last_depth - self.depth < 2:
            return self
        rows = rows.astype(np.intp)
        by_row = [a.take(rows, axis=-1) if a.size else a for a in (data.ranks, *data[2:])]
        origin = rows if self.origin is None else self.origin[rows]
        sample = Sample(np.arange(len(rows), dtype=np.uint32), self.sample.fraction)
        return replace(self, data=EncodedRows(by_row[0], data.levels, *by_row[1:]), origin=origin, sample=sample)


def new_draft(tests: int, members: int) -> Draft:
    below, above = np.empty((2, tests), np.int64)
    return Draft(new_tests(tests), np.empty(members, np.int64), below, above, np.empty(tests), np.zeros(2, np.int64))


def written(draft: Draft, own: slice | None = None) -> Draft:
    """The part of a draft that is in use, or some of its tests."""
    own = own or slice(draft.used[0])
    below, above, drawn = draft.below[own].copy(), draft.above[own].copy(), draft.drawn[own].copy()
    return Draft(pick(draft.tests, own), draft.members[: draft.used[1]].copy(), below, above, drawn, draft.used)


def bare_root(training_set: TrainingSet, seed: int | None = None) -> Tree:
    """A root that has seen no rows yet."""
    nodes = new_nodes(1, training_set.params.classes)
    open_node(nodes, 0, -1, 0, mix(training_set.settings.seed if seed is None else seed, 0))
    for figures in (nodes.rows, nodes.counts, nodes.weight, nodes.impurity, nodes.value):
        figures[:] = 0
    return Tree(training_set.schema, nodes, new_tests(0), np.empty(0, np.int64))


@dataclass
class Grower:
    """Grows leaves of trees on one sample of a problem's rows."""

    training_set: TrainingSet
    root: Sample | None = None
    # In place of the problem's row weights, for a bootstrap sample.
    weight: Array | None = None
    _pieces: dict[int, tuple[int, int, Tree, Draft]] = field(default_factory=dict)

    def grow(self, tree: Tree, leaves: Ints, levels: int | None = None, by_hand: HandSplit | None = None) -> Tree:
        """The tree with these leaves grown to the end, or by some levels. Its nodes keep their numbers."""
        training_set, nodes = self.training_set, tree.nodes
        data = training_set.data if self.weight is None else training_set.data._replace(weight=self.weight)
        sprouts = []
        for leaf, sample in samples_at(training_set, tree, leaves.tolist(), self.root).items():
            depth = int(nodes.depth[leaf])
            last = UNLIMITED if levels is None else depth + levels
            sprouts.append(_Sprout(0, leaf, depth, int(nodes.seed[leaf]), last, sample, data, by_hand=by_hand))
        rows = sum(len(sprout.sample.rows) for sprout in sprouts)
        compiled = jit.expect(work_to_grow(training_set, rows, levels))
        workers = min(training_set.threads, threads(training_set.settings.jobs)) if compiled else 1
        share = max(LEAST_SUBTREE_CELLS, rows * training_set.params.max_features // (4 * workers))
        most_cells = min(SUBTREE_CELLS, share) if workers > 1 else SUBTREE_CELLS
        self._pieces, numbers = {}, count(1)
        with stage("Growing", self._remaining(sprouts)) as progress:

            def grow_one(sprout: _Sprout) -> list[_Sprout]:
                left = self._grow_piece(sprout.compacted(), next(numbers), most_cells)
                progress.advance(self._remaining([sprout]) - self._remaining(left))
                return left

            spread(grow_one, sprouts, workers)
        grown = self._joined(tree)
        if by_hand:
            set_cut(grown.tests, int(grown.nodes.first_test[leaves[0]]), by_hand.split.threshold)
        if training_set.settings.missing == "impute":
            _send_blanks_as_fills(training_set, grown, len(tree.tests.feature))
        return grown

    def _remaining(self, sprouts: list[_Sprout]) -> float:
        last = self.training_set.params.max_depth
        return sum((n := len(s.sample.rows)) * (1 + min(math.log2(n + 1), last - s.depth)) for s in sprouts)

    def _grow_piece(self, sprout: _Sprout, number: int, most_cells: int) -> list[_Sprout]:
        training_set, data, params, rows = (
            self.training_set,
            sprout.data,
            self.training_set.params,
            len(sprout.sample.rows),
        )
        levels = int(data.levels.max())
        alone = rows * params.max_features > most_cells
        limits = Limits(sprout.last_depth, 0 if alone else CALL_CELLS, 2 if params.binary else max(2, levels))
        splits = 2 if alone else rows + 2
        tests = splits * (1 + params.surrogates)
        nodes = new_nodes(2 * splits + 2 * limits.branches, params.classes)
        scratch = loaded(data, params, sprout.sample, sprout.room)
        draft = new_draft(tests, 2 * tests + 4 * (1 + params.surrogates) * len(scratch.level))
        open_node(nodes, 0, -1, sprout.depth, sprout.seed)
        if sprout.by_hand:
            self._write_by_hand(sprout.by_hand, draft)
            nodes.manual[0], nodes.blank[0], nodes.weighted_gain[0] = (
                True,
                sprout.by_hand.blank,
                sprout.by_hand.weighted_gain,
            )
        stack = np.empty((len(nodes.parent), 3), np.int64)
        stack[0] = 0, 0, rows
        cells = work_to_grow(training_set, rows, 1 if alone else sprout.last_depth - sprout.depth)
        size, height = jit.call(
            cells, grow_depth_first, data, params, scratch, new_scores(len(data.levels)), nodes, draft, stack, limits
        )
        if size == 1 and height:
            return [replace(sprout, room=4 * sprout.room)]
        draft = written(draft)
        if sprout.origin is not None:
            for beside in (draft.below, draft.above):
                beside[beside >= 0] = sprout.origin[beside[beside >= 0]]
        piece = Tree(training_set.schema, pick(nodes, slice(size)), draft.tests, draft.members)
        self._pieces[number] = sprout.holder, sprout.node, piece, draft
        return [
            _Sprout(
                number,
                node,
                int(nodes.depth[node]),
                int(nodes.seed[node]),
                sprout.last_depth,
                stacked(scratch, start, held),
                data,
                sprout.origin,
            )
            for node, start, held in stack[:height].tolist()
        ]

    def _write_by_hand(self, by_hand: HandSplit, draft: Draft) -> None:
        tests, members = write_splits([by_hand.split])
        for array, first in zip(draft.tests, self.training_set.in_ranks(tests), strict=True):
            array[0] = first[0]
        draft.members[: len(members)] = members
        draft.below[0], draft.above[0], draft.used[:] = -1, -1, (1, len(members))

    def _joined(self, tree: Tree) -> Tree:
        # A piece's number is above its holder's, so the holder is in place first.
        offsets, grafts, drafts, size = {0: 0}, [], [], len(tree)
        for number, (holder, node, piece, draft) in sorted(self._pieces.items()):
            offsets[number] = size - 1
            grafts.append((offsets[holder] + node, piece))
            drafts.append(draft)
            size += len(piece) - 1
        self._pieces = {}
        grown, old = tree.grafted(grafts), len(tree.tests.feature)
        below, above, drawn = (
            np.concatenate([np.full(old, -1), *(getattr(draft, name) for draft in drafts)])
            for name in ("below", "above", "drawn")
        )
        whole = Draft(grown.tests, grown.members, below, above, drawn, np.zeros(2, np.int64))
        return replace(grown, tests=self.training_set.in_values(whole))


def work_to_grow(training_set: TrainingSet, rows: int, levels: int | None = None) -> float:
    """About how many cells growing visits, for choosing between the interpreter and the compiler."""
    depth = min(1.2 * math.log2(rows + 1), training_set.params.max_depth, UNLIMITED if levels is None else levels)
    params = training_set.params
    slower = 10 if len(training_set.data.target_rank) else 3 if params.surrogates or params.classes > 2 else 1
    return 2.0 * slower * rows * (params.max_features + 2) * max(depth, 0.1)


def _send_blanks_as_fills(training_set: TrainingSet, tree: Tree, first_new: int) -> None:
    """A blank takes the branch of the value that filled it, so predicting needs no filling."""
    nodes, tests = tree.nodes, jit.plain(tree.tests)
    for node in np.flatnonzero((nodes.stop == Stop.SPLIT) & (nodes.first_test >= first_new)).tolist():
        test = int(nodes.first_test[node])
        fill = training_set.fills[tests.feature[test]]
        if tests.kind[test] == Kind.CUT and tests.rest[test]:
            nodes.blank[node] = fill > tree.split(node).threshold
        elif (branch := branch_of(tests, tree.members, test, fill)) >= 0:
            nodes.blank[node] = branch
