"""A saved model's figures against a table's rows: whether they are its own, and the model on either kind."""

from dataclasses import replace

import numpy as np

from ..base.arrays import Floats
from ..growing.samples import recounted
from ..growing.training_set import TrainingSet
from ..models.forest import recounted_on_its_sample
from ..models.model import Model
from ..pruning.held_back import growing_rows
from ..settings.deciding import decision_for
from ..tree.tree import Tree

# Figures that are this close are the same, but for the order of a sum or for numbers written out as text.
ROUNDING = 1e-6


def _trees_for(model: Model, training_set: TrainingSet) -> list[Tree]:
    """The training set may hold more classes than the model. The event stays, whichever class is now the rarer."""
    settings = training_set.settings
    if model.decision.event is not None:
        settings = replace(settings, event=model.schema.classes[model.decision.event])
    decision = decision_for(training_set.dataset, settings)
    return [replace(tree, schema=training_set.schema, decision=decision) for tree in model.trees]


def _counted_as_grown(model: Model, number: int, training_set: TrainingSet) -> Tree:
    """One of the trees, with the figures of the rows that it would have been grown on."""
    tree = replace(model.trees[number], schema=training_set.schema)
    if model.settings.forest:
        return recounted_on_its_sample(training_set, tree, number)
    return recounted(training_set, tree, growing_rows(training_set))


def _agree(saved: Floats, counted: Floats) -> bool:
    """A figure that the file did not keep is NaN, and agrees with anything."""
    kept = np.isfinite(saved)
    typical = float(np.median(np.abs(saved[kept]))) if kept.any() else 0.0
    return np.allclose(saved[kept], counted[kept], rtol=ROUNDING, atol=ROUNDING * typical)


def _on_scale_of(model: Model, training_set: TrainingSet) -> Model:
    """The model with its weights on the training set's scale, which changes no answer. 0.1.0 never scaled them."""
    scale = training_set.weight_scale
    if scale == 1:
        return model
    trees = []
    for number, tree in enumerate(model.trees):
        nodes = tree.nodes
        if _agree(nodes.weight[:1] * scale, _counted_as_grown(model, number, training_set).nodes.weight[:1]):
            gains = nodes.weighted_gain * scale
            nodes = nodes._replace(weight=nodes.weight * scale, value=nodes.value * scale, weighted_gain=gains)
        trees.append(replace(tree, nodes=nodes))
    return replace(model, trees=trees)


def how_rows_differ(model: Model, training_set: TrainingSet) -> str | None:
    """In words, the first sign that these are not the model's training rows; None if every node counts the same."""
    if new := training_set.schema.classes[len(model.schema.classes) :]:
        return f"it holds the class '{new[0]}', which the model never saw"
    model = _on_scale_of(model, training_set)
    for number, tree in enumerate(model.trees):
        saved, counted = tree.nodes, _counted_as_grown(model, number, training_set).nodes
        same_rows = model.rows_are_weights or _agree(saved.rows, counted.rows)
        same_weights = _agree(saved.weight, counted.weight)
        if not same_rows and not model.settings.forest and round(saved.rows[0]) != round(counted.rows[0]):
            return f"it gives {counted.rows[0]:,.0f} training rows, where the model had {saved.rows[0]:,.0f}"
        if not same_rows or not _agree(saved.counts, counted.counts):
            return "its rows, or their order, differ" if model.settings.forest else "its rows fill the nodes otherwise"
        if not same_weights and model.rows_are_weights:
            return "its rows, or their weights, differ"
        if not same_weights:
            return "its rows lack the weights that they had in training"
        if not _agree(saved.value, counted.value):
            return f"its values of {model.schema.target.name} differ"
    return None


def on_own_rows(model: Model, training_set: TrainingSet) -> Model:
    """The model as it is, but for any true counts that its file lacked."""
    model = _on_scale_of(model, training_set)
    trees = _trees_for(model, training_set)
    if not model.counts_known:
        for number, tree in enumerate(trees):
            counted = _counted_as_grown(model, number, training_set).nodes
            trees[number] = replace(tree, nodes=tree.nodes._replace(rows=counted.rows, counts=counted.counts))
    return replace(model, trees=trees, rows_are_weights=False)


def on_other_rows(model: Model, training_set: TrainingSet) -> Model:
    """The model's splits, with every figure taken from these rows, which may hold more classes."""
    classes = len(training_set.schema.classes)
    trees = []
    for tree in _trees_for(model, training_set):
        nodes = tree.nodes._replace(value=np.zeros((len(tree), max(1, classes))), counts=np.zeros((len(tree), classes)))
        trees.append(recounted(training_set, replace(tree, nodes=nodes), growing_rows(training_set)))
    return replace(model, trees=trees, rows_are_weights=False)
