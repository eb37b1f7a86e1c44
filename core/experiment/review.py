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
class Review:
    segments: Segments
    # Which rows are set against the training rows; TRAINING if none are.
    basis: Basis
    signed: SignOff | None
    # None if there are no other rows, or if the model's file does not say how its training rows fell.
    drifts: Sequence[Drift] | None
    # On the other rows if there are any. None if those have no labels.
    thresholds: Thresholds | None

    @classmethod
    def of_training(cls, model: Model, segments: Segments) -> "Review":
        return cls(segments, Basis.TRAINING, None, None, training_thresholds(model, segments))

    @classmethod
    def of(
        cls,
        model: Model,
        segments: Segments,
        distributions: Mapping[int, Distribution] | None,
        other: OtherRows,
        basis: Basis,
    ) -> "Review":
        signed = sign_off(segments, other)
        drifts = None if distributions is None else drifts_of(model.schema, distributions, other.rows, other.counts)
        return cls(segments, basis, signed, drifts, thresholds_on(model, segments.event, other))

    @classmethod
    def of_experiment(cls, model: Model, segments: Segments, experiment: Experiment) -> "Review":
        """With the experiment's held-out rows, if it has any."""
        if not experiment.test:
            return cls.of_training(model, segments)
        held_out = OtherRows.of(model, experiment.test)
        return cls.of(model, segments, distributions_of(model, experiment.train), held_out, Basis.HELD_OUT)


def review_saved(saved: Saved, model_path: Path, segments: Segments, data: Path | None) -> tuple[Review, list[Part]]:
    """With the rows that were held out of the fit, if they can be found again; and the notes on that."""
    choices = saved.choices
    if not (choices.scoring.test_size or choices.scoring.test or choices.columns.test_where):
        return Review.of_training(saved.model, segments), []
    try:
        experiment, _, notes = reopen_unaltered(saved, model_path, data)
    except TreelabError as error:
        if data:
            raise
        note = Note("The held-out figures are left out. ", error.note, code="held-out-rows-gone")
        return Review.of_training(saved.model, segments), [note]
    return Review.of_experiment(saved.model, segments, experiment), notes
