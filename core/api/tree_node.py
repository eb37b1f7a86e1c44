"""A fitted tree's node, in the user's own names and labels."""

import math
from typing import Any

from ..base.arrays import Array
from ..explain.labels import MOST_LEVELS, Words, size_of
from ..tree.node import Node


class TreeNode:
    """A read-only node of a fitted tree. Start from a tree's `root_`, or from one of a forest's `roots_`.

    Examples
    --------
    >>> from treelab.core import TreeClassifier, read_table
    >>> X = read_table("sample:weather")
    >>> y = X.pop("play")
    >>> root = TreeClassifier(algorithm="id3").fit(X, y).root_
    >>> root
    <TreeNode 0: all rows → yes (64%), 14 rows, split on outlook>
    >>> root.counts
    {'no': 5.0, 'yes': 9.0}
    >>> [(child.condition, child.prediction) for child in root.children]
    [('outlook = overcast', 'yes'), ('outlook = rainy', 'yes'), ('outlook = sunny', 'no')]
    """

    __slots__ = ("_classes", "_node")

    def __init__(self, node: Node, classes: Array | None) -> None:
        self._node = node
        self._classes = classes

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TreeNode) and other._node == self._node

    def __hash__(self) -> int:
        return hash(self._node)

    def __repr__(self) -> str:
        node = self._node
        words = Words(node.tree.schema, most_levels=MOST_LEVELS)
        onward = "a leaf" if node.split is None else f"split on {words.feature(node.split.feature)}"
        return f"<TreeNode {node.id}: {words.branch_to(node)} → {words.prediction_of(node)}, {size_of(node)}, {onward}>"

    @property
    def id(self) -> int:
        """Its number, as in `apply`, `decision_path`, `gains` and the json export. The root's is 0."""
        return self._node.id

    @property
    def feature(self) -> str | None:
        """The name of the column that it is split on. None at a leaf."""
        split = self._node.split
        return None if split is None else self._node.tree.schema.features[split.feature].name

    @property
    def condition(self) -> str:
        """What leads a row here from the parent, such as 'Age ≤ 6.5 or blank'. The root's is 'all rows'."""
        return Words(self._node.tree.schema).branch_to(self._node)

    @property
    def rows(self) -> float:
        """How many training rows reach it, whatever they weigh. A row with fractional blanks counts in part."""
        return self._node.rows if self._node.rows_known else math.nan

    @property
    def counts(self) -> dict[Any, float]:
        """Those rows in each class, by the labels of y. Empty for regression."""
        if self._classes is None:
            return {}
        counts = self._node.counts if self._node.counts_known else [math.nan] * len(self._classes)
        return dict(zip(self._classes.tolist(), counts, strict=True))

    @property
    def prediction(self) -> Any:
        """What it says as a leaf: a class as it stands in y, or a number."""
        said = self._node.prediction
        return said if self._classes is None else self._classes.item(int(said))

    @property
    def children(self) -> tuple["TreeNode", ...]:
        """One for each branch. A leaf has none."""
        return tuple(TreeNode(child, self._classes) for child in self._node.children)
