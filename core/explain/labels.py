"""Splits, branches and nodes in the data's own words."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..base.errors import counted, listing
from ..base.notes import Naming, Part, in_python, worded
from ..base.text import amount, figure, percent, printable
from ..data.clock import MINUTE
from ..data.dataset import Schema
from ..tree.branches import Blank, Blanks, Interval, Known, Levels, Values
from ..tree.node import Node
from ..tree.split import Split

# How many of a set's categories are named: on a line of a terminal, in a drawing, and where none may be left out.
MOST_LEVELS = 6
MOST_LEVELS_DRAWN = 8
ALL_LEVELS = sys.maxsize

# Where blanks go under each rule, for the splits whose branches do not say.
OTHER_BLANKS = {
    "learned": "Where no branch names blanks, they take the larger one.",
    "surrogate": "A blank follows the split's surrogates, or else takes the larger branch.",
    "fractional": "A blank enters every branch, by that branch's share of the rows.",
    "impute": "A blank goes with the training mean, or with the commonest category.",
}
WEIGHTS_LEGEND = "Splits, blanks and predictions go by weight. Counts and rates are true, unless marked as weighted."


def size_of(node: Node) -> str:
    """Such as '700 rows'."""
    return counted(node.rows, "row") if node.rows_known else f"weight {amount(node.weight)}"


def measure_name(noun: str, is_weighted: bool) -> str:
    return f"weighted {noun}" if is_weighted else noun


def weighted_share(rate: float | None, share: float) -> str:
    """A class's true rate, if that is known, and the share of the weight that decided."""
    by_weight = f"{percent(share)} by weight"
    return by_weight if rate is None else f"{percent(rate)} of rows, {by_weight}"


def share_of_answer(node: Node) -> str:
    """How much of the node is of the class that it predicts."""
    code = int(node.prediction)
    if node.is_held:
        return f"{percent(node.rates[code])} of rows, held at {percent(node.shares[code])}"
    if not node.is_weighted:
        return percent(node.shares[code])
    return weighted_share(node.rates[code] if node.counts_known else None, node.shares[code])


