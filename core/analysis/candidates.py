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
from ..growing.training_set import Problem, Sample
from ..splitting.node import take_node
from ..splitting.records import Data, Here, Rules, Scores, Status, Work, new_scores
from ..splitting.scan import scan_feature
from ..splitting.selection import draw_feature, drawn_enough, pick
from ..splitting.writing import Draft, write_split
from ..tree.records import Nodes, new_nodes
from ..tree.split import Split, read_split

# The most cells that one call visits, so that the work can be stopped.
CALL_CELLS = 1 << 24


@kernel
def survey_features(
    data: Data,
    rules: Rules,
    work: Work,
    here: Here,
    scores: Scores,
    features: Ints,
    draft: Draft,
    first_row: Ints,
    counts: Floats,
) -> None:
    """Score the features and write their splits. From `first_row[feature]` on, `counts` gets each class's weight
    among the rows that the split cannot place, and then in each branch."""
    for j in range(len(features)):
        feature = features[j]
        scan_feature(data, rules, work, here, scores, feature, -math.inf)
        if scores.status[feature] == Status.VALID or scores.status[feature] == Status.PENALISED:
            test = write_split(data, rules, work, here, scores, feature, draft)
            if rules.classes:
                apply_test(data, work, 0, here.rows, draft.tests, draft.members, test, True)
                for i in range(here.rows):
                    counts[first_row[feature] + 1 + work.branch[i], int(data.target[work.rows[i]])] += work.weight[i]


@dataclass(frozen=True, eq=False)
class Survey:
    here: Here
    # The node's own figures, as node 0.
    figures: Nodes
    scores: Scores
    first_row: Ints
    counts: Floats
    # Each feature's draft and test there; none if it cannot split.
    tests: dict[int, tuple[Draft, int]]

    def split(self, problem: Problem, feature: int) -> Split | None:
        if feature not in self.tests:
            return None
        draft, test = self.tests[feature]
        return read_split(problem.in_values(written(draft, slice(test, test + 1))), draft.members, 0)


def survey(problem: Problem, sample: Sample, seed: int) -> Survey:
    data, rules, rows = problem.data, problem.rules, len(sample.rows)
    features = len(data.levels)
    sizes = 1 + (np.full(features, 2) if rules.binary else np.maximum(data.levels, 2))
    scores, first_row, counts = new_scores(features), starts(sizes), np.zeros((sizes.sum(), rules.classes))
    cells = work_to_grow(problem, rows, 1) * (features + 2) / (rules.max_features + 2)
    threads = problem.threads if jit.expect(cells) and rows * features > 50_000 else 1

    def part(own: Ints) -> tuple[Here, Nodes, Draft]:
        work, nodes = loaded(data, rules, sample, 1), new_nodes(1, rules.classes)
        open_node(nodes, 0, -1, 0, seed)
        here = jit.call(rows, take_node, data, rules, work, nodes, 0, 0, rows)
        draft = new_draft(len(own), int(np.minimum(data.levels[own], rows).sum()) + 1)
        jit.call(
            cells * len(own) / features, survey_features, data, rules, work, here, scores, own, draft, first_row, counts
        )
        return here, nodes, written(draft)

    shares = min(features, max(threads, rows * features // CALL_CELLS))
    parts = map_threads(part, np.array_split(np.arange(features), shares), threads)
    tests = {
        feature: (draft, test) for _, _, draft in parts for test, feature in enumerate(draft.tests.feature.tolist())
    }
    return Survey(parts[0][0], parts[0][1], scores, first_row, counts, tests)


def drawn_features(rules: Rules, found: Survey) -> Bools:
    """The features that growing would look at here."""
    order, drawn, any_valid = np.arange(len(found.first_row)), np.zeros(len(found.first_row), np.bool_), False
    if rules.max_features >= len(order):
        return ~drawn
    for turn in range(len(order)):
        feature = draw_feature(order, turn, rules, found.here.seed)
        drawn[feature] = True
        any_valid |= found.scores.status[feature] == Status.VALID
        if drawn_enough(turn, rules, any_valid):
            break
    return drawn


def winner(problem: Problem, here: Here, scores: Scores) -> int | None:
    feature = pick(*map(jit.plain, (problem.data.levels, problem.rules, here, scores)))
    return None if feature < 0 else feature
