"""Noticing a pickle from another version of treelab. Only a model file is promised to open in every later one."""

import warnings
from functools import cache
from importlib.metadata import PackageNotFoundError, version

from sklearn.exceptions import InconsistentVersionWarning


class OtherVersionWarning(InconsistentVersionWarning):  # type: ignore[misc]
    """The versions that scikit-learn's fields hold are treelab's."""

    def __str__(self) -> str:
        return (
            f"This {self.estimator_name} was pickled by treelab {self.original_sklearn_version}, and this is"
            f" {self.current_sklearn_version}, so it may fail or answer wrongly. To move a model between versions,"
            " write it with `save` in the old one, and read it with `load`."
        )


@cache
def treelab_version() -> str:
    try:
        return version("treelab")
    except PackageNotFoundError:
        return "unknown"


def blank_estimator(kind: type, pickled_by: str) -> object:
    """The first step of unpickling, so the warning precedes any part that fails. Pickles name this: do not move it."""
    if pickled_by != treelab_version():
        warning = OtherVersionWarning(
            estimator_name=kind.__name__, current_sklearn_version=treelab_version(), original_sklearn_version=pickled_by
        )
        warnings.warn(warning, stacklevel=2)
    return object.__new__(kind)
