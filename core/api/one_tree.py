"""What a single tree's estimator can show of itself."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from ..analysis.gains import GainTable
from ..base.arrays import Ints
from ..base.errors import TreelabError
from ..base.options import is_whole
from ..explain.labels import Words
from ..export.gains import gain_record
from ..export.leaves import leaf_numbers
from ..export.predictions import explanations
from ..tree.tree import Tree
from .base_estimator import Estimator
from .own_rows import own_rows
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

    def gains(
        self, X: Any, y: Any, node: int | TreeNode = 0, *, sample_weight: Any = None, groups: Any = None
    ) -> pd.DataFrame:
        """Each feature's best split at a node, from best to worst, and why it won or lost.

        Parameters
        ----------
        X, y, sample_weight, groups
            What `fit` was given, since the estimator does not keep it. Other rows are refused.
        node : int or TreeNode, default 0
            Any node, or its `id`. At a leaf, the splits are those that were not made.

        Returns
        -------
        DataFrame
            A row for each feature, with the columns `feature`, `split`, `threshold`,
            `gain`, `gain_ratio`, `gini_decrease` or `decrease`, `reason` and others. Its `attrs` hold the node's
            `rows`, its impurities, and the feature that the search has `chosen`.

        Examples
        --------
        >>> tree = TreeClassifier(algorithm="id3").fit(X, y)
        >>> tree.gains(X, y)[["feature", "gain"]].round(3)
               feature   gain
        0      outlook  0.247
        1     humidity  0.152
        2        windy  0.048
        3  temperature  0.029
        >>> tree.gains(X, y, node=tree.root_.children[2]).attrs["chosen"]
        'humidity'
        """
        number = node.id if isinstance(node, TreeNode) else node
        last = len(self._tree) - 1
        if not is_whole(number) or not 0 <= number <= last:
            raise TreelabError(f"There is no node {number!r}. The nodes are numbered 0 to {last}.", code="not-a-node")
        given = own_rows(self, X, y, sample_weight, groups)
        given.require_own("The gain table")
        training_set = given.experiment.training_set
        table = GainTable.at(training_set, given.model.trees[0], int(number))
        record = gain_record(Words(training_set.schema), table)
        frame = pd.DataFrame(record.pop("candidates"))
        frame.attrs.update(record)
        return frame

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
            "explanation": np.array(explanations(self._tree, rows).texts(0, rows.size), object),
        }
        return pd.DataFrame(columns, index=X.index if isinstance(X, pd.DataFrame) else None)
