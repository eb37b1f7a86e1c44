"""The sizes to choose a tree from: each subtree on the cost-complexity path, and the one that the default keeps."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.errors import TreelabError
from ..criteria.squared_error import SQUARED_ERROR
from ..data.dataset import Dataset
from ..growing.grower import Grower
from ..growing.order import grown
from ..growing.samples import recounted
from ..growing.training_set import TrainingSet
from ..pruning.curve import Curve, Curves, Judge, pruning_curves
from ..pruning.held_out import held_out_figures
from ..pruning.plan import cross_validated, weakest_links
from ..pruning.steps import after
from ..pruning.weakest_link import PruningPath
from ..tree.tree import Tree
from .timeline import skeleton


@dataclass(frozen=True, eq=False)
class Trace:
    """A pruning curve as it is shown, from the largest subtree to the smallest."""

    unit: str
    leaves: Ints
    training: Floats
    validated: Floats
    # One standard error below and above `validated`.
    low: Floats
    high: Floats
    held_out: Floats | None
    best: int

    def nearest(self, leaves: int) -> int:
        return int(np.argmin(np.abs(self.leaves - leaves)))


def _trace(training_set: TrainingSet, whole: Tree, curve: Curve, test: Dataset | None) -> Trace:
    criterion = training_set.criterion
    unit = curve.judge.value
    if criterion is SQUARED_ERROR:
        unit = "RMSE"
    elif curve.judge is Judge.ERROR and whole.decision.has_costs:
        unit = "mean cost"
    elif curve.judge is Judge.ERROR:
        unit = criterion.noun if criterion.regression else "error rate"

    def in_unit(figures: Floats) -> Floats:
        figures = np.maximum(figures, 0)
        return np.sqrt(figures) if criterion is SQUARED_ERROR else figures

    held_out = held_out_figures(training_set, whole, curve, test) if test else None
    return Trace(
        unit,
        curve.leaves,
        training=in_unit(curve.training),
        validated=in_unit(curve.validated),
        low=in_unit(curve.validated - curve.standard_error),
        high=in_unit(curve.validated + curve.standard_error),
        held_out=None if held_out is None or np.isnan(held_out).any() else in_unit(held_out),
        best=curve.chosen,
    )


@dataclass(frozen=True, eq=False)
class Sizes:
    """A size goes by its place, from the largest to the smallest."""

    training_set: TrainingSet
    path: PruningPath
    curves: Curves
    # What the default pruning keeps. For classes it need not lie on the path.
    suggested_tree: Tree
    traces: list[Trace]

    @classmethod
    def of(cls, training_set: TrainingSet, tree: Tree, test: Dataset | None = None) -> "Sizes":
        """Every size keeps the tree's edits by hand."""
        start = recounted(training_set, skeleton(tree))
        whole = grown(Grower(training_set), start)
        curves = pruning_curves(training_set, whole, start)
        if curves is None:
            raise TreelabError("There are too few rows, groups or times to cross-validate.", code="too-few-rows")
        suggested, _ = after(training_set, whole, weakest_links(whole, cross_validated(training_set, curves)))
        traces = [_trace(training_set, whole, curve, test) for curve in (curves.errors, curves.ranking) if curve]
        return cls(training_set, PruningPath.of(whole), curves, suggested, traces)

    @cached_property
    def leaves(self) -> Ints:
        """The suggested tree stands in for any subtree with as many leaves."""
        return np.union1d(self.curves.errors.leaves, [self.suggested_tree.leaves])[::-1]

    def __len__(self) -> int:
        return len(self.leaves)

    def nearest(self, leaves: int) -> int:
        return int(np.argmin(np.abs(self.leaves - leaves)))

    @property
    def suggested(self) -> int:
        return self.nearest(self.suggested_tree.leaves)

    def _strength(self, place: int) -> float:
        """A short number from the range of strengths that give this subtree. Never 0, which would not prune."""
        strengths = self.curves.errors.strengths
        on_path = self.traces[0].nearest(self.leaves[place])
        low = float(strengths[on_path])
        # The last subtree, the root alone, has no upper end, so one is made up.
        high = float(strengths[on_path + 1]) if on_path + 1 < len(strengths) else (4 * low or 1e-9)
        middle = math.sqrt(low) * math.sqrt(high) if low else high / 2
        for digits in range(1, 17):
            short = float(f"{middle:.{digits}g}")
            if low < short < high * (1 - 1e-9):
                return short
        return middle

    def tree(self, place: int) -> Tree:
        if place == self.suggested:
            return self.suggested_tree
        pruned, _ = after(self.training_set, self.path.tree, self.path.steps(self._strength(place)))
        return pruned

    def settings(self, place: int) -> dict[str, Any]:
        strength = None if place == self.suggested else self._strength(place)
        return {"prune": "cost-complexity", "ccp_alpha": strength, "cp": None}
