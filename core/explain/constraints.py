"""Monotone constraints in words: what they promise, the splits that they bar, and the answers that they hold."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..analysis.barred import Breach, Fault
from ..base.errors import counted, listing
from ..base.notes import Note, Setting
from ..base.text import figure
from ..growing.training_set import TrainingSet
from ..models.model import Model
from ..settings.deciding import event_name
from ..tree.node import Node
from .labels import Words
from .reason import remedy

LIFT_IT = remedy(Setting("monotone"), " sets the constraint.")


@dataclass(frozen=True)
class Constraints:
    words: Words
    training_set: TrainingSet

    @cached_property
    def _event(self) -> int:
        """Finding the rarer class takes a pass over the rows."""
        name = event_name(self.training_set.settings, self.training_set.dataset)
        return self.words.schema.classes.index(name)

    @property
    def _subject(self) -> str:
        if self.words.schema.regression:
            return self.words.target
        return f"the share of {self.words.outcome(self._event)}"

    def _as_event(self, level: float) -> float:
        """A level is the share of the second class, whichever is the event."""
        return 1 - level if not self.words.schema.regression and self._event == 0 else level

    def _shown(self, level: float) -> str:
        return figure(level) if self.words.schema.regression else f"{self._as_event(level):.1%}"

    def promise(self, feature: int) -> str:
        """Such as 'the share of bad never falls as duration rises'."""
        signs = self.training_set.settings.monotone or {}
        forbidden = "falls" if signs[self.words.schema.features[feature].name] == "+" else "rises"
        return f"{self._subject} never {forbidden} as {self.words.feature(feature)} rises"

    def breach(self, breach: Breach) -> str:
        """Why a split is barred."""
        feature = breach.division.split.feature
        move = f"takes {self._subject} from {self._shown(breach.left)} to {self._shown(breach.right)}"
        opening = f"{self.words.named(breach.division.split)} {move}"
        if breach.fault is Fault.WRONG_ORDER:
            return f"{opening}, against the constraint that {self.promise(feature)}."
        bound = breach.band.floor if min(breach.left, breach.right) < breach.band.floor else breach.band.ceiling
        return f"{opening}, past the bound of {self._shown(bound)} that a constrained split above it sets."

    def held(self, node: Node) -> str:
        """Why the node's answer is not its own rows'."""
        own = float(node.tree.own_answers[node.id, -1])
        return (
            f"Its rows put {self._subject} at {self._shown(own)}, and a monotone constraint holds that at"
            f" {self._shown(node.answer[-1])}."
        )


def what_rules_out(training_set: TrainingSet, features: Sequence[int]) -> str:
    """The rules that can bar a split on these features."""
    params = training_set.params
    rules = []
    if training_set.data.directions[list(features)].any():
        rules.append("the monotone constraint")
    if training_set.criterion.for_counts:
        rules.append("the need for a count above zero on each side")
    if not rules or params.min_leaf > 1 or params.min_leaf_weight:
        rules.append("the limit on a branch's size")
    return " or ".join(rules)


def held_legend(words: Words, model: Model) -> list[str]:
    """For whoever reads the tree without its settings. Nothing unless some answer is held."""
    if not any(tree.held.any() for tree in model.trees):
        return []
    constrained = model.settings.monotone or {}
    names = [words.feature(feature) for feature in model.used if model.schema.features[feature].name in constrained]
    return [f"Monotone constraints on {listing(names)} hold some answers at a bound, and not at what their rows give."]


def constraint_note(words: Words, training_set: TrainingSet, model: Model) -> Note | None:
    """What the constraints promise. The event may have been left to the default, so this names it."""
    constraints = Constraints(words, training_set)
    promises = [constraints.promise(feature) for feature in training_set.data.directions.nonzero()[0].tolist()]
    if not promises:
        return None
    text = f"Monotone: {'; '.join(promises)}."
    held = sum(int((tree.held & tree.is_leaf).sum()) for tree in model.trees)
    if held and len(model.trees) == 1:
        text += f" That moves the answer of {counted(held, 'leaf', 'leaves')} from what the rows there give."
    return Note(text, code="monotone")
