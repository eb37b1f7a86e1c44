"""Algorithms side by side on the same rows and folds, and the first node where they disagree."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..analysis.gains import GainTable
from ..analysis.split_counts import NodeRows
from ..base.text import figure
from ..experiment.experiment import Experiment
from ..experiment.metrics import Score
from ..experiment.scores import cross_validate, score_on, usual_folds
from ..explain.labels import MOST_LEVELS, Words
from ..explain.leaf_reasons import why_stopped
from ..explain.reasons import why_feature
from ..growing.training_set import TrainingSet
from ..models.model import Model, fit
from ..tree.node import Node
from ..tree.tree import Tree

# Each contender keeps the limits on size, and has its own way with everything else.
OWN_WAY = {
    "criterion": None,
    "missing": None,
    "one_hot": False,
    "splitter": "best",
    "prune": "auto",
    "ccp_alpha": None,
    "cp": None,
    "forest": None,
}
FOR_CLASSES = [{"algorithm": name} for name in ("id3", "c45", "c45-textbook", "cart")]
FOR_VALUES = [{"algorithm": "cart", "criterion": name} for name in ("squared_error", "absolute_error")]
# The median of rare counts is 0 nearly everywhere.
FOR_COUNTS = [{"algorithm": "cart", "criterion": name} for name in ("poisson", "squared_error")]


def line_up(training_set: TrainingSet) -> Sequence[dict[str, str]]:
    """What sets each contender apart."""
    if training_set.criterion.for_counts or training_set.schema.target.exposure:
        return FOR_COUNTS
    return FOR_VALUES if training_set.schema.regression else FOR_CLASSES


@dataclass(frozen=True, eq=False)
class Contender:
    # The choices that make the workbench grow this tree.
    values: dict[str, Any]
    training_set: TrainingSet
    model: Model
    score: Score | None

    @property
    def tree(self) -> Tree:
        return self.model.trees[0]


def contenders(experiment: Experiment) -> list[Contender]:
    """Each has its held-out score, if rows are held out."""
    found = []
    for own in line_up(experiment.training_set):
        training_set = TrainingSet(experiment.train, experiment.choices.changed(OWN_WAY | own).settings)
        model = fit(training_set)
        score = score_on(model, experiment.test, experiment.train) if experiment.test else None
        found.append(Contender(OWN_WAY | own, training_set, model, score))
    return found


def cross_validated(experiment: Experiment, contender: Contender) -> Contender:
    folds = usual_folds(experiment)
    if folds is None:
        return contender
    return replace(contender, score=cross_validate(experiment.train, contender.model.settings, folds))


@dataclass(frozen=True)
class Disagreement:
    # The node in each contender's tree, and what each did there.
    nodes: Sequence[Node]
    reasons: Sequence[str]


def _matched_children(first: Contender, nodes: Sequence[Node]) -> list[list[Node]] | None:
    """The children that hold the same rows, if all trees divide the node's rows alike. `first` owns the first node."""
    splits = [node.split for node in nodes if node.split]
    if not splits:
        return []
    if len(splits) < len(nodes) or len({split.feature for split in splits}) > 1:
        return None
    rows = NodeRows.at(first.training_set, first.tree, nodes[0].id)
    # [tree, row]: the branch that the row takes, or -1 where the split cannot place it.
    branches = np.array([rows.branches(split) for split in splits])
    placed_by_all = (branches >= 0).all(axis=0)
    # [tree, way]: each combination of branches that some row takes.
    ways = np.unique(branches[:, placed_by_all], axis=1)
    # A branch that stands in two ways holds rows that another tree parts.
    if any(len(np.unique(own)) < len(own) for own in ways):
        return None
    children = [node.children for node in nodes]
    return [[own[branch] for own, branch in zip(children, way, strict=True)] for way in ways.T.tolist()]


def _why_not(words: Words, table: GainTable, feature: int) -> str:
    why = why_feature(words, table, feature).why
    starts_with_a_name = not why[1].islower()  # such as C4.5
    if not starts_with_a_name:
        why = why[0].lower() + why[1:]
    return f"Not {words.feature(feature)}: {why}"


def _reason(rival: Contender, node: Node, chosen: set[int]) -> str:
    """What the rival did at the node, and why it passed over the features that the others chose."""
    split = node.split
    if split is None:
        return f"stops here. {why_stopped(rival.training_set, rival.tree, node.id).why}"
    words = Words(rival.model.schema, most_levels=MOST_LEVELS)
    table = GainTable.at(rival.training_set, rival.tree, node.id)
    text = f"splits on {words.named(split)}"
    if split.feature != table.winner:
        return f"{text}, which pruning raised into this place."
    text += f", with {table.deciding.title} {figure(table.deciding.values[split.feature])}."
    passed_over = [_why_not(words, table, feature) for feature in sorted(chosen - {split.feature})]
    return " ".join([text, *passed_over])


def first_disagreement(rivals: Sequence[Contender]) -> Disagreement | None:
    """The shallowest node that the trees reach by the same splits and then treat differently."""
    waiting = deque([[rival.tree.root for rival in rivals]])
    while waiting:
        nodes = waiting.popleft()
        children = _matched_children(rivals[0], nodes)
        if children is None:
            chosen = {node.split.feature for node in nodes if node.split}
            reasons = [_reason(rival, node, chosen) for rival, node in zip(rivals, nodes, strict=True)]
            return Disagreement(nodes, reasons)
        waiting += children
    return None
