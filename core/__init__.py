"""treelab's engine. The names below are its public Python interface.

Examples
--------
>>> from treelab.core import TreeClassifier, read_table
>>> X = read_table("sample:weather")
>>> y = X.pop("play")
>>> TreeClassifier(algorithm="id3").fit(X, y).root_.feature
'outlook'

The examples of the estimators' methods go on from here, with this X and y.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .base.errors import TreelabError

__all__ = [
    "ForestClassifier",
    "ForestRegressor",
    "TreeClassifier",
    "TreeNode",
    "TreeRegressor",
    "TreelabError",
    "load",
    "read_table",
]

if TYPE_CHECKING:
    from .api.estimators import ForestClassifier, ForestRegressor, TreeClassifier, TreeRegressor, load
    from .api.reading import read_table
    from .api.tree_node import TreeNode
else:
    # Hidden from type checkers, which would take any misspelt name for one that this function finds.
    def __getattr__(name: str) -> object:
        """Import on first use: pandas and scikit-learn take longer to load than most commands take to run."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = {"read_table": ".api.reading", "TreeNode": ".api.tree_node"}.get(name, ".api.estimators")
        return getattr(import_module(module, __name__), name)


def __dir__() -> list[str]:
    """So that help() and completion list the names that are not imported yet."""
    return sorted({*globals(), *__all__})
