"""What a split does on the validation rows, in words."""

import math

from ..analysis.validation_effect import ValidationEffect
from ..base.arrays import Ints
from ..base.errors import listing
from ..base.text import amount, figure
from ..criteria.base import Criterion
from ..criteria.squared_error import SQUARED_ERROR
from .lines import Line


def _measure(criterion: Criterion, effect: ValidationEffect) -> str:
    if effect.in_costs:
        return "cost"
    if criterion is SQUARED_ERROR:
        return "RMSE"
    return criterion.noun if criterion.regression else "accuracy"


def _score(criterion: Criterion, effect: ValidationEffect, loss: float) -> str:
    if effect.in_costs:
        return amount(loss)
    mean = loss / (effect.weight or 1)
    if criterion.regression:
        return figure(math.sqrt(mean) if criterion is SQUARED_ERROR else mean)
    return f"{amount(effect.weight - loss)}/{amount(effect.weight)} = {1 - mean:.1%}"


def _rows(numbers: Ints) -> str:
    return f"{'row' if len(numbers) == 1 else 'rows'} {listing(numbers.tolist())}"


def effect_summary(criterion: Criterion, effect: ValidationEffect) -> str:
    with_split = _score(criterion, effect, effect.loss_with)
    without = _score(criterion, effect, effect.loss_without)
    return f"Validation {_measure(criterion, effect)}: {with_split} with the split, {without} without."


def effect_lines(criterion: Criterion, effect: ValidationEffect) -> list[Line]:
    lines = [
        Line.heading(f"Validation {_measure(criterion, effect)}", "of the whole tree"),
        Line("with split", _score(criterion, effect, effect.loss_with), final=True),
        Line("without", _score(criterion, effect, effect.loss_without), final=True),
    ]
    helps, harms = ("nearer", "further") if criterion.regression else ("now right", "now wrong")
    if effect.in_costs:
        helps, harms = "cheaper", "dearer"
    if len(effect.helped):
        lines.append(Line(helps, _rows(effect.helped)))
    if len(effect.harmed):
        lines.append(Line(harms, _rows(effect.harmed)))
    if not len(effect.helped) and not len(effect.harmed):
        lines.append(Line("changed", "No validation row fares differently."))
    return lines
