"""Which two features the map shows, and the values at which it holds the others."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...analysis.gains import GainTable
from ...base.arrays import Array, Bools
from ...data.columns import Field, known
from ...experiment.importance import by_impurity
from ...models.model import Model
from ...tree.branches import Blank, Interval, Known, Levels, Values
from ..view import View
from .axis import thinned

# The least and the most significant digits of a held value.
FEW_DIGITS, ALL_DIGITS = 4, 17


class Axes(NamedTuple):
    across: int
    # None in a table of one feature, whose map has the target there.
    up: int | None

    def turned(self, across: int, up: int, features: int) -> "Axes":
        """With an axis moved to the next feature (1) or the previous (-1). Of only two, they change places."""
        if self.up is None:
            return self
        if features == 2:
            return Axes(self.up, self.across)

        def moved(feature: int, by: int, taken: int) -> int:
            feature = (feature + by) % features
            return (feature + by) % features if feature == taken else feature

        return Axes(moved(self.across, across, self.up), moved(self.up, up, self.across))


def by_reliance(model: Model) -> list[int]:
    """The features that the model splits on, those that gain most first.

    A single tree's root comes before them all, since every row meets it, and the first cut should be in sight.
    """
    shares = by_impurity(model)
    ranked = [int(feature) for feature in np.argsort(-shares, kind="stable") if shares[feature] > 0]
    root = model.trees[0].root.split if len(model.trees) == 1 else None
    return list(dict.fromkeys([root.feature, *ranked])) if root else ranked


def _first_two(ranked: Sequence[int], features: int) -> Axes:
    across, *others = dict.fromkeys([*ranked, *range(features)])
    return Axes(across, others[0] if others else None)


def leading_axes(model: Model) -> Axes:
    """The two features that the model leans on most."""
    return _first_two(by_reliance(model), len(model.schema.features))


def axes_for(view: View) -> Axes:
    """The two that the tree leans on most. Until it uses two, the best at the root make up the number."""
    ranked = by_reliance(view.timeline.model)
    if len(ranked) < 2:
        table = view.table if view.node.is_root else GainTable.at(view.timeline.training_set, view.tree, 0)
        if table.winner is not None:
            ranked.append(table.winner)
        ranked += np.argsort(-table.deciding.values, kind="stable").tolist()
    return _first_two(ranked, len(view.tree.schema.features))


def _within(values: Array, holds: Values) -> Bools:
    """Which of these values, none of them blank, take a branch."""
    match holds:
        case Interval(above, up_to):
            inside = np.ones(len(values), np.bool_)
            if above is not None:
                inside &= values > above
            if up_to is not None:
                inside &= values <= up_to
            return inside
        case Levels(codes, all_but):
            return np.isin(values, codes, invert=all_but)
        case Known() | Blank():
            return np.full(len(values), isinstance(holds, Known))


def _passing(values: Array, conditions: Sequence[Values]) -> Array:
    for holds in conditions:
        values = values[_within(values, holds)]
    return values


def _typical(values: Array, categorical: bool) -> Array:
    """The commonest category or the middle value, alone in an array; or nothing, of no values."""
    if not len(values):
        return values
    if categorical:
        return np.array([np.bincount(values).argmax()])
    middle = (len(values) - 1) // 2
    return np.partition(values, middle)[middle : middle + 1]


def _shortened(value: float, conditions: Sequence[Values]) -> float:
    """With as few digits as still meet the conditions, so that it is quick to read."""
    rounded = [float(f"{value:.{digits}g}") for digits in range(FEW_DIGITS, ALL_DIGITS)]
    shortest: float = _passing(np.array([*rounded, value]), conditions)[0].item()
    return shortest


def held_value(values: Array, field: Field, conditions: Sequence[Values]) -> float:
    """A typical value of a column that meets a path's conditions on it, or NaN if only a blank does.

    The whole column's typical value comes first, so that the map changes as little as it can with the cursor.
    """
    some = known(thinned(values))
    passing = _passing(_typical(some, field.categorical), conditions)
    if not len(passing):
        passing = _passing(some, conditions)
    if not len(passing):
        passing = _passing(known(values), conditions)
    if not len(passing):
        return math.nan
    value: float = _typical(passing, field.categorical).item()
    return value if field.clock or float(value).is_integer() else _shortened(value, conditions)
