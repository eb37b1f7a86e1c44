"""Each algorithm is a record of choices for the one grower."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Algorithm:
    title: str
    missing: str
    prune: str
    # None leaves the choice to the user and the task.
    criterion: str | None = "entropy"
    # Two subsets of categories, in place of a branch for each.
    binary: bool = False
    splits_on_zero_gain: bool = False
    by_chance: bool = False
    # Gain ratio, with C4.5's guard, its penalty on cuts, and weights read as counts of rows.
    by_ratio: bool = False
    least_leaf: int = 1


ALGORITHMS = {
    "cls": Algorithm("CLS", "fractional", "none", splits_on_zero_gain=True, by_chance=True),
    "id3": Algorithm("ID3", "fractional", "none"),
    "c45": Algorithm("C4.5", "fractional", "pessimistic", by_ratio=True, least_leaf=2),
    "cart": Algorithm("CART", "learned", "cost-complexity", None, binary=True, splits_on_zero_gain=True),
}
