"""The scores that stand beside the tree on the main screen."""

from dataclasses import dataclass

from ..experiment.experiment import Experiment
from ..experiment.scores import NodeScores, node_scores, score_on
from .timeline import Timeline


@dataclass(frozen=True, eq=False)
class TreeScores:
    timeline: Timeline
    held_out: NodeScores | None
    # Only for a finished tree, so that a step does not cost a pass over every training row.
    training_figure: float | None

    @classmethod
    def of(cls, experiment: Experiment, timeline: Timeline) -> "TreeScores":
        held_out = None if experiment.test is None else node_scores(timeline.tree, experiment.test)
        training_figure = None
        if timeline.finished:
            _, training_figure = score_on(timeline.model, experiment.train, experiment.train).headline
        return cls(timeline, held_out, training_figure)
