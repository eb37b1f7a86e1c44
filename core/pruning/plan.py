"""Which pruning the settings ask for, and its steps."""

from dataclasses import dataclass

from ..growing.grower import Grower
from ..growing.order import grown
from ..growing.training_set import Problem, Sample
from ..tree.records import Stop
from ..tree.tree import Tree
from .curve import Curve, pruning_curve
from .pessimistic import pessimistic
from .reduced_error import held_back, reduced_error
from .steps import NO_STEPS, Steps
from .weakest_link import Path


@dataclass(frozen=True)
class Pruning:
    steps: Steps
    words: str
    strength: float | None = None
    curve: Curve | None = None


def growing_rows(problem: Problem) -> Sample:
    return held_back(problem)[0] if problem.settings.prune == "reduced-error" else problem.everything


def plan_pruning(problem: Problem, tree: Tree, start: Tree) -> Pruning:
    """The prunes for a tree that grew from `start`."""
    settings = problem.settings
    if settings.prune == "pessimistic":
        return Pruning(pessimistic(problem, tree), f"pessimistic, confidence {settings.confidence:g}")
    if settings.prune == "reduced-error":
        rows = len(held_back(problem)[1])
        return Pruning(reduced_error(problem, tree), f"reduced-error, on {rows:,} training rows held back")
    if settings.cp is not None:
        return Pruning(Path.of(tree, as_rpart=True).steps(settings.cp), f"cost-complexity, cp = {settings.cp:g}")
    if settings.prune == "none" or settings.ccp_alpha == 0:
        return Pruning(NO_STEPS, "none")
    path = Path.of(tree)
    if settings.ccp_alpha is not None:
        return Pruning(
            path.steps(settings.ccp_alpha), f"cost-complexity, α = {settings.ccp_alpha:g}", settings.ccp_alpha
        )
    # A tree that was pruned before an edit no longer shows what the folds' trees grow to.
    pruned_before = (tree.nodes.stop == Stop.PRUNED).any()
    curve = pruning_curve(problem, Path.of(grown(Grower(problem), start)) if pruned_before else path, start)
    strength = float(curve.strengths[curve.chosen])
    return Pruning(path.steps(strength), f"cost-complexity, α = {strength:.3g} by {curve.method}", strength, curve)
