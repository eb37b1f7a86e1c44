"""Marking the rows that pruning is to judge by."""

from typing import Any

from ..experiment.experiment import Experiment
from ..settings.row_numbers import as_ranges, ranges_in


def marked_rows(experiment: Experiment) -> set[int]:
    """Their places in the table, from 0."""
    return {number - 1 for rows in ranges_in(experiment.choices.scoring.validation_rows or "") for number in rows}


def with_mark_toggled(experiment: Experiment, row: int) -> dict[str, Any]:
    """The change of choices that marks a row for validation, or unmarks it."""
    marked = marked_rows(experiment) ^ {row}
    return {"validation_rows": as_ranges(place + 1 for place in marked) or None}
