"""The pruning that an exercise may end with: by validation rows, before or after the tree has grown."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..analysis.validation_effect import ValidationEffect, validation_effect
from ..base.errors import TreelabError
from ..base.notes import Setting
from ..data.columns import blanks
from ..data.dataset import Dataset
from ..growing.grower import bare_root
from ..growing.training_set import TrainingSet
from ..models.single_tree import fit_tree
from ..pruning.plan import plan_pruning
from ..pruning.record import Method
from ..settings.model_settings import Settings
from ..tree.node import Node
from ..tree.tree import Tree


def method_asked(settings: Settings) -> Method | None:
    """None for no pruning. The algorithms' own need cross-validation or a table of bounds, and are left out."""
    if settings.prune in (Method.EARLY, Method.REDUCED_ERROR):
        return Method(settings.prune)
    if settings.prune in ("auto", Method.NONE) and not settings.strength_is_given:
        return None
    raise TreelabError(
        "A sheet can ask only for pruning by validation rows: ",
        Setting("prune", Method.EARLY.value),
        " or ",
        Setting("prune", Method.REDUCED_ERROR.value),
        ".",
        code="not-by-hand",
    )


def unroutable_rows(dataset: Dataset, validation: Dataset) -> list[int]:
    """The numbers of the validation rows that have a blank, or a category that the table lacks."""
    numbers = set()
    for column, field in zip(validation.features, dataset.schema.features, strict=True):
        numbers.update((validation.rows[blanks(column.coded_as(field))] + 1).tolist())
    return sorted(numbers)


@dataclass(frozen=True)
class Trial:
    """One split of the grown tree, judged by the validation rows."""

    node: Node
    effect: ValidationEffect
    is_kept: bool


def _trial(training_set: TrainingSet, node: Node, as_it_stood: Tree, is_kept: bool) -> Trial:
    effect = validation_effect(training_set, as_it_stood, as_it_stood.find(node.path))
    assert effect is not None
    return Trial(node, effect, is_kept)


def _early_trials(training_set: TrainingSet, grown: Tree, pruned: Tree) -> Iterator[Trial]:
    """From the top down, each split with its children as leaves, and with no later split made."""
    splits = [node for node in grown.root.walk() if not node.is_leaf]
    refused: list[int] = []
    for place, node in enumerate(splits):
        twin = pruned.node(pruned.find(node.path))
        if twin.depth < node.depth:
            continue
        as_it_stood = grown.folded([*refused, *(later.id for later in splits[place + 1 :])])
        yield _trial(training_set, node, as_it_stood, is_kept=not twin.is_leaf)
        if twin.is_leaf:
            refused.append(node.id)


def _reduced_error_trials(training_set: TrainingSet, grown: Tree) -> Iterator[Trial]:
    """The deepest splits first."""
    cuts = set(plan_pruning(training_set, grown, bare_root(training_set)).steps.node.tolist())
    cut: list[int] = []
    for node in sorted((node for node in grown.root.walk() if not node.is_leaf), key=lambda node: -node.depth):
        yield _trial(training_set, node, grown.folded(cut), is_kept=node.id not in cuts)
        if node.id in cuts:
            cut.append(node.id)


def pruned_by(method: Method, unpruned: TrainingSet, grown: Tree) -> tuple[Tree, list[Trial]]:
    """The pruned tree, and the trials that lead to it."""
    training_set = TrainingSet(unpruned.dataset, replace(unpruned.given, prune=method.value))
    pruned, _ = fit_tree(training_set)
    if method is Method.EARLY:
        return pruned, list(_early_trials(training_set, grown, pruned))
    return pruned, list(_reduced_error_trials(training_set, grown))
