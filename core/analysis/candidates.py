"""Every feature's best split at one node, where growing keeps only the winner's."""

import math
from dataclasses import dataclass

import numpy as np

from ..base import jit
from ..base.arrays import Bools, Floats, Ints, starts
from ..base.jit import kernel
from ..base.parallel import map_threads
from ..growing.grower import new_draft, work_to_grow, written
from ..growing.loop import open_node
from ..growing.partition import apply_test
from ..growing.samples import loaded
from ..growing.training_set import Sample, TrainingSet
from ..splitting.node import take_node
from ..splitting.records import EncodedRows, FeatureScores, NodeStats, Scratch, SearchParams, Status, new_scores
from ..splitting.scan import scan_feature
from ..splitting.selection import draw_feature, drawn_enough, pick
from ..splitting.writing import Draft, write_split
from ..tree.records import Nodes, new_nodes
from ..tree.split import Split, read_split

# The most cells that one call visits, so that the work can be stopped.
CALL_CELLS = 1 << 24


@kernel
def survey_features(
    data: EncodedRows,
    params: SearchParams,
    scratch: Scratch,
    stats: NodeStats,
    scores: FeatureScores,
    features: Ints,
    draft: Draft,
    first_row: Ints,
    counts: Floats,
) -> None:
    """Score the features and write their splits. From `first_row[feature]` on, `counts` gets each class's weight
    among the rows that the split cannot place, and then in each branch."""
    for j in range(len(features)):
        feature = features[j]
        scan_feature(data, params, scratch, stats, scores, feature, -math.inf)
        if scores.status[feature] == Status.VALID or scores.status[feature] == Status.PENALISED:
            test = write_split(data, params, scratch, stats, scores, feature, draft)
            if params.classes:
                apply_test(data, scratch, 0, stats.rows, draft.tests, draft.members, test, True)
                for i in range(stats.rows):
                    counts[first_row[feature] + 1 + scratch.branch[i], int(data.target[scratch.rows[i]])] += (
                        scratch.weight[i]
                    )


@dataclass(frozen=True, eq=False)
class Survey:
    stats: NodeStats
    # The node's own figures, as node 0.
    figures: Nodes
    scores: FeatureScores
    first_row: Ints
    counts: Floats
    # Each feature's draft and test there; none if it cannot split.
    tests: dict[int, tuple[Draft, int]]

    def split(self, training_set: TrainingSet, feature: int) -> Split | None:
        if feature not in self.tests:
            return None
        draft, test = self.tests[feature]
        return read_split(training_set.in_values(written(draft, slice(test, test + 1))), draft.members, 0)


def survey(training_set: TrainingSet, sample: Sample, seed: int) -> Survey:
    data, params, rows = training_set.data, training_set.params, len(sample.rows)
    features = len(data.levels)
    sizes = 1 + (np.full(features, 2) if params.binary else np.maximum(data.levels, 2))
    scores, first_row, counts = new_scores(features), starts(sizes), np.zeros((sizes.sum(), params.classes))
    cells = work_to_grow(training_set, rows, 1) * (features + 2) / (params.max_features + 2)
    threads = training_set.threads if jit.expect(cells) and rows * features > 50_000 else 1

    def part(own: Ints) -> tuple[NodeStats, Nodes, Draft]:
        scratch, nodes = loaded(data, params, sample, 1), new_nodes(1, params.classes)
        open_node(nodes, 0, -1, 0, seed)
        stats = jit.call(rows, take_node, data, params, scratch, nodes, 0, 0, rows)
        draft = new_draft(len(own), int(np.minimum(data.levels[own], rows).sum()) + 1)
        jit.call(
            cells * len(own) / features,
            survey_features,
            data,
            params,
            scratch,
            stats,
            scores,
            own,
            draft,
            first_row,
            counts,
        )
        return stats, nodes, written(draft)

    shares = min(features, max(threads, rows * features // CALL_CELLS))
    parts = map_threads(part, np.array_split(np.arange(features), shares), threads)
    tests = {
        feature: (draft, test) for _, _, draft in parts for test, feature in enumerate(draft.tests.feature.tolist())
    }
    return Survey(parts[0][0], parts[0][1], scores, first_row, counts, tests)


def drawn_features(params: SearchParams, found: Survey) -> Bools:
    """The features that growing would look at here."""
    order, drawn, any_valid = np.arange(len(found.first_row)), np.zeros(len(found.first_row), np.bool_), False
    if params.max_features >= len(order):
        return ~drawn
    for turn in range(len(order)):
        feature = draw_feature(order, turn, params, found.stats.seed)
        drawn[feature] = True
        any_valid |= found.scores.status[feature] == Status.VALID
        if drawn_enough(turn, params, any_valid):
            break
    return drawn


def winner(training_set: TrainingSet, stats: NodeStats, scores: FeatureScores) -> int | None:
    feature = pick(*map(jit.plain, (training_set.data.levels, training_set.params, stats, scores)))
    return None if feature < 0 else feature
