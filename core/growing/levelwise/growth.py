"""The loop over levels: write the nodes' figures, stop some, split the rest, and open their children."""

from itertools import count

import numpy as np

from ...base import jit
from ...base.arrays import Ints, groups, joined, pick, starts
from ...settings.algorithms import BlankRule, Branching, Cutting
from ...splitting.random import mix
from ...splitting.writing import CutSides, no_sides
from ...tree.records import Band, Nodes, Stop, Tests, new_nodes, new_tests
from ...tree.tree import Tree
from ..loop import STOPS, open_node, open_root, reasons_to_stop
from ..sprouts import Growth, Sprout
from ..training_set import Sample, TrainingSet
from .level import Level
from .winners import Found, as_tests, branches_of, find_winners

# Below this many cells in a level, the interpreter is as quick as NumPy's calls. Above the other, compiling is.
LEAST_CELLS = 1_000
MOST_CELLS = 4_000_000
# A run's pair, key and row must fit one whole number.
MOST_ROWS = 1 << 19
# Between weights that lie further apart, a light side's sums round by more than a tie, and not as the kernels' do.
MOST_WEIGHT_RATIO = 1_000


def suits_levels(training_set: TrainingSet, rows: int) -> bool:
    """Whether this many rows can grow by levels: under CART as it is by default, with any limits on size."""
    data, params = training_set.data, training_set.params
    return (
        LEAST_CELLS <= rows * len(data.levels) <= MOST_CELLS
        and len(data.target) <= MOST_ROWS
        and training_set.criterion.takes_arrays
        and params.branching == Branching.TWO_SUBSETS
        and params.cutting == Cutting.BEST
        and params.blanks in (BlankRule.LEARNED, BlankRule.IMPUTE)
        and params.max_features == len(data.levels)
        and not data.directions.any()
        and training_set.weight_ratio <= MOST_WEIGHT_RATIO
    )


class _Subtree:
    def __init__(self, nodes: Nodes) -> None:
        self.nodes = nodes
        self.node_count = 1
        self.tests: list[Tests] = [new_tests(0)]
        self.members: list[Ints] = [np.empty(0, np.int64)]
        self.sides: list[CutSides] = [no_sides(0)]

    def still_open(self, level: Level, depth: int) -> Level:
        """Write the nodes' figures, and drop those that stop before any search."""
        level.write_figures(self.nodes)
        size = self.nodes.rows[level.numbers]
        reasons = jit.on_arrays(reasons_to_stop)(
            level.params, level.weight, size, level.impurity <= 0, level.impurity, np.full(len(level), depth)
        )
        stop = np.select(reasons, STOPS, Stop.OPEN)
        self.nodes.stop[level.numbers] = stop
        return level.only(stop == Stop.OPEN)

    def winners(self, level: Level) -> Found | None:
        """The splits that gain enough. The other nodes get their reasons."""
        self.nodes.stop[level.numbers] = Stop.NO_CANDIDATE
        winners = find_winners(level)
        if winners is None:
            return None
        node = winners.splits.node
        gain = np.maximum(winners.splits.weighted_gain, 0.0)
        enough = gain >= level.params.min_weighted_gain - level.tolerance[node]
        self.nodes.stop[level.numbers[node]] = np.where(enough, Stop.SPLIT, Stop.SMALL_GAIN)
        self.nodes.weighted_gain[level.numbers[node[enough]]] = gain[enough]
        return winners.take(np.flatnonzero(enough)) if enough.any() else None

    def children(self, level: Level, winners: Found, depth: int) -> Level:
        nodes = self.nodes
        level = level.only(nodes.stop[level.numbers] == Stop.SPLIT)
        places = np.arange(len(level))
        branch, blank = branches_of(level, winners)
        nodes.blank[level.numbers] = blank
        nodes.first_test[level.numbers] = self.node_count // 2 + places
        nodes.tests[level.numbers] = 1
        nodes.first_child[level.numbers] = self.node_count + 2 * places
        nodes.children[level.numbers] = 2
        tests, members, sides = as_tests(level, winners)
        self.tests.append(tests)
        self.members.append(members)
        self.sides.append(sides)

        parents = level.numbers.repeat(2)
        children = self.node_count + np.arange(len(parents))
        seeds = jit.on_arrays(mix)(nodes.seed[parents], np.arange(len(parents)) % 2)
        jit.on_arrays(open_node)(nodes, children, parents, depth + 1, seeds)
        self.node_count += len(children)
        node_of_row = 2 * level.node + branch
        return Level(level.data, level.params, level.criterion, children, level.rows, level.fraction, node_of_row)


def grow_levels(training_set: TrainingSet, sprout: Sprout) -> Growth:
    """Grow the sprout to its end, or until compiled code is ready and would be quicker."""
    rows = sprout.sample.rows.astype(np.int64)
    nodes = new_nodes(2 * len(rows), training_set.params.classes)
    nodes.floor[:], nodes.ceiling[:] = Band()
    open_root(nodes, sprout.depth, sprout.seed, sprout.band)
    subtree = _Subtree(nodes)
    root = np.zeros(1, np.int64)
    fraction = np.array(sprout.sample.fraction, np.float64)
    level = Level(
        sprout.data, training_set.params, training_set.criterion, root, rows, fraction, root.repeat(len(rows))
    )
    unfinished: dict[int, Sample] = {}
    for depth in count(sprout.depth):
        level = subtree.still_open(level, depth)
        if not len(level) or depth == sprout.last_depth:
            break
        if depth > sprout.depth and jit.expect(0):
            everyone = Sample(level.rows.astype(np.uint32), level.fraction)
            unfinished = {int(level.numbers[place]): everyone.take(own) for place, own in groups(level.node)}
            break
        with jit.uncompiled():
            if (winners := subtree.winners(level)) is None:
                break
            level = subtree.children(level, winners, depth)
    tests = joined(subtree.tests)
    tests.first_member[:] = starts(tests.members)
    tree = Tree(training_set.schema, pick(nodes, slice(subtree.node_count)), tests, np.concatenate(subtree.members))
    return Growth(tree, joined(subtree.sides), unfinished)
