"""The scores that stand beside the tree on the main screen."""

from dataclasses import dataclass

from ..experiment.experiment import Experiment
from ..experiment.scores import NodeScores, node_scores, score_on
from ..experiment.total_cost import TotalCost
from .timeline import Timeline


@dataclass(frozen=True, eq=False)
class TreeScores:
    timeline: Timeline
    held_out: NodeScores | None
    # Only for a finished tree, so that a step does not cost a pass over every training row.
    training_figure: float | None
    # With costs: on the held-out rows, or with none of those on a finished tree's training rows.
    cost: TotalCost | None

    @classmethod
    def of(cls, experiment: Experiment, timeline: Timeline) -> "TreeScores":
        held_out = None if experiment.test is None else node_scores(timeline.tree, experiment.test)
        training_figure = None
        cost = None
        if timeline.finished:
            training = score_on(timeline.model, experiment.train, experiment.train)
            _, training_figure = training.headline
            cost = training.cost
        if experiment.test is not None and timeline.tree.decision.has_costs:
            cost = score_on(timeline.model, experiment.test, experiment.train).cost
        return cls(timeline, held_out, training_figure, cost)
