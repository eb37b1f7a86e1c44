"""The segments for other programs: as records, and as a table in a file."""

from pathlib import Path
from typing import Any

import numpy as np

from ..analysis.segments import Segment, Segments
from ..base.errors import TreelabError
from ..base.files import writing
from ..base.notes import Note
from ..base.progress import checkpoint
from ..data.columns import ColumnKind
from ..experiment.sign_off import Arrivals, SignOff
from ..explain.labels import ALL_LEVELS, Words
from ..explain.segments import segment_rule
from ..io.cells import Cells, Listed, Sheet, Typed
from ..io.writing import Output, write_table

ENDINGS = (".xlsx", ".csv", ".tsv", ".parquet")
Record = dict[str, Any]


def _training_record(words: Words, segment: Segment) -> Record:
    checkpoint()
    low, high = segment.tally.interval
    return {
        "leaf": segment.leaf.id,
        "rule": segment_rule(words, segment.leaf),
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


def segment_records(segments: Segments, signed: SignOff | None) -> list[Record]:
    words = Words(segments.tree.schema, most_levels=ALL_LEVELS)
    records = [_training_record(words, segment) for segment in segments.ranked]
    if signed is None:
        return records
    return [record | _arrivals_record(each) for record, each in zip(records, signed.by_segment, strict=True)]


def summary_record(segments: Segments, signed: SignOff | None) -> Record:
    """The figures of all the segments together."""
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


def _cells(values: list[Any]) -> Cells:
    return Listed.of(values) if isinstance(values[0], str) else Typed(ColumnKind.NUMERIC, np.array(values))


def write_segments(segments: Segments, signed: SignOff | None, path: Path, raw: bool = False) -> list[Note]:
    """Write in the format of the path's ending. Returns notes."""
    if path.suffix.lower() not in ENDINGS:
        raise TreelabError(
            f"The segments cannot be written as {path.name}. End the name in one of {', '.join(ENDINGS)}."
        )
    records = segment_records(segments, signed)
    names = list(records[0])
    cells = [_cells([record[name] for record in records]) for name in names]
    sheet = Sheet(names, cells, np.arange(1, len(records) + 1))
    with writing(path) as stream:
        return write_table(Output(names, cells, len(records), sheet, kept=(), title="segments"), stream, path, raw)
