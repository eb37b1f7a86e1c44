"""Which pruning the settings ask for, and its steps."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from ..base.arrays import Bools
from ..growing.grower import Grower, bare_root
from ..growing.order import grown
from ..growing.training_set import TrainingSet
from ..settings.deciding import decision_for
from ..settings.model_settings import Settings
from ..tree.records import Stop
from ..tree.tree import Tree
from .curve import Curves, pruning_curves
from .early import EarlyGrower
from .held_back import growing_rows, judges_by_rows, judging_rows
from .pessimistic import pessimistic
from .record import TOO_FEW_ROWS, UNPRUNED, Method, PruningRecord, Scale, Strength
from .reduced_error import reduced_error
from .steps import NO_STEPS, Steps
from .weakest_link import PruningPath

# With fewer rows than this, the folds' errors on classes are mostly chance.
TINY = 30


class Merits(NamedTuple):
    """The splits of a tree that each of the default pruning's two reasons keeps."""

    fewer_errors: Bools
    ranks_better: Bools


def merits(tree: Tree, record: PruningRecord) -> Merits | None:
    """None unless the tree was pruned for both reasons."""
    if record.strength is None or record.ranking is None:
        return None
    fewer_errors = PruningPath.of(tree).kept(record.strength.value)
    return Merits(fewer_errors, PruningPath.of(tree, Scale.LOG_LOSS).kept(record.ranking))


@dataclass(frozen=True)
class PruningPlan:
    """The prunes to make, and the record that the tree gets once all are made."""

    steps: Steps
    record: PruningRecord


def root_for(training_set: TrainingSet, seed: int | None = None) -> Tree:
    """A root that has seen no rows yet, with the decision that whatever grows from it keeps."""
    return replace(bare_root(training_set, seed), decision=decision_for(training_set.dataset, training_set.settings))


def grower_for(training_set: TrainingSet) -> Grower:
    """One that grows on the right rows, and stops early if the pruning asks for that."""
    kind = EarlyGrower if training_set.settings.prune == Method.EARLY else Grower
    return kind(training_set, growing_rows(training_set))


def given_strength(settings: Settings) -> Strength | None:
    if settings.cp is not None:
        return Strength(settings.cp, Scale.CP)
    if settings.ccp_alpha is not None:
        return Strength(settings.ccp_alpha, Scale.ALPHA)
    return None


def cross_validated(training_set: TrainingSet, curves: Curves | None) -> PruningRecord:
    """The strengths that the curves choose, if there are rows enough to trust them."""
    if curves is None or _too_few_to_validate(training_set):
        return TOO_FEW_ROWS
    ranking = curves.ranking.strength if curves.ranking else None
    return PruningRecord(Method.COST_COMPLEXITY, strength=curves.strength, ranking=ranking)


def _too_few_to_validate(training_set: TrainingSet) -> bool:
    """A textbook's table would be pruned to its root. The user's own folds are taken as they are."""
    is_tiny = training_set.everything.fraction.sum() < TINY
    return is_tiny and not training_set.schema.regression and not training_set.folds


def _cost_complexity_record(training_set: TrainingSet, tree: Tree, start: Tree) -> PruningRecord:
    if strength := given_strength(training_set.settings):
        return PruningRecord(Method.COST_COMPLEXITY, strength=strength)
    if (tree.nodes.stop == Stop.PRUNED).any():
        # A tree that was pruned before an edit no longer shows what the folds' trees grow to.
        tree = grown(Grower(training_set), start)
    if len(tree) == 1:
        return UNPRUNED
    if _too_few_to_validate(training_set):
        return TOO_FEW_ROWS
    return cross_validated(training_set, pruning_curves(training_set, tree, start))


def weakest_links(tree: Tree, record: PruningRecord) -> Steps:
    """The prunes of the splits that neither of the record's strengths keeps."""
    if record.strength is None:
        return NO_STEPS
    spared = None if record.ranking is None else PruningPath.of(tree, Scale.LOG_LOSS).kept(record.ranking)
    return PruningPath.of(tree, record.strength.scale).steps(record.strength.value, spared)


def _by_validation_rows(training_set: TrainingSet, tree: Tree, method: Method) -> PruningPlan:
    judging = judging_rows(training_set)
    cases = int(judging.cases.counts.sum())
    if training_set.dataset.validation is None:
        record = PruningRecord(method, held_back_rows=cases)
    else:
        record = PruningRecord(method, named_rows=cases)
    # Early pruning has done its work while the tree grew.
    return PruningPlan(NO_STEPS if method is Method.EARLY else reduced_error(training_set, tree, judging), record)


def plan_pruning(training_set: TrainingSet, tree: Tree, start: Tree) -> PruningPlan:
    """The prunes for a tree that grew from `start`."""
    settings = training_set.settings
    method = Method(settings.prune)
    if method is Method.PESSIMISTIC:
        return PruningPlan(pessimistic(training_set, tree), PruningRecord(method, confidence=settings.confidence))
    if judges_by_rows(training_set):
        return _by_validation_rows(training_set, tree, method)
    # As in scikit-learn, an α of 0 prunes nothing.
    if method is Method.NONE or settings.ccp_alpha == 0:
        return PruningPlan(NO_STEPS, UNPRUNED)
    record = _cost_complexity_record(training_set, tree, start)
    return PruningPlan(weakest_links(tree, record), record)
