"""What monotone constraints bar at a node: a feature's best split, or one that is made by hand."""

from copy import copy
from enum import Enum
from typing import NamedTuple

import numpy as np

from ..growing.training_set import Sample, TrainingSet
from ..splitting.monotone import FREE, in_band, in_order
from ..splitting.records import Status
from ..tree.records import Band
from .candidates import Candidates, find_candidates
from .split_counts import LEAF_VALUE, NodeRows, SplitCounts


class Fault(Enum):
    WRONG_ORDER = "wrong order"
    OUT_OF_BAND = "out of band"


class Breach(NamedTuple):
    """A split that breaks its feature's constraint."""

    division: SplitCounts
    fault: Fault
    direction: int
    band: Band
    # Each side's value, or its share of the second class.
    left: float
    right: float


def breach_of(training_set: TrainingSet, band: Band, division: SplitCounts) -> Breach | None:
    direction = int(training_set.data.directions[division.split.feature])
    if direction == FREE or division.split.is_on_blanks or not division.weights[1:].all():
        return None
    if training_set.schema.regression:
        left, right = division.values[1:, LEAF_VALUE].tolist()
    else:
        left, right = (division.values[1:, -1] / division.weights[1:]).tolist()
    if not in_order(direction, left, right):
        return Breach(division, Fault.WRONG_ORDER, direction, band, left, right)
    if not (in_band(band, left) and in_band(band, right)):
        return Breach(division, Fault.OUT_OF_BAND, direction, band, left, right)
    return None


def barred_splits(training_set: TrainingSet, sample: Sample, allowed: Candidates) -> dict[int, Breach]:
    """For each feature whose best split is barred, that split."""
    constrained = np.flatnonzero(training_set.data.directions)
    if not len(constrained):
        return {}
    unconstrained = copy(training_set)
    unconstrained.data = training_set.data._replace(directions=np.zeros_like(training_set.data.directions))
    best = find_candidates(unconstrained, sample, allowed.stats.seed, Band(), constrained)
    lost_gain = best.scores.weighted_gain - allowed.scores.weighted_gain
    is_barred = (allowed.scores.status == Status.TOO_SMALL) | (lost_gain > allowed.stats.tolerance)
    rows = NodeRows(training_set, sample)
    barred = {}
    for feature in constrained[is_barred[constrained]].tolist():
        if (split := best.split(training_set, feature)) is None:
            continue
        division = rows.divide(split, int(best.scores.blank[feature]))
        if breach := breach_of(training_set, allowed.stats.band, division):
            barred[feature] = breach
    return barred
