"""The steps by which a tree grew and was pruned, in the workbench's order, and which of them are shown."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...analysis.gain_tables import GainTables
from ...base.errors import counted
from ...explain.labels import Words
from ...explain.prunes import Prune
from ...growing.order import best_first
from ...growing.training_set import TrainingSet
from ...models.model import Model
from ...tree.node import Node
from ...tree.tree import Tree
from ..derivation.history import History, history_of
from ..request import WITHHELD_NOTE

MOST_SPLITS = 20


def first_splits(tree: Tree, most: int) -> list[Node]:
    order, _ = best_first(tree, np.zeros(len(tree), np.bool_), None)
    return [tree.node(number) for number in order[:most].tolist()]


def split_count(tree: Tree) -> int:
    return len(tree) - tree.leaves


@dataclass(frozen=True, eq=False)
class Story:
    words: Words
    training_set: TrainingSet
    model: Model
    most_splits: int = MOST_SPLITS

    @cached_property
    def _history(self) -> History | None:
        return history_of(self.training_set, self.model)

    @cached_property
    def gain_tables(self) -> GainTables:
        return GainTables(self.training_set)

    @property
    def finished(self) -> Tree:
        return self.model.trees[0]

    @property
    def grown(self) -> Tree:
        """The tree before pruning, if that can be retraced."""
        return self.finished if self._history is None else self._history.grown

    @cached_property
    def splits(self) -> list[Node]:
        """Those that get a step."""
        return first_splits(self.grown, self.most_splits)

    @property
    def _splits_left_out(self) -> int:
        return split_count(self.grown) - len(self.splits)

    @cached_property
    def prunes(self) -> list[Prune]:
        """They get steps only if the reader has seen all that they take away. There are no more than splits."""
        if self._history is None or self._splits_left_out:
            return []
        return [self._history.prune(step) for step in range(len(self._history))]

    @property
    def omissions(self) -> list[str]:
        sentences = []
        if self._splits_left_out:
            sentence = f"Of the {split_count(self.grown):,} splits, the steps show the first {len(self.splits):,}."
            if self._history is not None:
                sentence += " The last step sums up the pruning."
            sentences.append(sentence)
        if self.model.edited:
            sentences.append("The tree was edited by hand, so only the splits that it has now are shown.")
        if self.words.withheld:
            sentences.append(self.words.say(WITHHELD_NOTE))
        return sentences

    @property
    def ending(self) -> list[str]:
        """What lies between the last split that is shown and the finished tree."""
        sentences = []
        if self._splits_left_out:
            more = counted(self._splits_left_out, "more split")
            sentences.append(f"Growth went on for {more}, to {self.grown.leaves:,} leaves.")
        if self._history is not None:
            steps = counted(len(self._history), "step")
            sentences.append(f"In {steps}, pruning left {self.finished.leaves:,} of the {self.grown.leaves:,} leaves.")
        return [*sentences, f"Pruning: {self.model.pruning}."]
