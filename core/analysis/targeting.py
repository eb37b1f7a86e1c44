"""Whom each threshold on a score selects: the points of the gains, lift, ROC and calibration curves."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..base.arrays import Array, Floats
from ..data.dataset import Dataset
from ..models.model import Model
from .segments import Segments, Tally


def _shares(parts: Floats, whole: float) -> Floats:
    return parts / whole if whole > 0 else np.full(len(parts), math.nan)


@dataclass(frozen=True, eq=False)
class Targeting:
    """One point for each distinct score, from the highest. A point selects the rows that score at least that much.

    Gains sets `captured` against `selected_share`, and lift sets `lift` against it. ROC sets `captured` against
    `false_alarm_rate`, and `calibration` gives the fourth curve. The origin, which selects nobody, is no point.
    """

    scores: Floats
    # The events, and the other rows, that have exactly each score.
    events_at: Floats
    others_at: Floats

    @classmethod
    def of(cls, scores: Floats, events: Floats, others: Floats) -> "Targeting":
        """From rows, or groups of rows, in any order: each one's score, and the events and other rows that it holds."""
        # A tree gives few distinct scores, so a search among them is quicker than an argsort.
        distinct = np.unique(scores)
        places = np.searchsorted(distinct, scores)
        events_at = np.bincount(places, events, len(distinct)).astype(float)
        others_at = np.bincount(places, others, len(distinct)).astype(float)
        falling = np.flatnonzero(events_at + others_at > 0)[::-1]
        return cls(distinct[falling], events_at[falling], others_at[falling])

    @classmethod
    def of_rows(cls, scores: Floats, is_event: Array, cases: Floats) -> "Targeting":
        events = cases * is_event
        return cls.of(scores, events, cases - events)

    def __len__(self) -> int:
        return len(self.scores)

    @cached_property
    def true_positives(self) -> Floats:
        return self.events_at.cumsum()

    @cached_property
    def false_positives(self) -> Floats:
        return self.others_at.cumsum()

    @cached_property
    def _events(self) -> float:
        return float(self.true_positives.max(initial=0))

    @cached_property
    def _others(self) -> float:
        return float(self.false_positives.max(initial=0))

    @property
    def total(self) -> Tally:
        return Tally(self._events + self._others, self._events)

    @property
    def false_negatives(self) -> Floats:
        return self._events - self.true_positives

    @property
    def true_negatives(self) -> Floats:
        return self._others - self.false_positives

    @property
    def selected(self) -> Floats:
        return self.true_positives + self.false_positives

    @property
    def selected_share(self) -> Floats:
        return _shares(self.selected, self.total.rows)

    @property
    def captured(self) -> Floats:
        """The share of all events that are selected: the recall, or true positive rate."""
        return _shares(self.true_positives, self._events)

    @property
    def false_alarm_rate(self) -> Floats:
        """The share of all other rows that are selected: the false positive rate."""
        return _shares(self.false_positives, self._others)

    @property
    def rate(self) -> Floats:
        """Of the event among the selected rows: the precision."""
        return self.true_positives / self.selected

    @property
    def lift(self) -> Floats:
        return _shares(self.rate, self.total.rate)

    def calibration(self, most: int) -> tuple[Floats, Floats]:
        """Rising scores, and the event's rate at each. More than `most` are pooled into groups of about equal rows."""
        rows = self.events_at + self.others_at
        groups = np.arange(len(self))
        if len(self) > most:
            middles = (self.selected - rows / 2) / self.total.rows
            _, groups = np.unique(np.floor(most * middles), return_inverse=True)
        pooled = np.bincount(groups, rows)
        scores, rates = np.bincount(groups, rows * self.scores) / pooled, np.bincount(groups, self.events_at) / pooled
        return scores[::-1], rates[::-1]

    @property
    def auc(self) -> float:
        """The chance that an event scores above another row; a tie counts half. NaN unless there are both."""
        if not self._events or not self._others:
            return math.nan
        beaten = self.true_negatives + self.others_at / 2
        return float(self.events_at / self._events @ beaten / self._others)

    @property
    def ks(self) -> float:
        """The widest gap between the shares of events and of other rows selected. NaN unless there are both."""
        if not self._events or not self._others:
            return math.nan
        return float(np.abs(self.captured - self.false_alarm_rate).max())


def targeting_of_segments(segments: Segments) -> Targeting:
    """Of the training rows, from the tree alone. A leaf's score is the model's own share, which weights move."""
    ranked = segments.ranked
    scores = segments.tree.answers[[segment.leaf.id for segment in ranked], segments.event]
    rows = np.array([segment.tally.rows for segment in ranked], float)
    events = np.array([segment.tally.events for segment in ranked], float)
    return Targeting.of(scores, events, rows - events)


def targeting_of_dataset(model: Model, event: int, dataset: Dataset) -> Targeting:
    """Of any labelled rows, by their true counts. A row's score is the model's share of the class coded `event`."""
    scores = model.answer(model.rows_of(dataset))[:, event]
    is_event = dataset.target.coded_as(model.schema.target) == event
    cases = np.ones(len(dataset)) if dataset.counts is None else dataset.counts
    return Targeting.of_rows(scores, is_event, cases)
