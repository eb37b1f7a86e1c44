"""A fitted model's segments, thresholds and drift, as DataFrames."""

import warnings

import numpy as np
import pandas as pd

from ..analysis.drift import drifts_of
from ..analysis.segments import Segments, event_of
from ..base.arrays import Floats
from ..base.errors import TreelabError
from ..data.columns import Column
from ..experiment.model_file import Saved
from ..experiment.review import Basis, Check, review_of, thresholds_on, training_thresholds
from ..experiment.sign_off import OtherRows
from ..explain.drift import DRIFT_UNKNOWN
from ..export.segments import DRIFT_KEYS, drift_records, leaf_records, threshold_records, whole_record
from ..io.table import Table
from ..models.model import Model
from ..settings.deciding import rarer_class


def other_rows(saved: Saved, table: Table, target: Column | None, weights: Floats | None = None) -> OtherRows:
    """The notes on how they were read become warnings, at the line that called the estimator."""
    other, notes = OtherRows.read(saved, table, target, weights)
    for note in notes:
        warnings.warn(str(note), stacklevel=4)
    return other


def segment_frame(saved: Saved, event: str | None, other: OtherRows | None) -> pd.DataFrame:
    check = Check(Basis.FILE, other, distributions=None) if other else None
    review = review_of(saved.model, check, event)
    frame = pd.DataFrame(leaf_records(review))
    frame.attrs.update(whole_record(review))
    return frame


def _event_code(model: Model, event: str | None) -> int:
    named = model.settings.event if event is None else event
    if named is None and model.decision.event is None and len(model.trees) > 1 and len(model.schema.classes) == 2:
        # Any one tree's sample of the rows may have the classes the other way round.
        return rarer_class(np.sum([tree.root.counts for tree in model.trees], axis=0).tolist())
    return event_of(model.trees[0], named)


def threshold_frame(saved: Saved, event: str | None, other: OtherRows | None) -> pd.DataFrame:
    model = saved.model
    thresholds = None
    if other:
        thresholds = thresholds_on(model, _event_code(model, event), other)
    elif len(model.trees) == 1:
        thresholds = training_thresholds(model, Segments.of(model, event))
    if thresholds is None:
        raise TreelabError(
            "These thresholds need X and its labels y. Only a single tree whose rows each reach one leaf "
            "can give them for its training rows unaided.",
            code="needs-labels",
        )
    frame = pd.DataFrame(threshold_records(thresholds))
    frame.attrs.update(event=model.schema.classes[thresholds.event], auc=thresholds.curves.auc, ks=thresholds.curves.ks)
    return frame


def drift_frame(saved: Saved, other: OtherRows) -> pd.DataFrame:
    if saved.distributions is None:
        raise TreelabError(DRIFT_UNKNOWN, code="drift-unknown")
    schema = saved.model.schema
    drifts = drifts_of(schema, saved.distributions, other.rows, other.counts)
    return pd.DataFrame(drift_records(schema, drifts), columns=list(DRIFT_KEYS))
