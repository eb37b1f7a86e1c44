"""What a single tree's estimator can show of itself."""

from typing import Any

import pandas as pd
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from ..base.arrays import Ints
from ..export.leaves import leaf_numbers
from ..export.predictions import explanations
from ..tree.tree import Tree
from .base_estimator import Estimator
from .paths import node_indicator, pruning_path
from .tree_node import TreeNode


class OneTree(Estimator):
    @property
    def _tree(self) -> Tree:
        check_is_fitted(self)
        return self.model_.trees[0]

    @property
    def root_(self) -> TreeNode:
        """The root, from which `children` lead to every node. See `TreeNode`.

        Examples
        --------
        >>> tree = TreeClassifier(algorithm="id3").fit(X, y)
        >>> tree.root_.feature, [child.rows for child in tree.root_.children]
        ('outlook', [4.0, 5.0, 5.0])
        """
        return TreeNode(self._tree.root, getattr(self, "classes_", None))

    def apply(self, X: Any) -> Ints:
        """The number of the leaf that each row reaches, which is that node's `id`.

        A row that fractional blanks share among leaves gets the one that holds the most of it; of equal parts,
        the lowest number. Its prediction blends them all, so it may differ from that leaf's.

        Parameters
        ----------
        X : frame or array
            The rows, as for `predict`.

        Returns
        -------
        ndarray of shape (rows,)

        Examples
        --------
        >>> TreeClassifier(algorithm="id3").fit(X, y).apply(X.head(3))
        array([6, 6, 1])
        """
        return leaf_numbers(self._tree, self._rows(X))

    def decision_path(self, X: Any) -> Any:
        """The nodes that each row passes through. A row with fractional blanks marks all that any part of it enters.

        Parameters
        ----------
        X : frame or array
            The rows, as for `predict`.

        Returns
        -------
        sparse CSR matrix of shape (rows, nodes)
            1 in the column of each such node's `id`.

        Examples
        --------
        >>> TreeClassifier(algorithm="id3").fit(X, y).decision_path(X.head(1)).toarray()
        array([[1, 0, 0, 1, 0, 0, 1, 0]])
        """
        return node_indicator([self._tree], self._rows(X))

    def cost_complexity_pruning_path(self, X: Any, y: Any, sample_weight: Any = None) -> Any:
        """The values of `ccp_alpha` at which the unpruned tree of these rows loses each subtree.

        The estimator need not be fitted, and stays as it is. Its own pruning parameters play no part.

        Parameters
        ----------
        X, y, sample_weight
            The training rows, as for `fit`.

        Returns
        -------
        sklearn.utils.Bunch
            `ccp_alphas` rises from 0, with an entry for each prune. `impurities` holds the impurity of the leaves
            after it, each by its share of the weight.

        Examples
        --------
        >>> path = TreeClassifier(algorithm="id3").cost_complexity_pruning_path(X, y)
        >>> path.ccp_alphas.round(3), path.impurities.round(3)
        (array([0.   , 0.235]), array([0.  , 0.94]))
        """
        unpruned = clone(self).set_params(prune="auto", ccp_alpha=0.0, cp=None, cv=None, validation_rows=None)
        return pruning_path(unpruned.fit(X, y, sample_weight)._tree)

    def explain(self, X: Any) -> pd.DataFrame:
        """Each row's prediction, with its reason in words.

        Parameters
        ----------
        X : frame or array
            The rows, as for `predict`.

        Returns
        -------
        DataFrame
            `prediction`, `leaf` as from `apply`, and `explanation`, under X's own index if it has one. The
            explanation of a row with fractional blanks gives its heaviest paths, each with its share.

        Examples
        --------
        >>> TreeClassifier(algorithm="id3").fit(X, y).explain(X).explanation[0]
        'outlook = sunny and humidity = high → no (100%)'
        """
        rows = self._rows(X)
        said = self.model_.predict(rows)
        columns = {
            "prediction": self.classes_[said] if hasattr(self, "classes_") else said,
            "leaf": leaf_numbers(self._tree, rows),
            "explanation": explanations(self._tree, rows).texts(0, rows.size),
        }
        return pd.DataFrame(columns, index=X.index if isinstance(X, pd.DataFrame) else None)
