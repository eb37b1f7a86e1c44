"""The splits that a user shapes by hand."""

from collections.abc import Collection, Sequence

from ..analysis.profile import Cuts
from ..base.errors import TreelabError
from ..data.dataset import Schema
from ..tree.records import Kind
from ..tree.split import Split, levels_in
from .view import View
from .what_if import read_typed


def sides_split(feature: int, levels: Sequence[int], right: Collection[int]) -> Split:
    sides = (tuple(level for level in levels if (level in right) == side) for side in (False, True))
    return Split(feature, Kind.SUBSETS, 0, *sides)  # type: ignore[arg-type]


def first_split(view: View, feature: int) -> Split:
    """A cut or two subsets to start from: as near as can be to the split in use, or else to the feature's best."""
    field, cuts = view.tree.schema.features[feature], Cuts.of(view.table.rows, feature)
    if not len(cuts):
        raise TreelabError(f"{field.name} has fewer than two values here, so there is nothing to move.")
    split = view.tree.split(view.node) if feature == view.in_use else view.table.split(feature)
    if not field.categorical:
        return split if split and split.kind is Kind.CUT else cuts.split(len(cuts) // 2)
    levels = cuts.ranks.tolist()
    two_way = split and split.kind in (Kind.SUBSETS, Kind.LEVEL)
    return sides_split(
        feature, levels, set(levels_in(split, 1, len(field.levels)) if split and two_way else levels[1:])
    )


def typed_cut(schema: Schema, feature: int, text: str) -> Split:
    column = read_typed(schema.features[feature], text)
    if column.missing or abs(threshold := column.values[0].item()) == float("inf"):
        raise TreelabError("Type the largest value that goes left.")
    return Split(feature, Kind.CUT, threshold)
