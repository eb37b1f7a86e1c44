"""The criteria. A new one is a file in this folder that defines it under its name in capitals, and that name here."""

from importlib import import_module

from .base import Criterion
from .function import FunctionCriterion, ImpurityFunction

NAMES = ("gini", "entropy", "squared_error", "absolute_error", "poisson")

CRITERIA: dict[str, Criterion] = {name: getattr(import_module(f".{name}", __name__), name.upper()) for name in NAMES}


def criterion_for(choice: str | ImpurityFunction | None) -> Criterion:
    """The criterion that a setting means, once its default is filled in."""
    return FunctionCriterion.of(choice) if callable(choice) else CRITERIA[str(choice)]
