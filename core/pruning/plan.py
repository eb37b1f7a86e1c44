"""Which pruning the settings ask for, and its steps."""

from dataclasses import dataclass

from ..growing.grower import Grower
from ..growing.order import grown
from ..growing.training_set import Sample, TrainingSet
from ..settings.model_settings import Settings
from ..tree.records import Stop
from ..tree.tree import Tree
from .curve import pruning_curve
from .pessimistic import pessimistic
from .record import UNPRUNED, Method, PruningRecord, Scale, Strength
from .reduced_error import held_back, reduced_error
from .steps import NO_STEPS, Steps
from .weakest_link import PruningPath


@dataclass(frozen=True)
class PruningPlan:
    """The prunes to make, and the record that the tree gets once all are made."""

    steps: Steps
    record: PruningRecord


def growing_rows(training_set: TrainingSet) -> Sample:
    """The training rows, less those that the pruning holds back."""
    if training_set.settings.prune == Method.REDUCED_ERROR:
        return held_back(training_set).growing
    return training_set.everything


def given_strength(settings: Settings) -> Strength | None:
    if settings.cp is not None:
        return Strength(settings.cp, Scale.CP)
    if settings.ccp_alpha is not None:
        return Strength(settings.ccp_alpha, Scale.ALPHA)
    return None


def _validated_strength(training_set: TrainingSet, path: PruningPath, start: Tree) -> Strength:
    if (path.tree.nodes.stop == Stop.PRUNED).any():
        # A tree that was pruned before an edit no longer shows what the folds' trees grow to.
        path = PruningPath.of(grown(Grower(training_set), start))
    return pruning_curve(training_set, path, start).strength


def _cost_complexity(training_set: TrainingSet, tree: Tree, start: Tree) -> PruningPlan:
    path = PruningPath.of(tree, as_rpart=training_set.settings.cp is not None)
    strength = given_strength(training_set.settings) or _validated_strength(training_set, path, start)
    return PruningPlan(path.steps(strength.value), PruningRecord(Method.COST_COMPLEXITY, strength=strength))


def plan_pruning(training_set: TrainingSet, tree: Tree, start: Tree) -> PruningPlan:
    """The prunes for a tree that grew from `start`."""
    settings = training_set.settings
    method = Method(settings.prune)
    if method is Method.PESSIMISTIC:
        return PruningPlan(pessimistic(training_set, tree), PruningRecord(method, confidence=settings.confidence))
    if method is Method.REDUCED_ERROR:
        rows = held_back(training_set).validation
        return PruningPlan(reduced_error(training_set, tree, rows), PruningRecord(method, held_back_rows=len(rows)))
    # As in scikit-learn, an α of 0 prunes nothing.
    if method is Method.NONE or settings.ccp_alpha == 0:
        return PruningPlan(NO_STEPS, UNPRUNED)
    return _cost_complexity(training_set, tree, start)
