"""All that the report's sections draw on, each part worked out once."""

from dataclasses import dataclass, replace
from functools import cached_property

from ...analysis.segments import Segments, event_of
from ...base.arrays import Floats
from ...experiment.experiment import Experiment
from ...experiment.metrics import Score
from ...experiment.node_means import node_means
from ...experiment.scores import NodeScores, all_scores, node_scores
from ...experiment.sign_off import SignOff, sign_off_held_out
from ...explain.labels import MOST_LEVELS_DRAWN, Words
from ...models.forest import out_of_bag_again
from ...models.model import Model
from ...tree.tree import Tree
from ..page_fit import PORTRAIT, layouts_on
from ..request import ExportRequest
from ..steps import Story
from ..tree_figure import TreeFigure, tree_figure


@dataclass(frozen=True, eq=False)
class Study:
    request: ExportRequest
    experiment: Experiment
    # The tree that is shown, as a model of its own. The request's model may be a forest that holds it.
    shown: Model

    @classmethod
    def of(cls, request: ExportRequest) -> "Study":
        shown = replace(request.model, trees=[request.single], out_of_bag=None)
        experiment = replace(request, model=shown, tree=None).explained("The HTML report")
        return cls(request, experiment, shown)

    @property
    def tree(self) -> Tree:
        return self.request.single

    @property
    def is_of_forest(self) -> bool:
        return len(self.request.model.trees) > 1

    @cached_property
    def words(self) -> Words:
        return self.request.words(MOST_LEVELS_DRAWN)

    @cached_property
    def story(self) -> Story:
        return Story(self.words, self.experiment.training_set, self.shown)

    @cached_property
    def event(self) -> int | None:
        """Two classes always have one."""
        if self.request.event is None and len(self.tree.schema.classes) == 2:
            return event_of(self.request.model.trees[0], None)
        return self.request.event

    @cached_property
    def segments(self) -> Segments | None:
        return None if self.event is None else Segments.of(self.shown, self.tree.schema.classes[self.event])

    @cached_property
    def sign_off(self) -> SignOff | None:
        """The held-out rows in each segment."""
        test = self.experiment.test
        return sign_off_held_out(self.segments, test) if self.segments and test else None

    @cached_property
    def held_out(self) -> NodeScores | None:
        return node_scores(self.tree, self.experiment.test) if self.experiment.test else None

    @cached_property
    def held_out_means(self) -> Floats | None:
        """At each node of a regression tree."""
        test = self.experiment.test
        return node_means(self.tree, test) if test and self.tree.schema.regression else None

    @cached_property
    def scores(self) -> dict[str, Score]:
        """Of the whole model."""
        model, experiment = self.request.model, self.experiment
        if self.is_of_forest and model.out_of_bag is None:
            model = replace(model, out_of_bag=out_of_bag_again(experiment.training_set, model.trees))
        # Cross-validation cannot repeat an edit.
        folds = None if model.edited else experiment.choices.scoring.cv
        return all_scores(model, experiment.train, experiment.test, folds)

    @cached_property
    def figure(self) -> TreeFigure:
        """The report prints upright."""
        return tree_figure(self.request, self.event, layouts_on(PORTRAIT))
