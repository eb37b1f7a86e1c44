"""Scores of answers against the truth, each row by its weight. NaN stands for a figure that is undefined."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..analysis.targeting import Targeting
from ..base.arrays import Array, Floats
from ..criteria.poisson import NEGLIGIBLE
from ..data.columns import as_floats
from ..data.dataset import Dataset
from ..models.model import Model
from .total_cost import TotalCost, pooled, total_cost

NAMES = {
    "accuracy": "accuracy",
    "baseline": "always the commonest class",
    "precision": "precision, mean of classes",
    "recall": "recall, mean of classes",
    "f1": "F1, mean of classes",
    "roc_auc": "ROC AUC",
    "rmse": "RMSE",
    "baseline_rmse": "RMSE of always the mean",
    "mae": "MAE",
    "r2": "R²",
    "deviance": "Poisson deviance",
    "baseline_deviance": "deviance of always the mean",
}


@dataclass(frozen=True, eq=False)
class Score:
    rows: int
    figures: Mapping[str, float]
    classes: Sequence[str] = ()
    # [true class, predicted class]
    confusion: Floats = field(default_factory=lambda: np.empty((0, 0)))
    # For regression: each row's truth less its prediction.
    residuals: Floats = field(default_factory=lambda: np.empty(0))
    # How many cases each residual stands for; None is one each.
    residual_counts: Floats | None = None
    # Whether the figures and the confusion matrix go by weights. `rows` never does.
    weighted: bool = False
    # For a score on later rows: the date by which they are later, and whether they are of other groups as well.
    later_by: str = ""
    is_of_other_groups: bool = False
    # Only where the user gave costs.
    cost: TotalCost | None = None

    @property
    def headline(self) -> tuple[str, float]:
        name = next(iter(self.figures))
        return NAMES[name], self.figures[name]


def relative_weights(weight: Floats) -> Floats:
    """At most 1, since huge weights times huge squares would overflow."""
    return np.asarray(weight / (weight.max(initial=0) or 1))


def headline_amounts(regression: bool, said: Array, truth: Array) -> Array:
    """What the headline figure averages: each row's squared error, or whether it is right."""
    return np.asarray((as_floats(truth) - said) ** 2 if regression else truth == said)


def headline_of_sums(regression: bool, weighted_amount: Floats, weight: Floats) -> Floats:
    """RMSE or accuracy in each group of rows, from its sums."""
    mean = weighted_amount / np.where(weight > 0, weight, np.nan)
    return np.sqrt(mean) if regression else mean


def headline_figure(regression: bool, said: Array, truth: Array, weight: Floats | None = None) -> float:
    """The RMSE of predicted values, or the accuracy of predicted class codes."""
    weight = np.ones(len(truth)) if weight is None else relative_weights(weight)
    weighted_amount = weight * headline_amounts(regression, said, truth)
    return float(headline_of_sums(regression, np.asarray(weighted_amount.sum()), np.asarray(weight.sum())))


def headline_name(regression: bool) -> str:
    return NAMES["rmse" if regression else "accuracy"]


def _ratio(top: Array, bottom: Array) -> Floats:
    return np.divide(top, bottom, out=np.zeros(len(top)), where=bottom > 0)


def by_class(confusion: Floats) -> dict[str, Floats]:
    """Each class's precision, recall and F1. As in scikit-learn, 0/0 counts as 0."""
    right = confusion.diagonal()
    actual = confusion.sum(axis=1)
    predicted = confusion.sum(axis=0)
    return {
        "precision": _ratio(right, predicted),
        "recall": _ratio(right, actual),
        "f1": _ratio(2 * right, actual + predicted),
    }


def _means_of_classes(confusion: Floats) -> dict[str, float]:
    """Over the classes that occur or are said."""
    occurring = (confusion.sum(axis=1) + confusion.sum(axis=0)) > 0
    return {name: float(values[occurring].mean()) for name, values in by_class(confusion).items()}


def _mean_roc_auc(answers: Floats, codes: Array, weight: Floats, actual: Floats) -> float:
    """Each known class that occurs, against the rest. With two classes both give one figure, so it is taken once."""
    known = answers.shape[1]
    ranked = [1] if len(actual) == known == 2 else np.flatnonzero(actual[:known]).tolist()
    areas = [Targeting.of_rows(answers[:, code], codes == code, weight).auc for code in ranked]
    return float(np.mean(areas)) if areas else math.nan


