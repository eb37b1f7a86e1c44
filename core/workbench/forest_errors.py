"""A forest's error as its trees are added, one by one."""

from collections.abc import Callable

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.progress import stage
from ..data.dataset import Dataset
from ..experiment.experiment import Experiment
from ..experiment.metrics import headline_figure, weights_of
from ..models.combining import CombinedAnswers
from ..models.forest import leaves_rows_out, left_out_by
from ..models.model import Model
from ..tree.routing import answer


def _errors(forest: Model, dataset: Dataset, rows_for: Callable[[int], Ints]) -> Floats:
    """The error rate or RMSE after each tree, which answers for its own rows. NaN while no row has an answer."""
    schema = forest.schema
    rows, truth, weight = forest.rows_of(dataset), dataset.target.coded_as(schema.target), weights_of(dataset)
    combined = CombinedAnswers(len(dataset), max(1, len(schema.classes)))
    figures = np.full(len(forest.trees), np.nan)
    with stage("Adding the trees", len(forest.trees)) as progress:
        for number, tree in enumerate(forest.trees):
            own = rows_for(number)
            combined.add(answer(tree, rows.take(own), forest.settings.jobs), own)
            answers = combined.result()
            answered = ~np.isnan(answers[:, 0])
            if answered.any():
                said = forest.decided(answers[answered])
                figures[number] = headline_figure(schema.regression, said, truth[answered], weight[answered])
            progress.advance()
    return figures if schema.regression else 1 - figures


def errors_by_size(experiment: Experiment, forest: Model) -> dict[str, Floats]:
    """Out of bag and on held-out rows, as far as there are such rows. The keys are those of `scores.LABELS`."""
    errors = {}
    if leaves_rows_out(experiment.train):
        errors["oob"] = _errors(forest, experiment.train, lambda number: left_out_by(experiment.training_set, number))
    if test := experiment.test:
        everyone = np.arange(len(test))
        errors["test"] = _errors(forest, test, lambda number: everyone)
    return {key: figures for key, figures in errors.items() if np.isfinite(figures).any()}
