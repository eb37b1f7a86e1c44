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
from ..experiment.scores import USUAL_FOLDS, cross_validate, score_on
from ..explain.labels import Words
from ..explain.reasons import why_feature, why_leaf
from ..growing.training_set import TrainingSet
from ..models.model import Model, fit
from ..tree.tree import Tree
from .view import MOST_LEVELS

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
FOR_CLASSES = [{"algorithm": name} for name in ("id3", "c45", "cart")]
FOR_VALUES = [{"algorithm": "cart", "criterion": name} for name in ("squared_error", "absolute_error")]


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
    for own in FOR_VALUES if experiment.train.schema.regression else FOR_CLASSES:
        training_set = TrainingSet(experiment.train, experiment.choices.changed(OWN_WAY | own).settings)
        model = fit(training_set)
        found.append(
            Contender(
                OWN_WAY | own,
                training_set,
                model,
                score_on(model, experiment.test, experiment.train) if experiment.test else None,
            )
        )
    return found


def cross_validated(experiment: Experiment, contender: Contender) -> Contender:
    folds = min(experiment.choices.scoring.cv or USUAL_FOLDS, len(experiment.train))
    return (
        replace(contender, score=cross_validate(experiment.train, contender.model.settings, folds))
        if folds > 1
        else contender
    )


@dataclass(frozen=True)
class Disagreement:
    # The node in each contender's tree, and what each did there.
    nodes: Sequence[int]
    reasons: Sequence[str]


def _matched_children(rivals: Sequence[Contender], nodes: Sequence[int]) -> list[list[int]] | None:
    """The children that hold the same rows, if all trees divide the node's rows alike."""
    if all(rival.tree.is_leaf[node] for rival, node in zip(rivals, nodes, strict=True)):
        return []
    if any(rival.tree.is_leaf[node] for rival, node in zip(rivals, nodes, strict=True)):
        return None
    splits = [rival.tree.split(node) for rival, node in zip(rivals, nodes, strict=True)]
    rows = NodeRows.at(rivals[0].training_set, rivals[0].tree, nodes[0])
    branches = np.array([rows.branches(split) for split in splits])
    ways = np.unique(branches[:, (branches >= 0).all(axis=0)], axis=1)
    if len({split.feature for split in splits}) > 1 or any(len(set(own.tolist())) < ways.shape[1] for own in ways):
        return None
    return [
        [rival.tree.children(node)[branch] for rival, node, branch in zip(rivals, nodes, way, strict=True)]
        for way in ways.T.tolist()
    ]


def _why_not(words: Words, table: GainTable, feature: int) -> str:
    why = why_feature(words, table, feature).why
    return f"Not {words.feature(feature)}: {why[0].lower() + why[1:] if why[1].islower() else why}"


def _reason(rival: Contender, node: int, others: set[int]) -> str:
    tree, words = rival.tree, Words(rival.model.schema, most_levels=MOST_LEVELS)
    if tree.is_leaf[node]:
        return f"stops here. {why_leaf(rival.training_set, tree, node).why}"
    split, table = tree.split(node), GainTable.at(rival.training_set, tree, node)
    text = f"splits on {words.named(split)}"
    if split.feature != table.winner:
        return f"{text}, which pruning raised into this place."
    text += f", with {table.deciding.title} {figure(table.deciding.values[split.feature])}."
    return " ".join([text, *(_why_not(words, table, f) for f in sorted(others - {split.feature}))])


def first_disagreement(rivals: Sequence[Contender]) -> Disagreement | None:
    """The shallowest node that the trees reach by the same splits and then treat differently."""
    waiting = deque([[0] * len(rivals)])
    while waiting:
        nodes = waiting.popleft()
        if (children := _matched_children(rivals, nodes)) is None:
            pairs = list(zip(rivals, nodes, strict=True))
            chosen = {rival.tree.split(node).feature for rival, node in pairs if not rival.tree.is_leaf[node]}
            return Disagreement(nodes, [_reason(rival, node, chosen) for rival, node in pairs])
        waiting += children
    return None
