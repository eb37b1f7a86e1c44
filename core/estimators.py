"""Where the pickles of treelab 0.1.0 look for the estimators. They cannot be read, and are told so."""

from .base.errors import TreelabError


def __getattr__(name: str) -> object:
    if name not in ("TreeClassifier", "TreeRegressor", "ForestClassifier", "ForestRegressor"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    raise TreelabError(
        f"A {name} that treelab 0.1.0 pickled cannot be read by a later version. Unpickle it in 0.1.0, write it with"
        " `save`, and read that file here with `load`. In code, import the estimators from treelab.core.",
        code="old-pickle",
    )
