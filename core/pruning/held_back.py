"""The rows that early and reduced-error pruning judge by: those that the user named, or else a third of the rest."""

from ..base.errors import TreelabError
from ..base.notes import Setting
from ..data.dealing import Fold
from ..growing.training_set import Sample, TrainingSet
from .record import Method
from .validation import JudgingRows, one_fold

# One part in this many is held back, as in Weka's J48 and REPTree.
PARTS = 3


def judges_by_rows(training_set: TrainingSet) -> bool:
    return training_set.settings.prune in (Method.EARLY, Method.REDUCED_ERROR)


def _held_back(training_set: TrainingSet) -> Fold:
    fold = one_fold(training_set, PARTS, PARTS - 1)
    if not fold.is_usable:
        why = " holds a third of the training rows back, and these are too few, or all of one group or time."
        raise TreelabError(Setting("prune", training_set.settings.prune), why, code="nothing-to-hold-back")
    return fold


def growing_rows(training_set: TrainingSet) -> Sample:
    """The training rows, less those that the pruning holds back."""
    if judges_by_rows(training_set) and training_set.dataset.validation is None:
        return Sample.of(_held_back(training_set).training)
    return training_set.everything


def judging_rows(training_set: TrainingSet) -> JudgingRows:
    if training_set.dataset.validation is not None:
        return JudgingRows.of_named(training_set, training_set.dataset.validation)
    return JudgingRows.of_training(training_set, _held_back(training_set).validation)
