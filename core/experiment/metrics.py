"""Scores of answers against the truth, each row by its weight. NaN stands for a figure that is undefined."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..base.arrays import Array, Floats
from ..data.columns import as_floats
from ..data.dataset import Dataset, Schema
from ..tree.tree import decided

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

    @property
    def headline(self) -> tuple[str, float]:
        name = next(iter(self.figures))
        return NAMES[name], self.figures[name]


def _ratio(top: Array, bottom: Array) -> Floats:
    return np.divide(top, bottom, out=np.zeros(len(top)), where=bottom > 0)


def by_class(confusion: Floats) -> dict[str, Floats]:
    """Each class's precision, recall and F1. As in scikit-learn, 0/0 counts as 0."""
    right, actual, predicted = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    return {
        "precision": _ratio(right, predicted),
        "recall": _ratio(right, actual),
        "f1": _ratio(2 * right, actual + predicted),
    }


def roc_auc(shares: Floats, positive: Array, weight: Floats) -> float:
    """The chance that a positive row gets a higher share than a negative one; a tie counts half."""
    # A tree gives few distinct shares, so a search among them is quicker than an argsort.
    distinct = np.unique(shares)
    places = np.searchsorted(distinct, shares)
    lows, highs = np.bincount(2 * places + positive, weight, 2 * len(distinct)).reshape(-1, 2).T
    if not lows.any() or not highs.any():
        return math.nan
    return float(highs / highs.sum() @ (np.cumsum(lows) - lows / 2) / lows.sum())


def _score_classes(schema: Schema, answers: Floats, truth: Dataset, weight: Floats, usual: float) -> Score:
    place = {name: code for code, name in enumerate(schema.classes)}
    codes = np.array([place.setdefault(name, len(place)) for name in truth.target.field.levels])[truth.target.values]
    size = len(place)
    confusion = (
        np.bincount(codes * size + decided(schema, answers), weight, size * size).reshape(size, size).astype(float)
    )
    actual, total = confusion.sum(axis=1), confusion.sum()
    met = (actual + confusion.sum(axis=0)) > 0
    ranked = [1] if size == answers.shape[1] == 2 else np.flatnonzero(actual[: answers.shape[1]]).tolist()
    areas = [roc_auc(answers[:, code], codes == code, weight) for code in ranked]
    figures = {"accuracy": confusion.trace() / total, "baseline": actual[int(usual)] / total}
    figures |= {name: values[met].mean() for name, values in by_class(confusion).items()}
    figures["roc_auc"] = np.mean(areas) if areas else math.nan
    return Score(len(truth), {name: float(value) for name, value in figures.items()}, list(place), confusion)


def _score_values(answers: Floats, truth: Floats, weight: Floats, usual: float) -> Score:
    share, residuals = weight / weight.sum(), truth - answers[:, 0]
    squared, spread = float(share @ residuals**2), float(share @ (truth - share @ truth) ** 2)
    figures = {
        "rmse": math.sqrt(squared),
        "baseline_rmse": math.sqrt(share @ (truth - usual) ** 2),
        "mae": float(share @ np.abs(residuals)),
        "r2": 1 - squared / spread if spread > 0 and np.ptp(truth) > 0 else math.nan,
    }
    return Score(len(truth), figures, residuals=residuals)


def weights_of(dataset: Dataset) -> Floats:
    return dataset.weights if dataset.weights is not None and dataset.weights.any() else np.ones(len(dataset))


def score(answers: Floats, truth: Dataset, train: Dataset) -> Score:
    """The baseline is what the training rows alone suggest: their commonest class, or their mean."""
    target, weight = train.target.values, weights_of(train)
    if train.schema.regression:
        return _score_values(
            answers, as_floats(truth.target.values), weights_of(truth), float(np.average(target, weights=weight))
        )
    return _score_classes(train.schema, answers, truth, weights_of(truth), int(np.bincount(target, weight).argmax()))


def averaged(scores: Sequence[Score], classes: Sequence[str]) -> Score:
    """The mean of each figure over the folds where it is defined, as cross_val_score gives; counts are pooled."""
    figures = {}
    for name in scores[0].figures:
        defined = [each.figures[name] for each in scores if not math.isnan(each.figures[name])]
        figures[name] = float(np.mean(defined)) if defined else math.nan
    confusion, place = (np.zeros((len(classes), len(classes))), {name: code for code, name in enumerate(classes)})
    for each in scores:
        codes = np.array([place[name] for name in each.classes], np.int64)
        confusion[np.ix_(codes, codes)] += each.confusion
    return Score(
        sum(each.rows for each in scores),
        figures,
        classes,
        confusion,
        np.concatenate([each.residuals for each in scores]),
    )
