"""Drives the growing loop: hands it subtrees, side by side, and joins what comes back."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from ..base import jit
from ..base.arrays import Array, Ints, joined
from ..base.memory import give_back_memory
from ..base.parallel import spread, threads
from ..base.progress import stage
from ..splitting.random import mix
from ..splitting.writing import no_sides
from ..tree.branching import branch_of
from ..tree.records import Band, Kind, Stop, new_nodes, new_tests
from ..tree.split import set_cut
from ..tree.tree import Tree
from .loop import open_root
from .params import UNLIMITED
from .pieces import SUBTREE_CELLS, grow_piece, work_to_grow
from .samples import samples_at
from .sprouts import HandSplit, Piece, Sprout
from .training_set import Sample, TrainingSet

# A smaller table is still cut into a few subtrees for each thread, down to this size.
LEAST_SUBTREE_CELLS = 20_000
# With more rows than this, the memory that each phase of growing frees is worth giving back.
HEAVY_ROWS = 500_000


def bare_root(training_set: TrainingSet, seed: int | None = None) -> Tree:
    """A root that has seen no rows yet."""
    nodes = new_nodes(1, training_set.params.classes)
    open_root(nodes, 0, mix(training_set.settings.seed if seed is None else seed, 0), Band())
    for figures in (nodes.rows, nodes.counts, nodes.weight, nodes.impurity, nodes.value):
        figures[:] = 0
    return Tree(training_set.schema, nodes, new_tests(0), np.empty(0, np.int64))


def _tidy_memory(rows: int) -> None:
    if rows > HEAVY_ROWS:
        give_back_memory()


@dataclass(frozen=True)
class Grower:
    """Grows leaves of trees on one sample of the training rows."""

    training_set: TrainingSet
    root: Sample | None = None
    # In place of the training set's row weights, for a bootstrap sample.
    weight: Array | None = None

    def grow(self, tree: Tree, leaves: Ints, levels: int | None = None, by_hand: HandSplit | None = None) -> Tree:
        """The tree with these leaves grown to the end, or by some levels. Its nodes keep their numbers."""
        sprouts = self._sprouts(tree, leaves, levels, by_hand)
        rows = sum(len(sprout.sample.rows) for sprout in sprouts)
        _tidy_memory(rows)
        pieces = self._grow_pieces(sprouts, rows, levels)
        _tidy_memory(rows)
        grown = self._joined(tree, pieces)
        pieces.clear()
        _tidy_memory(rows)
        if by_hand:
            set_cut(grown.tests, int(grown.nodes.first_test[leaves[0]]), by_hand.split.threshold)
        if self.training_set.settings.missing == "impute":
            _send_blanks_as_fills(self.training_set, grown, len(tree.tests.feature))
        return grown

    def _sprouts(self, tree: Tree, leaves: Ints, levels: int | None, by_hand: HandSplit | None) -> list[Sprout]:
        data = self.training_set.data
        if self.weight is not None:
            data = data._replace(weight=self.weight)
        return [
            Sprout(
                holder=0,
                node=leaf,
                depth=int(tree.nodes.depth[leaf]),
                seed=int(tree.nodes.seed[leaf]),
                band=tree.band(leaf),
                last_depth=UNLIMITED if levels is None else int(tree.nodes.depth[leaf]) + levels,
                sample=sample,
                data=data,
                by_hand=by_hand,
            )
            for leaf, sample in samples_at(self.training_set, tree, leaves.tolist(), self.root).items()
        ]

    def _grow_pieces(self, sprouts: list[Sprout], rows: int, levels: int | None) -> dict[int, Piece]:
        """The pieces by their numbers. A piece's number is above its holder's."""
        training_set = self.training_set
        compiled = training_set.expect(work_to_grow(training_set, rows, levels))
        workers = 1
        if compiled and training_set.threads > 1:
            workers = min(training_set.threads, threads(training_set.settings.jobs))
        most_cells = SUBTREE_CELLS
        if workers > 1:
            fair_share = rows * training_set.params.max_features // (4 * workers)
            most_cells = min(SUBTREE_CELLS, max(LEAST_SUBTREE_CELLS, fair_share))
        pieces = {}
        numbers = count(1)
        with stage("Growing", self._work_left(sprouts)) as progress:

            def grow_one(sprout: Sprout) -> list[Sprout]:
                number = next(numbers)
                piece, unfinished = grow_piece(training_set, sprout.compacted(), number, most_cells)
                if piece:
                    pieces[number] = piece
                progress.advance(self._work_left([sprout]) - self._work_left(unfinished))
                return unfinished

            spread(grow_one, sprouts, workers)
        return pieces

    def _work_left(self, sprouts: list[Sprout]) -> float:
        """Rows times levels, for showing progress."""
        total = 0.0
        for sprout in sprouts:
            rows = len(sprout.sample.rows)
            total += rows * (1 + min(math.log2(rows + 1), self.training_set.params.max_depth - sprout.depth))
        return total

    def _joined(self, tree: Tree, pieces: Mapping[int, Piece]) -> Tree:
        # What to add to the number that a node has in its piece, to get its number in the whole tree.
        offsets = {0: 0}
        grafts = []
        sides = [no_sides(len(tree.tests.feature))]
        size = len(tree)
        for number, piece in sorted(pieces.items()):
            offsets[number] = size - 1
            grafts.append((offsets[piece.holder] + piece.node, piece.tree))
            sides.append(piece.sides)
            size += len(piece.tree) - 1
        grown = tree.grafted(grafts)
        return replace(grown, tests=self.training_set.in_values(grown.tests, joined(sides)))


def _send_blanks_as_fills(training_set: TrainingSet, tree: Tree, first_new_test: int) -> None:
    """A blank takes the branch of the value that filled it, so predicting needs no filling."""
    nodes = tree.nodes
    tests = jit.plain(tree.tests)
    for node in np.flatnonzero((nodes.stop == Stop.SPLIT) & (nodes.first_test >= first_new_test)).tolist():
        test = int(nodes.first_test[node])
        fill = training_set.fills[tests.feature[test]]
        if tests.kind[test] == Kind.CUT and tests.rest[test]:
            nodes.blank[node] = fill > tree.split(node).threshold
        elif (branch := branch_of(tests, tree.members, test, fill)) >= 0:
            nodes.blank[node] = branch
