"""Every feature's best split at one node, where growing keeps only the winner's."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..base import jit
from ..base.arrays import Bools, Floats, Ints, pick, starts
from ..base.jit import kernel
from ..base.parallel import map_threads
from ..growing.loop import open_root
from ..growing.partition import RankedTests, apply_test
from ..growing.pieces import work_to_search
from ..growing.samples import loaded
from ..growing.training_set import Sample, TrainingSet
from ..settings.algorithms import Branching
from ..splitting.counts import Counts
from ..splitting.node import take_node
from ..splitting.records import FeatureScores, NodeStats, SearchParams, Span, Status, new_scores
from ..splitting.scan import scan_feature
from ..splitting.scratch_records import Search
from ..splitting.selection import draw_feature, drawn_enough, select
from ..splitting.writing import Draft, new_draft, write_split, written
from ..tree.records import Band, Nodes, new_nodes
from ..tree.split import Split, read_split

# The most cells that one call visits, so that the work can be stopped.
CALL_CELLS = 1 << 24
# Below this many cells, threads cost more than they save.
THREADED_CELLS = 50_000


class BranchCounts(NamedTuple):
    """Each class's weight in the branches of every feature's best split. It has no columns in regression."""

    branches: Floats  # [branch, class], each feature's branches after the one before's
    first: Ints  # where each feature's branches begin
    blanks: Floats  # [feature, class]: the rows that the split cannot place


@kernel
def scan_features(search: Search, stats: NodeStats, features: Ints, draft: Draft, counts: BranchCounts) -> None:
    """Score the features, write their splits, and count the classes in their branches."""
    data, params, scratch, scores = search
    branch = scratch.rows.branch
    ranked = RankedTests(draft.tests, draft.members)
    for j in range(len(features)):
        if scratch.cancelled[0]:
            return
        feature = features[j]
        scan_feature(search, stats, feature, -math.inf, False)
        if scores.status[feature] != Status.VALID and scores.status[feature] != Status.PENALISED:
            continue
        test = write_split(search, stats, feature, draft)
        if params.classes:
            apply_test(data.ranks, scratch.stack, Span(0, stats.rows), ranked, test, False, branch)
            for i in range(stats.rows):
                label = int(data.target[scratch.stack.row[i]])
                if branch[i] < 0:
                    counts.blanks[feature, label] += scratch.rows.weight[i]
                else:
                    counts.branches[counts.first[feature] + branch[i], label] += scratch.rows.weight[i]


@dataclass(frozen=True, eq=False)
class Candidates:
    stats: NodeStats
    # The node's own figures, as node 0.
    figures: Nodes
    scores: FeatureScores
    counts: BranchCounts
    # Each feature's draft and its test there; none if it cannot split.
    tests: dict[int, tuple[Draft, int]]

    def split(self, training_set: TrainingSet, feature: int) -> Split | None:
        if feature not in self.tests:
            return None
        draft, test = self.tests[feature]
        own = slice(test, test + 1)
        return read_split(training_set.in_values(pick(draft.tests, own), pick(draft.sides, own)), draft.members, 0)

    def counts_of(self, feature: int) -> Counts:
        """The classes in each branch of the feature's best split."""
        edges = np.append(self.counts.first, len(self.counts.branches))
        return Counts(self.counts.branches[edges[feature] : edges[feature + 1]], self.counts.blanks[feature])


def _new_counts(levels: Ints, params: SearchParams) -> BranchCounts:
    branches = np.maximum(levels, 2) if params.branching == Branching.EACH_LEVEL else np.full(len(levels), 2)
    return BranchCounts(
        branches=np.zeros((branches.sum(), params.classes)),
        first=starts(branches),
        blanks=np.zeros((len(levels), params.classes)),
    )


def find_candidates(
    training_set: TrainingSet, sample: Sample, seed: int, band: Band, wanted: Ints | None = None
) -> Candidates:
    """Of the wanted features, or of all."""
    data = training_set.data
    params = training_set.params
    rows = len(sample.rows)
    if wanted is None:
        wanted = np.arange(len(data.levels))
    features = len(wanted)
    scores = new_scores(len(data.levels))
    counts = _new_counts(data.levels, params)
    work = work_to_search(training_set, rows) * (features + 2) / (params.max_features + 2)
    threads = training_set.threads if training_set.expect(work) and rows * features > THREADED_CELLS else 1

    def scan_some(own: Ints) -> tuple[NodeStats, Nodes, Draft]:
        scratch = loaded(data, params, sample, 1)
        figures = new_nodes(1, params.classes)
        open_root(figures, 0, seed, band)
        stats = training_set.call(rows, take_node, data, params, scratch, figures, 0, Span(0, rows))
        draft = new_draft(len(own), int(np.minimum(data.levels[own], rows).sum()) + 1)
        search = Search(data, params, scratch, scores)
        training_set.call(work * len(own) / features, scan_features, search, stats, own, draft, counts)
        return stats, figures, written(draft)

    calls = min(features, max(threads, rows * features // CALL_CELLS))
    parts = map_threads(scan_some, np.array_split(wanted, calls), threads)
    tests = {}
    for _, _, draft in parts:
        for test, feature in enumerate(draft.tests.feature.tolist()):
            tests[feature] = draft, test
    stats, figures, _ = parts[0]
    return Candidates(stats, figures, scores, counts, tests)


def drawn_features(params: SearchParams, candidates: Candidates) -> Bools:
    """The features that growing would look at here."""
    status = candidates.scores.status
    if params.max_features >= len(status):
        return np.ones(len(status), np.bool_)
    order = np.arange(len(status))
    drawn = np.zeros(len(status), np.bool_)
    any_valid = False
    for turn in range(len(order)):
        feature = draw_feature(order, turn, params, candidates.stats.seed)
        drawn[feature] = True
        any_valid |= status[feature] == Status.VALID
        if drawn_enough(turn, params, any_valid):
            break
    return drawn


def winner(training_set: TrainingSet, stats: NodeStats, scores: FeatureScores) -> int | None:
    feature = select(jit.plain(training_set.data.levels), training_set.params, stats, jit.plain(scores))
    return None if feature < 0 else feature
