"""The splits that a user shapes by hand."""

import math
from collections.abc import Collection, Sequence

from ..analysis.profile import Cuts
from ..base.errors import TreelabError
from ..data.dataset import Schema
from ..tree.split import Split
from .view import View
from .what_if import read_typed


def sides_split(feature: int, levels: Sequence[int], right: Collection[int]) -> Split:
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


def first_split(view: View, cuts: Cuts) -> Split:
    """A cut or two subsets to start from: as near as can be to the split in use, or else to the feature's best."""
    schema, feature = view.tree.schema, cuts.feature
    field = schema.features[feature]
    if not len(cuts):
        raise TreelabError(f"{field.name} has fewer than two values here, so there is nothing to move.")
    split = view.split_on(feature)
    if not field.categorical:
        return split if split and split.is_cut else cuts.split(len(cuts) // 2)
    levels = cuts.ranks.tolist()
    if split is None or split.is_multiway or split.is_on_blanks:
        return sides_split(feature, levels, right=set(levels[1:]))
    return sides_split(feature, levels, right_levels(schema, split))


def typed_cut(schema: Schema, feature: int, text: str) -> Split:
    column = read_typed(schema.features[feature], text)
    threshold = column.values.item()
    if column.missing or math.isinf(threshold):
        raise TreelabError("Type the largest value that goes left.")
    return Split.cut(feature, threshold)
