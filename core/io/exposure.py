"""Counts over an exposure, such as claims over years insured. The tree learns the rate, weighted by the exposure."""

from dataclasses import replace

import numpy as np

from ..base.arrays import Bools
from ..base.errors import TreelabError, counted
from ..base.notes import Note, Setting
from ..data.columns import Column, ColumnKind, as_floats
from ..data.dataset import LARGEST


def _refuse(rows: Bools, fault: str, advice: str = "") -> None:
    if not rows.any():
        return
    more = int(rows.sum()) - 1
    others = f" and {counted(more, 'other')}" if more else ""
    raise TreelabError(f"{fault} in data row {np.argmax(rows) + 1}{others}.{advice}", code="bad-exposure")


def rates(target: Column, exposure: Column) -> Column:
    """The target for each unit of exposure. A row with neither has the rate 0, and will weigh nothing."""
    if target.field.kind is not ColumnKind.NUMERIC or target.field.clock:
        raise TreelabError(Setting("exposure"), f" is for regression on counts, and '{target.name}' holds none.")
    if exposure.field.kind is not ColumnKind.NUMERIC:
        raise TreelabError(f"The exposures in '{exposure.name}' are not numbers.", code="bad-exposure")
    counts, amounts = as_floats(target.values), as_floats(exposure.values)
    labelled = ~np.isnan(counts)
    subject = f"The exposure '{exposure.name}'"
    _refuse(labelled & np.isnan(amounts), f"{subject} is blank")
    _refuse(labelled & (amounts < 0), f"{subject} is negative")
    _refuse(labelled & (amounts >= LARGEST), f"{subject} is infinite or too large")
    _refuse(counts < 0, f"The count '{target.name}' is negative")
    _refuse(
        (counts > 0) & (amounts == 0),
        f"{subject} is 0 though '{target.name}' is not,",
        " That is no rate: correct such rows, or leave them out.",
    )
    if labelled.any() and not amounts[labelled].any():
        raise TreelabError(f"{subject} is 0 in every row.", code="bad-exposure")
    values = np.divide(counts, amounts, out=counts.copy(), where=amounts > 0)
    return Column(replace(target.field, exposure=exposure.name), values, target.notes)


def rate_note(target: str, exposure: str) -> Note:
    text = f"A prediction is a rate: {target} per unit of {exposure}. Multiply it by {exposure} for a row's count"
    return Note(text, code="predicts-a-rate")
