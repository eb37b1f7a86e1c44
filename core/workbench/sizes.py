"""The pruning curve to choose a size from: each subtree on the cost-complexity path."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..base.arrays import Floats
from ..criteria.squared_error import SQUARED_ERROR
from ..growing.grower import Grower
from ..growing.order import grown
from ..growing.samples import recounted
from ..growing.training_set import TrainingSet
from ..pruning.curve import Curve, pruning_curve
from ..pruning.steps import after
from ..pruning.weakest_link import PruningPath
from ..tree.tree import Tree
from .timeline import skeleton


@dataclass(frozen=True, eq=False)
class Sizes:
    training_set: TrainingSet
    path: PruningPath
    curve: Curve

    @classmethod
    def of(cls, training_set: TrainingSet, tree: Tree) -> "Sizes":
        """Every size keeps the tree's edits by hand."""
        start = recounted(training_set, skeleton(tree))
        path = PruningPath.of(grown(Grower(training_set), start))
        return cls(training_set, path, pruning_curve(training_set, path, start))

    def __len__(self) -> int:
        return len(self.curve.leaves)

    @property
    def unit(self) -> str:
        criterion = self.training_set.criterion
        if criterion is SQUARED_ERROR:
            return "RMSE"
        return criterion.noun if criterion.regression else "error rate"

    def errors(self, validated: bool) -> Floats:
        errors = self.curve.validated if validated else self.curve.training
        return np.sqrt(errors) if self.training_set.criterion is SQUARED_ERROR else errors

    def nearest(self, leaves: int) -> int:
        return int(np.argmin(np.abs(self.curve.leaves - leaves)))

    def strength(self, place: int) -> float:
        """A short number from the range of strengths that give this subtree. Never 0, which would not prune."""
        strengths = self.curve.strengths
        low = float(strengths[place])
        # The last subtree, the root alone, has no upper end, so one is made up.
        high = float(strengths[place + 1]) if place + 1 < len(self) else (4 * low or 1e-9)
        middle = math.sqrt(low) * math.sqrt(high) if low else high / 2
        for digits in range(1, 17):
            short = float(f"{middle:.{digits}g}")
            if low < short < high * (1 - 1e-9):
                return short
        return middle

    def tree(self, place: int) -> Tree:
        pruned, _ = after(self.training_set, self.path.tree, self.path.steps(self.strength(place)))
        return pruned

    def settings(self, place: int) -> dict[str, Any]:
        return {"prune": "cost-complexity", "ccp_alpha": self.strength(place), "cp": None}
