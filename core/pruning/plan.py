"""Which pruning the settings ask for, and its steps."""

from dataclasses import dataclass

from ..growing.grower import Grower
from ..growing.order import grown
from ..growing.training_set import Sample, TrainingSet
from ..tree.records import Stop
from ..tree.tree import Tree
from .curve import Curve, pruning_curve
from .pessimistic import pessimistic
from .reduced_error import held_back, reduced_error
from .steps import NO_STEPS, Steps
from .weakest_link import PruningPath


@dataclass(frozen=True)
class Pruning:
    steps: Steps
    words: str
    strength: float | None = None
    curve: Curve | None = None


def growing_rows(training_set: TrainingSet) -> Sample:
    return held_back(training_set)[0] if training_set.settings.prune == "reduced-error" else training_set.everything


def plan_pruning(training_set: TrainingSet, tree: Tree, start: Tree) -> Pruning:
    """The prunes for a tree that grew from `start`."""
    settings = training_set.settings
    if settings.prune == "pessimistic":
        return Pruning(pessimistic(training_set, tree), f"pessimistic, confidence {settings.confidence:g}")
    if settings.prune == "reduced-error":
        rows = len(held_back(training_set)[1])
        return Pruning(reduced_error(training_set, tree), f"reduced-error, on {rows:,} training rows held back")
    if settings.cp is not None:
        return Pruning(PruningPath.of(tree, as_rpart=True).steps(settings.cp), f"cost-complexity, cp = {settings.cp:g}")
    if settings.prune == "none" or settings.ccp_alpha == 0:
        return Pruning(NO_STEPS, "none")
    path = PruningPath.of(tree)
    if settings.ccp_alpha is not None:
        return Pruning(
            path.steps(settings.ccp_alpha), f"cost-complexity, α = {settings.ccp_alpha:g}", settings.ccp_alpha
        )
    # A tree that was pruned before an edit no longer shows what the folds' trees grow to.
    pruned_before = (tree.nodes.stop == Stop.PRUNED).any()
    curve = pruning_curve(
        training_set, PruningPath.of(grown(Grower(training_set), start)) if pruned_before else path, start
    )
    strength = float(curve.strengths[curve.chosen])
    return Pruning(path.steps(strength), f"cost-complexity, α = {strength:.3g} by {curve.method}", strength, curve)
