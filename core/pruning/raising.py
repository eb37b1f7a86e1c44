"""The figures of a tree in which branches have been raised, and so hold more rows than they were grown on."""

import math

import numpy as np

from ..base import jit
from ..base.arrays import Bools
from ..criteria.base import ClassCriterion
from ..growing.partition import RankedTests, apply_test
from ..growing.samples import recounted, samples_at
from ..growing.training_set import Sample, TrainingSet
from ..settings.algorithms import BlankRule, Cutting
from ..splitting.counts import Counts, weighted_gains
from ..splitting.records import Span
from ..splitting.scan import least_side_of_cut
from ..splitting.scratch_records import OpenRows
from ..tree.node import Node
from ..tree.tree import Tree


def _weighted_gain(training_set: TrainingSet, ranked: RankedTests, node: Node, sample: Sample) -> float:
    """What the search would credit the node's split with on these rows, the penalty on cuts included."""
    data = training_set.data
    params = training_set.params
    rows = len(sample.rows)
    classes = data.target[sample.rows]
    weight = data.weight[sample.rows] * sample.fraction
    branch = np.empty(rows, np.int32)
    stack = OpenRows(np.array(sample.rows), np.array(sample.fraction))
    test = int(node.tree.nodes.first_test[node.id])
    jit.call(rows, apply_test, data.ranks, stack, Span(0, rows), ranked, test, False, branch)
    table = ClassCriterion.tabulate(branch + 1, len(node.children) + 1, classes, params.classes, weight)
    counts = Counts(known=table[1:], blanks=table[0])
    if params.blanks == BlankRule.LEARNED and node.default_branch is not None:
        counts = counts.with_blanks_in(node.default_branch)
    gain = max(float(weighted_gains(training_set.criterion, counts.known, np.zeros(1, np.int64))[0]), 0.0)
    if params.cutting == Cutting.PENALISED and node.split and node.split.is_cut:
        known = branch >= 0
        values, value_of_row = np.unique(data.ranks[node.split.feature, sample.rows[known]], return_inverse=True)
        table = ClassCriterion.tabulate(value_of_row, len(values), classes[known], params.classes, weight[known])
        cuts = Counts(known=table, blanks=counts.blanks).allowed_cuts(least_side_of_cut(params, table.sum()))
        gain -= math.log2(max(cuts, 1))
    return max(gain, 0.0)


def after_raising(training_set: TrainingSet, tree: Tree, raised: Bools, root: Sample | None) -> Tree:
    """The tree with its nodes counted anew. Only the splits from a raised node down get a new gain."""
    result = recounted(training_set, tree, root)
    result.nodes.weighted_gain[:] = tree.nodes.weighted_gain
    moved = np.flatnonzero((raised | tree.below(raised)) & ~tree.is_leaf)
    ranked = RankedTests(training_set.in_ranks(tree.tests), tree.members)
    for node, sample in samples_at(training_set, tree, moved.tolist(), root).items():
        result.nodes.weighted_gain[node] = _weighted_gain(training_set, ranked, tree.node(node), sample)
    return result