def _score_classes(model: Model, answers: Floats, truth: Dataset, in_training: Floats) -> Score:
    """`in_training` is each class's weight among the training rows."""
    schema = model.schema
    # Classes that training never saw follow the known ones.
    classes = list(dict.fromkeys([*schema.classes, *truth.schema.classes]))
    codes = truth.target.coded_as(replace(schema.target, levels=tuple(classes)))
    said = model.decided(answers)
    weight = weights_of(truth)
    size = len(classes)
    confusion = np.bincount(codes * size + said, weight, size * size).reshape(size, size).astype(float)
    actual = confusion.sum(axis=1)
    figures = {
        "accuracy": headline_figure(False, said, codes, weight),
        "baseline": float(actual[in_training.argmax()] / confusion.sum()),
        **_means_of_classes(confusion),
        "roc_auc": _mean_roc_auc(answers, codes, weight, actual),
    }
    cost = total_cost(model, classes, confusion, in_training) if model.decision.has_costs else None
    return Score(truth.case_count, figures, classes, confusion, weighted=_is_weighted(truth), cost=cost)


def _poisson_deviance(said: Floats | float, truth: Floats, share: Floats) -> float:
    """The whole deviance, as scikit-learn scores it: twice the mean of the criterion's loss, and finite like it."""
    if truth.min() < 0:
        return math.nan
    positive = np.where(truth > 0, truth, 1.0)
    ratio = positive / np.where(said > 0, said, NEGLIGIBLE * positive)
    return 2 * float(share @ np.maximum(truth * np.log(ratio) - truth + said, 0))


def _score_values(model: Model, answers: Floats, rows: Dataset, training_mean: float) -> Score:
    said = model.decided(answers)
    truth = as_floats(rows.target.values)
    weight = weights_of(rows)
    share = weight / weight.sum()
    residuals = truth - said
    variance = float(share @ (truth - share @ truth) ** 2)
    varies = variance > 0 and np.ptp(truth) > 0
    figures = {
        "rmse": headline_figure(True, said, truth, weight),
        "baseline_rmse": headline_figure(True, np.full(len(truth), training_mean), truth, weight),
        "mae": float(share @ np.abs(residuals)),
        "r2": 1 - float(share @ residuals**2) / variance if varies else math.nan,
    }
    if model.criterion.for_counts:
        figures["deviance"] = _poisson_deviance(said, truth, share)
        figures["baseline_deviance"] = _poisson_deviance(training_mean, truth, share)
    return Score(
        rows.case_count, figures, residuals=residuals, residual_counts=rows.counts, weighted=_is_weighted(rows)
    )


def weights_of(dataset: Dataset) -> Floats:
    """What each row weighs with all its cases. Where nothing would weigh anything, each case weighs 1."""
    counts = np.ones(len(dataset)) if dataset.counts is None else dataset.counts
    if dataset.weights is None:
        return counts
    weights = dataset.weights * counts
    return weights if weights.any() else counts


def _is_weighted(dataset: Dataset) -> bool:
    return dataset.weights is not None and bool((dataset.weights != 1).any())


def score(model: Model, answers: Floats, truth: Dataset, train: Dataset) -> Score:
    """The baseline is what the training rows alone suggest: their commonest class, or their mean."""
    if train.schema.regression:
        mean = float(np.average(train.target.values, weights=weights_of(train)))
        return _score_values(model, answers, truth, mean)
    in_training = np.bincount(train.target.values, weights_of(train), len(train.schema.classes)).astype(float)
    return _score_classes(model, answers, truth, in_training)


def averaged(scores: Sequence[Score], classes: Sequence[str]) -> Score:
    """The mean of each figure over the folds where it is defined, as cross_val_score gives; totals are pooled."""
    figures = {}
    for name in scores[0].figures:
        defined = [each.figures[name] for each in scores if not math.isnan(each.figures[name])]
        figures[name] = float(np.mean(defined)) if defined else math.nan
    code_of = {name: code for code, name in enumerate(classes)}
    confusion = np.zeros((len(classes), len(classes)))
    for each in scores:
        codes = np.array([code_of[name] for name in each.classes], np.int64)
        confusion[np.ix_(codes, codes)] += each.confusion
    classes_in_all = np.count_nonzero(confusion.sum(axis=1))
    if any(np.count_nonzero(each.confusion.sum(axis=1)) < classes_in_all for each in scores):
        # A fold without the rare class would score near 1 for never finding it.
        figures |= _means_of_classes(confusion)
    rows = sum(each.rows for each in scores)
    residuals = np.concatenate([each.residuals for each in scores])
    counts = [each.residual_counts for each in scores if each.residual_counts is not None]
    weighted = any(each.weighted for each in scores)
    costs = [each.cost for each in scores if each.cost]
    return Score(
        rows,
        figures,
        classes,
        confusion,
        residuals,
        residual_counts=np.concatenate(counts) if counts else None,
        weighted=weighted,
        cost=pooled(costs) if costs else None,
    )
