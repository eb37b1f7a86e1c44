"""How a model came to be. It keeps only its last tree, so the tree is grown and pruned again."""

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Ints, pick
from ...explain.prunes import Prune
from ...growing.order import grown
from ...growing.training_set import TrainingSet
from ...models.model import Model
from ...pruning.held_back import growing_rows
from ...pruning.plan import grower_for, plan_pruning, root_for, weakest_links
from ...pruning.record import Method
from ...pruning.steps import Action, Steps, after
from ...tree.tree import Tree


@dataclass(frozen=True, eq=False)
class History:
    training_set: TrainingSet
    grown: Tree
    steps: Steps
    ranking: float | None

    def __len__(self) -> int:
        return len(self.steps.node)

    def after(self, steps_taken: int) -> tuple[Tree, Ints]:
        """The tree after so many steps, and each of its nodes' number in the grown tree."""
        steps = pick(self.steps, slice(steps_taken))
        return after(self.training_set, self.grown, steps, root=growing_rows(self.training_set))

    def prune(self, step: int) -> Prune:
        before, in_grown = self.after(step)
        node = int(np.flatnonzero(in_grown == self.steps.node[step])[0])
        figure, against = float(self.steps.figure[step]), float(self.steps.against[step])
        return Prune(Action(self.steps.action[step]), figure, against, before, node, self.ranking)


def _same_splits(tree: Tree, other: Tree) -> bool:
    if len(tree) != len(other):
        return False
    return all(node.split == twin.split for node, twin in zip(tree.root.walk(), other.root.walk(), strict=True))


def history_of(training_set: TrainingSet, model: Model) -> History | None:
    """None if pruning took nothing away, or if growing again gives another tree, as it does after an edit."""
    record = model.pruning
    if model.edited or not record.finished or record.method in (Method.NONE, Method.EARLY):
        return None
    start = root_for(training_set)
    tree = grown(grower_for(training_set), start)
    if record.method is Method.COST_COMPLEXITY:
        # The record has the strength, which spares a second cross-validation.
        steps = weakest_links(tree, record)
    else:
        steps = plan_pruning(training_set, tree, start).steps
    history = History(training_set, tree, steps, record.ranking)
    pruned, _ = history.after(len(history))
    return history if len(history) and _same_splits(pruned, model.trees[0]) else None
