"""All that is reported of a tree's segments: on its training rows alone, or with other rows set against them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from ..analysis.distributions import Distribution, distributions_of
from ..analysis.drift import Drift, drifts_of
from ..analysis.segments import Segments
from ..analysis.thresholds import Thresholds
from ..base.errors import TreelabError
from ..base.notes import Note, Part
from ..models.model import Model
from .experiment import Experiment
from .model_file import Saved
from .reopening import reopen_unaltered
from .sign_off import OtherRows, SignOff, sign_off
from .value_segments import ValueSegments, ValueSignOff, sign_off_values


class Basis(StrEnum):
    """Which rows some figures are of."""

    TRAINING = "training"
    HELD_OUT = "held-out"
    FILE = "file"


def thresholds_on(model: Model, event: int, other: OtherRows) -> Thresholds | None:
    """None if no row has a label."""
    if other.target is None or not other.labelled_cases.any():
        return None
    truth = other.target.coded_as(model.schema.target)
    return Thresholds.of(model, event, model.answer(other.rows), truth, other.labelled_cases)


def training_thresholds(model: Model, segments: Segments) -> Thresholds | None:
    """None if some rows were shared among leaves: their scores were blends, which the tree does not keep."""
    return None if segments.has_shared_rows else Thresholds.of_leaves(model, segments.event)


@dataclass(frozen=True, eq=False)
class Check:
    """Other rows, and what is known of the training rows' columns to set them against."""

    basis: Basis
    other: OtherRows
    distributions: Mapping[int, Distribution] | None

    @classmethod
    def held_out(cls, model: Model, experiment: Experiment) -> "Check | None":
        if not experiment.test:
            return None
        return cls(Basis.HELD_OUT, OtherRows.of(model, experiment.test), distributions_of(model, experiment.train))

    def drifts(self, model: Model) -> Sequence[Drift] | None:
        if self.distributions is None:
            return None
        return drifts_of(model.schema, self.distributions, self.other.rows, self.other.counts)


def held_out_again(saved: Saved, model_path: Path, data: Path | None) -> tuple[Check | None, list[Part]]:
    """The rows that were held out of the fit, if there were any and they can be found; and the notes on that."""
    choices = saved.choices
    if not (choices.scoring.test_size or choices.scoring.test or choices.columns.test_where):
        return None, []
    try:
        experiment, _, notes = reopen_unaltered(saved, model_path, data)
    except TreelabError as error:
        if data:
            raise
        return None, [Note("The held-out figures are left out. ", error.note, code="held-out-rows-gone")]
    return Check.held_out(saved.model, experiment), notes


@dataclass(frozen=True, eq=False)
class Review:
    segments: Segments
    # On the other rows if there are any. None if those have no labels.
    thresholds: Thresholds | None
    # Which rows are set against the training rows; TRAINING if none are.
    basis: Basis = Basis.TRAINING
    signed: SignOff | None = None
    # None if there are no other rows, or if the model's file does not say how its training rows fell.
    drifts: Sequence[Drift] | None = None


@dataclass(frozen=True, eq=False)
class ValueReview:
    """The same for regression, which has no thresholds."""

    segments: ValueSegments
    basis: Basis = Basis.TRAINING
    signed: ValueSignOff | None = None
    drifts: Sequence[Drift] | None = None


def review_of(model: Model, check: Check | None, event: str | None = None) -> Review | ValueReview:
    """`event` overrules the model's own."""
    if model.schema.regression and event is None:
        values = ValueSegments.of(model)
        if check is None:
            return ValueReview(values)
        return ValueReview(values, check.basis, sign_off_values(values, check.other), check.drifts(model))
    segments = Segments.of(model, event)
    if check is None:
        return Review(segments, training_thresholds(model, segments))
    thresholds = thresholds_on(model, segments.event, check.other)
    return Review(segments, thresholds, check.basis, sign_off(segments, check.other), check.drifts(model))
