"""treelab's engine. The names below are its public Python interface."""

from importlib import import_module
from typing import TYPE_CHECKING

from .base.errors import TreelabError

if TYPE_CHECKING:
    from .api.estimators import ForestClassifier, ForestRegressor, TreeClassifier, TreeRegressor, load
    from .api.reading import read_table

__all__ = [
    "ForestClassifier",
    "ForestRegressor",
    "TreeClassifier",
    "TreeRegressor",
    "TreelabError",
    "load",
    "read_table",
]


def __getattr__(name: str) -> object:
    """Import on first use: pandas and scikit-learn take longer to load than most commands take to run."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = ".api.reading" if name == "read_table" else ".api.estimators"
    return getattr(import_module(module, __name__), name)