@dataclass(frozen=True, eq=False)
class Words:
    schema: Schema
    # Display names for features and classes.
    renames: Mapping[str, str] = field(default_factory=dict)
    most_levels: int = ALL_LEVELS
    # How the reader's front end names a setting or an act.
    naming: Naming = in_python
    # The features whose values this reader is not shown. Their branches go by number.
    withheld: frozenset[int] = frozenset()

    def say(self, part: Part) -> str:
        """A note or a mention, as this reader would name things."""
        return worded(part, self.naming)

    def shown(self, name: str) -> str:
        return printable(self.renames.get(name, name))

    @property
    def target(self) -> str:
        """What is predicted."""
        target = self.schema.target
        if target.exposure:
            return f"{self.shown(target.name)} per unit of {self.shown(target.exposure)}"
        return self.shown(target.name)

    def feature(self, feature: int) -> str:
        return self.shown(self.schema.features[feature].name)

    def label(self, code: int) -> str:
        return self.shown(self.schema.classes[code])

    def value(self, feature: int, value: float) -> str:
        if feature in self.withheld:
            return "a value that is not shown"
        return printable(self.schema.features[feature].show(value))

    def levels(self, feature: int, levels: Sequence[int], opposite: bool = False) -> str:
        """Such as '= red' or 'not in {red, blue}'."""
        if len(levels) == 1:
            sign = "≠" if opposite else "="
            return f"{sign} {self.value(feature, levels[0])}"
        names = [self.value(feature, level) for level in levels[: self.most_levels]]
        names = [f'"{name}"' if "," in name else name for name in names]
        if len(levels) > len(names):
            names.append(f"+{len(levels) - len(names):,} more")
        relation = "not in" if opposite else "in"
        return f"{relation} {{{', '.join(names)}}}"

    def values(self, feature: int, values: Values) -> str:
        """What a branch's values have in common, such as '≤ 2.5' or '= female'."""
        match values:
            case Interval(above, up_to):
                ends = [(">", above), ("≤", up_to)]
                return " and ".join(f"{sign} {self.value(feature, end)}" for sign, end in ends if end is not None)
            case Levels(codes, all_but):
                return self.levels(feature, codes, opposite=all_but)
            case Known():
                return "is not blank"
            case Blank():
                return "is blank"

    def side(self, split: Split, branch: int) -> str:
        """The `values` of one of the split's branches."""
        if split.feature in self.withheld:
            return f"branch {branch + 1}"
        return self.values(split.feature, split.holds(branch))

    def _goes_by_count(self, split: Split) -> bool:
        return split.is_multiway or split.feature in self.withheld

    def split(self, split: Split) -> str:
        """The split in brief, without its feature: a two-way split goes by the side that is shorter to say."""
        if self._goes_by_count(split):
            return counted(split.branch_count(self.schema), "branch", "branches")
        match split.holds(0), split.holds(1):
            case Known(), Blank():
                return self.side(split, 1)
            case Levels(first), Levels(second) if len(second) < len(first):
                return self.side(split, 1)
            case _:
                return self.side(split, 0)

    def named(self, split: Split) -> str:
        """The split with its feature, such as 'Age ≤ 6.5' or 'outlook (3 branches)'."""
        name, brief = self.feature(split.feature), self.split(split)
        return f"{name} ({brief})" if self._goes_by_count(split) else f"{name} {brief}"

    def branch_to(self, node: Node) -> str:
        """The branch that leads to the node, such as 'Age ≤ 6.5 or blank'."""
        branch = node.branch
        if branch is None:
            return "all rows"
        return f"{self.feature(branch.feature)} {self.values(branch.feature, branch.holds)}{self.blanks_to(node)}"

    def edge_to(self, node: Node) -> str:
        """The same without the feature's name, for where the parent shows it. Nothing for the root."""
        branch = node.branch
        if branch is None:
            return ""
        return self.values(branch.feature, branch.holds).removeprefix("= ") + self.blanks_to(node)

    def blanks_to(self, node: Node) -> str:
        """How blanks reach the node, where its parent's feature had any in training."""
        branch = node.branch if self.schema.with_blanks else None
        if branch is None or branch.feature not in self.schema.with_blanks or isinstance(branch.holds, Known | Blank):
            return ""
        match branch.blanks:
            case Blanks.IN_PART if node.weight:
                return f" + {percent(node.share_of_parent)} of blanks"
            case Blanks.BY_SURROGATE:
                return " + blanks by surrogate"
            case Blanks.ALWAYS:
                return " or blank"
            case _:
                return ""

    def surrogates_of(self, node: Node) -> str:
        """Where the node's blanks go, if it has surrogates."""
        split, default = node.split, node.default_branch
        if split is None or default is None or not node.has_surrogates:
            return ""
        in_turn = "; ".join(
            f"{self.feature(other.feature)} {self.side(other, 0)} (agrees on {percent(other.agreement)})"
            for other in node.surrogates
        )
        return (
            f"A blank counts as {self.side(split, 0)} by the first known of: {in_turn}."
            f" Else it counts as {self.side(split, default)}."
        )

    def answer(self, value: float) -> str:
        """A prediction: a class's code, or a value."""
        if clock := self.schema.target.clock:
            return clock.show(round(value, 0 if abs(value) >= MINUTE else 3))
        return figure(value) if self.schema.regression else self.label(int(value))

    def outcome(self, value: float) -> str:
        """The `answer`, with the target's name if it is a class that means nothing alone, such as 'Survived = 0'."""
        answer = self.answer(value)
        if self.schema.regression:
            return answer
        is_a_code = answer.lstrip("+-")[:1].isdigit() or answer.casefold() in ("true", "false")
        return f"{self.target} = {answer}" if is_a_code else answer

    def prediction_of(self, node: Node) -> str:
        """The node's answer, with its class's share."""
        answer = self.answer(node.prediction)
        if self.schema.regression and node.is_held:
            return f"{answer} (held by a constraint)"
        if self.schema.regression:
            # A rate is the total count over the total exposure, which nobody would call weighted.
            return f"{answer} (weighted)" if node.is_weighted and not self.schema.target.exposure else answer
        return f"{answer} ({share_of_answer(node)})"

    def classes_in(self, node: Node) -> str:
        """The node's true count of each class, or else its weights, so named."""
        return self.counts(node.counts) if node.counts_known else f"by weight, {self.counts(node.class_weights)}"

    def counts(self, weights: Sequence[float]) -> str:
        """The classes that have any weight, each with its own."""
        return listing([self._count(code, weight) for code, weight in enumerate(weights) if weight > 0])

    def _count(self, code: int, weight: float) -> str:
        label = self.label(code)
        # A class that is called 0 or 1 would otherwise pass for a count.
        if label[:1].isdigit():
            label = f"class {label}"
        return f"{label}: {amount(weight)}"
