"""A model's scores: on its training rows, on held-out rows, by cross-validation and out of bag."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..base import jit
from ..base.arrays import Floats, Ints
from ..base.parallel import map_trees
from ..base.progress import stage
from ..data.dataset import Dataset
from ..growing.training_set import TrainingSet
from ..models.model import Model, fit
from ..settings.model_settings import Settings
from ..tree.routing import Rows, visits
from ..tree.tree import Tree
from .experiment import Experiment
from .folds import folds
from .metrics import Score, averaged, headline_by_group, score, weights_of

LABELS = {"train": "training", "test": "held-out", "cv": "cross-validated", "oob": "out-of-bag"}
# The folds that the workbench uses when none are asked for.
USUAL_FOLDS = 5


def score_on(model: Model, rows: Dataset, train: Dataset) -> Score:
    return score(model.answer(model.rows_of(rows)), rows, train)


def _fold(dataset: Dataset, settings: Settings, part: tuple[Ints, Ints]) -> tuple[Score, float]:
    """The fold's score, and its model's leaves."""
    training_rows, scoring_rows = part
    train = dataset.take(training_rows)
    model = fit(TrainingSet(train, settings))
    return score_on(model, dataset.take(scoring_rows), train), model.leaves


def cross_validate(dataset: Dataset, settings: Settings, count: int) -> Score:
    """Everything that is learned, from imputation to pruning strength, is learned anew inside each fold."""
    parts = folds(dataset, count, settings.seed)
    jit.expect(200 * count * len(dataset) * len(dataset.features))
    results = map_trees("Cross-validating", partial(_fold, dataset, settings), parts, settings.jobs)
    scores, leaves = zip(*results, strict=True)
    mean = averaged(scores, dataset.schema.classes)
    return replace(mean, figures={**mean.figures, "leaves": float(np.mean(leaves))})


def folds_to_use(experiment: Experiment, model: Model) -> int | None:
    """The workbench cross-validates where asked, or where nothing is held out. Edits by hand cannot be repeated."""
    asked = experiment.choices.scoring.cv
    if model.edited or (experiment.test and not asked):
        return None
    count = min(asked or USUAL_FOLDS, len(experiment.train))
    return count if count > 1 else None


def all_scores(model: Model, train: Dataset, test: Dataset | None, cv: int | None) -> dict[str, Score]:
    """Those of the scores in LABELS that apply."""
    with stage("Scoring"):
        scores = {"train": score_on(model, train, train)}
        if test is not None:
            scores["test"] = score_on(model, test, train)
    if cv:
        scores["cv"] = cross_validate(train, model.settings, cv)
    if model.out_of_bag is not None:
        answered = np.flatnonzero(~np.isnan(model.out_of_bag[:, 0]))
        if len(answered):
            scores["oob"] = score(model.out_of_bag[answered], train.take(answered), train)
    return scores


@dataclass(frozen=True)
class NodeScores:
    """The held-out rows that reach each node, and how they fare in the leaves below it."""

    rows: Floats
    # The share that is classified rightly, or the RMSE; NaN where no row arrives.
    figure: Floats


def node_scores(tree: Tree, test: Dataset) -> NodeScores:
    found = visits(tree, Rows.of([tree], test.features, len(test)))
    truth = test.target.coded_as(tree.schema.target)[found.row]
    said = tree.predictions[found.leaf]
    weight = weights_of(test)[found.row] * found.fraction

    def by_node(amounts: Floats) -> Floats:
        return tree.sum_up(np.bincount(found.leaf, amounts, len(tree)))

    return NodeScores(by_node(found.fraction), headline_by_group(tree.schema.regression, said, truth, weight, by_node))
