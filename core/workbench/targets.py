"""What choosing a threshold needs: whom each one selects among some rows, and which leaves."""

from dataclasses import dataclass, replace

import numpy as np

from ..analysis.segments import Segments
from ..analysis.thresholds import Thresholds
from ..base.arrays import Ints
from ..base.errors import TreelabError
from ..experiment.experiment import Experiment
from ..experiment.review import Basis, thresholds_on, training_thresholds
from ..experiment.sign_off import OtherRows
from ..models.model import Model
from ..tree.tree import Tree


@dataclass(frozen=True, eq=False)
class Targets:
    tree: Tree
    basis: Basis
    thresholds: Thresholds
    # By the tree's rising share of the event.
    leaves: Ints

    @classmethod
    def of(cls, model: Model, experiment: Experiment, basis: Basis) -> "Targets":
        segments = Segments.of(model)
        tree, event = segments.tree, segments.event
        if basis is Basis.HELD_OUT and experiment.test:
            thresholds = thresholds_on(model, event, OtherRows.of(model, experiment.test))
        else:
            training = OtherRows.of(model, experiment.train)
            thresholds = training_thresholds(model, segments) or thresholds_on(model, event, training)
        if thresholds is None:
            raise TreelabError(f"There are no {basis} rows to rank.")
        leaves = np.flatnonzero(tree.is_leaf)
        return cls(tree, basis, thresholds, leaves[np.argsort(tree.answers[leaves, event], kind="stable")])

    @property
    def event(self) -> int:
        return self.thresholds.event

    def leaves_selected(self, threshold: float | None) -> Ints:
        """Those that say the event under this threshold, or with none as the tree stands."""
        decision = self.tree.decision
        if threshold is not None:
            decision = replace(decision, threshold=threshold, event=self.event)
        said = decision.said(self.tree.schema, self.tree.answers[self.leaves])
        return self.leaves[np.flatnonzero(said == self.event)]
