"""Monotone constraints in either of the estimators' forms: `monotone`, or scikit-learn's `monotonic_cst`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..base.errors import TreelabError
from ..data.dataset import Dataset
from ..io.column_names import Names
from ..settings.deciding import turn_for_event
from ..settings.model_settings import Settings
from ..settings.monotone import SIGNS, by_exact_names

SIGN_OF = {direction: sign for sign, direction in SIGNS.items()}


def _directions(monotonic_cst: Any, columns: Sequence[str]) -> dict[str, int]:
    if isinstance(monotonic_cst, Mapping):
        directions = dict(monotonic_cst)
    elif hasattr(monotonic_cst, "__len__") and len(monotonic_cst) == len(columns):
        directions = dict(zip(columns, monotonic_cst, strict=True))
    else:
        raise TreelabError(f"monotonic_cst needs one entry for each of the {len(columns):,} columns of X.")
    if not all(direction in (-1, 0, 1) for direction in directions.values()):
        raise TreelabError("monotonic_cst must hold only -1, 0 and 1.")
    return {str(name): int(direction) for name, direction in directions.items() if direction}


def with_constraints(settings: Settings, monotonic_cst: Any, columns: Sequence[str], dataset: Dataset) -> Settings:
    """The settings with the constraints as `monotone` has them: for the event, and by the columns' exact names."""
    monotone = settings.monotone
    if monotonic_cst is not None:
        if monotone:
            raise TreelabError("monotone and monotonic_cst each give the constraints; give one.")
        turn = turn_for_event(settings, dataset)
        monotone = {name: SIGN_OF[turn * way] for name, way in _directions(monotonic_cst, columns).items()}
    if not monotone:
        return settings
    return replace(settings, monotone=by_exact_names(monotone, Names(columns)))
