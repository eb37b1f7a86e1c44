"""One feature that all but decides the target. On a large table, it was often recorded after the outcome."""

from ..base.notes import Note, Setting
from ..data.columns import ColumnKind
from ..models.model import Model
from ..tree.node import Node
from ..tree.tree import Tree

LEAST_ROWS = 1000
MOST_IMPURITY_LEFT = 0.05
# Any feature decides the training rows if it may cut them finely enough, so only a few large parts count.
MOST_DEPTH = 5
LEAST_ROWS_A_PART = 5
# Each of a forest's trees draws some features for its root, so one of the first will have drawn the leak.
MOST_TREES = 30


def _parts(node: Node, feature: int) -> list[Node]:
    """The nodes that splits on this feature alone lead to."""
    if node.split is None or node.split.feature != feature or node.depth == MOST_DEPTH:
        return [node]
    return [part for child in node.children for part in _parts(child, feature)]


def _deciding_feature(tree: Tree) -> int | None:
    root = tree.root
    if root.split is None or root.rows < LEAST_ROWS:
        return None
    feature = root.split.feature
    # What follows the calendar is a trend, which the score on later rows judges.
    if tree.schema.features[feature].kind is ColumnKind.DATE:
        return None
    parts = _parts(root, feature)
    if len(parts) * LEAST_ROWS_A_PART > root.rows:
        return None
    left = sum(part.weight * part.impurity for part in parts)
    return feature if left <= MOST_IMPURITY_LEFT * root.weight * root.impurity else None


def leak_notes(model: Model) -> list[Note]:
    """Only the user knows when a value is recorded, so the feature is pointed out and not set aside."""
    for tree in model.trees[:MOST_TREES]:
        feature = _deciding_feature(tree)
        if feature is not None:
            name = model.schema.features[feature].name
            text = (
                f"{name} alone all but decides {model.schema.target.name}. If it is known only after the outcome, "
                "it is a leak and the scores mean nothing: leave it out with "
            )
            return [Note(text, Setting("ignore", name), ".", code="likely-leak")]
    return []
