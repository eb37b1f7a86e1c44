"""The splits that a user shapes by hand."""

import math
from collections.abc import Collection, Sequence
from enum import Enum
from functools import cached_property

from ..analysis.profile import Cuts, Mix
from ..base.errors import TreelabError, unknown
from ..data.dataset import Schema
from ..explain.true_counts import true_mix
from ..io.typed_value import read_typed
from ..tree.split import Split
from .view import View

# So many leaps take a cut from one end to the other.
LEAPS = 20


class Side(Enum):
    LEFT = "left"
    RIGHT = "right"
    OTHER = "other"


def _sides_split(feature: int, levels: Sequence[int], right: Collection[int]) -> Split:
    """The categories in `right`, against the rest of `levels`."""
    return Split.subsets(
        feature,
        left=[level for level in levels if level not in right],
        right=[level for level in levels if level in right],
    )


def right_levels(schema: Schema, split: Split) -> set[int]:
    """The categories that a two-way split sends right."""
    _, right = split.branches(schema)
    return set(right.holds.levels(len(schema.features[split.feature].levels)))


def _first_split(view: View, cuts: Cuts) -> Split:
    """A cut or two subsets to start from: as near as can be to the split in use, or else to the feature's best."""
    schema, feature = view.tree.schema, cuts.feature
    field = schema.features[feature]
    if not len(cuts):
        raise TreelabError(f"{field.name} has fewer than two values here, so there is nothing to move.")
    split = view.split_on(feature)
    if not field.nominal:
        return split if split and split.is_cut else cuts.split(len(cuts) // 2)
    levels = cuts.ranks.tolist()
    if split is None or split.is_multiway or split.is_on_blanks:
        return _sides_split(feature, levels, right=set(levels[1:]))
    return _sides_split(feature, levels, right_levels(schema, split))


def typed_cut(schema: Schema, feature: int, text: str) -> Split:
    field = schema.features[feature]
    column = read_typed(field, text)
    if column.missing and field.ordered:
        raise unknown("level", text, field.levels)
    threshold = column.values.item()
    if column.missing or math.isinf(threshold):
        raise TreelabError("Type the largest value that goes left.")
    return Split.cut(feature, threshold)


class Draft:
    """A split that is being shaped at the view's node. Making one costs nothing; all else reads the node's rows."""

    def __init__(self, view: View, feature: int) -> None:
        self.view = view
        self.feature = feature
        self._split: Split | None = None

    @cached_property
    def cuts(self) -> Cuts:
        return Cuts.of(self.view.table.rows, self.feature)

    @property
    def split(self) -> Split:
        if self._split is None:
            self._split = _first_split(self.view, self.cuts)
        return self._split

    def become(self, split: Split) -> None:
        self._split = split


class CutDraft(Draft):
    @property
    def place(self) -> int:
        """Which of the cuts it is, or is nearest to."""
        return self.cuts.place(self.split.threshold)

    def move(self, by: int) -> None:
        last = len(self.cuts) - 1
        self.become(self.cuts.split(max(0, min(self.place + by, last))))

    def leap(self, by: int) -> None:
        self.move(by * max(2, len(self.cuts) // LEAPS))


class CategoryDraft(Draft):
    @cached_property
    def mix(self) -> Mix:
        return true_mix(self.view.table.rows, self.feature)

    @property
    def levels(self) -> list[int]:
        """The categories that the node's rows hold, in the mix's order."""
        return [level for level in self.mix.levels.tolist() if level >= 0]

    def send(self, index: int, side: Side) -> None:
        """Move one of `levels`."""
        right = right_levels(self.view.tree.schema, self.split)
        level = self.levels[index]
        if side is Side.RIGHT or (side is Side.OTHER and level not in right):
            right.add(level)
        else:
            right.discard(level)
        self.become(_sides_split(self.feature, self.levels, right))
