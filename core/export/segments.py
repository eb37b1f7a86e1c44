"""The segments for other programs: as records, and as a table in a file."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..analysis.drift import Drift
from ..analysis.segments import Segment, Segments, Tally
from ..analysis.thresholds import Thresholds
from ..base.errors import TreelabError
from ..base.files import writing
from ..base.notes import Note
from ..base.progress import checkpoint
from ..data.columns import ColumnKind
from ..data.dataset import Schema
from ..experiment.review import Review, ValueReview
from ..experiment.sign_off import Arrivals, SignOff
from ..experiment.value_segments import ValueArrivals, ValueSegments
from ..explain.drift import DRIFT_UNKNOWN, how_it_moved
from ..explain.labels import ALL_LEVELS, Words
from ..explain.segments import segment_rules
from ..explain.units import spread_of
from ..io.cells import Cells, Listed, Sheet, Typed
from ..io.writing import Output, write_table, write_workbook
from ..tree.node import Node

ENDINGS = (".xlsx", ".csv", ".tsv", ".parquet")
DRIFT_KEYS = ("column", "psi", "verdict", "how")
Record = dict[str, Any]


def _training_record(segment: Segment, rule: str) -> Record:
    checkpoint()
    low, high = segment.tally.interval
    return {
        "leaf": segment.leaf.id,
        "rule": rule,
        "rows": segment.tally.rows,
        "events": segment.tally.events,
        "rate": segment.tally.rate,
        "low": low,
        "high": high,
        "lift": segment.lift,
        "captured": segment.captured,
        "share": segment.share,
    }


def _arrivals_record(arrivals: Arrivals) -> Record:
    low, high = arrivals.labelled.interval
    return {
        "new_rows": arrivals.rows,
        "new_share": arrivals.share,
        "psi": arrivals.psi,
        "labelled": arrivals.labelled.rows,
        "expected_events": arrivals.expected,
        "actual_events": arrivals.labelled.events,
        "actual": arrivals.labelled.rate,
        "actual_low": low,
        "actual_high": high,
    }


def _segment_records(segments: Segments, signed: SignOff | None) -> list[Record]:
    rules = segment_rules(Words(segments.tree.schema, most_levels=ALL_LEVELS), segments.tree)
    records = [_training_record(segment, rules[segment.leaf.id]) for segment in segments.ranked]
    if signed is None:
        return records
    return [record | _arrivals_record(each) for record, each in zip(records, signed.by_segment, strict=True)]


def _summary_record(segments: Segments, signed: SignOff | None) -> Record:
    schema, total = segments.tree.schema, segments.total
    record: Record = {
        "target": schema.target.name,
        "event": schema.classes[segments.event],
        "rows": total.rows,
        "events": total.events,
        "rate": total.rate,
    }
    if signed is None:
        return record
    return record | _arrivals_record(signed.total) | {"ks": signed.ks, "auc": signed.auc}


def _threshold_record(thresholds: Thresholds, step: int) -> Record:
    checkpoint()
    selection, curves = thresholds.at_step(step), thresholds.curves
    # The rows that this step adds to those of the step before.
    added = Tally(0.0, 0.0)
    if step:
        events = float(curves.events_at[step - 1])
        added = Tally(events + float(curves.others_at[step - 1]), events)
    record = {
        "threshold": selection.threshold,
        "selected": selection.selected.rows,
        "share": selection.share,
        "captured": selection.captured,
        "rate": selection.selected.rate,
        "lift": selection.lift,
        "false_alarm_rate": selection.false_alarm_rate,
        "true_positives": selection.selected.events,
        "false_positives": selection.selected.others,
        "false_negatives": selection.passed_over.events,
        "true_negatives": selection.passed_over.others,
        "score": float(curves.scores[step - 1]) if step else math.nan,
        "rate_at_score": added.rate,
    }
    return record if selection.cost is None else record | {"cost": selection.cost}


def threshold_records(thresholds: Thresholds) -> list[Record]:
    return [_threshold_record(thresholds, step) for step in thresholds.steps]


def drift_records(schema: Schema, drifts: Sequence[Drift]) -> list[Record]:
    words = Words(schema)
    rows = [
        (schema.features[each.feature].name, each.psi, str(each.verdict), how_it_moved(words, each)) for each in drifts
    ]
    return [dict(zip(DRIFT_KEYS, row, strict=True)) for row in rows]


def _value_record(segments: ValueSegments, node: Node) -> Record:
    checkpoint()
    return {"rows": node.rows, "value": node.prediction, "spread": spread_of(segments.model.criterion, node)}


def _value_arrivals_record(arrivals: ValueArrivals) -> Record:
    return {
        "new_rows": arrivals.rows,
        "new_share": arrivals.share,
        "psi": arrivals.psi,
        "labelled": arrivals.labelled,
        "expected": arrivals.expected,
        "actual": arrivals.actual,
    }


def leaf_records(review: Review | ValueReview) -> list[Record]:
    if isinstance(review, Review):
        return _segment_records(review.segments, review.signed)
    segments = review.segments
    rules = segment_rules(Words(segments.schema, most_levels=ALL_LEVELS), segments.tree)
    records = [
        {"leaf": leaf.id, "rule": rules[leaf.id], **_value_record(segments, leaf), "share": segments.share_of(leaf)}
        for leaf in segments.leaves
    ]
    if review.signed is None:
        return records
    pairs = zip(records, review.signed.by_segment, strict=True)
    return [record | _value_arrivals_record(each) for record, each in pairs]


def whole_record(review: Review | ValueReview) -> Record:
    """The figures of all the segments together."""
    if isinstance(review, Review):
        return _summary_record(review.segments, review.signed)
    segments = review.segments
    record = {"target": segments.schema.target.name, **_value_record(segments, segments.root)}
    return record | _value_arrivals_record(review.signed.total) if review.signed else record


def _tables(review: Review | ValueReview) -> dict[str, list[Record] | None]:
    """By name. None stands for one that is unknown."""
    tables: dict[str, list[Record] | None] = {"segments": leaf_records(review)}
    if isinstance(review, Review):
        tables["thresholds"] = threshold_records(review.thresholds) if review.thresholds else None
    if review.signed:
        tables["columns"] = None if review.drifts is None else drift_records(review.segments.schema, review.drifts)
    return tables


def review_record(review: Review | ValueReview) -> Record:
    return whole_record(review) | {"checked_on": str(review.basis)} | _tables(review)


def _cells(values: list[Any]) -> Cells:
    return Listed.of(values) if isinstance(values[0], str) else Typed(ColumnKind.NUMERIC, np.array(values))


def _output(title: str, records: Sequence[Record]) -> Output:
    names = list(records[0])
    cells = [_cells([record[name] for record in records]) for name in names]
    sheet = Sheet(names, cells, np.arange(1, len(records) + 1))
    return Output(names, cells, len(records), sheet, kept=(), title=title)


def _sheets(review: Review | ValueReview) -> list[Output]:
    tables = _tables(review)
    if review.signed and review.drifts is None:
        tables["columns"] = [{"column": DRIFT_UNKNOWN}]
    titles = {"thresholds": f"thresholds on {review.basis} rows"}
    return [_output(titles.get(name, name), records) for name, records in tables.items() if records]


def write_segments(review: Review | ValueReview, path: Path, raw: bool = False) -> list[Note]:
    """Write in the format of the path's ending. Only a workbook has room for more than the segments. Returns notes."""
    ending = path.suffix.lower()
    if ending not in ENDINGS:
        raise TreelabError(
            f"The segments cannot be written as {path.name}. End the name in one of {', '.join(ENDINGS)}."
        )
    with writing(path) as stream:
        if ending == ".xlsx":
            write_workbook(_sheets(review), stream)
            return []
        return write_table(_output("segments", leaf_records(review)), stream, path, raw)
