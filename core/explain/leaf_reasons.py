"""Why growth stopped at a leaf: the rule that decided, and the setting that would change it."""

from dataclasses import replace

from ..base.notes import Note, Setting
from ..base.text import amount, figure
from ..growing.training_set import TrainingSet
from ..models.model import Model
from ..pruning.record import ChosenBy
from ..settings.algorithms import LeafLimit
from ..settings.model_settings import Settings
from ..tree.node import Node
from ..tree.records import Stop
from ..tree.tree import Tree
from .constraints import LIFT_IT, what_rules_out
from .labels import Words
from .minority_answers import why_said
from .reason import Reason, remedy

NO_PRUNING = Setting("prune", "none")


def _lower(name: str) -> Note:
    return remedy("Lower ", Setting(name), ".")


def _raise(name: str) -> Note:
    return remedy("Raise ", Setting(name), ".")


def _few_rows(training_set: TrainingSet, leaf: Node) -> Reason:
    params = training_set.params
    size = leaf.weight if params.leaf_limit == LeafLimit.WEIGHT_IN_TWO_BRANCHES else leaf.rows
    if size < params.min_split and params.min_split >= 2 * params.min_leaf:
        why = f"It has {amount(size)} rows, and a split needs {amount(params.min_split)}."
        lifted = remedy(Setting("min_samples_split", 0), " splits even parts of rows.")
        return Reason("few-rows", "too few rows", why, _lower("min_samples_split") if params.min_split > 2 else lifted)
    if size < 2 * params.min_leaf:
        why = f"Its {amount(size)} rows cannot fill two leaves of {amount(params.min_leaf)}."
        return Reason("few-rows", "too few rows", why, _lower("min_samples_leaf"))
    why = f"Its weight cannot fill two leaves of {amount(params.min_leaf_weight)}."
    return Reason("too-light", "too light", why, _lower("min_weight_fraction_leaf"))


def _weaker_pruning(settings: Settings) -> Note:
    if settings.prune == "pessimistic":
        return remedy("Raise ", Setting("confidence"), ", or give ", NO_PRUNING, ".")
    if settings.prune != "cost-complexity":
        return remedy("Give ", NO_PRUNING, ".")
    if settings.cp:
        return remedy("Lower ", Setting("cp"), ", or give ", NO_PRUNING, ".")
    return remedy("Give a lower ", Setting("ccp_alpha"), ", or ", NO_PRUNING, ".")


def why_stopped(training_set: TrainingSet, tree: Tree, node: int) -> Reason:
    settings = training_set.settings
    leaf = tree.node(node)
    match leaf.stop:
        case Stop.OPEN:
            return Reason("open", "open", "It has not been split yet.")
        case Stop.PURE:
            target = "value" if tree.schema.regression else "class"
            return Reason("pure", "pure", f"All its rows have the same {target}.")
        case Stop.EMPTY:
            return Reason("empty", "no rows", "No training row came this way, so it answers as its parent does.")
        case Stop.DEPTH:
            why = f"It is at the depth limit of {settings.max_depth}."
            return Reason("depth", "depth limit", why, _raise("max_depth"))
        case Stop.FEW_ROWS:
            return _few_rows(training_set, leaf)
        case Stop.LOW_IMPURITY:
            noun = training_set.criterion.noun
            why = f"Its {noun} of {figure(leaf.impurity)} is below {settings.min_impurity_split:g}."
            return Reason("low-impurity", "pure enough", why, _lower("min_impurity_split"))
        case Stop.NO_CANDIDATE:
            why = "No feature can divide its rows; the gain table gives each one's reason."
            return Reason("no-candidate", "cannot split", why)
        case Stop.NO_GAIN if training_set.criterion.opaque:
            return Reason("no-gain", "no gain", f"No split lowers its {training_set.criterion.noun}.")
        case Stop.NO_GAIN:
            cure = remedy(Setting("algorithm", "cart"), " splits on regardless.")
            return Reason("no-gain", "no gain", f"No split gains enough for {settings.method.title}.", cure)
        case Stop.SMALL_GAIN:
            why = f"Its best gain, times its share of all rows, is below {settings.min_impurity_decrease:g}."
            return Reason("small-gain", "gain too small", why, _lower("min_impurity_decrease"))
        case Stop.LEAF_LIMIT:
            why = f"Splits that gain more used up the {settings.max_leaf_nodes} leaves allowed."
            return Reason("leaf-limit", "leaf limit", why, _raise("max_leaf_nodes"))
        case Stop.COLLAPSED:
            why = "Its subtree made no fewer training errors than this leaf does."
            return Reason("collapsed", "collapsed", why, remedy(NO_PRUNING, " keeps it."))
        case Stop.PRUNED if settings.prune == "early":
            why = "Its best split would do no better on the validation rows."
            return Reason("stopped-early", "stopped early", why, _weaker_pruning(settings))
        case Stop.PRUNED:
            why = f"Its subtree did not pay for itself under {settings.prune} pruning."
            return Reason("pruned", "pruned", why, _weaker_pruning(settings))
        case Stop.BY_HAND:
            return Reason("by-hand", "pruned by hand", "It was pruned by hand.")
        case Stop.SPLIT:
            raise ValueError(f"node {node} is not a leaf")


def why_leaf(training_set: TrainingSet, tree: Tree, node: int, words: Words | None = None) -> Reason:
    """Why the leaf says a minority class, if it does, and then why growth stopped there."""
    reason = why_stopped(training_set, tree, node)
    said = why_said(words or Words(tree.schema), tree.node(node))
    return replace(reason, why=f"{said} {reason.why}") if said else reason


def _why_no_candidate(training_set: TrainingSet) -> tuple[str, Note | None]:
    params, directions = training_set.params, training_set.data.directions
    cure = None
    if params.min_leaf > 1 or params.min_leaf_weight:
        cure = _lower("min_weight_fraction_leaf" if params.min_leaf_weight else "min_samples_leaf")
    if directions.any() or training_set.criterion.for_counts:
        why = f"Every split is ruled out by {what_rules_out(training_set, range(len(directions)))}."
        return why, cure or (LIFT_IT if directions.any() else None)
    if cure:
        return "No feature has a split that gains anything with enough rows in its branches.", cure
    return "No feature has two different values.", remedy("Choose other ", Setting("features"), ".")


def _why_root_is_leaf(training_set: TrainingSet, model: Model) -> tuple[str, Note | None]:
    tree = model.trees[0]
    strength = model.pruning.strength
    if tree.root.stop is Stop.PRUNED and strength and strength.chosen_by is not ChosenBy.USER:
        why = f"By {strength.validation}, no split predicts better than chance would explain."
        return why, remedy("Try more rows or other features; ", NO_PRUNING, " shows the splits that were dropped.")
    if tree.root.stop is Stop.PURE:
        return why_stopped(training_set, tree, 0).why, remedy("Choose another ", Setting("target"), ".")
    if tree.root.stop is Stop.NO_CANDIDATE:
        return _why_no_candidate(training_set)
    reason = why_stopped(training_set, tree, 0)
    return reason.why, reason.remedy


def why_one_leaf(training_set: TrainingSet, model: Model) -> Note | None:
    """Why a finished model has no split at all, and what to try. None if it has one, or was pruned by hand."""
    if model.used or model.trees[0].root.stop in (Stop.OPEN, Stop.BY_HAND):
        return None
    opening = "The tree is a single leaf." if len(model.trees) == 1 else "Every tree is a single leaf."
    why, cure = _why_root_is_leaf(training_set, model)
    return Note(f"{opening} {why} ", cure or "Try more rows.", code="one-leaf")
