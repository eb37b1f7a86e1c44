"""What a forest's estimator can show of its trees."""

from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from ..base.arrays import Ints
from ..export.leaves import leaf_numbers
from .base_estimator import Estimator
from .parameters import ForestParameters
from .paths import node_indicator
from .tree_node import TreeNode


class ManyTrees(ForestParameters, Estimator):
    oob_score_: float

    @property
    def roots_(self) -> tuple[TreeNode, ...]:
        """Each tree's root. Its counts are those of the tree's own sample of the rows. See `TreeNode`.

        Examples
        --------
        >>> [root.id for root in ForestClassifier(3).fit(X, y).roots_]
        [0, 0, 0]
        """
        check_is_fitted(self)
        return tuple(TreeNode(tree.root, getattr(self, "classes_", None)) for tree in self.model_.trees)

    def apply(self, X: Any) -> Ints:
        """The number of the leaf that each row reaches in each tree, which is that node's `id`.

        A row that fractional blanks share among leaves gets the one that holds the most of it.

        Parameters
        ----------
        X : frame or array
            The rows, as for `predict`.

        Returns
        -------
        ndarray of shape (rows, trees)

        Examples
        --------
        >>> ForestClassifier(3).fit(X, y).apply(X).shape
        (14, 3)
        """
        rows = self._rows(X)
        return np.column_stack([leaf_numbers(tree, rows) for tree in self.model_.trees])

    def decision_path(self, X: Any) -> tuple[Any, Ints]:
        """The nodes that each row passes through. A row with fractional blanks marks all that any part of it enters.

        Parameters
        ----------
        X : frame or array
            The rows, as for `predict`.

        Returns
        -------
        indicator : sparse CSR matrix of shape (rows, nodes of all trees)
            1 for each such node.
        n_nodes_ptr : ndarray of shape (trees + 1,)
            Tree i has the columns from `n_nodes_ptr[i]` up to `n_nodes_ptr[i + 1]`.

        Examples
        --------
        >>> indicator, starts = ForestClassifier(3).fit(X, y).decision_path(X)
        >>> indicator[0, starts[:-1]].toarray()  # Every row enters each root.
        array([[1, 1, 1]])
        """
        rows = self._rows(X)
        trees = self.model_.trees
        return node_indicator(trees, rows), np.cumsum([0, *map(len, trees)])
