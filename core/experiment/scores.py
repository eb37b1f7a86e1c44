"""A model's scores: on its training rows, on held-out rows, by cross-validation and out of bag."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..base.arrays import Floats
from ..base.parallel import map_trees
from ..base.progress import stage
from ..data.columns import Column, ColumnKind, blanks
from ..data.dataset import Cases, Dataset
from ..data.dealing import Fold, hold_back
from ..growing.training_set import TrainingSet
from ..io.thin_text import predicts
from ..models.model import Model, fit
from ..settings.deciding import spelled_out
from ..settings.model_settings import Settings
from ..tree.routing import Rows, visits_in_batches
from ..tree.tree import Tree
from .experiment import Experiment
from .folds import folds, most_folds
from .importance import by_impurity
from .metrics import Score, averaged, headline_amounts, headline_of_sums, relative_weights, score, weights_of

LABELS = {
    "train": "training",
    "validation": "validation",
    "test": "held-out",
    "cv": "cross-validated",
    "oob": "out-of-bag",
    "later": "later",
}
# The folds that the workbench uses when none are asked for.
USUAL_FOLDS = 5
LATER_SHARE = 0.2


def score_on(model: Model, rows: Dataset, train: Dataset) -> Score:
    return score(model, model.answer(model.rows_of(rows)), rows, train)


def _without_failed_trials(dataset: Dataset, training: Cases, seed: int) -> Dataset:
    """The dataset less the thin text that these cases alone do not show to predict, unless nothing would remain."""
    tried = [column for column in dataset.features if column.name in dataset.on_trial]
    failed = [column.name for column in tried if not predicts(column, dataset, training, seed)]
    return dataset.without(failed) if 0 < len(failed) < len(dataset.features) else dataset


def _fold(dataset: Dataset, settings: Settings, fold: Fold) -> tuple[Score, float]:
    """The fold's score, and its model's leaves."""
    settings = spelled_out(settings, dataset)
    dataset = _without_failed_trials(dataset, fold.training, settings.seed)
    train = dataset.with_only(fold.training)
    model = fit(TrainingSet(train, settings))
    return score_on(model, dataset.with_only(fold.validation), train), model.leaves


def cross_validate(dataset: Dataset, settings: Settings, count: int) -> Score:
    """Everything that is learned, from imputation to pruning strength, is learned anew inside each fold."""
    parts = folds(dataset, count, settings.seed)
    results = map_trees("Cross-validating", partial(_fold, dataset, settings), parts, settings.jobs)
    scores, leaves = zip(*results, strict=True)
    mean = averaged(scores, dataset.schema.classes)
    return replace(mean, figures={**mean.figures, "leaves": float(np.mean(leaves))})


def usual_folds(experiment: Experiment) -> int | None:
    """As many as were asked for, or else the usual number, as far as the training rows can fill them."""
    most, _ = most_folds(experiment.train)
    count = min(experiment.choices.scoring.cv or USUAL_FOLDS, most)
    return count if count > 1 else None


def cross_validates(experiment: Experiment, model: Model) -> bool:
    """The workbench does so where asked, or where nothing is held out. Edits by hand cannot be repeated."""
    return not model.edited and bool(experiment.choices.scoring.cv or not experiment.test)


def folds_to_use(experiment: Experiment, model: Model) -> int | None:
    return usual_folds(experiment) if cross_validates(experiment, model) else None


def _leading_date(model: Model) -> int | None:
    """The most important of the dates that the model splits on."""
    dates = [feature for feature in model.used if model.schema.features[feature].kind is ColumnKind.DATE]
    if not dates:
        return None
    return dates[int(by_impurity(model)[dates].argmax())]


def _overlap_in_time(train: Column, test: Column) -> bool:
    return bool(train.extremes and test.extremes and test.extremes[0] < train.extremes[1])


def later_scores(model: Model, train: Dataset, test: Dataset | None, shuffled: bool) -> dict[str, Score]:
    """The `later` score, where a model that splits on a date is otherwise scored on days that it has seen.

    `shuffled` says whether there is a score by folds or out of bag. Held-out rows show by their own dates.
    """
    date = _leading_date(model)
    if date is None or model.edited or train.times is not None:
        return {}
    column = train.features[date]
    if not shuffled and not (test and _overlap_in_time(column, test.features[date])):
        return {}
    dated = train.cases.where(~blanks(column.values[train.cases.rows]))
    fold = hold_back(replace(train, times=column.values), dated, LATER_SHARE, model.settings.seed)
    if not fold.is_usable:
        return {}
    with stage("Scoring on later rows"):
        later, _ = _fold(train, model.settings, fold)
    return {"later": replace(later, later_by=column.name, is_of_other_groups=train.groups is not None)}


def all_scores(model: Model, train: Dataset, test: Dataset | None, cv: int | None) -> dict[str, Score]:
    """Those of the scores in LABELS that apply."""
    scores = usual_scores(model, train, test, cv)
    return scores | later_scores(model, train, test, shuffled="cv" in scores or "oob" in scores)


def usual_scores(model: Model, train: Dataset, test: Dataset | None, cv: int | None) -> dict[str, Score]:
    """All but the `later` score."""
    with stage("Scoring"):
        scores = {"train": score_on(model, train, train)}
        if train.validation is not None:
            scores["validation"] = score_on(model, train.validation, train)
        if test is not None:
            scores["test"] = score_on(model, test, train)
    if cv:
        scores["cv"] = cross_validate(train, model.settings, cv)
    if model.out_of_bag is not None:
        answered = np.flatnonzero(~np.isnan(model.out_of_bag[:, 0]))
        if weights_of(train)[answered].any():
            scores["oob"] = score(model, model.out_of_bag[answered], train.take(answered), train)
    return scores


@dataclass(frozen=True)
class NodeScores:
    """The held-out rows that reach each node, and how they fare in the leaves below it."""

    rows: Floats
    # The share that is classified rightly, or the RMSE; NaN where no row arrives.
    figure: Floats


def node_scores(tree: Tree, test: Dataset) -> NodeScores:
    regression = tree.schema.regression
    truth = test.target.coded_as(tree.schema.target)
    row_weights = relative_weights(weights_of(test))
    cases, weights, amounts = np.zeros((3, len(tree)))
    for found in visits_in_batches(tree, Rows.of([tree], test.features, len(test))):
        weight = row_weights[found.row] * found.fraction
        amount = headline_amounts(regression, tree.predictions[found.leaf], truth[found.row])
        counted = found.fraction if test.counts is None else found.fraction * test.counts[found.row]
        cases += np.bincount(found.leaf, counted, len(tree))
        weights += np.bincount(found.leaf, weight, len(tree))
        amounts += np.bincount(found.leaf, weight * amount, len(tree))
    return NodeScores(tree.sum_up(cases), headline_of_sums(regression, tree.sum_up(amounts), tree.sum_up(weights)))
