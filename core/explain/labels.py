"""Splits, branches and nodes in the data's own words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..base.errors import counted, listing
from ..base.text import amount, figure, percent, printable
from ..data.dataset import Schema
from ..tree.records import SHARED, Kind
from ..tree.split import Split
from ..tree.tree import Tree

# Where blanks go under each rule, for the splits whose branches do not say.
OTHER_BLANKS = {
    "learned": "Where no branch names blanks, they take the larger one.",
    "surrogate": "A blank follows the split's surrogates, or else takes the larger branch.",
    "fractional": "A blank enters every branch, by that branch's share of the rows.",
    "impute": "A blank goes with the training mean, or with the commonest category.",
}


@dataclass(frozen=True, eq=False)
class Words:
    schema: Schema
    # Display names for features and classes.
    renames: Mapping[str, str] = field(default_factory=dict)
    # How many of a set's categories are named.
    most_levels: int = 1 << 62

    def shown(self, name: str) -> str:
        return printable(self.renames.get(name, name))

    @property
    def target(self) -> str:
        return self.shown(self.schema.target.name)

    def feature(self, feature: int) -> str:
        return self.shown(self.schema.features[feature].name)

    def label(self, code: int) -> str:
        return self.shown(self.schema.classes[code])

    def value(self, feature: int, value: float) -> str:
        return printable(self.schema.features[feature].show(value))

    def levels(self, feature: int, levels: Sequence[int], opposite: bool = False) -> str:
        if len(levels) == 1:
            return f"{'≠' if opposite else '='} {self.value(feature, levels[0])}"
        names = [self.value(feature, level) for level in levels[: self.most_levels]]
        names = [f'"{name}"' if "," in name else name for name in names]
        rest = f", +{len(levels) - len(names):,} more" if len(levels) > len(names) else ""
        return f"{'not in' if opposite else 'in'} {{{', '.join(names)}{rest}}}"

    def side(self, split: Split, branch: int) -> str:
        """What the values in a branch have in common, such as '≤ 2.5' or '= female'."""
        if split.kind is Kind.CUT:
            return f"{'>' if branch != split.flipped else '≤'} {self.value(split.feature, split.threshold)}"
        if split.kind is Kind.KNOWN:
            return "is blank" if branch else "is not blank"
        if split.kind is Kind.LEVEL:
            return self.levels(split.feature, [int(split.threshold)], opposite=bool(branch))
        return self.levels(split.feature, [branch] if split.kind is Kind.EACH else (split.left, split.right)[branch])

    def split(self, split: Split) -> str:
        """The split in brief, without its feature."""
        if split.kind is Kind.EACH:
            return counted(len(self.schema.features[split.feature].levels), "branch", "branches")
        return self.side(split, int(split.kind is Kind.KNOWN or len(split.right) < len(split.left)))

    def named(self, split: Split) -> str:
        """The split with its feature, such as 'Age ≤ 6.5' or 'outlook (3 branches)'."""
        brief = self.split(split)
        return f"{self.feature(split.feature)} {f'({brief})' if split.kind is Kind.EACH else brief}"

    def edge(self, tree: Tree, node: int) -> str:
        """A branch without its feature's name."""
        split = tree.split(int(tree.nodes.parent[node]))
        return self.side(split, tree.branch(node)).removeprefix("= ") + self.blanks(tree, node)

    def blanks(self, tree: Tree, node: int) -> str:
        """How blanks reach the node, where its parent's feature had any in training."""
        nodes, parent = tree.nodes, int(tree.nodes.parent[node])
        test = nodes.first_test[parent]
        if tree.tests.feature[test] not in self.schema.with_blanks or tree.tests.kind[test] == Kind.KNOWN:
            return ""
        if nodes.blank[parent] == SHARED:
            return f" + {percent(tree.share(node))} of blanks" if nodes.weight[node] else ""
        if nodes.tests[parent] > 1:
            return " + blanks by surrogate"
        return " or blank" if nodes.blank[parent] == tree.branch(node) else ""

    def branch(self, tree: Tree, node: int) -> str:
        if node == 0:
            return "all rows"
        split = tree.split(int(tree.nodes.parent[node]))
        return f"{self.feature(split.feature)} {self.side(split, tree.branch(node))}{self.blanks(tree, node)}"

    def surrogates(self, tree: Tree, node: int) -> str:
        """Where the node's blanks go, if it has surrogates."""
        own, *others = tree.splits(node)
        parts = [f"{self.feature(s.feature)} {self.side(s, 0)} (agrees on {percent(s.agreement)})" for s in others]
        last = self.side(own, int(tree.nodes.blank[node]))
        return (
            f"A blank counts as {self.side(own, 0)} by the first known of: {'; '.join(parts)}. Else it counts as"
            f" {last}."
            if others
            else ""
        )

    def answer(self, value: float) -> str:
        """A prediction: a class's code, or a value."""
        return figure(value) if self.schema.regression else self.label(int(value))

    def prediction(self, tree: Tree, node: int) -> str:
        """The node's answer, with its class's share."""
        answer = self.answer(tree.predictions[node])
        return answer if self.schema.regression else f"{answer} ({percent(tree.answers[node, tree.predictions[node]])})"

    def counts(self, weights: Sequence[float]) -> str:
        held = [(self.label(code), amount(weight)) for code, weight in enumerate(weights) if weight > 0]
        # A class that is called 0 or 1 would otherwise pass for a count.
        return listing([f"{'class ' * label[:1].isdigit()}{label}: {weight}" for label, weight in held])
